import type { Monitor } from '../api/progress';

/** The most urgent first. Among those by hand, the newest goes first, since the user is looking at it. */
const RANKS = ['correction', 'hand', 'agent', 'batch'] as const;

export type Rank = (typeof RANKS)[number];

/** A page's leave to work. It has the renderer to itself until it moves on, or ends. */
export interface Turn {
  /** Lets the next page start, and waits for a place in the model. Only pages with one `model` are there together. */
  enterModel(model: string): Promise<void>;
}

/** A job's place in the queue, which it holds from its first page to its last. */
export interface Ticket {
  /** Runs one page's work when no job is ahead. A cancel ends any wait at once. */
  turn<T>(monitor: Monitor, work: (turn: Turn) => Promise<T>): Promise<T>;
  leave(): void;
}

interface Page {
  stage: 'waiting' | 'analysing' | 'analysed' | 'inModel';
  rank: Rank;
  model?: string;
  wake?: () => void;
}

interface Entry {
  rank: Rank;
  lanes?: number;
  pages: Page[];
}

export interface Limits {
  /** Pages at work at once. One of them is kept for the analysis, so that the model never waits for it. */
  pagesInFlight: () => number;
  /** While it holds, no page joins another in the model. */
  isMemoryShort: () => boolean;
}

/** Lets pages through the analysis one at a time, and through the model a few at a time. A more urgent job goes ahead at each. */
export class JobQueue {
  readonly #entries: Entry[] = [];
  /** With those of jobs that have left. */
  readonly #atWork = new Set<Page>();
  readonly #limits: Limits;
  readonly #onChange: () => void;

  /** `onChange` is called when a job enters or leaves. */
  constructor(limits: Limits, onChange: () => void = () => {}) {
    this.#limits = limits;
    this.#onChange = onChange;
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  /** With `lanes`, that many of the job's pages are in the model at once, since it runs elsewhere. */
  enter(rank: Rank, lanes?: number): Ticket {
    const entry: Entry = { rank, lanes, pages: [] };
    const behind = this.#entries.findIndex(
      (other) => RANKS.indexOf(other.rank) > RANKS.indexOf(rank) || (other.rank === rank && rank === 'hand'),
    );
    this.#entries.splice(behind < 0 ? this.#entries.length : behind, 0, entry);
    this.#onChange();
    return {
      turn: async (monitor, work) => {
        const page: Page = { stage: 'waiting', rank };
        entry.pages.push(page);
        try {
          await this.#wait(page, monitor);
          return await work({
            enterModel: (model) => this.#wait(Object.assign(page, { stage: 'analysed', model }), monitor),
          });
        } finally {
          entry.pages.splice(entry.pages.indexOf(page), 1);
          this.#atWork.delete(page);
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

  async #wait(page: Page, { signal, report }: Monitor): Promise<void> {
    signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const cancel = (): void => {
        page.wake = undefined;
        reject(signal.reason as Error);
      };
      signal.addEventListener('abort', cancel, { once: true });
      page.wake = () => {
        page.wake = undefined;
        signal.removeEventListener('abort', cancel);
        resolve();
      };
      this.#grant();
      if (page.wake as unknown) report({ stage: 'queued' });
    });
  }

  #grant(): void {
    this.#grantModel();
    const atWork = [...this.#atWork];
    if (atWork.some(({ stage }) => stage === 'analysing')) return;
    // Less urgent pages don't hold up a job's analysis, within a bound on memory.
    let ahead = 0;
    for (const { pages, rank, lanes } of this.#entries) {
      const inFlight = lanes ? lanes + 1 : this.#limits.pagesInFlight();
      const next = pages.find(({ stage, wake }) => stage === 'waiting' && wake);
      ahead += pages.filter(({ stage }) => stage !== 'waiting').length;
      if (next && ahead < inFlight && (atWork.length < 2 * inFlight || rank === 'correction'))
        this.#move(next, 'analysing');
      if (next || pages.length === 0) return;
    }
  }

  #grantModel(): void {
    for (const { pages, rank, lanes } of this.#entries) {
      for (const page of pages.filter(({ stage, wake }) => stage === 'analysed' && wake)) {
        const inside = [...this.#atWork].filter(({ stage }) => stage === 'inModel');
        // Sharing the model delays each page, which only a batch can afford. A correction is small, and slips in.
        const shared = lanes ?? Math.max(1, this.#limits.pagesInFlight() - 1);
        const places = rank === 'correction' ? shared + 1 : rank === 'batch' || lanes ? shared : 1;
        const admits = (other: Page): boolean =>
          other.model === page.model && (rank !== 'batch' || other.rank === 'batch');
        const mayJoin = inside.length < places && inside.every(admits);
        if (inside.length > 0 && (!mayJoin || this.#limits.isMemoryShort())) return;
        this.#move(page, 'inModel');
      }
    }
  }

  #move(page: Page, stage: Page['stage']): void {
    page.stage = stage;
    this.#atWork.add(page);
    page.wake?.();
  }
}
