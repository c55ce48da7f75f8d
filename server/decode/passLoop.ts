import type { Logits } from '../../kernels/pass';
import type { KvCache, Row } from './kvCache';

/** This bounds the memory of a pass, and the wait for a cancel. */
export const MAX_PASS_ROWS = 192;

/** One caller's part in the passes. */
export interface Work {
  readonly isDone: boolean;
  /** Adds its rows, while there are fewer than MAX_PASS_ROWS. */
  addRows(rows: Row[]): Promise<void> | void;
  /** Returns which of those rows to keep, in rising order. */
  verify(logits: ReadonlyMap<number, Logits>): number[];
  /** This is called once the kept rows are in the cache. */
  afterPass?(): void;
}

interface Caller {
  work: Work;
  rank: number;
  signal?: AbortSignal;
  resolve: () => void;
  reject: (error: unknown) => void;
  failure?: { error: unknown };
}

/** Runs passes for as long as there is work, with the rows of all callers in each: choose rows, run one pass, accept tokens. */
export class PassLoop {
  readonly #cache: KvCache;
  #callers: Caller[] = [];
  #isRunning = false;

  constructor(cache: KvCache) {
    this.#cache = cache;
  }

  /** Where a pass is full, the lowest `rank` goes first. A failure or a cancel ends this work alone, between two passes. */
  run(work: Work, rank: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#callers.push({ work, rank, signal, resolve, reject });
      if (!this.#isRunning) void this.#loop();
    });
  }

  async #loop(): Promise<void> {
    this.#isRunning = true;
    for (this.#dismiss(); this.#callers.length > 0; this.#dismiss()) await this.#pass();
    this.#isRunning = false;
  }

  #dismiss(): void {
    this.#callers = this.#callers.filter(({ work, signal, failure, resolve, reject }) => {
      if (failure) reject(failure.error);
      else if (work.isDone) resolve();
      else if (signal?.aborted) reject(signal.reason);
      else return true;
    });
  }

  async #pass(): Promise<void> {
    const rows: Row[] = [];
    const taking: Caller[] = [];
    for (const caller of this.#callers.toSorted((a, b) => a.rank - b.rank)) {
      if (rows.length >= MAX_PASS_ROWS) break;
      await attempt([caller], () => caller.work.addRows(rows));
      taking.push(caller);
    }
    let logits = new Map<number, Logits>();
    await attempt(taking, async () => void (logits = await this.#cache.run(rows)));
    const kept: number[] = [];
    for (const caller of taking) await attempt([caller], () => void kept.push(...caller.work.verify(logits)));
    this.#cache.keep(rows, kept);
    for (const caller of taking) await attempt([caller], () => caller.work.afterPass?.());
  }
}

async function attempt(callers: readonly Caller[], step: () => Promise<void> | void): Promise<void> {
  try {
    if (callers.some(({ failure }) => !failure)) await step();
  } catch (error) {
    for (const caller of callers) caller.failure ??= { error };
  }
}
