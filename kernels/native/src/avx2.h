// Vectors of 16 lanes, as two halves on AVX2 with FMA, with or without AVX-VNNI. avx512.h documents each function.
#pragma once
#include <immintrin.h>

#include "kernels.h"

namespace {

struct Floats {
  __m256 low, high;
};
struct Ints {
  __m256i low, high;
};

inline Floats operator+(Floats a, Floats b) { return {a.low + b.low, a.high + b.high}; }
inline Floats operator-(Floats a, Floats b) { return {a.low - b.low, a.high - b.high}; }
inline Floats operator*(Floats a, Floats b) { return {a.low * b.low, a.high * b.high}; }

inline Floats load(const float* from) { return {_mm256_loadu_ps(from), _mm256_loadu_ps(from + 8)}; }
inline Ints loadInts(const void* from) {
  return {_mm256_loadu_si256((const __m256i*)from), _mm256_loadu_si256((const __m256i*)from + 1)};
}
inline void store(float* to, Floats x) {
  _mm256_storeu_ps(to, x.low);
  _mm256_storeu_ps(to + 8, x.high);
}
inline Floats splat(float x) { return {_mm256_set1_ps(x), _mm256_set1_ps(x)}; }
inline Ints splatInt(int32_t x) { return {_mm256_set1_epi32(x), _mm256_set1_epi32(x)}; }
inline Floats fma(Floats a, Floats b, Floats c) {
  return {_mm256_fmadd_ps(a.low, b.low, c.low), _mm256_fmadd_ps(a.high, b.high, c.high)};
}
inline Floats larger(Floats a, Floats b) { return {_mm256_max_ps(a.low, b.low), _mm256_max_ps(a.high, b.high)}; }
inline Floats smaller(Floats a, Floats b) { return {_mm256_min_ps(a.low, b.low), _mm256_min_ps(a.high, b.high)}; }
inline Floats magnitude(Floats x) {
  const __m256 sign = _mm256_set1_ps(-0.0f);
  return {_mm256_andnot_ps(sign, x.low), _mm256_andnot_ps(sign, x.high)};
}
inline Floats reciprocal(Floats x) { return {1 / x.low, 1 / x.high}; }
inline Floats fraction(Floats x) { return x - Floats{_mm256_floor_ps(x.low), _mm256_floor_ps(x.high)}; }
inline Floats scaleByPower(Floats x, Floats exponent) {
  const auto power = [](__m256 wanted) {
    const __m256 biased = _mm256_max_ps(_mm256_floor_ps(wanted) + 127, _mm256_setzero_ps());
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtps_epi32(biased), 23));
  };
  return x * Floats{power(exponent.low), power(exponent.high)};
}
inline Floats choose(uint16_t lanes, Floats yes, Floats no) {
  const __m256i bits = _mm256_sllv_epi32(_mm256_set1_epi32(lanes), _mm256_setr_epi32(23, 22, 21, 20, 19, 18, 17, 16));
  return {_mm256_blendv_ps(no.low, yes.low, _mm256_castsi256_ps(_mm256_slli_epi32(bits, 8))),
          _mm256_blendv_ps(no.high, yes.high, _mm256_castsi256_ps(bits))};
}
inline float total(Floats x) {
  __m256 sums = x.low + x.high;
  sums += _mm256_permute2f128_ps(sums, sums, 1);
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}
inline int32_t total(Ints x) {
  __v8si sums = (__v8si)x.low + (__v8si)x.high;
  sums += (__v8si)_mm256_permute2x128_si256((__m256i)sums, (__m256i)sums, 1);
  return sums[0] + sums[1] + sums[2] + sums[3];
}
inline float largest(Floats x) {
  __m256 peaks = _mm256_max_ps(x.low, x.high);
  peaks = _mm256_max_ps(peaks, _mm256_permute2f128_ps(peaks, peaks, 1));
  peaks = _mm256_max_ps(peaks, _mm256_permute_ps(peaks, 0x4E));
  return _mm256_max_ps(peaks, _mm256_permute_ps(peaks, 0xB1))[0];
}
inline Ints rounded(Floats x) { return {_mm256_cvtps_epi32(x.low), _mm256_cvtps_epi32(x.high)}; }
inline Floats toFloats(Ints x) { return {_mm256_cvtepi32_ps(x.low), _mm256_cvtepi32_ps(x.high)}; }
inline Ints add(Ints a, Ints b) { return {_mm256_add_epi32(a.low, b.low), _mm256_add_epi32(a.high, b.high)}; }
inline __m256i toWords(Ints x) { return _mm256_permute4x64_epi64(_mm256_packs_epi32(x.low, x.high), 0xD8); }
inline void storeBytes(void* to, Ints x) {
  const __m256i words = _mm256_and_si256(toWords(x), _mm256_set1_epi16(0xFF));
  _mm_storeu_si128((__m128i*)to, _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
}

inline Floats butterflies(Floats x) {
  const auto half = [](__m256 y) {
    y = _mm256_fmadd_ps(y, _mm256_setr_ps(1, -1, 1, -1, 1, -1, 1, -1), _mm256_permute_ps(y, 0xB1));
    y = _mm256_fmadd_ps(y, _mm256_setr_ps(1, 1, -1, -1, 1, 1, -1, -1), _mm256_permute_ps(y, 0x4E));
    return _mm256_fmadd_ps(y, _mm256_setr_ps(1, 1, 1, 1, -1, -1, -1, -1), _mm256_permute2f128_ps(y, y, 1));
  };
  const __m256 low = half(x.low), high = half(x.high);
  return {low + high, low - high};
}

#ifdef __AVXVNNI__

constexpr int LINEAR_ROWS = 6, SCORE_ROWS = 6, ZERO_POINT = 128;
using Quad = __m256i;

inline Ints startOfSums(const int32_t* weightSums) {
  const Ints sums = loadInts(weightSums);
  return {(__m256i)((__v8si)sums.low * -ZERO_POINT), (__m256i)((__v8si)sums.high * -ZERO_POINT)};
}

inline Quad loadQuad(const void* from) { return _mm256_set1_epi32(*(const int32_t*)from); }

// Without {vex}, these would get AVX-512's encoding.
inline __m256i plusPairs(__m256i sums, __m256i a, __m256i b) {
  asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sums) : "x"(a), "x"(b));
  return sums;
}
inline Ints plusProducts(Ints sums, Quad bytes, Ints weights) {
  asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums.low) : "x"(bytes), "x"(weights.low));
  asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums.high) : "x"(bytes), "x"(weights.high));
  return sums;
}

