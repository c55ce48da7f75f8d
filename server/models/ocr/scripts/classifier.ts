// Tells a line's script from its pixels, with a small convolutional network. trained/scripts/README.md is its card.
import { createRequire } from 'node:module';
import { inlineGraph } from '../../../../kernels/onnx/graph';
import { openSession, type Runtime } from '../../../../kernels/onnx/runtime';
import { Safetensors } from '../../../../kernels/safetensors';
import { LOOKS } from '../../../core/scripts';
import type { Looks, ScriptReader } from '../../../image/ocr';
import { inkOf, stripOf } from './strip';

/** In pixels. A line is scaled to this height. */
export const STRIP_HEIGHT = 32;
// In pixels of the strip: the network gives a frame of logits for each `FRAME`, and a piece of about `PIECE` is judged by itself.
const FRAME = 8;
const PIECE = 128;
const MAX_WIDTH = 3200;
/** Each convolution's strides and paddings, down and across. The weights give its kernel. */
const LAYERS = [
  { strides: [2, 2], pads: [1, 1] },
  { strides: [2, 2], pads: [1, 1] },
  { strides: [2, 1], pads: [1, 1] },
  { strides: [1, 2], pads: [0, 1] },
  { strides: [1, 1], pads: [0, 1] },
  { strides: [1, 1], pads: [0, 0] },
];

export async function loadClassifier(runtime: Runtime): Promise<ScriptReader['classify']> {
  const session = await openSession(runtime, graphOf(), 1, { graphOptimizationLevel: 'all', enableCpuMemArena: false });
  return async (page, lineBox) => {
    const natural = Math.min(MAX_WIDTH, (STRIP_HEIGHT * lineBox.length) / lineBox.height);
    const frames = Math.max(1, Math.round(natural / FRAME));
    const ink = inkOf(stripOf(page, lineBox, frames * FRAME, STRIP_HEIGHT));
    const { logits } = await session.run({ ink: new runtime.Tensor(ink, [1, 1, STRIP_HEIGHT, frames * FRAME]) });
    const count = Math.max(1, Math.round((frames * FRAME) / PIECE));
    const edge = (at: number): number => Math.round((at * frames) / count);
    return Array.from({ length: count }, (_, at) =>
      looksOf(logits.data as Float32Array, frames, edge(at), edge(at + 1)),
    );
  };
}

/** Returns the softmax of the mean logits of some frames. `logits` is [looks, frames]. */
function looksOf(logits: Float32Array, frames: number, from: number, to: number): Looks {
  const means = LOOKS.map(
    (_, look) => logits.subarray(look * frames + from, look * frames + to).reduce((a, b) => a + b) / (to - from),
  );
  const powers = means.map((mean) => Math.exp(mean - Math.max(...means)));
  const total = powers.reduce((a, b) => a + b);
  return Object.fromEntries(LOOKS.map((look, at) => [look, powers[at] / total])) as Looks;
}

function graphOf(): Uint8Array {
  const weights = new Safetensors(createRequire(__filename).resolve('#scripts/model.safetensors'));
  try {
    return inlineGraph((graph) => {
      let value = graph.input('ink', 'float32', [1, 1, STRIP_HEIGHT, 'width']);
      for (const [at, { strides, pads }] of LAYERS.entries()) {
        const parameters = [`${at}.weight`, `${at}.bias`].map((name) =>
          graph.constant(weights.floats(name), weights.shape(name)),
        );
        value = graph.op('Conv', [value, ...parameters], { strides, pads: [...pads, ...pads] });
        value = at < LAYERS.length - 1 ? graph.op('Relu', [value]) : graph.op('Identity', [value], {}, 'logits');
      }
      graph.output(value, [1, LOOKS.length, 1, 'frames']);
    });
  } finally {
    weights.close();
  }
}
