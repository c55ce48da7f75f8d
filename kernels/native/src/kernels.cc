// This file is compiled once for each instruction set.
#include "attention.h"
#include "linear.h"
#include "resample.h"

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

const Kernels KERNELS = {pack, linear, attend, best, resample};