#else

constexpr int LINEAR_ROWS = 4, SCORE_ROWS = 3, ZERO_POINT = 0;
struct Quad {
  __m256i signs, sizes;
};

inline Ints startOfSums(const int32_t*) { return splatInt(0); }

inline Quad loadQuad(const void* from) {
  const __m256i bytes = _mm256_set1_epi32(*(const int32_t*)from);
  return {bytes, _mm256_abs_epi8(bytes)};
}

// This is in assembly, because the compiler regroups the additions and spills the sums.
inline __m256i plusPairs(__m256i sums, __m256i a, __m256i b) {
  __m256i products;
  asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+x"(sums), "=&x"(products) : "x"(a), "x"(b));
  return sums;
}
/** The signs move to the weights, so that two products fit in 16 bits. */
inline Ints plusProducts(Ints sums, Quad bytes, Ints weights) {
  const auto half = [&](__m256i sum, __m256i part) {
    return plusPairs(sum, _mm256_maddubs_epi16(bytes.sizes, _mm256_sign_epi8(part, bytes.signs)), _mm256_set1_epi16(1));
  };
  return {half(sums.low, weights.low), half(sums.high, weights.high)};
}

#endif

constexpr int LINEAR_VECTORS = 1, SCORE_VECTORS = 1, MIX_VECTORS = 1;
constexpr int CONVOLUTION_PIXELS = 6, CONVOLUTION_VECTORS = 1;

inline Ints plusWeighted(Ints sums, const void* attentionWeights, Ints values) {
  const __m256i pair = _mm256_set1_epi32(*(const int32_t*)attentionWeights);
  return {plusPairs(sums.low, pair, values.low), plusPairs(sums.high, pair, values.high)};
}

using Pairs = Ints;
inline Pairs loadPairs(const void* from) { return loadInts(from); }
inline Ints plusPairProducts(Ints sums, const void* pair, Pairs weights) { return plusWeighted(sums, pair, weights); }
inline void storeWords(int16_t* to, Ints x) { _mm256_storeu_si256((__m256i*)to, toWords(x)); }

inline void storeValues(Value* to, const int8_t* from) {
  for (int at = 0; at < LANES; at++) to[at * LANE_SLOTS] = from[at];
}

inline void storeAttentionWeights(int16_t* to, Ints x) { storeWords(to, x); }
inline Ints afterDigit(int, Ints sums) { return sums; }

}  // namespace
