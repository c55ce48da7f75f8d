// The layers of a convolutional network. A feature map is in f32, and holds its pixels row by row, each with all its
// channels.
#pragma once
#include "pool.h"
#include "vectors.h"

namespace {

/** A task takes this many groups of pixels, whose inputs stay in the cache while the weights stream past. */
constexpr int BLOCK_GROUPS = 12;

/** The standard normal distribution function, close enough that GELU is within 0.0001. */
inline Floats normalShare(Floats x) {
  // The polynomial is odd, and reaches a half at this limit.
  constexpr float LIMIT = 4.25f;
  constexpr float FACTORS[] = {-8.46042514e-10f, 7.5708428e-08f, -2.93880498e-06f, 6.55271215e-05f,
                               -0.00094044779f,  0.00925782416f, -0.0654534996f,   0.398420036f};
  const Floats clamped = smaller(larger(x, splat(-LIMIT)), splat(LIMIT)), square = clamped * clamped;
  Floats curve = splat(FACTORS[0]);
  repeat<7>([&](int at) { curve = fma(curve, square, splat(FACTORS[at + 1])); });
  return fma(curve, clamped, splat(0.5f));
}

/** The pixels of a group that each tap of the kernel falls on. */
using Sources = const float* [CONVOLUTION_PIXELS];

template <int VECTORS>
struct GroupSums {
  Floats of[CONVOLUTION_PIXELS][VECTORS];

  template <class Visit>
  void each(Visit visit) {
    repeat<CONVOLUTION_PIXELS>(
        [&](int pixel) { repeat<VECTORS>([&](int vector) { visit(of[pixel][vector], pixel, vector); }); });
  }

