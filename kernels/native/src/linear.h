// A linear layer in 8 bits. Inputs and weights get a Hadamard rotation, and each row and output has its own scale.
#pragma once
#include <string.h>

#include "pool.h"
#include "vectors.h"

namespace {

/** A layer's input is prefetched this many floats ahead, since the processor's own prefetch stops at each page. */
constexpr int INPUT_AHEAD = 768;

template <class Multiplier>
void pack(Layer& layer, const float* weight) {
  constexpr int CHANNELS = Multiplier::WEIGHT_CHANNELS;
  const int inputs = layer.inputs;
  inParallel(layer.outputs / LANES, [&](int strip) {
    for (int lane = 0, output = strip * LANES; lane < LANES; lane++, output++) {
      const float* row = weight + (size_t)output * inputs;
      Floats peaks = splat(0);
      for (int at = 0; at < inputs; at += RUN) peaks = larger(peaks, Run::at(row + at).rotated().peaks());
      const float step = stepFor(peaks);
      layer.scales()[output] = step / RUN;
      layer.sums()[output] = 0;
      int8_t* to = layer.weights() + (size_t)strip * LANES * inputs + CHANNELS * lane;
      for (int at = 0; at < inputs; at += RUN) {
        int8_t bytes[RUN];
        layer.sums()[output] += total(Run::at(row + at).rotated().quantise(step, 0, bytes));
        for (int first = 0; first < RUN; first += CHANNELS) memcpy(to + (at + first) * LANES, bytes + first, CHANNELS);
      }
    }
  });
}

/** Quantises the row that `inputAt(channel)` makes of `x`, with `stride` bytes between its runs. Returns the step. */
template <class Input>
inline float quantiseAs(const Layer& layer, const float* x, uint8_t* to, int stride, Input inputAt) {
  const int inputs = layer.inputs;
  const float *gain = layer.gain(), *shift = layer.shift();
  float* rotated = (float*)threadScratch(inputs * sizeof(float));
  Floats peaks = splat(0);
  for (int first = 0; first < inputs; first += RUN) {
    Run run;
    UNROLLED for (int part = 0; part < RUN_VECTORS; part++) {
      const int at = first + part * LANES;
      __builtin_prefetch(x + at + INPUT_AHEAD);
      run.parts[part] = fma(inputAt(at), load(gain + at), load(shift + at));
    }
    run = run.rotated();
    peaks = larger(peaks, run.peaks());
    run.storeAt(rotated + first);
  }
  const float step = stepFor(peaks);
  for (int first = 0; first < inputs; first += RUN, to += stride)
    Run::at(rotated + first).quantise(step, ZERO_POINT, to);
  return step;
}

HOT float quantiseRow(const Layer& layer, const float* x, uint8_t* to, int stride) {
  const int inputs = layer.inputs;
  if (layer.prologue == Plain) return quantiseAs(layer, x, to, stride, [&](int at) { return load(x + at); });
  if (layer.prologue == Gelu) {
    return quantiseAs(layer, x, to, stride, [&](int at) {
      // This is GELU's tanh approximation.
      constexpr float slope = -2 * 0.79788456f * LOG2_E;
      const Floats value = load(x + at);
      return timesSigmoid(value, value * fma(value * value, splat(0.044715f * slope), splat(slope)));
    });
  }
  if (layer.prologue == Gated) {
    return quantiseAs(layer, x, to, stride, [&](int at) {
      return timesSigmoid(load(x + at), load(x + at) * splat(-LOG2_E)) * load(x + inputs + at);
    });
  }
  Floats sums = splat(0), squares = splat(0);
  if (layer.prologue == LayerNorm)
    for (int at = 0; at < inputs; at += LANES) sums = sums + load(x + at);
  const Floats mean = splat(total(sums) / inputs);
  for (int at = 0; at < inputs; at += LANES) squares = fma(load(x + at) - mean, load(x + at) - mean, squares);
  const Floats factor = splat(1 / __builtin_sqrtf(total(squares) / inputs + layer.epsilon));
  return quantiseAs(layer, x, to, stride, [&](int at) { return (load(x + at) - mean) * factor; });
}

/** One part of the matrix product: a group of rows by a multiplier's WIDTH of outputs. */
struct Product {
  const Layer* layer;
  /** [inputs / RUN][GROUP_ROWS][RUN] */
  const uint8_t* bytes;
  const float* steps;
  size_t column;
  float* y;
  bool adds;
  /** The weights of a later part. `aheadStep` bytes are prefetched for each four channels, during the arithmetic. */
  const int8_t* ahead;
  int aheadStep;

