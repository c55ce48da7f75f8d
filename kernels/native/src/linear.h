// A linear layer in 8 bits. Inputs and weights get a Hadamard rotation, and each row and output has its own scale.
#pragma once
#include <string.h>

#include "pool.h"
#include "vectors.h"

namespace {

/** A task takes this many rows, which stay in the L2 cache while the weights stream past. */
constexpr int BLOCK_ROWS = 132;
constexpr int TASKS_A_THREAD = 3;

void pack(Layer& layer, const float* weight) {
  const int inputs = layer.inputs;
  inParallel(layer.outputs / LANES, [&](int strip) {
    for (int lane = 0, output = strip * LANES; lane < LANES; lane++, output++) {
      const float* row = weight + (size_t)output * inputs;
      Floats peaks = splat(0);
      for (int at = 0; at < inputs; at += RUN) peaks = larger(peaks, Run::at(row + at).rotated().peaks());
      const float step = stepFor(peaks);
      layer.scales()[output] = step / RUN;
      layer.sums()[output] = 0;
      int8_t* to = layer.weights() + (size_t)strip * LANES * inputs + 4 * lane;
      for (int at = 0; at < inputs; at += RUN) {
        int8_t bytes[RUN];
        layer.sums()[output] += total(Run::at(row + at).rotated().quantise(step, 0, bytes));
        for (int quad = 0; quad < RUN; quad += 4) memcpy(to + (at + quad) * LANES, bytes + quad, 4);
      }
    }
  });
}

/** Returns x times the sigmoid of y, where `exponent` is -y in base 2. */
inline Floats timesSigmoid(Floats x, Floats exponent) {
  return x * reciprocal(twoToThe(smaller(exponent, splat(100))) + splat(1));
}

/** Quantises the row that `inputAt(channel)` gives, with `stride` bytes between its runs. Returns the step. */
template <class Input>
inline float quantiseAs(const Layer& layer, uint8_t* to, int stride, Input inputAt) {
  const int inputs = layer.inputs;
  const float *gain = layer.gain(), *shift = layer.shift();
  float* rotated = (float*)threadScratch(inputs * sizeof(float));
  Floats peaks = splat(0);
  for (int first = 0; first < inputs; first += RUN) {
    Run run;
    UNROLLED for (int part = 0; part < RUN_VECTORS; part++) {
      const int at = first + part * LANES;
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
  if (layer.prologue == Plain) return quantiseAs(layer, to, stride, [&](int at) { return load(x + at); });
  if (layer.prologue == Gelu) {
    return quantiseAs(layer, to, stride, [&](int at) {
      // This is GELU's tanh approximation.
      constexpr float slope = -2 * 0.79788456f * LOG2_E;
      const Floats value = load(x + at);
      return timesSigmoid(value, value * fma(value * value, splat(0.044715f * slope), splat(slope)));
    });
  }
  if (layer.prologue == Gated) {
    return quantiseAs(layer, to, stride, [&](int at) {
      return timesSigmoid(load(x + at), load(x + at) * splat(-LOG2_E)) * load(x + inputs + at);
    });
  }
  Floats sums = splat(0), squares = splat(0);
  if (layer.prologue == LayerNorm)
    for (int at = 0; at < inputs; at += LANES) sums = sums + load(x + at);
  const Floats mean = splat(total(sums) / inputs);
  for (int at = 0; at < inputs; at += LANES) squares = fma(load(x + at) - mean, load(x + at) - mean, squares);
  const Floats factor = splat(1 / __builtin_sqrtf(total(squares) / inputs + layer.epsilon));
  return quantiseAs(layer, to, stride, [&](int at) { return (load(x + at) - mean) * factor; });
}

/** One tile of the matrix product: up to LINEAR_ROWS rows by LINEAR_VECTORS vectors of outputs. */
struct Product {
  const Layer& layer;
  /** [inputs / RUN][LINEAR_ROWS][RUN] */
  const uint8_t* bytes;
  const float* steps;
  int column;
  float* y;
  bool adds;
  /** The weights of a later tile. Each step prefetches `aheadStep` bytes, so that loads and arithmetic overlap. */
  const int8_t* ahead;
  int aheadStep;
};

template <int ROWS>
HOT void multiply(const Product& product) {
  const Layer& layer = product.layer;
  const size_t inputs = layer.inputs, outputs = layer.outputs, column = product.column, aheadStep = product.aheadStep;
  const int8_t *weights = layer.weights() + column * inputs, *ahead = product.ahead;
  float* y = product.y + column;
  Sums<ROWS, LINEAR_VECTORS> sums;
  sums.each([&](Ints& sum, int row, int vector) {
    sum = startOfSums(layer.sums() + column + vector * LANES);
    __builtin_prefetch(y + row * outputs + vector * LANES, 0, 2);
  });
  for (const uint8_t *run = product.bytes, *end = run + inputs * LINEAR_ROWS; run < end; run += LINEAR_ROWS * RUN) {
    _Pragma("GCC unroll 1") for (int quad = 0; quad < RUN; quad += 4, weights += 4 * LANES, ahead += aheadStep) {
      UNROLLED for (int line = 0; line < LINEAR_VECTORS; line++) __builtin_prefetch(ahead + line * CACHE_LINE, 0, 2);
      sums.add(run + quad, [&](int vector) { return weights + vector * LANES * inputs; });
    }
  }
  const float *scales = layer.scales() + column, *bias = layer.bias() + column, *steps = product.steps;
  const bool adds = product.adds;
  sums.each([&](Ints& sum, int row, int vector) {
    float* to = y + row * outputs + vector * LANES;
    const Floats value =
        fma(toFloats(sum) * splat(steps[row]), load(scales + vector * LANES), load(bias + vector * LANES));
    store(to, adds ? value + load(to) : value);
  });
}

void linear(const Layer& layer, const float* x, int rows, float* y, bool adds) {
  static Scratch quantised;
  const size_t inputs = layer.inputs, groups = partsOf(rows, LINEAR_ROWS), groupBytes = LINEAR_ROWS * inputs;
  uint8_t* bytes = (uint8_t*)quantised.take(groups * groupBytes + rows * sizeof(float));
  float* steps = (float*)(bytes + groups * groupBytes);
  inParallel(groups, [&](int group) {
    for (int row = group * LINEAR_ROWS, at = 0; at < LINEAR_ROWS && row < rows; row++, at++)
      steps[row] =
          quantiseRow(layer, x + row * layer.inputWidth(), bytes + group * groupBytes + at * RUN, LINEAR_ROWS * RUN);
  });

  constexpr int WIDTH = LINEAR_VECTORS * LANES;
  const int blocks = partsOf(rows, BLOCK_ROWS), panels = layer.outputs / PANEL;
  const int ranges = least(panels, threadCount() * TASKS_A_THREAD);
  inParallel(blocks * ranges, [&](int task) {
    const int block = task / ranges, range = task % ranges;
    const int firstGroup = groups * block / blocks, count = groups * (block + 1) / blocks - firstGroup;
    const int end = panels * (range + 1) / ranges * PANEL;
    for (int column = panels * range / ranges * PANEL; column < end; column += WIDTH) {
      const int8_t* next = layer.weights() + (column + WIDTH) * inputs;
      const int aheadStep = column + WIDTH < end ? 4 * WIDTH / count : 0;
      for (int at = 0; at < count; at++) {
        const size_t group = firstGroup + at, row = group * LINEAR_ROWS;
        const Product product{layer, bytes + group * groupBytes,           steps + row, column, y + row * layer.outputs,
                              adds,  next + at * aheadStep * (inputs / 4), aheadStep};
        withCount<LINEAR_ROWS>(rows - row, [&](auto size) { multiply<size.value>(product); });
      }
    }
  });
}

}  // namespace
