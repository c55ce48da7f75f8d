// This file is compiled once for each instruction set, with the name of its table in KERNELS. All give the same bits.
#include "attention.h"
#include "convolution.h"
#include "linear.h"
#include "resample.h"
#if defined(__AMX_INT8__)
#include "amxAttention.h"
#include "amxLinear.h"
#elif defined(__ARM_FEATURE_MATMUL_INT8)
#include "i8mm.h"
#endif

namespace {

int best(const float* values, int count, double& probability) {
  Floats peaks = splat(MASKED), sums = splat(0);
  for (int at = 0; at < count; at += LANES) peaks = larger(peaks, load(values + at));
  const float top = largest(peaks);
  for (int at = 0; at < count; at += LANES) sums = sums + twoToThe((load(values + at) - splat(top)) * splat(LOG2_E));
  probability = total(twoToThe(splat(0))) / LANES / total(sums);
  int index = 0;
  while (index + LANES < count && largest(load(values + index)) < top) index += LANES;
  while (index + 1 < count && values[index] < top) index++;
  return index;
}

}  // namespace

#if defined(__AMX_INT8__)
extern const Kernels KERNELS = {pack<VectorMultiplier>, linearOnAmx, attendOnAmx, best, resample, convolve,
                                averagePixels,          rank};
#elif defined(__ARM_FEATURE_MATMUL_INT8)
extern const Kernels KERNELS = {
    pack<I8mmMultiplier>, linear<I8mmMultiplier>, attend, best, resample, convolve, averagePixels, rank};
#else
extern const Kernels KERNELS = {
    pack<VectorMultiplier>, linear<VectorMultiplier>, attend, best, resample, convolve, averagePixels, rank};
#endif
