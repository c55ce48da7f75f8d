import type { Watch } from '../document/progress';

/** The most urgent first. Among those by hand, the newest goes first, since the user is looking at it. */
const RANKS = ['correction', 'hand', 'agent', 'batch'] as const;

export type Rank = (typeof RANKS)[number];

/** A job's place in the queue, which it holds from its first page to its last. */
export interface Ticket {
  /** Runs one page's work when no job is ahead. A cancel ends the wait at once. */
  turn<T>(watch: Watch, work: () => Promise<T>): Promise<T>;
  leave(): void;
}

interface Entry {
  rank: number;
  wake?: () => void;
}

/** Runs one page at a time. Between two pages, a more urgent job goes ahead. */
export class JobQueue {
  readonly #entries: Entry[] = [];
  readonly #onChange: () => void;
  #isWorking = false;

  /** `onChange` is called when a job enters or leaves. */
  constructor(onChange: () => void = () => {}) {
    this.#onChange = onChange;
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  enter(name: Rank): Ticket {
    const entry: Entry = { rank: RANKS.indexOf(name) };
    const behind = this.#entries.findIndex(({ rank }) => rank > entry.rank || (rank === entry.rank && name === 'hand'));
    this.#entries.splice(behind < 0 ? this.#entries.length : behind, 0, entry);
    this.#onChange();
    return {
      turn: async (watch, work) => {
        await this.#wait(entry, watch);
        try {
          return await work();
        } finally {
          this.#isWorking = false;
          this.#grant();
        }
      },
      leave: () => {
        this.#entries.splice(this.#entries.indexOf(entry), 1);
        this.#grant();
        this.#onChange();
      },
    };
  }

  async #wait(entry: Entry, { signal, report }: Watch): Promise<void> {
    signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const cancel = (): void => {
        entry.wake = undefined;
        reject(signal.reason as Error);
      };
      signal.addEventListener('abort', cancel, { once: true });
      entry.wake = () => {
        entry.wake = undefined;
        signal.removeEventListener('abort', cancel);
        resolve();
      };
      if (this.#isWorking || this.#entries[0] !== entry) report({ stage: 'queued' });
      this.#grant();
    });
  }

  #grant(): void {
    const wake = this.#entries.at(0)?.wake;
    if (this.#isWorking || !wake) return;
    this.#isWorking = true;
    wake();
  }
}
