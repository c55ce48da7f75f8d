// Filters an RGB image along one axis, in Pillow's fixed point.
#pragma once
#include <string.h>

#include "kernels.h"
#include "pool.h"

namespace {

constexpr int FRACTION_BITS = 22, ROWS_A_TASK = 32;
constexpr int32_t HALF = 1 << (FRACTION_BITS - 1);

using Pixel = uint8_t __attribute__((vector_size(4)));
using PixelSums = int32_t __attribute__((vector_size(16)));

inline uint8_t toLevel(int32_t sum) { return sum < 0 ? 0 : sum >> FRACTION_BITS > 255 ? 255 : sum >> FRACTION_BITS; }

void filterAcross(const Resampling& call, size_t y) {
  // A pixel is loaded as four bytes, so the line is copied with one byte to spare.
  uint8_t* line = (uint8_t*)threadScratch(3 * call.from + 1);
  memcpy(line, call.source + 3 * y * call.from, 3 * call.from);
  uint8_t* to = call.target + 3 * y * call.to;
  for (int x = 0; x < call.to; x++, to += 3) {
    const int32_t* filter = call.filters + (size_t)x * call.filterSize;
    PixelSums sums = {HALF, HALF, HALF, HALF};
    Pixel pixel;
    for (int tap = 0; tap < filter[1]; tap++) {
      memcpy(&pixel, line + 3 * (filter[0] + tap), sizeof pixel);
      sums += __builtin_convertvector(pixel, PixelSums) * filter[2 + tap];
    }
    sums = __builtin_elementwise_max(sums >> FRACTION_BITS, PixelSums{});
    pixel = __builtin_convertvector(__builtin_elementwise_min(sums, PixelSums{255, 255, 255, 255}), Pixel);
    memcpy(to, &pixel, 3);
  }
}

void filterDown(const Resampling& call, size_t y) {
  const size_t bytes = 3 * call.other;
  const int32_t* filter = call.filters + y * call.filterSize;
  int32_t* __restrict sums = (int32_t*)threadScratch(bytes * sizeof(int32_t));
  for (size_t at = 0; at < bytes; at++) sums[at] = HALF;
  for (int tap = 0; tap < filter[1]; tap++) {
    const uint8_t* __restrict line = call.source + (filter[0] + tap) * bytes;
    const int32_t weight = filter[2 + tap];
    for (size_t at = 0; at < bytes; at++) sums[at] += line[at] * weight;
  }
  uint8_t* __restrict to = call.target + y * bytes;
  for (size_t at = 0; at < bytes; at++) to[at] = toLevel(sums[at]);
}

void resample(const Resampling& call) {
  const int rows = call.isDown ? call.to : call.other;
  inParallel((rows + ROWS_A_TASK - 1) / ROWS_A_TASK, [&](int task) {
    for (int y = task * ROWS_A_TASK; y < rows && y < (task + 1) * ROWS_A_TASK; y++)
      (call.isDown ? filterDown : filterAcross)(call, y);
  });
}

}  // namespace
