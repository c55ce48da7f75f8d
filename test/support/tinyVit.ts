// Two small towers that between them take every option, and the same towers in plain loops.
import { vitShapes } from '../../kernels/onnx/vit/spec';
import { Vit, writeVit } from '../../kernels/onnx/vit/vit';
import { folderWith } from './files';
import { noise } from './tinyModel';

const COMMON = {
  layers: 2,
  width: 64,
  heads: 4,
  hidden: 80,
  epsilon: 1e-6,
  mean: [0.4, 0.5, 0.6],
  deviation: [0.2, 0.3, 0.4],
};
const names = (index) =>
  Object.fromEntries(['norm1', 'out', 'norm2', 'fc1', 'fc2'].map((name) => [name, `${index}.${name}`]));

export const VITS = {
  learned: {
    ...COMMON,
    activation: 'gelu',
    patch: { layer: 'patch', side: 2, hasBias: true },
    classToken: 'class',
    positions: { table: 'table', shape: [1, 17, 64], side: 4 },
    layer: (index) => ({ ...names(index), qkv: [`${index}.qkv`], scales: [`${index}.ls1`, `${index}.ls2`] }),
  },
  rotary: {
    ...COMMON,
    activation: 'quickGelu',
    patch: { layer: 'patch', side: 2, hasBias: false, frames: 2 },
    positions: { theta: 100 },
    layer: (index) => ({ ...names(index), qkv: ['q', 'k', 'v'].map((part) => `${index}.${part}`) }),
  },
};

function weightsOf(spec) {
  const tensors = new Map(
    Object.entries(vitShapes(spec)).map(([name, shape]) => {
      const values = noise(
        name,
        shape.reduce((a, b) => a * b),
      );
      return [
        name,
        { shape, values: name.endsWith('.weight') && shape.length > 1 ? values.map((value) => value / 4) : values },
      ];
    }),
  );
  return { shape: (name) => tensors.get(name).shape, floats: (name) => tensors.get(name).values };
}

export function noisyPicture(width, height) {
  return { width, height, pixels: Uint8Array.from(noise('picture', width * height * 3), (value) => 128 + 127 * value) };
}

/** Its connector puts the four patches of a square side by side. */
export function tinyVit(device, spec, kernel) {
  const [folder, weights] = [folderWith(), weightsOf(spec)];
  writeVit(folder, weights, spec, (graph, squares) => graph.reshape(squares, [0, 0, 4 * spec.width]), kernel);
  return Vit.open(device, folder, weights, spec);
}

export const flat = (rows) => rows.flatMap((row) => [...row]);

export function plainVit(spec, { width, height, pixels }) {
  const { floats } = weightsOf(spec);
  const range = (length) => [...Array(length).keys()];
  const dot = (a, b, from = 0) => a.reduce((sum, value, at) => sum + value * b[from + at], 0);
  const add = (a, b, scale) => a.map((value, at) => value + b[at] * (scale ? floats(scale)[at] : 1));
  const linear = (x, name) =>
    [...floats(`${name}.bias`)].map((bias, at) => bias + dot(x, floats(`${name}.weight`), at * x.length));
  const norm = (x, name) => {
    const mean = x.reduce((a, b) => a + b) / x.length;
    const centred = x.map((value) => value - mean);
    const factor = (dot(centred, centred) / x.length + spec.epsilon) ** -0.5;
    return centred.map((value, at) => value * factor * floats(`${name}.weight`)[at] + floats(`${name}.bias`)[at]);
  };
  // The normal distribution's integral, as a series.
  const below = (x) => {
    let [term, sum] = [x, x];
    for (let n = 1; n < 200; n++) sum += term *= (x * x) / (2 * n + 1);
    return 0.5 + (sum * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
  };
  const activate = (x) => x * (spec.activation === 'gelu' ? below(x) : 1 / (1 + Math.exp(-1.702 * x)));
  const places = range(height / 2).flatMap((row) => range(width / 2).map((column) => [row, column]));
  const rotate = (head, place) =>
    spec.positions.theta
      ? head.map((value, at) => {
          const angle = place[at % 8 < 4 ? 0 : 1] * spec.positions.theta ** (-(at % 4) / 4);
          return value * Math.cos(angle) + (at < 8 ? -head[at + 8] : head[at - 8]) * Math.sin(angle);
        })
      : head;

  let rows = places.map(([row, column]) => {
    const patch = range(3).flatMap((colour) =>
      range(4 * (spec.patch.frames ?? 1)).map((at) => {
        const value = pixels[((2 * row + ((at >> 1) % 2)) * width + 2 * column + (at % 2)) * 3 + colour];
        return (value / 255 - spec.mean[colour]) / spec.deviation[colour];
      }),
    );
    return spec.patch.hasBias
      ? linear(patch, 'patch')
      : range(64).map((at) => dot(patch, floats('patch.weight'), at * patch.length));
  });
  if (spec.classToken)
    rows = [[...floats('class')], ...rows].map((row, at) => add(row, floats('table').subarray(at * 64)));
  for (const { norm1, qkv, out, norm2, fc1, fc2, scales } of range(spec.layers).map(spec.layer)) {
    const parts = rows.map((row, at) => {
      const all = qkv.flatMap((name) => linear(norm(row, norm1), name));
      return range(12)
        .map((head) => all.slice(16 * head, 16 * head + 16))
        .map((head, index) => (index < 8 ? rotate(head, places[at]) : head));
    });
    rows = rows.map((row, own) => {
      const attended = range(4).flatMap((head) => {
        const shares = parts.map((other) => Math.exp(dot(parts[own][head], other[4 + head]) / 4));
        const total = shares.reduce((a, b) => a + b);
        return range(16).map(
          (at) => parts.reduce((sum, other, index) => sum + shares[index] * other[8 + head][at], 0) / total,
        );
      });
      const x = add(row, linear(attended, out), scales?.[0]);
      return add(x, linear(linear(norm(x, norm2), fc1).map(activate), fc2), scales?.[1]);
    });
  }
  const squareOf = ([row, column]) => (row >> 1) * width + (column >> 1);
  return range(places.length)
    .sort((a, b) => squareOf(places[a]) - squareOf(places[b]))
    .flatMap((at) => rows[at + (spec.classToken ? 1 : 0)]);
}
