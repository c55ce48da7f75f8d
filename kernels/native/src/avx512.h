// Vectors of 16 lanes, on AVX-512 with VNNI. avx2.h and neon.h have the same names, and round alike.
#pragma once
#include <immintrin.h>

#include "kernels.h"

namespace {

// This many rows and vectors of sums fit in the registers at once.
constexpr int LINEAR_ROWS = 12, LINEAR_VECTORS = 2;
constexpr int SCORE_ROWS = 6, SCORE_VECTORS = 4, MIX_VECTORS = 4;
constexpr int CONVOLUTION_PIXELS = 8, CONVOLUTION_VECTORS = 3;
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
// AVX-512 has quicker instructions for these two, whose rounding no other instruction set could match.
inline Floats reciprocal(Floats x) { return 1 / x; }
inline Floats fraction(Floats x) { return x - _mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
/** Returns x times two to the floor of `exponent`. */
inline Floats scaleByPower(Floats x, Floats exponent) { return _mm512_scalef_ps(x, exponent); }
inline Floats choose(uint16_t lanes, Floats yes, Floats no) { return _mm512_mask_mov_ps(no, lanes, yes); }
/** The order of these additions is the same on every instruction set. */
inline float total(Floats x) {
  const __m256 half = _mm512_castps512_ps256(x) + _mm512_extractf32x8_ps(x, 1);
  const __m128 sums = _mm256_castps256_ps128(half) + _mm256_extractf128_ps(half, 1);
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}
inline int32_t total(Ints x) { return _mm512_reduce_add_epi32(x); }
inline float largest(Floats x) { return _mm512_reduce_max_ps(x); }
inline Ints rounded(Floats x) { return _mm512_cvtps_epi32(x); }
inline Floats toFloats(Ints x) { return _mm512_cvtepi32_ps(x); }
inline Ints add(Ints a, Ints b) { return _mm512_add_epi32(a, b); }
inline void storeBytes(void* to, Ints x) { _mm_storeu_si128((__m128i*)to, _mm512_cvtepi32_epi8(x)); }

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

// These are in assembly, so that the compiler neither regroups the additions nor copies the sums.
inline Ints plusProducts(Ints sums, Quad bytes, Ints weights) {
  asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(bytes), "v"(weights));
  return sums;
}
/** Adds the products of LANE_SLOTS attention weights and each lane's values. */
inline Ints plusWeighted(Ints sums, const void* attentionWeights, Ints values) {
  asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(loadQuad(attentionWeights)), "v"(values));
  return sums;
}

/** Two 16-bit weights in each lane. */
using Pairs = Ints;
inline Pairs loadPairs(const void* from) { return loadInts(from); }
/** Adds the products of the two 16-bit numbers at `pair` and each lane's weights. */
inline Ints plusPairProducts(Ints sums, const void* pair, Pairs weights) { return plusWeighted(sums, pair, weights); }
inline void storeWords(int16_t* to, Ints x) { _mm256_storeu_si256((__m256i*)to, _mm512_cvtepi32_epi16(x)); }

/** Stores one slot's values of 16 channels. It must not write the slots between them, which another thread may fill. */
inline void storeValues(Value* to, const int8_t* from) {
  _mm512_mask_storeu_epi16(to, 0x55555555, _mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i*)from)));
}

inline void storeAttentionWeights(int16_t* to, Ints x) { storeWords(to, x); }
/** An attention weight is multiplied in digits of a Value's size. This carries the sums on after each digit. */
inline Ints afterDigit(int, Ints sums) { return sums; }

}  // namespace
