// The kernels as a Node-API module. addon.ts describes each function.
#include <string.h>

#include "call.h"
#include "kernels.h"
#include "pool.h"
#include "system.h"

namespace {

constexpr uintptr_t ALIGNMENT = 64;
/** Under these limits, no product of a convolution's sizes overflows. */
constexpr int MAX_LAYER_SIZE = 1 << 15, MAX_TAPS = 256, MAX_DOUBLINGS = 8;
const char* const MISFIT = "the arrays do not fit the sizes";

const Kernels* kernels = nullptr;

bool isReady(Call& call) { return call.require(kernels != nullptr, "no instruction set was chosen"); }

bool hasLayerSizes(Call& call, int outputs, int inputs) {
  return call.require(outputs > 0 && outputs % PANEL == 0 && inputs > 0 && inputs % RUN == 0,
                      "a layer's outputs must be a multiple of 32, and its inputs of 64");
}

Layer* layerIn(Call& call, Array<uint8_t> bytes) {
  return call.require(bytes.length >= sizeof(Layer) && (uintptr_t)bytes.data % ALIGNMENT == 0, "a layer is not aligned")
             ? (Layer*)bytes.data
             : nullptr;
}

napi_value canRun(Call& call) { return call.result(kernelsAt((Level)call.count()) != nullptr); }

napi_value use(Call& call) {
  const Kernels* wanted = kernelsAt((Level)call.count());
  const int threads = call.count();
  if (!call.require(wanted && threads > 0, "this CPU can't run that")) return nullptr;
  kernels = wanted;
  useThreads(threads);
  return nullptr;
}

napi_value align(Call& call) {
  const auto bytes = call.bytes();
  adviseLargePages(bytes.data, bytes.length);
  return call.result(-(uintptr_t)bytes.data % ALIGNMENT);
}

napi_value layerBytes(Call& call) {
  const int outputs = call.count(), inputs = call.count();
  return hasLayerSizes(call, outputs, inputs) ? call.result(Layer::bytes(outputs, inputs)) : nullptr;
}

napi_value pack(Call& call) {
  const auto bytes = call.bytes();
  const auto weight = call.floats(), bias = call.floats(), gain = call.floats(), shift = call.floats();
  const int prologue = call.count();
  const float epsilon = call.number();
  const size_t outputs = bias.length, inputs = gain.length;
  Layer* layer = layerIn(call, bytes);
  call.require(weight.length == outputs * inputs && shift.length == inputs && prologue <= Gated, MISFIT);
  call.require(bytes.length == Layer::bytes(outputs, inputs), MISFIT);
  if (!hasLayerSizes(call, outputs, inputs) || !isReady(call)) return nullptr;
  *layer = {(int32_t)outputs, (int32_t)inputs, (Prologue)prologue, epsilon};
  memcpy(layer->gain(), gain.data, inputs * sizeof(float));
  memcpy(layer->shift(), shift.data, inputs * sizeof(float));
  memcpy(layer->bias(), bias.data, outputs * sizeof(float));
  kernels->pack(*layer, weight.data);
  return nullptr;
}

napi_value linear(Call& call) {
  const auto bytes = call.bytes();
  const auto x = call.floats(), y = call.floats();
  const size_t rows = call.count(), adds = call.count();
  const Layer* layer = layerIn(call, bytes);
  if (!isReady(call) || !hasLayerSizes(call, layer->outputs, layer->inputs)) return nullptr;
  call.require(bytes.length == Layer::bytes(layer->outputs, layer->inputs), "a layer is damaged");
  if (call.require(x.length >= rows * layer->inputWidth() && y.length >= rows * layer->outputs, MISFIT) && rows > 0)
    kernels->linear(*layer, x.data, rows, y.data, adds);
  return nullptr;
}

int headWidthIn(Call& call) {
  const int width = call.count(RUN);
  call.require(width == RUN || width == 2 * RUN, "a head must have 64 channels or 128");
  return width;
}

size_t kvBlockSize(int width) { return width == RUN ? sizeof(KvBlock<RUN>) : sizeof(KvBlock<2 * RUN>); }

napi_value kvBlockBytes(Call& call) { return call.result(kvBlockSize(headWidthIn(call))); }

napi_value attend(Call& call) {
  const auto inputs = call.floats(), outputs = call.floats();
  const int heads = call.count(), kvHeads = call.count();
  const auto cache = call.bytes();
  const auto slots = call.integers();
  const auto masks = call.words();
  const auto rope = call.floats();
  const int width = headWidthIn(call);
  const size_t rows = slots.length, kvBlocks = rows > 0 ? masks.length / rows : 0;
  call.require(kvBlocks > 0 && kvHeads > 0 && heads > 0 && heads % kvHeads == 0, MISFIT);
  call.require(inputs.length >= rows * (heads + 2 * kvHeads) * width && outputs.length >= rows * heads * width, MISFIT);
  call.require(
      cache.length >= kvBlocks * kvHeads * kvBlockSize(width) && (rope.length == 0 || rope.length >= rows * width),
      MISFIT);
  for (size_t row = 0; row < rows; row++) call.require((size_t)slots.data[row] < kvBlocks * LANES, MISFIT);
  if (!isReady(call)) return nullptr;
  kernels->attend({inputs.data, (int)rows, heads, kvHeads, width, cache.data, slots.data, masks.data, (int)kvBlocks,
                   rope.length > 0 ? rope.data : nullptr, outputs.data});
  return nullptr;
}

template <int WIDTH>
void moveIn(KvBlock<WIDTH>* cache, size_t kvHeads, size_t from, size_t to) {
  const int a = from % LANES, b = to % LANES;
  for (size_t head = 0; head < kvHeads; head++) {
    KvBlock<WIDTH>& source = cache[from / LANES * kvHeads + head];
    KvBlock<WIDTH>& target = cache[to / LANES * kvHeads + head];
    for (int quad = 0; quad < WIDTH / 4; quad++) memmove(target.keys[quad][b], source.keys[quad][a], 4);
    for (int at = 0; at < WIDTH; at++) target.value(b, at) = source.value(a, at);
    target.keySums[b] = source.keySums[a];
    target.keyScales[b] = source.keyScales[a];
    target.valueScales[b] = source.valueScales[a];
  }
}

napi_value moveSlot(Call& call) {
  const auto cache = call.bytes();
  const size_t kvHeads = call.count(), from = call.count(), to = call.count(), width = headWidthIn(call);
  if (!call.require(((from > to ? from : to) / LANES + 1) * kvHeads * kvBlockSize(width) <= cache.length, MISFIT))
    return nullptr;
  if (width == RUN)
    moveIn((KvBlock<RUN>*)cache.data, kvHeads, from, to);
  else
    moveIn((KvBlock<2 * RUN>*)cache.data, kvHeads, from, to);
  return nullptr;
}

napi_value best(Call& call) {
  const auto values = call.floats(), probability = call.floats();
  call.require(values.length > 0 && values.length % LANES == 0 && probability.length == 1, MISFIT);
  if (!isReady(call)) return nullptr;
  double softmax;
  const int index = kernels->best(values.data, values.length, softmax);
  probability.data[0] = softmax;
  return call.result(index);
}

napi_value resample(Call& call) {
  const auto source = call.bytes(), target = call.bytes();
  const bool isDown = call.count();
  const size_t from = call.count(), to = call.count();
  const auto filters = call.integers();
  if (!call.require(from > 0 && to > 0 && filters.length >= 2 * to, MISFIT)) return nullptr;
  const size_t other = source.length / 3 / from, size = filters.length / to;
  call.require(target.length == 3 * other * to, MISFIT);
  for (size_t at = 0; at < to; at++) {
    const size_t first = (uint32_t)filters.data[at * size], taps = (uint32_t)filters.data[at * size + 1];
    call.require(first + taps <= from && 2 + taps <= size, MISFIT);
  }
  if (isReady(call))
    kernels->resample({source.data, target.data, isDown, (int)from, (int)to, (int)other, filters.data, (int)size});
  return nullptr;
}

/** Whether the array has the first `channels` of each of these pixels. */
bool holdsMap(Array<float> map, size_t pixels, size_t stride, size_t channels) {
  return pixels > 0 && channels <= stride && map.length >= (pixels - 1) * stride + channels;
}

napi_value convolve(Call& call) {
  const auto numbers = call.integers();
  const auto x = call.floats(), padding = call.floats(), weights = call.floats(), bias = call.floats();
  const auto residual = call.floats(), y = call.floats();
  const float slope = call.number();
  if (!call.require(numbers.length * sizeof(int32_t) == sizeof(ConvolutionSizes), MISFIT)) return nullptr;
  for (size_t at = 0; at < numbers.length; at++) call.require((uint32_t)numbers.data[at] <= MAX_LAYER_SIZE, MISFIT);
  const ConvolutionSizes sizes = *(const ConvolutionSizes*)numbers.data;
  call.require(sizes.kind <= LayerKind::Maximum && sizes.activation <= Activation::HardSwish, MISFIT);
  call.require(sizes.doublings <= MAX_DOUBLINGS && sizes.taps() > 0 && sizes.taps() <= MAX_TAPS, MISFIT);
  const size_t inputs = sizes.inputs, outputs = sizes.outputs, pixels = sizes.down.to * sizes.across.to;
  // In the order of the kinds, these are the floats that each output's weights take.
  const size_t weightsEach[] = {sizes.taps() * inputs, 1 + inputs / 2, (size_t)sizes.taps(), 0};
  call.require(sizes.kind != LayerKind::Pointwise || (sizes.taps() == 1 && inputs % LANES == 0), MISFIT);
  call.require(outputs % LANES == 0 && (sizes.kind <= LayerKind::Pointwise || inputs == outputs), MISFIT);
  if (!call.require(bias.length >= outputs, MISFIT)) return nullptr;
  call.require(weights.length >= outputs * weightsEach[(int)sizes.kind], MISFIT);
  call.require(holdsMap(x, sizes.down.from * sizes.across.from, sizes.inputStride, inputs), MISFIT);
  call.require(padding.length >= inputs && holdsMap(y, pixels, sizes.outputStride, outputs), MISFIT);
  call.require(residual.length == 0 || holdsMap(residual, pixels, sizes.residualStride, outputs), MISFIT);
  if (!isReady(call)) return nullptr;
  kernels->convolve({sizes, x.data, padding.data, weights.data, bias.data,
                     residual.length > 0 ? residual.data : nullptr, y.data, slope});
  return nullptr;
}

napi_value averagePixels(Call& call) {
  const auto x = call.floats();
  const int pixels = call.count(), stride = call.count();
  const auto means = call.floats();
  call.require(means.length % LANES == 0 && holdsMap(x, pixels, stride, means.length), MISFIT);
  if (isReady(call)) kernels->averagePixels(x.data, pixels, stride, means.length, means.data);
  return nullptr;
}

napi_value rank(Call& call) {
  const auto values = call.floats();
  const auto indexes = call.integers();
  const auto probabilities = call.floats();
  call.require(values.length % LANES == 0 && indexes.length > 0 && indexes.length == probabilities.length, MISFIT);
  if (isReady(call)) kernels->rank(values.data, values.length, indexes.length, indexes.data, probabilities.data);
  return nullptr;
}

template <napi_value (*run)(Call&)>
void offer(napi_env env, napi_value exports, const char* name) {
  const napi_callback callback = [](napi_env env, napi_callback_info info) {
    Call call(env, info);
    return run(call);
  };
  napi_value function;
  napi_create_function(env, name, NAPI_AUTO_LENGTH, callback, nullptr, &function);
  napi_set_named_property(env, exports, name, function);
}

}  // namespace

NAPI_MODULE_INIT() {
#define OFFER(name) offer<name>(env, exports, #name)
  OFFER(canRun);
  OFFER(use);
  OFFER(align);
  OFFER(layerBytes);
  OFFER(pack);
  OFFER(linear);
  OFFER(kvBlockBytes);
  OFFER(attend);
  OFFER(moveSlot);
  OFFER(best);
  OFFER(resample);
  OFFER(convolve);
  OFFER(averagePixels);
  OFFER(rank);
  return exports;
}
