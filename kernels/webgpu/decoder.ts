import { cacheNames, type DecoderSpec } from '../onnx/decoderGraph';
import { MASKED, rowFeeds } from '../onnx/decoderSession';
import { inlineGraph } from '../onnx/graph';
import { reusedFloats, type Decoder, type Logits, type PassRow } from '../pass';
import type { Runtime, Session, Tensor } from '../onnx/runtime';
import { SlotCache, writeSlots } from '../slotCaches';
import { openGpuSession } from './adapter';
import { cacheShapes, compactingGraph, presentName, TOP_TOKENS } from './decoderGraph';
import type { GpuFloat } from './halfLinear';

/** The cache is compacted when it has this many columns more than it has slots. */
const MAX_HOLES = 256;

export interface GpuDecoding {
  spec: DecoderSpec;
  float: GpuFloat;
  /** Tokens whose logits are needed even where they are unlikely. All others but the top ones read as -Infinity. */
  watched: readonly number[];
}

/** Runs `gpuDecoderGraph`. Keys and values never leave the device: a pass adds columns, and a slot only names one. */
export class GpuDecoder implements Decoder {
  readonly kvBlockSlots = 1;
  readonly #runtime: Runtime;
  readonly #sessions: { pass: Session; compact: Session };
  readonly #spec: DecoderSpec;
  readonly #watched: readonly number[];
  readonly #hiddenStates: SlotCache;
  readonly #mask = reusedFloats();
  readonly #shifts = reusedFloats();
  /** The tensors are in the order of `cacheNames`. */
  #caches: Tensor[];
  /** This maps each slot to its column in the cache. */
  #columns = new Map<number, number>();
  // ONNX Runtime crashes on some empty tensors, so the cache starts with one hole.
  #columnCount = 1;

  static async open(runtime: Runtime, model: string | Uint8Array, decoding: GpuDecoding): Promise<GpuDecoder> {
    const { spec, float } = decoding;
    const pass = await openGpuSession(runtime, model, cacheNames(spec).map(presentName));
    const compacting = inlineGraph((graph) => compactingGraph(graph, spec, float));
    const compact = await openGpuSession(runtime, compacting, ['keys', 'values'].map(presentName));
    return new GpuDecoder(runtime, { pass, compact }, decoding);
  }

  private constructor(
    runtime: Runtime,
    sessions: { pass: Session; compact: Session },
    { spec, float, watched }: GpuDecoding,
  ) {
    this.#runtime = runtime;
    this.#sessions = sessions;
    this.#spec = spec;
    this.#watched = watched;
    this.#hiddenStates = new SlotCache(spec.hiddenStateLayers.length * spec.width);
    const size = spec.kvHeads * spec.headWidth;
    this.#caches = cacheNames(spec).map((_, at) => {
      const shape = cacheShapes(spec, 1)[at % 2] as number[];
      return float === 'float16'
        ? new runtime.Tensor(float, new Uint16Array(size), shape)
        : new runtime.Tensor(new Float32Array(size), shape);
    });
  }

  async run(rows: readonly PassRow[]): Promise<Logits[]> {
    if (this.#columnCount - this.#columns.size > MAX_HOLES) await this.#compact();
    const seen = this.#columnCount + rows.length;
    rows.forEach(({ slot }, row) => this.#columns.set(slot, this.#columnCount + row));
    const mask = this.#mask(rows.length * seen).fill(MASKED);
    rows.forEach(({ attentionMask }, row) => {
      for (const [from, to] of attentionMask)
        for (let slot = from; slot < to; slot++) mask[row * seen + this.#columns.get(slot)!] = 0;
    });
    const names = cacheNames(this.#spec);
    const penalised = new Set(rows.flatMap((row) => [...(row.penalised ?? [])]));
    if (penalised.size > 0 && !this.#spec.takesPenalty) throw new Error('this decoder was built to take no penalty');
    // Token 0 stands in where nothing is watched, since the tensor must not be empty.
    const watched = this.#watched.length + penalised.size > 0 ? [...this.#watched, ...penalised] : [0];
    const outputs = await this.#sessions.pass.run({
      ...rowFeeds(this.#runtime, this.#spec, rows, mask),
      ...Object.fromEntries(names.map((name, at) => [name, this.#caches[at]])),
      watched: this.#integers(watched),
      ...(this.#spec.takesPenalty && { unranked: this.#unranked(penalised) }),
    });
    this.#replaceCaches(
      names.map((name) => outputs[presentName(name)]),
      seen,
    );
    if (outputs.hiddenStates)
      writeSlots(
        [this.#hiddenStates],
        outputs.hiddenStates.data as Float32Array,
        rows.map(({ slot }) => slot),
      );
    const [scores, size] = [outputs.scores.data as Float32Array, outputs.scores.dims[2]];
    const places = new Map(watched.map((token, at) => [token, at]));
    return rows
      .filter(({ wantsLogits }) => wantsLogits)
      .map((_, at) => this.#logitsOf(scores.subarray(at * size, (at + 1) * size), places, penalised));
  }

  moveSlot(from: number, to: number): void {
    this.#columns.set(to, this.#columns.get(from)!);
    this.#hiddenStates.move(from, to);
  }

  hiddenStates(slot: number): Float32Array {
    return this.#hiddenStates.read(slot);
  }

  #unranked(tokens: ReadonlySet<number>): Tensor {
    const shifts = this.#shifts(this.#spec.vocabulary).fill(0);
    for (const token of tokens) shifts[token] = MASKED;
    return new this.#runtime.Tensor(shifts, [shifts.length]);
  }

  /** `places` gives the index of each watched token among the watched scores. */
  #logitsOf(scores: Float32Array, places: ReadonlyMap<number, number>, unranked: ReadonlySet<number>): Logits {
    const tokens = scores.subarray(TOP_TOKENS, 2 * TOP_TOKENS);
    const of = (token: number): number => {
      const place = places.get(token);
      return place === undefined ? (scores[tokens.indexOf(token)] ?? -Infinity) : scores[2 * TOP_TOKENS + place];
    };
    let best = tokens[0];
    for (const token of unranked) if (of(token) > of(best)) best = token;
    const probability = Math.exp(of(best) - scores[scores.length - 1]);
    if (!(probability > 0)) throw new Error('the GPU gave logits that are not numbers');
    return { best, probability, of, known: () => [...tokens, ...places.keys()] };
  }

  async #compact(): Promise<void> {
    const kept = this.#integers([...this.#columns.values()]);
    const caches: Tensor[] = [];
    for (let at = 0; at < this.#caches.length; at += 2) {
      const outputs = await this.#sessions.compact.run({ keys: this.#caches[at], values: this.#caches[at + 1], kept });
      caches.push(outputs[presentName('keys')], outputs[presentName('values')]);
    }
    this.#replaceCaches(caches, this.#columns.size);
    this.#columns = new Map([...this.#columns.keys()].map((slot, column) => [slot, column]));
  }

  #replaceCaches(caches: Tensor[], columnCount: number): void {
    for (const old of this.#caches) old.dispose();
    this.#caches = caches;
    this.#columnCount = columnCount;
  }

  #integers(values: readonly number[]): Tensor {
    return new this.#runtime.Tensor(BigInt64Array.from(values, BigInt), [values.length]);
  }
}
