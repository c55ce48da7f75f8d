// The functions that each build of the kernels offers. They trust their sizes, which addon.cc checks.
#pragma once
#include <stddef.h>
#include <stdint.h>

constexpr int LANES = 16;
/** A Hadamard rotation mixes this many channels. An attention head is one run wide, or two. */
constexpr int RUN = 64;
/** A layer's outputs are a multiple of this. */
constexpr int PANEL = 2 * LANES;

/** What a layer applies to its input, before the gain and the shift. `Gated` takes gates, and then their values. */
enum Prologue : int32_t { Plain, RmsNorm, LayerNorm, Gelu, Gated };

/** The header of a packed layer. Its arrays follow it in memory. */
struct alignas(64) Layer {
  int32_t outputs, inputs;
  Prologue prologue;
  float epsilon;

  static size_t bytes(size_t outputs, size_t inputs) {
    return sizeof(Layer) + 4 * (2 * inputs + 3 * outputs) + outputs * inputs;
  }
  size_t inputWidth() const { return prologue == Gated ? 2 * inputs : inputs; }
  float* gain() const { return (float*)(this + 1); }
  float* shift() const { return gain() + inputs; }
  float* scales() const { return shift() + inputs; }
  float* bias() const { return scales() + outputs; }
  /** Each output's sum of weights. */
  int32_t* sums() const { return (int32_t*)(bias() + outputs); }
  /** [outputs / LANES][inputs / 4][LANES][4], or with 8 in the place of 4 for i8mm. */
  int8_t* weights() const { return (int8_t*)(sums() + outputs); }
};

/** A value has 8 bits. On x64 it is stored in 16, ready for its product with an attention weight. */
#ifdef __aarch64__
using Value = int8_t;
#else
using Value = int16_t;
#endif
/** The values of this many slots fill a lane. */
constexpr int LANE_SLOTS = sizeof(int32_t) / sizeof(Value);

/** One head's keys and values for LANES slots of a cache, rotated and in 8 bits. */
template <int WIDTH>
struct KvBlock {
  int8_t keys[WIDTH / 4][LANES][4];
  int32_t keySums[LANES];
  float keyScales[LANES], valueScales[LANES];
  Value values[LANES / LANE_SLOTS][WIDTH][LANE_SLOTS];

  Value& value(unsigned slot, int channel) { return values[slot / LANE_SLOTS][channel][slot % LANE_SLOTS]; }
};

struct Attention {
  /** Each row holds its queries, keys and values, side by side. */
  const float* inputs;
  int rows, heads, kvHeads, headWidth;
  /** [kvBlocks][kvHeads] of KvBlock<headWidth> */
  void* cache;
  /** The slot in which each row's keys and values are stored. */
  const int32_t* slots;
  /** The attention mask, [rows][kvBlocks], with a bit set for each slot that a row attends to. */
  const uint16_t* masks;
  int kvBlocks;
  /** Each row holds RoPE's cosines and then its sines. It is null if no RoPE is applied. */
  const float* rope;
  float* outputs;
};

struct Resampling {
  const uint8_t* source;
  uint8_t* target;
  bool isDown;
  /** The lengths in pixels of the filtered axis before and after, and of the other axis. */
  int from, to, other;
  /** [to][filterSize]: the first pixel, the number of weights, and the weights. */
  const int32_t* filters;
  int filterSize;
};

/**
 * A dense layer mixes all channels, and so does a pointwise one, which has a kernel of one pixel and works in 16 bits.
 * The other two take each channel by itself.
 */
enum class LayerKind : int32_t { Dense, Pointwise, Depthwise, Maximum };
/**
 * A pointwise layer scales each pixel's inputs to this Euclidean length. No sum of products is larger than that times
 * the length of an output's weights, which must keep it within 32 bits.
 */
constexpr float POINTWISE_LENGTH = 32600;
enum class Activation : int32_t { Identity, Relu, Gelu, Sigmoid, HardSigmoid, HardSwish };

/** The sizes of one layer of a convolutional network, in the order in which convolutional/run.ts lists them. */
struct ConvolutionSizes {
  /** Lengths in pixels along one axis. `from` is the input's, `to` the output's, and `padding` lies before the input.
   */
  struct Axis {
    int32_t from, to, kernel, stride, padding;
  };
  LayerKind kind;
  Activation activation;
  /** The numbers of channels. `outputs` is a multiple of LANES. */
  int32_t inputs, outputs;
  /** The floats from one pixel to the next. A map may be a part of a wider one. */
  int32_t inputStride, outputStride, residualStride;
  /** The output repeats each pixel two to this power times, each way. */
  int32_t doublings;
  Axis down, across;

  int taps() const { return down.kernel * across.kernel; }
};

struct Convolution : ConvolutionSizes {
  const float* x;
  /** The pixel that lies all around the input. */
  const float* padding;
  /**
   * [outputs / LANES][taps][inputs][LANES], without the inputs for a depthwise layer. A pointwise layer has each
   * output's scale, and then [outputs / LANES][inputs / 2][LANES][2] in 16 bits.
   */
  const float *weights, *bias;
  /** It is added after the activation, unless it is null. */
  const float* residual;
  float* y;
  /** The slope of a hard sigmoid. */
  float slope;
};

struct Kernels {
  /** Fills the scales, sums and weights of `layer` from [outputs][inputs]. */
  void (*pack)(Layer& layer, const float* weight);
  void (*linear)(const Layer& layer, const float* x, int rows, float* y, bool adds);
  void (*attend)(const Attention& attention);
  /** Returns the first index of the largest value, and sets `probability` to its softmax. */
  int (*best)(const float* values, int count, double& probability);
  void (*resample)(const Resampling& resampling);
  void (*convolve)(const Convolution& convolution);
  /** Gives the mean of each channel. `channels` is a multiple of LANES. */
  void (*averagePixels)(const float* x, int pixels, int stride, int channels, float* means);
  /** Gives the indexes of the `wanted` largest values, largest first, and their softmax. */
  void (*rank)(const float* values, int count, int wanted, int32_t* indexes, float* probabilities);
};

/** The instruction sets, in the order of LEVELS in addon.ts. */
enum Level : int32_t { Avx2, AvxVnni, Avx512, Amx, DotProd, I8mm };

/** Returns null if this machine can't run that instruction set. */
const Kernels* kernelsAt(Level level);