  /** Activates the sums, and stores those of the `count` pixels from `first`, for the channels from `channel`. */
  void write(const Convolution& call, size_t first, int count, int channel) {
    const Floats slope = splat(call.slope);
    const auto ramp = [&](Floats x) { return smaller(larger(fma(x, slope, splat(0.5f)), splat(0)), splat(1)); };
    const size_t outputStride = call.outputStride, residualStride = call.residualStride;
    float* const y = call.y + first * outputStride + channel;
    const float* const residual = call.residual ? call.residual + first * residualStride + channel : nullptr;
    const auto writeAll = [&](auto activate) {
      each([&](Floats& sum, int pixel, int vector) {
        if (pixel >= count) return;
        const Floats value = activate(sum);
        store(y + pixel * outputStride + vector * LANES,
              residual ? value + load(residual + pixel * residualStride + vector * LANES) : value);
      });
    };
    switch (call.activation) {
      case Activation::Identity:
        return writeAll([](Floats x) { return x; });
      case Activation::Relu:
        return writeAll([](Floats x) { return larger(x, splat(0)); });
      case Activation::Gelu:
        return writeAll([](Floats x) { return x * normalShare(x); });
      case Activation::Sigmoid:
        return writeAll([](Floats x) { return timesSigmoid(splat(1), x * splat(-LOG2_E)); });
      case Activation::HardSigmoid:
        return writeAll(ramp);
      case Activation::HardSwish:
        return writeAll([&](Floats x) { return x * ramp(x); });
    }
  }
};

template <int VECTORS>
HOT void mixChannels(const Convolution& call, const Sources* sources, size_t first, int count, int channel) {
  const size_t taps = call.taps(), inputs = call.inputs, strip = taps * inputs * LANES;
  const float* weights = call.weights + channel / LANES * strip;
  GroupSums<VECTORS> sums;
  sums.each([&](Floats& sum, int, int vector) { sum = load(call.bias + channel + vector * LANES); });
  for (size_t tap = 0; tap < taps; tap++) {
    ROLLED for (size_t input = 0; input < inputs; input++, weights += LANES) {
      Floats loaded[VECTORS];
      repeat<VECTORS>([&](int vector) { loaded[vector] = load(weights + vector * strip); });
      sums.each([&](Floats& sum, int pixel, int vector) {
        sum = fma(splat(sources[tap][pixel][input]), loaded[vector], sum);
      });
    }
  }
  sums.write(call, first, count, channel);
}

/** Rounds a group's inputs to 16 bits, as [inputs / LANES][CONVOLUTION_PIXELS][LANES], and gives each pixel's step. */
HOT void quantiseGroup(const Sources& sources, int inputs, int16_t* words, float* steps) {
  for (int pixel = 0; pixel < CONVOLUTION_PIXELS; pixel++) {
    const float* const x = sources[pixel];
    Floats squares = splat(1e-24f);
    for (int at = 0; at < inputs; at += LANES) squares = fma(load(x + at), load(x + at), squares);
    const float step = steps[pixel] = __builtin_sqrtf(total(squares)) / POINTWISE_LENGTH;
    for (int at = 0; at < inputs; at += LANES)
      storeWords(words + at * CONVOLUTION_PIXELS + pixel * LANES, rounded(load(x + at) * splat(1 / step)));
  }
}

template <int VECTORS>
HOT void mixWords(const Convolution& call, const int16_t* words, const float* steps, size_t first, int count,
                  int channel) {
  const size_t strip = call.inputs * LANES;
  const int16_t* weights = (const int16_t*)(call.weights + call.outputs) + channel / LANES * strip;
  Sums<CONVOLUTION_PIXELS, VECTORS> whole;
  whole.each([](Ints& sum, int, int) { sum = splatInt(0); });
  for (const int16_t* end = words + call.inputs * CONVOLUTION_PIXELS; words < end;
       words += CONVOLUTION_PIXELS * LANES) {
    ROLLED for (int input = 0; input < LANES; input += 2, weights += 2 * LANES) {
      Pairs loaded[VECTORS];
      repeat<VECTORS>([&](int vector) { loaded[vector] = loadPairs(weights + vector * strip); });
      whole.each([&](Ints& sum, int pixel, int vector) {
        sum = plusPairProducts(sum, words + pixel * LANES + input, loaded[vector]);
      });
    }
  }
  GroupSums<VECTORS> sums;
  sums.each([&](Floats& sum, int pixel, int vector) {
    const int at = channel + vector * LANES;
    sum = fma(toFloats(whole.of[pixel][vector]) * splat(steps[pixel]), load(call.weights + at), load(call.bias + at));
  });
  sums.write(call, first, count, channel);
}

HOT void filterChannels(const Convolution& call, const Sources* sources, size_t first, int count) {
  const int taps = call.taps();
  for (int channel = 0; channel < call.outputs; channel += LANES) {
    GroupSums<1> sums;
    const Floats start = call.kind == LayerKind::Maximum ? splat(MASKED) : load(call.bias + channel);
    sums.each([&](Floats& sum, int, int) { sum = start; });
    for (int tap = 0; tap < taps; tap++) {
      const auto inputOf = [&](int pixel) { return load(sources[tap][pixel] + channel); };
      if (call.kind == LayerKind::Maximum) {
        sums.each([&](Floats& sum, int pixel, int) { sum = larger(sum, inputOf(pixel)); });
      } else {
        const Floats weight = load(call.weights + (size_t)channel * taps + tap * LANES);
        sums.each([&](Floats& sum, int pixel, int) { sum = fma(inputOf(pixel), weight, sum); });
      }
    }
    sums.write(call, first, count, channel);
  }
}

/** Lists the sources of the group that starts at the output pixel `first`. Those of pixels past the last are readable
 * too. */
inline void findSources(const Convolution& call, int first, Sources* sources) {
  const Convolution::Axis down = call.down, across = call.across;
  const int doublings = call.doublings;
  const int64_t stride = call.inputStride;
  int tops[CONVOLUTION_PIXELS], lefts[CONVOLUTION_PIXELS];
  int64_t corners[CONVOLUTION_PIXELS];
  for (int pixel = 0, y = first / across.to, x = first % across.to; pixel < CONVOLUTION_PIXELS; pixel++) {
    tops[pixel] = (y >> doublings) * down.stride - down.padding;
    lefts[pixel] = (x >> doublings) * across.stride - across.padding;
    corners[pixel] = ((int64_t)tops[pixel] * across.from + lefts[pixel]) * stride;
    if (++x == across.to) x = 0, y++;
  }
  const float *const x = call.x, *const padding = call.padding;
  for (int row = 0; row < down.kernel; row++) {
    for (int column = 0; column < across.kernel; column++, sources++) {
      const int64_t offset = ((int64_t)row * across.from + column) * stride;
      // This loop has no branch, so that it becomes a few vector instructions.
      for (int pixel = 0; pixel < CONVOLUTION_PIXELS; pixel++) {
        const bool isRowInside = (unsigned)(tops[pixel] + row) < (unsigned)down.from;
        const bool isColumnInside = (unsigned)(lefts[pixel] + column) < (unsigned)across.from;
        const float* const inside = x + corners[pixel] + offset;
        (*sources)[pixel] = (isRowInside & isColumnInside) ? inside : padding;
      }
    }
  }
}

/** Calls `visit` with each panel's number of vectors, as a constant, and its first channel. */
template <class Visit>
inline void eachPanel(int outputs, Visit visit) {
  for (int channel = 0, vectors; channel < outputs; channel += vectors * LANES) {
    const int left = (outputs - channel) / LANES;
    // One vector alone is slow, so the last few are shared evenly.
    vectors = partsOf(left, partsOf(left, CONVOLUTION_VECTORS));
    withCount<CONVOLUTION_VECTORS>(vectors, [&](auto size) { visit(size, channel); });
  }
}

void convolve(const Convolution& call) {
  constexpr int BLOCK = BLOCK_GROUPS * CONVOLUTION_PIXELS;
  const int pixels = call.down.to * call.across.to, taps = call.taps();
  const size_t groupWords = call.kind == LayerKind::Pointwise ? call.inputs * CONVOLUTION_PIXELS : 0;
  inParallel(partsOf(pixels, BLOCK), [&](int task) {
    int16_t* words = (int16_t*)threadScratch(BLOCK_GROUPS * (groupWords * sizeof(int16_t) + taps * sizeof(Sources)));
    Sources* sources = (Sources*)(words + BLOCK_GROUPS * groupWords);
    float steps[BLOCK_GROUPS][CONVOLUTION_PIXELS];
    const auto eachGroup = [&](auto visit) {
      for (int group = 0, first = task * BLOCK; group < BLOCK_GROUPS && first < pixels;
           group++, first += CONVOLUTION_PIXELS)
        visit(group, first, pixels - first);
    };
    eachGroup([&](int group, int first, int) { findSources(call, first, sources + group * taps); });
    if (call.kind == LayerKind::Dense) {
      eachPanel(call.outputs, [&](auto vectors, int channel) {
        eachGroup([&](int group, int first, int count) {
          mixChannels<vectors.value>(call, sources + group * taps, first, count, channel);
        });
      });
    } else if (call.kind == LayerKind::Pointwise) {
      eachGroup([&](int group, int, int) {
        quantiseGroup(sources[group], call.inputs, words + group * groupWords, steps[group]);
      });
      eachPanel(call.outputs, [&](auto vectors, int channel) {
        eachGroup([&](int group, int first, int count) {
          mixWords<vectors.value>(call, words + group * groupWords, steps[group], first, count, channel);
        });
      });
    } else {
      eachGroup([&](int group, int first, int count) { filterChannels(call, sources + group * taps, first, count); });
    }
  });
}

void averagePixels(const float* x, int pixels, int stride, int channels, float* means) {
  for (int channel = 0; channel < channels; channel += LANES) store(means + channel, splat(0));
  for (const float* end = x + (size_t)pixels * stride; x < end; x += stride)
    for (int channel = 0; channel < channels; channel += LANES)
      store(means + channel, fma(load(x + channel), splat(1.0f / pixels), load(means + channel)));
}

void rank(const float* values, int count, int wanted, int32_t* indexes, float* probabilities) {
  // The values stand in for their probabilities until the end.
  for (int place = 0; place < wanted; place++) indexes[place] = 0, probabilities[place] = MASKED;
  for (int first = 0; first < count; first += LANES) {
    if (!(largest(load(values + first)) > probabilities[wanted - 1])) continue;
    for (int index = first; index < first + LANES; index++) {
      for (int place = wanted - 1; place >= 0 && values[index] > probabilities[place]; place--) {
        if (place + 1 < wanted) indexes[place + 1] = indexes[place], probabilities[place + 1] = probabilities[place];
        indexes[place] = index, probabilities[place] = values[index];
      }
    }
  }
  const Floats top = splat(probabilities[0]);
  // A result near zero would be subnormal, which is many times slower.
  const auto weigh = [&](Floats x) { return twoToThe(larger((x - top) * splat(LOG2_E), splat(-100))); };
  Floats sums = splat(0);
  for (int at = 0; at < count; at += LANES) sums = sums + weigh(load(values + at));
  for (int place = 0; place < wanted; place++)
    probabilities[place] = largest(weigh(splat(probabilities[place]))) / total(sums);
}

}  // namespace
