// A linear layer's products on Arm's i8mm. One instruction multiplies two rows by two outputs, over eight channels.
#pragma once
#include "linear.h"

namespace {

struct I8mmMultiplier {
  static constexpr int GROUP_ROWS = 6, WIDTH = LANES, WEIGHT_CHANNELS = 8;
  static constexpr int BLOCK_ROWS = VectorMultiplier::BLOCK_ROWS;

  void multiply(const Product& product, int rows) {
    withCount<GROUP_ROWS>(rows, [&](auto size) { multiply<size.value>(product); });
  }

  /** With an odd number of rows, the last pair takes whatever follows them in the group, and its sums are dropped. */
  template <int ROWS>
  static HOT void multiply(const Product& product) {
    constexpr int ROW_PAIRS = (ROWS + 1) / 2, OUTPUT_PAIRS = LANES / 2;
    const size_t inputs = product.layer->inputs, aheadStep = 2 * product.aheadStep;
    const int8_t *weights = product.weights(), *ahead = product.ahead, *first = (const int8_t*)product.bytes;
    int32x4_t sums[ROW_PAIRS][OUTPUT_PAIRS] = {};
    for (const int8_t *run = first, *end = run + inputs * GROUP_ROWS; run < end; run += GROUP_ROWS * RUN) {
      ROLLED for (int at = 0; at < RUN; at += WEIGHT_CHANNELS, weights += WEIGHT_CHANNELS * LANES, ahead += aheadStep) {
        repeat<2>([&](int line) { __builtin_prefetch(ahead + line * CACHE_LINE, 0, 2); });
        int8x16_t rows[ROW_PAIRS];
        repeat<ROW_PAIRS>([&](int pair) {
          rows[pair] = vcombine_s8(vld1_s8(run + 2 * pair * RUN + at), vld1_s8(run + (2 * pair + 1) * RUN + at));
        });
        repeat<OUTPUT_PAIRS>([&](int outputs) {
          const int8x16_t both = vld1q_s8(weights + 2 * WEIGHT_CHANNELS * outputs);
          repeat<ROW_PAIRS>([&](int pair) { sums[pair][outputs] = vmmlaq_s32(sums[pair][outputs], rows[pair], both); });
        });
      }
    }
    const Epilogue epilogue(product);
    repeat<ROWS>([&](int row) {
      epilogue.write(row, 0, byQuarter<Ints>([&](int at) {
                       const auto left = (int64x2_t)sums[row / 2][2 * at], right = (int64x2_t)sums[row / 2][2 * at + 1];
                       return (int32x4_t)(row % 2 ? vzip2q_s64(left, right) : vzip1q_s64(left, right));
                     }));
    });
  }
};

}  // namespace
