// Vectors of 16 lanes, on AVX-512 with VNNI. avx2.h has the same names.
#pragma once
#include <immintrin.h>

#include "kernels.h"

#define KERNELS AVX512_KERNELS

namespace {

// This many rows and vectors of sums fit in the registers at once.
constexpr int LINEAR_ROWS = 12, LINEAR_VECTORS = 2;
constexpr int SCORE_ROWS = 6, SCORE_VECTORS = 4, MIX_VECTORS = 4;
/** VNNI wants one side unsigned, so activations are stored with this added. */
constexpr int ZERO_POINT = 128;

using Floats = __m512;
using Ints = __m512i;
/** Four activations, in every lane. */
using Quad = __m512i;

inline Floats load(const float* from) { return _mm512_loadu_ps(from); }
inline Ints loadInts(const void* from) { return _mm512_loadu_si512(from); }
inline void store(float* to, Floats x) { _mm512_storeu_ps(to, x); }
inline Floats splat(float x) { return _mm512_set1_ps(x); }
inline Ints splatInt(int32_t x) { return _mm512_set1_epi32(x); }
inline Floats fma(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
inline Floats larger(Floats a, Floats b) { return _mm512_max_ps(a, b); }
inline Floats smaller(Floats a, Floats b) { return _mm512_min_ps(a, b); }
inline Floats magnitude(Floats x) { return _mm512_abs_ps(x); }
inline Floats reciprocal(Floats x) { return _mm512_rcp14_ps(x); }
inline Floats fraction(Floats x) { return _mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
/** Returns x times two to the floor of `exponent`. */
inline Floats scaleByPower(Floats x, Floats exponent) { return _mm512_scalef_ps(x, exponent); }
inline Floats choose(uint16_t lanes, Floats yes, Floats no) { return _mm512_mask_mov_ps(no, lanes, yes); }
inline float total(Floats x) { return _mm512_reduce_add_ps(x); }
inline int32_t total(Ints x) { return _mm512_reduce_add_epi32(x); }
inline float largest(Floats x) { return _mm512_reduce_max_ps(x); }
inline Ints rounded(Floats x) { return _mm512_cvtps_epi32(x); }
inline Floats toFloats(Ints x) { return _mm512_cvtepi32_ps(x); }
inline Ints add(Ints a, Ints b) { return _mm512_add_epi32(a, b); }
inline void storeBytes(void* to, Ints x) { _mm_storeu_si128((__m128i*)to, _mm512_cvtepi32_epi8(x)); }
inline void storeWords(int16_t* to, Ints x) { _mm256_storeu_si256((__m256i*)to, _mm512_cvtepi32_epi16(x)); }

/** A Hadamard transform across the lanes, unscaled. */
inline Floats butterflies(Floats x) {
  const auto signs = [](uint16_t negative) { return choose(negative, splat(-1), splat(1)); };
  x = fma(x, signs(0xAAAA), _mm512_permute_ps(x, 0xB1));
  x = fma(x, signs(0xCCCC), _mm512_permute_ps(x, 0x4E));
  x = fma(x, signs(0xF0F0), _mm512_shuffle_f32x4(x, x, 0xB1));
  return fma(x, signs(0xFF00), _mm512_shuffle_f32x4(x, x, 0x4E));
}

/** Returns the starting value of the sums, which cancels ZERO_POINT. */
inline Ints startOfSums(const int32_t* weightSums) {
  return _mm512_sub_epi32(splatInt(0), _mm512_slli_epi32(loadInts(weightSums), 7));
}

inline Quad loadQuad(const void* from) { return splatInt(*(const int32_t*)from); }

// These are in assembly, because GCC copies the sums around each of these intrinsics.
inline Ints plusProducts(Ints sums, Quad bytes, Ints weights) {
  asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(bytes), "v"(weights));
  return sums;
}
inline Ints plusWordProducts(Ints sums, Ints a, Ints b) {
  asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
  return sums;
}

}  // namespace
