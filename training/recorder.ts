// Keeps what the trainers need of a serial reading, so that the frozen model runs once for each page.
import { range } from 'es-toolkit';
import { backendOn } from '../bench/backendOn';
import { encodeSafetensors, type NamedTensor } from '../bench/writeSafetensors';
import type { Addon } from '../kernels/native/addon';
import { applyRope } from '../kernels/native/rows';
import { splitRows } from '../kernels/linear';
import { cacheNames } from '../kernels/onnx/decoderGraph';
import { Branches } from '../server/decode/branches';
import type { Drafter } from '../server/decode/drafter';
import { textDrafter } from '../server/decode/drafters/text';
import { Engine, type Prefix } from '../server/decode/engine';
import type { History, Row } from '../server/decode/kvCache';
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
/** The hidden states of this many of the prompt's last rows are kept, which bounds a drafter's window. */
const RECORDED_PROMPT_ROWS = 8;
/** Pages share their passes, so a drafted row costs this larger share of what a pass does. */
const ROW_COST = 0.2;

/** One branch, which gives its slots to `onEnd` before another page can take them. */
class TracedBranch extends Branches {
  readonly #onEnd: (slots: number[]) => void;
  #history: History | undefined;

  constructor(onEnd: (slots: number[]) => void, ...parts: ConstructorParameters<typeof Branches>) {
    super(...parts);
    this.#onEnd = onEnd;
  }

  override async addRows(rows: Row[]): Promise<void> {
    const first = rows.length;
    await super.addRows(rows);
    this.#history ??= rows.at(first)?.history;
  }

  override afterPass(): void {
    if (this.isDone) this.#onEnd([...this.#history!.prefix.slice(-RECORDED_PROMPT_ROWS), ...this.#history!.slots]);
    super.afterPass();
  }
}

/** A reading is cut off where it reaches either of these. */
export interface Limits {
  passes: number;
  tokens: number;
}

const NO_LIMITS: Limits = { passes: Infinity, tokens: Infinity };

/** What is kept of one page. */
export interface Recording {
  promptCache: NamedTensor[];
  /** The draft for the reading that is to be recorded, until that starts. */
  hint?: Drafter;
  limits: Limits;
  /** The reading as a safetensors file. A reading that looped gives none. */
  file?: Uint8Array;
}

/** An engine that keeps its first reading of each page. Pages may be read together, but nothing may run beside a prefill. */
export class Recorder extends Engine {
  readonly #network: Granite;
  readonly #addon: Addon;
  readonly #attend: Addon['attend'];
  readonly #recordings = new WeakMap<Prefix, Recording>();

  constructor(network: Granite, addon: Addon) {
    super(network.target, ROW_COST);
    this.#network = network;
    this.#addon = addon;
    this.#attend = addon.attend.bind(addon);
  }

  /** Records the page's next reading. `known` is what it says, with boxes on 0..1; as a draft, it only saves passes. */
  expect(prefix: Prefix, known: LayoutHints, limits = NO_LIMITS): Recording {
    const { vocabulary } = this.#network;
    const drafts = { hints: known, readings: [], step: [1 / GRID, 1 / GRID] as const };
    const hint = textDrafter(fieldFinder(vocabulary, new Grammar(vocabulary), drafts), vocabulary.encode);
    return Object.assign(this.#recordings.get(prefix)!, { hint, limits });
  }

  /** The kernels cache keys and values in 8 bits. The trainers need floats, so those are copied on their way in. */
  override async prefill(...parts: Parameters<Engine['prefill']>): Promise<Prefix> {
    const { layers, heads, kvHeads, headWidth } = DECODER;
    const [promptRows, size] = [parts[0].length, kvHeads * headWidth];
    const caches = range(2 * layers).map(() => new Float32Array(promptRows * size));
    let [calls, firstRow] = [0, 0];
    this.#addon.attend = (...call) => {
      const [inputs, , , , , slots, , rope] = call;
      const layer = calls++ % layers;
      const rows = splitRows(inputs, (heads + 2 * kvHeads) * headWidth);
      slots.forEach((_, row) => {
        const [keys, values] = splitRows(rows[row].slice(heads * headWidth), size);
        applyRope(keys, rope.subarray(row * headWidth, (row + 1) * headWidth));
        caches[2 * layer].set(keys, (firstRow + row) * size);
        caches[2 * layer + 1].set(values, (firstRow + row) * size);
      });
      if (layer === layers - 1) firstRow += slots.length;
      this.#attend(...call);
    };
    const prefix = await super.prefill(...parts).finally(() => (this.#addon.attend = this.#attend));
    const shape = [promptRows, kvHeads, headWidth];
    const promptCache = cacheNames(DECODER).map((name, at) => ({ name, shape, data: caches[at] }));
    const recording: Recording = { promptCache, limits: NO_LIMITS };
    const recorded: Prefix = { ...prefix, decode: (...call) => this.#decode(prefix, recording, ...call) };
    this.#recordings.set(recorded, recording);
    return recorded;
  }

  async #decode(
    prefix: Prefix,
    recording: Recording,
    ...[requests, signal, onPass]: Parameters<Prefix['decode']>
  ): ReturnType<Prefix['decode']> {
    const { hint, limits } = recording;
    recording.hint = undefined;
    if (!hint) return prefix.decode(requests, signal, onPass);
    const [request] = requests;
    let passes = 0;
    let states: Float32Array[] = [];
    const stop: typeof request.stop = (tokens) =>
      passes < limits.passes && tokens.length < limits.tokens ? request.stop(tokens) : { ending: 'truncated', drop: 0 };
    const drafted = { ...request, stop, drafters: [hint, ...request.drafters] };
    const { decoder } = this.#network.target;
    const keepStates = (slots: number[]): void =>
      void (states = slots.map((slot) => decoder.hiddenStates(slot).slice()));
    const { result } = await prefix.run(
      (context) => new TracedBranch(keepStates, context, [drafted], () => passes++),
      signal,
    );
    const [{ tokens, ending }] = result.branches;
    if (ending !== 'repetition') recording.file = encodeRecord(tokens, states, recording.promptCache);
    return result;
  }
}

function encodeRecord(
  tokens: readonly number[],
  states: readonly Float32Array[],
  promptCache: readonly NamedTensor[],
): Uint8Array {
  // The last token has no row.
  const shape = [RECORDED_PROMPT_ROWS + tokens.length - 1, RECORDED_LAYERS.length, DECODER.width];
  const taps = new Float32Array(shape[0] * shape[1] * shape[2]);
  splitRows(taps, shape[1] * shape[2]).forEach((row, at) => row.set(states[at]));
  return encodeSafetensors([
    { name: 'tokens', shape: [tokens.length], data: Int32Array.from(tokens) },
    { name: 'layers', shape: [RECORDED_LAYERS.length], data: Int32Array.from(RECORDED_LAYERS) },
    { name: 'taps', shape, data: taps },
    ...promptCache,
  ]);
}

/** The default model as it ships, on the native kernels, with a recorder for its engine. */
export async function recordingGranite(threads: number): Promise<Granite & { engine: Recorder }> {
  const paths = await obtainModel(DEFAULT_OPTIONS.model, {}, UNMONITORED);
  const backend = await backendOn({ precision: 'auto', threads });
  if (!backend.addon || !backend.kernels.format.startsWith('native'))
    throw new Error(`recording needs the native kernels: ${backend.notes.join(' ')}`);
  const granite = await openGranite(backend, paths, UNMONITORED.report, undefined, RECORDED_LAYERS);
  return { ...granite, engine: new Recorder(granite, backend.addon) };
}
