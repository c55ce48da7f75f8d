import type { BranchRequest } from './branch';
import { Branches, type Decoding, type DecodeContext, type OnPass } from './branches';
import { KvCache, type History, type Target } from './kvCache';
import { PassLoop, type Work } from './passLoop';
import { prefilling, type PromptLayout } from './prefill';

const USUAL_ROW_COST = 0.1;

/** A page's prompt, in the cache until it is closed. */
export interface Prefix {
  /** Runs the branches to their ends, in shared passes. */
  decode(requests: readonly BranchRequest[], signal?: AbortSignal, onPass?: OnPass): Promise<Decoding>;
  /** Runs any kind of decoding in the same passes. The work's slots are released however it ends. */
  run<W extends Work & { release(): void }>(start: (context: DecodeContext) => W, signal?: AbortSignal): Promise<W>;
  /** Frees the prompt's slots. No call of `decode` or `run` may be running. */
  close(): void;
}

/** Decodes greedily. Any number of open pages share each pass, with branches before prompts and older pages first. */
export class Engine {
  readonly #target: Target;
  readonly #rowCost: number;
  readonly #cache: KvCache;
  readonly #loop: PassLoop;
  #pages = 0;

  /** `rowCost` is as in `DecodeContext`. It only decides the size of drafts. */
  constructor(target: Target, rowCost = USUAL_ROW_COST) {
    this.#target = target;
    this.#rowCost = rowCost;
    this.#cache = new KvCache(target.decoder);
    this.#loop = new PassLoop(this.#cache);
  }

  async prefill(embeddings: readonly Float32Array[], signal?: AbortSignal, layout?: PromptLayout): Promise<Prefix> {
    const history: History = { prefix: [], slots: [] };
    const close = (): void => this.#cache.release(history.slots);
    const age = this.#pages++;
    try {
      await this.#loop.run(prefilling(embeddings, history, layout), Number.MAX_SAFE_INTEGER, signal);
    } catch (error) {
      close();
      throw error;
    }
    const context = { target: this.#target, cache: this.#cache, prefix: history.slots, rowCost: this.#rowCost };
    const run: Prefix['run'] = async (start, workSignal) => {
      const work = start(context);
      await this.#loop.run(work, age, workSignal).finally(() => work.release());
      return work;
    };
    const decode: Prefix['decode'] = async (requests, workSignal, onPass) =>
      (await run(() => new Branches(context, requests, onPass), workSignal)).result;
    return { close, run, decode };
  }
}
