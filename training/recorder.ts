// Keeps what the trainers need of a serial reading, so that the frozen model runs once for each page.
import { cacheNames } from '../kernels/decoderGraph';
import { TAPS } from '../kernels/decoderSession';
import { loadRuntime } from '../kernels/runtime';
import type { Drafter } from '../server/decode/drafter';
import { textDrafter } from '../server/decode/drafters/text';
import { Engine } from '../server/decode/engine';
import type { Guide } from '../server/document/guide';
import { DEFAULT_OPTIONS } from '../server/document/options';
import { GRID } from '../server/models/granite/elements';
import { Grammar } from '../server/models/granite/grammar';
import type { Granite } from '../server/models/granite/granite';
import { DECODER } from '../server/models/granite/graphs';
import { openNetwork, type Network } from '../server/models/granite/network';
import { fieldFinder } from '../server/models/granite/textFields';
import { obtainModel } from '../server/models/store/store';
import { loadVocabulary } from '../server/models/vocabulary';
import { UNWATCHED } from '../bench/report';
import { encodeSafetensors } from './writeSafetensors';

/** A drafter may tap any of these layers. The last one also gives the model's own probabilities. */
const RECORDED_LAYERS = [15, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29];

/** An engine that keeps its first reading of each page. */
export class Recorder extends Engine {
  /** A safetensors file. A reading that looped gives none. */
  record: Uint8Array | undefined;
  readonly #network: Network;
  #prefixLength = 0;
  #hint: Drafter | undefined;
  #maxPasses = Infinity;

  constructor(network: Network) {
    super(network.target);
    this.#network = network;
  }

  /** Records the next reading. `known` is what the page says, with boxes on 0..1; as a draft, it only saves passes. */
  expect({ vocabulary }: Granite, known: Guide, maxPasses = Infinity): void {
    this.#maxPasses = maxPasses;
    const drafts = { guide: known, readings: [], step: [1 / GRID, 1 / GRID] as const };
    this.#hint = textDrafter(fieldFinder(vocabulary, new Grammar(vocabulary), drafts), vocabulary.encode);
    this.record = undefined;
  }

  override prefill(...parts: Parameters<Engine['prefill']>): Promise<void> {
    this.#prefixLength = parts[0].length;
    return super.prefill(...parts);
  }

  override async decode(...[requests, signal, onPass]: Parameters<Engine['decode']>): ReturnType<Engine['decode']> {
    const hint = this.#hint;
    this.#hint = undefined;
    if (!hint) return super.decode(requests, signal, onPass);
    const [request] = requests;
    let passes = 0;
    const stop: typeof request.stop = (tokens) =>
      passes < this.#maxPasses ? request.stop(tokens) : { ending: 'truncated', drop: 0 };
    const decoding = await super.decode(
      [{ ...request, stop, drafters: [hint, ...request.drafters] }],
      signal,
      () => passes++,
    );
    const [{ tokens, ending }] = decoding.branches;
    if (ending !== 'repetition') this.record = this.#encode(tokens);
    return decoding;
  }

  #encode(tokens: readonly number[]): Uint8Array {
    const { caches } = this.#network;
    const prefix = this.#prefixLength;
    // The last token has no row.
    const slots = prefix + tokens.length - 1;
    return encodeSafetensors([
      { name: 'tokens', shape: [tokens.length], data: Int32Array.from(tokens) },
      { name: 'layers', shape: [RECORDED_LAYERS.length], data: Int32Array.from(RECORDED_LAYERS) },
      { name: TAPS, shape: [slots, RECORDED_LAYERS.length, DECODER.width], data: caches.read(TAPS, 0, slots) },
      ...cacheNames(DECODER).map((name) => ({
        name,
        shape: [prefix, DECODER.kvHeads, DECODER.headWidth],
        data: caches.read(name, 0, prefix),
      })),
    ]);
  }
}

/** The default model as it ships, at int8, with a recorder for its engine. */
export async function recordingGranite(threads: number): Promise<Granite & { engine: Recorder }> {
  const paths = await obtainModel(DEFAULT_OPTIONS.model, {}, UNWATCHED);
  const options = { precision: 'auto', threads } as const;
  const network = await openNetwork(await loadRuntime(), paths['model.safetensors'], options, UNWATCHED.report, {
    taps: RECORDED_LAYERS,
  });
  return { network, vocabulary: await loadVocabulary(paths['tokenizer.json']), engine: new Recorder(network) };
}
