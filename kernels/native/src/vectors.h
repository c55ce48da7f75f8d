// Helpers that all kernels use, written on the vectors of the instruction set that is being compiled for.
#pragma once
#if defined(__aarch64__)
#include "neon.h"
#elif defined(__AVX512VNNI__)
#include "avx512.h"
#else
#include "avx2.h"
#endif

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("nounroll")
#define HOT __attribute__((noinline, flatten))

namespace {

constexpr int RUN_VECTORS = RUN / LANES;
constexpr int CACHE_LINE = 64;
constexpr float LOG2_E = 1.44269504f;
constexpr float MASKED = -1e30f;

inline int least(int a, int b) { return a < b ? a : b; }
inline int partsOf(int whole, int part) { return (whole + part - 1) / part; }

template <int N>
struct Count {
  static constexpr int value = N;
};

/** Calls `work` with `count`, from 1 to MOST, as a constant. */
template <int MOST, class Work>
inline void withCount(int count, Work work) {
  if (count >= MOST)
    work(Count<MOST>());
  else if constexpr (MOST > 1)
    withCount<MOST - 1>(count, work);
}

/** Calls `visit` N times. Unlike a loop, it is unrolled before the compiler decides what lives in registers. */
template <int N, class Visit>
__attribute__((always_inline, flatten)) inline void repeat(Visit visit) {
  if constexpr (N > 0) {
    repeat<N - 1>(visit);
    visit(N - 1);
  }
}

/**
 * Replaces each x under 127 by two to its power, within one part in 10,000. The result for 0 is never over 1.
 * Each step depends on the one before, so several vectors are interleaved to hide the latency.
 */
template <int N>
inline void raiseTwo(Floats (&x)[N]) {
  Floats parts[N], curves[N];
  repeat<N>([&](int at) { parts[at] = fraction(x[at]); });
  repeat<N>([&](int at) { curves[at] = fma(splat(0.0780245f), parts[at], splat(0.2260672f)); });
  repeat<N>([&](int at) { curves[at] = fma(curves[at], parts[at], splat(0.6958335f)); });
  repeat<N>([&](int at) { curves[at] = fma(curves[at], parts[at], splat(0.9999252f)); });
  repeat<N>([&](int at) { x[at] = scaleByPower(curves[at], x[at]); });
}

inline Floats twoToThe(Floats x) {
  Floats one[] = {x};
  raiseTwo(one);
  return one[0];
}

/** Returns x times the sigmoid of y, where `exponent` is -y in base 2. */
inline Floats timesSigmoid(Floats x, Floats exponent) {
  return x * reciprocal(twoToThe(smaller(exponent, splat(100))) + splat(1));
}

/** RUN consecutive channels, held in vectors. */
struct Run {
  Floats parts[RUN_VECTORS];

  static Run at(const float* from) { return {load(from), load(from + 16), load(from + 32), load(from + 48)}; }

  void storeAt(float* to) const { UNROLLED for (int at = 0; at < RUN_VECTORS; at++) store(to + at * LANES, parts[at]); }

  /** A Hadamard rotation spreads an outlier over all the channels. It scales them by the root of RUN. */
  Run rotated() const {
    const Floats a = parts[0] + parts[1], b = parts[0] - parts[1], c = parts[2] + parts[3], d = parts[2] - parts[3];
    return {butterflies(a + c), butterflies(b + d), butterflies(a - c), butterflies(b - d)};
  }

  Floats peaks() const {
    return larger(larger(magnitude(parts[0]), magnitude(parts[1])), larger(magnitude(parts[2]), magnitude(parts[3])));
  }

  /** Stores whole multiples of `step`, each with `zero` added, and returns their sums by lane. */
  Ints quantise(float step, int zero, void* to) const {
    Ints sums = splatInt(0);
    UNROLLED for (int at = 0; at < RUN_VECTORS; at++) {
      const Ints whole = rounded(parts[at] * splat(1 / step));
      storeBytes((int8_t*)to + at * LANES, add(whole, splatInt(zero)));
      sums = add(sums, whole);
    }
    return sums;
  }
};

/** Returns the quantisation step with which values up to these peaks fill 8 bits. */
inline float stepFor(Floats peaks) { return largest(larger(peaks, splat(1e-12f))) / 127; }

/** Sums of products for ROWS rows by VECTORS strips of 16 outputs. They stay in registers in a function marked HOT. */
template <int ROWS, int VECTORS>
struct Sums {
  Ints of[ROWS][VECTORS];

  /** `bytes` are four channels of each row, a RUN apart. `strip` gives the weights for those channels. */
  template <class Strip>
  void add(const uint8_t* bytes, Strip strip) {
    Ints weights[VECTORS];
    repeat<VECTORS>([&](int vector) { weights[vector] = loadInts(strip(vector)); });
    each(
        [&](Ints& sum, int row, int vector) { sum = plusProducts(sum, loadQuad(bytes + row * RUN), weights[vector]); });
  }

  template <class Visit>
  void each(Visit visit) {
    repeat<ROWS>([&](int row) { repeat<VECTORS>([&](int vector) { visit(of[row][vector], row, vector); }); });
  }
};

}  // namespace