  const int8_t* weights() const { return layer->weights() + column * layer->inputs; }
};

/** Scales a product's sums, and writes them. It holds copies, since the compiler must assume that a store changes all.
 */
class Epilogue {
 public:
  explicit Epilogue(const Product& product)
      : scales(product.layer->scales() + product.column),
        bias(product.layer->bias() + product.column),
        steps(product.steps),
        y(product.y + product.column),
        outputs(product.layer->outputs),
        adds(product.adds) {}

  void write(int row, int vector, Ints sum) const {
    float* to = y + row * outputs + vector * LANES;
    const Floats value =
        fma(toFloats(sum) * splat(steps[row]), load(scales + vector * LANES), load(bias + vector * LANES));
    store(to, adds ? value + load(to) : value);
  }

 private:
  const float *scales, *bias, *steps;
  float* y;
  size_t outputs;
  bool adds;
};

/** A multiplier computes the products of one task. This one needs only the vectors' `plusProducts`. */
struct VectorMultiplier {
  static constexpr int GROUP_ROWS = LINEAR_ROWS, WIDTH = LINEAR_VECTORS * LANES;
  /** A task takes this many rows, which stay in the L2 cache while the weights stream past. */
  static constexpr int BLOCK_ROWS = 132;
  /** This many of an output's weights lie together. */
  static constexpr int WEIGHT_CHANNELS = 4;

  /** `rows` may go on beyond the group. */
  void multiply(const Product& product, int rows) {
    withCount<GROUP_ROWS>(rows, [&](auto size) { multiply<size.value>(product); });
  }

  template <int ROWS>
  static HOT void multiply(const Product& product) {
    const Layer& layer = *product.layer;
    const size_t inputs = layer.inputs, outputs = layer.outputs, column = product.column, aheadStep = product.aheadStep;
    const int8_t *weights = product.weights(), *ahead = product.ahead;
    Sums<ROWS, LINEAR_VECTORS> sums;
    sums.each([&](Ints& sum, int row, int vector) {
      sum = startOfSums(layer.sums() + column + vector * LANES);
      __builtin_prefetch(product.y + column + row * outputs + vector * LANES, 0, 2);
    });
    for (const uint8_t *run = product.bytes, *end = run + inputs * GROUP_ROWS; run < end; run += GROUP_ROWS * RUN) {
      ROLLED for (int quad = 0; quad < RUN; quad += 4, weights += 4 * LANES, ahead += aheadStep) {
        repeat<LINEAR_VECTORS>([&](int line) { __builtin_prefetch(ahead + line * CACHE_LINE, 0, 2); });
        sums.add(run + quad, [&](int vector) { return weights + vector * LANES * inputs; });
      }
    }
    const Epilogue epilogue(product);
    sums.each([&](Ints& sum, int row, int vector) { epilogue.write(row, vector, sum); });
  }
};

template <class Multiplier>
void linear(const Layer& layer, const float* x, int rows, float* y, bool adds) {
  constexpr int GROUP_ROWS = Multiplier::GROUP_ROWS, WIDTH = Multiplier::WIDTH;
  static Scratch quantised;
  const size_t inputs = layer.inputs, groups = partsOf(rows, GROUP_ROWS), groupBytes = GROUP_ROWS * inputs;
  uint8_t* bytes = (uint8_t*)quantised.take(groups * groupBytes + rows * sizeof(float));
  float* steps = (float*)(bytes + groups * groupBytes);
  inParallel(partsOf(rows, LINEAR_ROWS), [&](int task) {
    for (int row = task * LINEAR_ROWS; row < least(rows, (task + 1) * LINEAR_ROWS); row++) {
      uint8_t* to = bytes + row / GROUP_ROWS * groupBytes + row % GROUP_ROWS * RUN;
      steps[row] = quantiseRow(layer, x + row * layer.inputWidth(), to, GROUP_ROWS * RUN);
    }
  });

  const int blocks = partsOf(rows, Multiplier::BLOCK_ROWS);
  const int panels = layer.outputs / PANEL, ranges = least(panels, taskCount());
  inParallel(blocks * ranges, [&](int task) {
    const int block = task / ranges, range = task % ranges;
    const int firstGroup = groups * block / blocks, count = groups * (block + 1) / blocks - firstGroup;
    const size_t end = panels * (range + 1) / ranges * PANEL;
    Multiplier multiplier;
    for (size_t column = panels * range / ranges * PANEL; column < end; column += WIDTH) {
      const int8_t* next = layer.weights() + (column + WIDTH) * inputs;
      const int aheadStep = column + WIDTH < end ? 4 * WIDTH / count : 0;
      for (int at = 0; at < count; at++) {
        const size_t group = firstGroup + at, row = group * GROUP_ROWS;
        const int8_t* ahead = next + at * aheadStep * (inputs / 4);
        multiplier.multiply(
            {&layer, bytes + group * groupBytes, steps + row, column, y + row * layer.outputs, adds, ahead, aheadStep},
            rows - row);
      }
    }
  });
}

}  // namespace
