// Compares the native kernels with their oracles: the f32 ONNX graphs, and the resampling in TypeScript.
import { concatenate, floatLinear } from '../../../kernels/linear';
import type { Addon } from '../../../kernels/native/addon';
import { decoderLinears, nativeDecoder } from '../../../kernels/native/decoder';
import { packLayer, type FusedLinear, type PackedLayers } from '../../../kernels/native/packedLayers';
import { nativeTower, towerLinears } from '../../../kernels/native/tower';
import { decoderGraph } from '../../../kernels/onnx/decoderGraph';
import { DecoderSession } from '../../../kernels/onnx/decoderSession';
import { inlineGraph } from '../../../kernels/onnx/graph';
import { openSession, type Runtime } from '../../../kernels/onnx/runtime';
import { tileFeatures } from '../../../kernels/onnx/vit/graphs';
import { COLOURS } from '../../../kernels/onnx/vit/spec';
import type { Decoder, PassRow } from '../../../kernels/pass';
import type { Raster } from '../../image/raster';
import { sha256 } from '../../util/files';
import { normalisationOf, openMapper } from '../ocr/networks';
import { resample } from '../vision/resample';
import { DECODER, DECODER_WEIGHTS, seededDetector, seededFloats, TOWER, TOWER_WEIGHTS } from './seededNetworks';

/** The relative errors that are allowed. Sound kernels are off by 0.04, 0.02 and 0.01 where they round to 8 bits. */
const TOLERANCES = { features: 0.05, logits: 0.05, probabilities: 0.05, pixels: 0, lines: 0.001 };
/** The rows of each pass. The kernels for a prefill are not those for a few rows, or for one. */
const PASSES = [37, 3, 1];
const DIGEST_DIGITS = 16;

type Part = keyof typeof TOLERANCES;
type Pair = [native: Float32Array, exact: Float32Array];

export interface Comparison {
  errors: Record<Part, number>;
  /** A hash of the native outputs. It is the same on every instruction set and system. */
  digest: string;
}

export async function compareKernels(runtime: Runtime, addon: Addon): Promise<Comparison> {
  const pairs: Record<Part, Pair> = {
    features: await towerFeatures(runtime, addon),
    ...(await decoderOutputs(runtime, addon)),
    pixels: resampledPixels(addon),
    lines: await detectedLines(runtime, addon),
  };
  const errors = Object.fromEntries(Object.entries(pairs).map(([part, pair]) => [part, relativeError(...pair)]));
  const outputs = concatenate(Object.values(pairs).map(([native]) => native));
  return {
    errors: errors as Comparison['errors'],
    digest: sha256(new Uint8Array(outputs.buffer)).slice(0, DIGEST_DIGITS),
  };
}

export function faultIn({ errors }: Comparison): string | undefined {
  // The test is negated so that NaN fails it.
  const part = (Object.keys(errors) as Part[]).find((name) => !(errors[name] <= TOLERANCES[name]));
  return part && `they computed the ${part} of a test wrongly, with a relative error of ${errors[part].toPrecision(2)}`;
}

function relativeError(actual: Float32Array, exact: Float32Array): number {
  const errors = exact.reduce((total, value, at) => total + (value - actual[at]) ** 2, 0);
  return Math.sqrt(errors / exact.reduce((total, value) => total + value ** 2, 0));
}

function packAll(addon: Addon, linears: Iterable<[string, FusedLinear]>): PackedLayers {
  return new Map([...linears].map(([name, linear]) => [name, packLayer(addon, linear)]));
}

async function towerFeatures(runtime: Runtime, addon: Addon): Promise<Pair> {
  const [rows, width] = TOWER.positions.shape;
  const shape = [1, rows, COLOURS * TOWER.patch.side ** 2];
  const patches = seededFloats('patches', rows * shape[2]);
  const model = inlineGraph((graph) => {
    const input = graph.input('patches', 'float32', shape);
    graph.output(tileFeatures(graph, input, TOWER_WEIGHTS, TOWER, { linear: floatLinear }), [1, rows, width]);
  });
  const session = await openSession(runtime, model, 1);
  const [exact] = Object.values(await session.run({ patches: new runtime.Tensor(patches, shape) }));
  const tower = nativeTower(addon, packAll(addon, towerLinears(TOWER_WEIGHTS, TOWER)), TOWER_WEIGHTS, TOWER);
  return [tower(patches), exact.data as Float32Array];
}

async function decoderOutputs(runtime: Runtime, addon: Addon): Promise<Record<'logits' | 'probabilities', Pair>> {
  const model = inlineGraph((graph) => decoderGraph(graph, DECODER_WEIGHTS, DECODER, floatLinear));
  const exact = await decode(new DecoderSession(runtime, await openSession(runtime, model, 1), DECODER));
  const layers = packAll(addon, decoderLinears(DECODER_WEIGHTS, DECODER));
  const native = await decode(nativeDecoder(addon, layers, DECODER_WEIGHTS, DECODER));
  return { logits: [native.logits, exact.logits], probabilities: [native.probabilities, exact.probabilities] };
}

async function decode(decoder: Decoder): Promise<Record<'logits' | 'probabilities', Float32Array>> {
  const logits: Float32Array[] = [];
  const probabilities: number[] = [];
  for (const count of PASSES) {
    const rows = Array.from({ length: count }, (_, row): PassRow => {
      const slot = logits.length + row;
      const embedding = seededFloats(`token ${slot}`, DECODER.width);
      return { embedding, position: slot, slot, attentionMask: [[0, slot + 1]], isAdapted: false, wantsLogits: true };
    });
    for (const row of await decoder.run(rows)) {
      logits.push(Float32Array.from({ length: DECODER.vocabulary }, (_, token) => row.of(token)));
      probabilities.push(row.probability);
    }
    decoder.moveSlot(logits.length - 1, 0);
  }
  return { logits: concatenate(logits), probabilities: Float32Array.from(probabilities) };
}

function seededPicture(width: number, height: number): Raster {
  const pixels = Uint8Array.from(seededFloats('pixels', COLOURS * width * height), (value) => (value > 0 ? 255 : 0));
  return { width, height, pixels };
}

function resampledPixels(addon: Addon): Pair {
  const picture = seededPicture(23, 41);
  const turned = (own?: Addon): Float32Array =>
    Float32Array.from(resample(picture, picture.height, picture.width, own).pixels);
  return [turned(addon), turned()];
}

async function detectedLines(runtime: Runtime, addon: Addon): Promise<Pair> {
  const normalisation = normalisationOf(TOWER.mean, TOWER.deviation);
  const mapped = async (own?: Addon): Promise<Float32Array> =>
    (await openMapper({ runtime, threads: 1, addon: own }, seededDetector(), normalisation))(seededPicture(44, 28));
  return [await mapped(addon), await mapped()];
}
