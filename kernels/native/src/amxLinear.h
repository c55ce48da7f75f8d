// A linear layer's products on AMX. The packed weights are in its layout already.
#pragma once
#include "amx.h"
#include "linear.h"

namespace {

/** Fewer rows than this are one group for VNNI, which then keeps up with the memory. */
constexpr int MIN_AMX_ROWS = LINEAR_ROWS + 1;

/** The sums of one product are scaled and written during the next, so that both kinds of unit stay busy. */
class AmxMultiplier {
 public:
  static constexpr int GROUP_ROWS = 2 * MATRIX_ROWS, WIDTH = 2 * LANES;
  /** Every CPU with AMX has 2 MB of L2 cache for a core, so a task takes more rows than on VNNI. */
  static constexpr int BLOCK_ROWS = 256;

  ~AmxMultiplier() { writePending(0, pendingRows); }

  HOT void multiply(const Product& product, int rows) {
    const size_t inputs = product.layer->inputs, outputs = product.layer->outputs;
    const int runs = inputs / RUN, rowsARun = partsOf(GROUP_ROWS, runs), aheadBytes = product.aheadStep * (RUN / 4);
    const int8_t *weights = product.weights(), *ahead = product.ahead;
    const uint8_t* bytes = product.bytes;
    const float* y = product.y + product.column;
    rows = least(rows, GROUP_ROWS);
    zeroSums();
    for (int run = 0, row = 0; run < runs; run++, row += rowsARun, ahead += aheadBytes) {
      addProducts(bytes + run * GROUP_ROWS * RUN, weights + run * MATRIX_BYTES,
                  weights + LANES * inputs + run * MATRIX_BYTES);
      ROLLED for (int at = 0; at < aheadBytes; at += CACHE_LINE) __builtin_prefetch(ahead + at, 0, 2);
      ROLLED for (int at = row; at < least(rows, row + rowsARun); at++)
          repeat<2>([&](int vector) { __builtin_prefetch(y + at * outputs + vector * LANES, 0, 2); });
      writePending(row, least(pendingRows, row + rowsARun));
    }
    sums.take();
    pending = product;
    pendingRows = rows;
  }

 private:
  Matrices matrices;
  MatrixSums sums;
  Product pending;
  int pendingRows = 0;

  void writePending(int from, int to) {
    if (from >= to) return;
    const Epilogue epilogue(pending);
    const int32_t* weightSums = pending.layer->sums() + pending.column;
    const Ints starts[] = {startOfSums(weightSums), startOfSums(weightSums + LANES)};
    ROLLED for (int row = from; row < to; row++) {
      repeat<2>([&](int vector) {
        epilogue.write(row, vector, add(starts[vector], loadInts(sums.of[row] + vector * LANES)));
      });
    }
  }
};

void linearOnAmx(const Layer& layer, const float* x, int rows, float* y, bool adds) {
  (rows < MIN_AMX_ROWS ? linear<VectorMultiplier> : linear<AmxMultiplier>)(layer, x, rows, y, adds);
}

}  // namespace
