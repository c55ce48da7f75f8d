// Keeps what the trainers need of a serial reading, so that the frozen model runs once for each page.
import { backendOn } from '../bench/backendOn';
import { encodeSafetensors } from '../bench/writeSafetensors';
import { onnxBackend } from '../kernels/onnx/backend';
import { cacheNames } from '../kernels/onnx/decoderGraph';
import type { DecoderSession } from '../kernels/onnx/decoderSession';
import { exactInt8Storage } from '../kernels/onnx/int8Probe';
import { loadRuntime } from '../kernels/onnx/runtime';
import type { Drafter } from '../server/decode/drafter';
import { textDrafter } from '../server/decode/drafters/text';
import { Engine, type Prefix } from '../server/decode/engine';
import type { LayoutHints } from '../server/core/layoutHints';
import { DEFAULT_OPTIONS } from '../server/api/options';
import { UNMONITORED } from '../server/api/progress';
import { GRID } from '../server/models/granite/elements';
import { Grammar } from '../server/models/granite/grammar';
import { openGranite, type Granite } from '../server/models/granite/granite';
import { DECODER } from '../server/models/granite/graphs';
import { fieldFinder } from '../server/models/granite/textFields';
import { obtainModel } from '../server/models/store/store';

/** A drafter may tap any of these layers. The last one also gives the model's own probabilities. */
const RECORDED_LAYERS = [15, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29];

/** An engine that keeps its first reading of each page. With one page open at a time, the slots are in order. */
export class Recorder extends Engine {
  /** The reading as a safetensors file. A reading that looped gives none. */
  record: Uint8Array | undefined;
  readonly #network: Granite;
  #prefixLength = 0;
  #hint: Drafter | undefined;
  #maxPasses = Infinity;

  constructor(network: Granite) {
    super(network.target);
    this.#network = network;
  }

  /** Records the next reading. `known` is what the page says, with boxes on 0..1; as a draft, it only saves passes. */
  expect({ vocabulary }: Granite, known: LayoutHints, maxPasses = Infinity): void {
    this.#maxPasses = maxPasses;
    const drafts = { hints: known, readings: [], step: [1 / GRID, 1 / GRID] as const };
    this.#hint = textDrafter(fieldFinder(vocabulary, new Grammar(vocabulary), drafts), vocabulary.encode);
    this.record = undefined;
  }

  override async prefill(...parts: Parameters<Engine['prefill']>): Promise<Prefix> {
    this.#prefixLength = parts[0].length;
    const prefix = await super.prefill(...parts);
    return { ...prefix, decode: (...call) => this.#decode(prefix, ...call) };
  }

  async #decode(
    prefix: Prefix,
    ...[requests, signal, onPass]: Parameters<Prefix['decode']>
  ): ReturnType<Prefix['decode']> {
    const hint = this.#hint;
    this.#hint = undefined;
    if (!hint) return prefix.decode(requests, signal, onPass);
    const [request] = requests;
    let passes = 0;
    const stop: typeof request.stop = (tokens) =>
      passes < this.#maxPasses ? request.stop(tokens) : { ending: 'truncated', drop: 0 };
    const decoding = await prefix.decode(
      [{ ...request, stop, drafters: [hint, ...request.drafters] }],
      signal,
      () => passes++,
    );
    const [{ tokens, ending }] = decoding.branches;
    if (ending !== 'repetition') this.record = this.#encode(tokens);
    return decoding;
  }

  #encode(tokens: readonly number[]): Uint8Array {
    const { caches } = this.#network.target.decoder as DecoderSession;
    const prefix = this.#prefixLength;
    // The last token has no row.
    const slots = prefix + tokens.length - 1;
    return encodeSafetensors([
      { name: 'tokens', shape: [tokens.length], data: Int32Array.from(tokens) },
      { name: 'layers', shape: [RECORDED_LAYERS.length], data: Int32Array.from(RECORDED_LAYERS) },
      { name: 'taps', shape: [slots, RECORDED_LAYERS.length, DECODER.width], data: caches.at(-1)!.read(0, slots) },
      ...cacheNames(DECODER).map((name, at) => ({
        name,
        shape: [prefix, DECODER.kvHeads, DECODER.headWidth],
        data: caches[at].read(0, prefix),
      })),
    ]);
  }
}

/** The default model as it ships, at int8, with a recorder for its engine. */
export async function recordingGranite(threads: number): Promise<Granite & { engine: Recorder }> {
  const paths = await obtainModel(DEFAULT_OPTIONS.model, {}, UNMONITORED);
  const backend = await backendOn({ precision: 'auto', threads });
  // The trainers need keys and values as floats, which only the graph keeps.
  const runtime = await loadRuntime();
  const { decoder } = onnxBackend(runtime, backend.threads, await exactInt8Storage(runtime));
  const granite = await openGranite({ ...backend, decoder }, paths, UNMONITORED.report, undefined, RECORDED_LAYERS);
  return { ...granite, engine: new Recorder(granite) };
}
