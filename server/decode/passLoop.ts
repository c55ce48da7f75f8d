import type { Logits } from '../../kernels/pass';
import type { KvCache, Row } from './kvCache';

/** Bounds the memory of a pass, and the wait for a cancel. */
export const MAX_PASS_ROWS = 192;

/** One caller's part in the passes. */
export interface Work {
  readonly isDone: boolean;
  /** Adds its rows, while there are fewer than MAX_PASS_ROWS. */
  addRows(rows: Row[]): Promise<void> | void;
  /** Returns which of those rows to keep, in rising order. */
  verify(logits: ReadonlyMap<number, Logits>): number[];
  /** Once they are kept. */
  afterPass?(): void;
}

interface Entry {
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
  #entries: Entry[] = [];
  #isRunning = false;

  constructor(cache: KvCache) {
    this.#cache = cache;
  }

  /** Where a pass is full, the lowest `rank` goes first. A failure or a cancel ends this work alone, between two passes. */
  run(work: Work, rank: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#entries.push({ work, rank, signal, resolve, reject });
      if (!this.#isRunning) void this.#loop();
    });
  }

  async #loop(): Promise<void> {
    this.#isRunning = true;
    for (this.#dismiss(); this.#entries.length > 0; this.#dismiss()) await this.#pass();
    this.#isRunning = false;
  }

  #dismiss(): void {
    this.#entries = this.#entries.filter(({ work, signal, failure, resolve, reject }) => {
      if (failure) reject(failure.error);
      else if (work.isDone) resolve();
      else if (signal?.aborted) reject(signal.reason);
      else return true;
    });
  }

  async #pass(): Promise<void> {
    const rows: Row[] = [];
    const taking: Entry[] = [];
    for (const entry of this.#entries.toSorted((a, b) => a.rank - b.rank)) {
      if (rows.length >= MAX_PASS_ROWS) break;
      await attempt([entry], () => entry.work.addRows(rows));
      taking.push(entry);
    }
    let logits = new Map<number, Logits>();
    await attempt(taking, async () => void (logits = await this.#cache.run(rows)));
    const kept: number[] = [];
    for (const entry of taking) await attempt([entry], () => void kept.push(...entry.work.verify(logits)));
    this.#cache.keep(rows, kept);
    for (const entry of taking) await attempt([entry], () => entry.work.afterPass?.());
  }
}

async function attempt(entries: readonly Entry[], step: () => Promise<void> | void): Promise<void> {
  try {
    if (entries.some(({ failure }) => !failure)) await step();
  } catch (error) {
    for (const entry of entries) entry.failure ??= { error };
  }
}
