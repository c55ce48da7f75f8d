// Block diffusion decoding: a block starts as mask tokens, and its places are filled in order of confidence.
import type { Logits } from '../../kernels/pass';
import type { Ending } from './branch';
import type { DecodeContext } from './branches';
import type { Prefix } from './engine';
import type { History, Row } from './kvCache';
import { LoopGuard } from './loopGuard';
import { MAX_PASS_ROWS, type Work } from './passLoop';

export interface DiffusionRequest {
  /** The number of tokens in a block. Two blocks must fit in a pass. */
  block: number;
  mask: number;
  stops: readonly number[];
  /** A pass fills every place whose best token is likelier than this, or else only the likeliest. So 1 fills one a pass. */
  threshold: number;
  /** Only whole blocks are decoded within this limit. The model's last position is a limit too. */
  maxTokens: number;
}

export interface Diffused {
  /** The tokens of the finished blocks, up to and including a stop token. */
  tokens: number[];
  /** The probability of each token, in the pass that chose it. */
  confidences: number[];
  ending?: Ending;
}

/** `pass` is the same object for all requests that had rows in one pass. */
export type OnDiffusion = (sofar: Diffused, pass: object) => void;

export async function diffuse(
  prefix: Pick<Prefix, 'run'>,
  request: DiffusionRequest,
  signal?: AbortSignal,
  onPass?: OnDiffusion,
): Promise<Required<Diffused>> {
  const { result } = await prefix.run((context) => new Diffusion(context, request, onPass), signal);
  return result as Required<Diffused>;
}

type Choice = { token: number; confidence: number };

class Diffusion implements Work {
  readonly result: Diffused = { tokens: [], confidences: [] };
  readonly #context: DecodeContext;
  readonly #request: DiffusionRequest;
  readonly #onPass: OnDiffusion | undefined;
  readonly #history: History;
  readonly #maxTokens: number;
  readonly #guard = new LoopGuard();
  /** The open block. A place that is still masked has no choice. */
  readonly #places: (Choice | undefined)[];
  /** The indexes of this work's rows in the current pass. It has none if the pass was too full. */
  #passRows: { pass: object; finished: number[]; open: number[] } | undefined;

  constructor(context: DecodeContext, request: DiffusionRequest, onPass?: OnDiffusion) {
    this.#context = context;
    this.#request = request;
    this.#onPass = onPass;
    this.#history = { prefix: context.prefix, slots: [] };
    this.#maxTokens = Math.min(request.maxTokens, context.target.maxPositions - context.prefix.length);
    this.#places = Array.from({ length: request.block }, () => undefined);
    this.#endIfFull();
  }

  get isDone(): boolean {
    return this.result.ending !== undefined;
  }

  /** A finished block goes into the cache in the next block's first pass, and so needs no pass of its own. */
  addRows(rows: Row[]): void {
    const finished = this.result.tokens.slice(this.#history.slots.length);
    const first = rows.length;
    this.#passRows = undefined;
    if (first + finished.length + this.#places.length > MAX_PASS_ROWS) return;
    const addBlock = (tokens: readonly number[], wantsLogits: (at: number) => boolean): number[] => {
      const attendsUpTo = rows.length + tokens.length - 1;
      return tokens.map((token, at) => {
        const embedding = this.#context.target.embed(token);
        const parent = rows.length > first ? rows.length - 1 : -1;
        return rows.push({ embedding, history: this.#history, parent, attendsUpTo, wantsLogits: wantsLogits(at) }) - 1;
      });
    };
    const open = this.#places.map((choice) => choice?.token ?? this.#request.mask);
    this.#passRows = {
      pass: rows,
      finished: addBlock(finished, () => false),
      open: addBlock(open, (at) => !this.#places[at]),
    };
  }

  verify(logits: ReadonlyMap<number, Logits>): number[] {
    if (!this.#passRows) return [];
    const offers = this.#passRows.open.flatMap((row, at) => {
      const rowLogits = logits.get(row);
      // Rounding must not lift a probability over a threshold of 1.
      return rowLogits ? { at, token: rowLogits.best, confidence: Math.min(1, rowLogits.probability) } : [];
    });
    const sure = offers.filter(({ confidence }) => confidence > this.#request.threshold);
    const likeliest = offers.reduce((best, offer) => (offer.confidence > best.confidence ? offer : best));
    for (const offer of sure.length > 0 ? sure : [likeliest]) this.#places[offer.at] = offer;
    this.#closeBlock();
    return this.#passRows.finished;
  }

  afterPass(): void {
    if (this.#passRows) this.#onPass?.(this.result, this.#passRows.pass);
  }

  release(): void {
    this.#context.cache.release(this.#history.slots);
  }

  /** Closes the block once no mask is left before its end or its first stop token. Places after a stop can't matter. */
  #closeBlock(): void {
    const { result } = this;
    const stop = this.#places.findIndex((choice) => choice && this.#request.stops.includes(choice.token));
    const choices = this.#places.slice(0, stop < 0 ? undefined : stop + 1);
    if (!choices.every((choice) => choice !== undefined)) return;
    this.#places.fill(undefined);
    for (const { token, confidence } of choices) {
      result.tokens.push(token);
      result.confidences.push(confidence);
      const repeats = this.#guard.repeats(result.tokens);
      if (repeats === 0) continue;
      result.confidences.length = result.tokens.length -= repeats;
      result.ending = 'repetition';
      return;
    }
    if (stop >= 0) result.ending = 'complete';
    else this.#endIfFull();
  }

  #endIfFull(): void {
    if (this.result.tokens.length + this.#places.length > this.#maxTokens) this.result.ending = 'truncated';
  }
}
