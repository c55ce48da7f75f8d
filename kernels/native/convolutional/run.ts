// Runs a planned convolutional network on the native kernels.
import { memoize } from 'es-toolkit';
import { alignedScratch, type Addon } from '../addon';
import { ACTIVATIONS, inWholeStrips, LAYER_KINDS, mapsReadBy } from './layer';
import type { FeatureMap, Plan, Window } from './layer';
import { packLayers, type Normalisation } from './pack';

const NO_RESIDUAL = new Float32Array(0);

/** Its pixels are red, green and blue bytes. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** A feature map in memory. Its pixels lie `stride` floats apart. */
export interface Features {
  width: number;
  height: number;
  stride: number;
  values: Float32Array;
}

/** Networks run one at a time, so they share their buffers. */
const buffersOf = memoize((addon: Addon) =>
  memoize<(buffer: number) => ReturnType<typeof alignedScratch>>(() => alignedScratch(addon)),
);

/** The features that come back are the last layer's, and the next run of any network overwrites them. */
export function nativeNetwork(addon: Addon, plan: Plan, normalisation: Normalisation): (picture: Picture) => Features {
  const packed = packLayers(addon, plan, normalisation);
  const bufferNumbers = assignBuffers(plan);
  const widthOf = (map: FeatureMap): number => (map === plan.input ? map.channels : inWholeStrips(map.channels));

  return (picture) => {
    const stored = new Map<FeatureMap, Features>();
    const place = (map: FeatureMap, width: number, height: number): Features => {
      const { whole = map, offset = 0 } = map.partOf ?? {};
      const stride = widthOf(whole);
      const values = buffersOf(addon)(bufferNumbers.get(whole)!)(width * height * stride);
      stored.set(whole, { width, height, stride, values });
      return stored.set(map, { width, height, stride, values: values.subarray(offset) }).get(map)!;
    };
    place(plan.input, picture.width, picture.height).values.set(picture.pixels);
    plan.layers.forEach((layer, at) => {
      const { kind, down, across, doublings } = layer;
      const x = stored.get(layer.input)!;
      if (kind === 'mean')
        return addon.averagePixels(x.values, x.width * x.height, x.stride, place(layer.output, 1, 1).values);
      const y = place(
        layer.output,
        lengthAfter(x.width, across) << doublings,
        lengthAfter(x.height, down) << doublings,
      );
      const [gate, residual] = [layer.gate, layer.residual].map((map) => map && stored.get(map));
      const sizes = Int32Array.of(
        ...[LAYER_KINDS.indexOf(packed[at].kind), ACTIVATIONS.indexOf(layer.activation)],
        ...[kind === 'dense' ? layer.input.channels : widthOf(layer.input), widthOf(layer.output)],
        ...[x.stride, y.stride, residual?.stride ?? 0, doublings],
        ...[x.height, y.height, down.kernel, down.stride, down.padding[0]],
        ...[x.width, y.width, across.kernel, across.stride, across.padding[0]],
      );
      const { padding, weights, bias } = packed[at];
      const added = residual?.values ?? NO_RESIDUAL;
      addon.convolve(sizes, x.values, padding, gate?.values ?? weights, bias, added, y.values, layer.slope);
    });
    return stored.get(plan.layers.at(-1)!.output)!;
  };
}

function lengthAfter(length: number, { kernel, stride, padding }: Window): number {
  return Math.floor((length + padding[0] + padding[1] - kernel) / stride) + 1;
}

/** Numbers the buffers, so that one is used again as soon as its map has been read for the last time. */
function assignBuffers({ input, layers }: Plan): Map<FeatureMap, number> {
  const wholeOf = (map: FeatureMap): FeatureMap => map.partOf?.whole ?? map;
  const lastUse = new Map(layers.flatMap((layer, at) => mapsReadBy(layer).map((map) => [wholeOf(map), at])));
  const numbers = new Map([[input, 0]]);
  const holders = [input];
  layers.forEach(({ output }, at) => {
    const map = wholeOf(output);
    if (numbers.has(map)) return;
    const free = holders.findIndex((held) => lastUse.get(held)! < at);
    numbers.set(map, free < 0 ? holders.length : free);
    holders[numbers.get(map)!] = map;
  });
  return numbers;
}

/** Gives the one channel of a network's output as a plane, with each block of pixels in its place. */
export function planeOf({ width, height, stride, values }: Features, block: number): Float32Array {
  const plane = new Float32Array(width * height * block ** 2);
  for (let row = 0, to = 0; row < height * block; row++) {
    let from = Math.floor(row / block) * width * stride + (row % block) * block;
    for (let x = 0; x < width; x++, from += stride)
      for (let column = 0; column < block; column++) plane[to++] = values[from + column];
  }
  return plane;
}

/** Gives the `count` likeliest classes of each pixel, likeliest first, with their probabilities. */
export function topClassesOf(
  addon: Addon,
  { width, height, stride, values }: Features,
  count: number,
): { classes: Int32Array; probabilities: Float32Array } {
  const [classes, probabilities] = [new Int32Array(width * height * count), new Float32Array(width * height * count)];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [from, to] = [pixel * count, (pixel + 1) * count];
    const scores = values.subarray(pixel * stride, (pixel + 1) * stride);
    addon.rank(scores, classes.subarray(from, to), probabilities.subarray(from, to));
  }
  return { classes, probabilities };
}
