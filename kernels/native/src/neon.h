// Vectors of 16 lanes, as four quarters on NEON with the dot product. avx512.h documents each function.
#pragma once
#include <arm_neon.h>

#include "kernels.h"

namespace {

constexpr int LINEAR_ROWS = 6, LINEAR_VECTORS = 1;
constexpr int SCORE_ROWS = 6, SCORE_VECTORS = 1, MIX_VECTORS = 1;
constexpr int CONVOLUTION_PIXELS = 6, CONVOLUTION_VECTORS = 1;
constexpr int ZERO_POINT = 0;

struct Floats {
  float32x4_t of[4];
};
struct Ints {
  int32x4_t of[4];
};
/** The dot product broadcasts a lane by itself, so four activations need only the first lane of a register. */
using Quad = float;

template <class Vector = Floats, class Quarter>
inline Vector byQuarter(Quarter quarter) {
  return {quarter(0), quarter(1), quarter(2), quarter(3)};
}

inline Floats operator+(Floats a, Floats b) {
  return byQuarter([&](int at) { return a.of[at] + b.of[at]; });
}
inline Floats operator-(Floats a, Floats b) {
  return byQuarter([&](int at) { return a.of[at] - b.of[at]; });
}
inline Floats operator*(Floats a, Floats b) {
  return byQuarter([&](int at) { return a.of[at] * b.of[at]; });
}

inline Floats load(const float* from) {
  return byQuarter([&](int at) { return vld1q_f32(from + 4 * at); });
}
inline Ints loadInts(const void* from) {
  return byQuarter<Ints>([&](int at) { return vld1q_s32((const int32_t*)from + 4 * at); });
}
inline void store(float* to, Floats x) {
  for (int at = 0; at < 4; at++) vst1q_f32(to + 4 * at, x.of[at]);
}
inline Floats splat(float x) {
  return byQuarter([&](int) { return vdupq_n_f32(x); });
}
inline Ints splatInt(int32_t x) {
  return byQuarter<Ints>([&](int) { return vdupq_n_s32(x); });
}
inline Floats fma(Floats a, Floats b, Floats c) {
  return byQuarter([&](int at) { return vfmaq_f32(c.of[at], a.of[at], b.of[at]); });
}
inline Floats larger(Floats a, Floats b) {
  return byQuarter([&](int at) { return vmaxq_f32(a.of[at], b.of[at]); });
}
inline Floats smaller(Floats a, Floats b) {
  return byQuarter([&](int at) { return vminq_f32(a.of[at], b.of[at]); });
}
inline Floats magnitude(Floats x) {
  return byQuarter([&](int at) { return vabsq_f32(x.of[at]); });
}
inline Floats reciprocal(Floats x) {
  return byQuarter([&](int at) { return vdupq_n_f32(1) / x.of[at]; });
}
inline Floats fraction(Floats x) {
  return x - byQuarter([&](int at) { return vrndmq_f32(x.of[at]); });
}
inline Floats scaleByPower(Floats x, Floats exponent) {
  return x * byQuarter([&](int at) {
           const int32x4_t biased = vmaxq_s32(vcvtmq_s32_f32(exponent.of[at]) + 127, vdupq_n_s32(0));
           return vreinterpretq_f32_s32(biased << 23);
         });
}
inline Floats choose(uint16_t lanes, Floats yes, Floats no) {
  return byQuarter([&](int at) {
    return vbslq_f32(vtstq_u32(vdupq_n_u32(lanes), uint32x4_t{1, 2, 4, 8} << 4 * at), yes.of[at], no.of[at]);
  });
}
inline float total(Floats x) {
  const float32x4_t sums = (x.of[0] + x.of[2]) + (x.of[1] + x.of[3]);
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}
inline int32_t total(Ints x) { return vaddvq_s32(x.of[0] + x.of[1] + x.of[2] + x.of[3]); }
inline float largest(Floats x) {
  return vmaxvq_f32(vmaxq_f32(vmaxq_f32(x.of[0], x.of[1]), vmaxq_f32(x.of[2], x.of[3])));
}
inline Ints rounded(Floats x) {
  return byQuarter<Ints>([&](int at) { return vcvtnq_s32_f32(x.of[at]); });
}
inline Floats toFloats(Ints x) {
  return byQuarter([&](int at) { return vcvtq_f32_s32(x.of[at]); });
}
inline Ints add(Ints a, Ints b) {
  return byQuarter<Ints>([&](int at) { return a.of[at] + b.of[at]; });
}

/** Returns the low 16 bits of the first eight lanes, or of the last eight. */
inline int16x8_t wordsOf(Ints x, int half) {
  return vuzp1q_s16((int16x8_t)x.of[2 * half], (int16x8_t)x.of[2 * half + 1]);
}
inline void storeBytes(void* to, Ints x) {
  vst1q_s8((int8_t*)to, vuzp1q_s8((int8x16_t)wordsOf(x, 0), (int8x16_t)wordsOf(x, 1)));
}

inline Floats butterflies(Floats x) {
  const Floats y = byQuarter([&](int at) {
    const float32x4_t pairs = vfmaq_f32(vrev64q_f32(x.of[at]), x.of[at], float32x4_t{1, -1, 1, -1});
    return vfmaq_f32(vextq_f32(pairs, pairs, 2), pairs, float32x4_t{1, 1, -1, -1});
  });
  const float32x4_t a = y.of[0] + y.of[1], b = y.of[0] - y.of[1], c = y.of[2] + y.of[3], d = y.of[2] - y.of[3];
  return {a + c, b + d, a - c, b - d};
}

inline Ints startOfSums(const int32_t*) { return splatInt(0); }

inline Quad loadQuad(const void* from) { return *(const float*)from; }

// This is in assembly, because the intrinsic takes the lane from a whole vector, which would have to be loaded.
inline Ints plusProducts(Ints sums, Quad bytes, Ints weights) {
  return byQuarter<Ints>([&](int at) {
    int32x4_t sum = sums.of[at];
    asm("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sum) : "w"(weights.of[at]), "w"(bytes));
    return sum;
  });
}

/** For each half of the lanes, the first weights of their pairs and the second ones. */
struct Pairs {
  int16x8x2_t of[2];
};
inline Pairs loadPairs(const void* from) {
  return {vld2q_s16((const int16_t*)from), vld2q_s16((const int16_t*)from + LANES)};
}
inline Ints plusPairProducts(Ints sums, const void* pair, Pairs weights) {
  const int16x4_t both = (int16x4_t)vld1_dup_s32((const int32_t*)pair);
  return byQuarter<Ints>([&](int at) {
    const int16x8_t first = weights.of[at / 2].val[0], second = weights.of[at / 2].val[1];
    if (at % 2 == 1) return vmlal_high_lane_s16(vmlal_high_lane_s16(sums.of[at], first, both, 0), second, both, 1);
    return vmlal_lane_s16(vmlal_lane_s16(sums.of[at], vget_low_s16(first), both, 0), vget_low_s16(second), both, 1);
  });
}
inline void storeWords(int16_t* to, Ints x) {
  for (int half = 0; half < 2; half++) vst1q_s16(to + half * LANES / 2, wordsOf(x, half));
}

inline void storeValues(Value* to, const int8_t* from) {
  for (int at = 0; at < LANES; at++) to[at * LANE_SLOTS] = from[at];
}

// NEON has no dot product of 16 bits, so an attention weight is stored as two signed bytes: all high ones, then all low
// ones. It is negated first, since the high byte of the largest weights would be 128.
inline void storeAttentionWeights(int16_t* to, Ints x) {
  const int16x8_t first = -wordsOf(x, 0), second = -wordsOf(x, 1);
  vst1q_s8((int8_t*)to, vrshrn_high_n_s16(vrshrn_n_s16(first, 8), second, 8));
  vst1q_s8((int8_t*)to + LANES, vuzp1q_s8((int8x16_t)first, (int8x16_t)second));
}
inline Ints plusWeighted(Ints sums, const void* attentionWeights, Ints values) {
  return plusProducts(sums, loadQuad(attentionWeights), values);
}
inline Ints afterDigit(int digit, Ints sums) {
  return byQuarter<Ints>([&](int at) { return digit == 0 ? sums.of[at] << 8 : -sums.of[at]; });
}

}  // namespace
