import type { Monitor } from '../api/progress';
import { unlessAborted } from '../util/unlessAborted';

/** The ranks of jobs, most urgent first. `hand` is a file that the user opened, and the newest of those goes first. */
const RANKS = ['correction', 'hand', 'agent', 'batch'] as const;

export type Rank = (typeof RANKS)[number];

/** A page that holds a permit has a renderer to itself, until it enters the model or ends. */
export interface Permit {
  /** The place of that renderer, from 0. */
  renderer: number;
  /** Lets the next page start, and waits for a place in the model. Only pages with the same `model` key share it. */
  enterModel(model: string): Promise<void>;
}

/** A job's place in the queue, which it holds from its first page to its last. */
export interface Ticket {
  /** Runs one page's work when no job is ahead. A cancel ends any wait at once. */
  withPermit<T>(monitor: Monitor, work: (permit: Permit) => Promise<T>): Promise<T>;
  leave(): void;
}

interface QueuedPage {
  stage: 'waiting' | 'analysing' | 'analysed' | 'inModel';
  rank: Rank;
  renderer: number;
  model?: string;
  /** It is set while the page waits, and ends the wait. */
  wake?: () => void;
}

interface QueuedJob {
  rank: Rank;
  lanes?: number;
  pages: QueuedPage[];
}

export interface Limits {
  /** Gives how many pages may be at work. One of those places is kept for the analysis, so the model never waits for it. */
  pagesInFlight: () => number;
  /** Gives how many pages may be analysed at once. Each beyond the first adds to the pages in flight. */
  renderers?: () => number;
  /** While this is true, no page joins another in a model that runs on this machine. */
  isMemoryShort: () => boolean;
}

/** Lets pages through each renderer one at a time, and through the model a few at a time. A more urgent job goes ahead at each. */
export class JobQueue {
  readonly #entries: QueuedJob[] = [];
  /** The pages that hold a permit. A page stays here until it ends, even if its job has left the queue. */
  readonly #atWork = new Set<QueuedPage>();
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

  /** With `lanes`, that many of the job's pages are in the model at once, since a server runs it. */
  enter(rank: Rank, lanes?: number): Ticket {
    const entry: QueuedJob = { rank, lanes, pages: [] };
    const behind = this.#entries.findIndex(
      (other) => RANKS.indexOf(other.rank) > RANKS.indexOf(rank) || (other.rank === rank && rank === 'hand'),
    );
    this.#entries.splice(behind < 0 ? this.#entries.length : behind, 0, entry);
    this.#onChange();
    return {
      withPermit: async (monitor, work) => {
        const page: QueuedPage = { stage: 'waiting', rank, renderer: 0 };
        entry.pages.push(page);
        try {
          await this.#wait(page, monitor);
          return await work({
            renderer: page.renderer,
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

  async #wait(page: QueuedPage, { signal, report }: Monitor): Promise<void> {
    signal.throwIfAborted();
    const woken = new Promise<void>((resolve) => (page.wake = resolve));
    this.#grant();
    if (page.wake) report({ stage: 'queued' });
    await unlessAborted(woken, signal, () => (page.wake = undefined));
  }

  #grant(): void {
    this.#grantModel();
    for (let place = 0, count = this.#limits.renderers?.() ?? 1; place < count; place++)
      this.#grantRenderer(place, count);
  }

  #grantRenderer(place: number, count: number): void {
    const atWork = [...this.#atWork];
    if (atWork.some(({ stage, renderer }) => stage === 'analysing' && renderer === place)) return;
    // Only the pages of this job and of more urgent ones count against its limit. Twice the limit in all bounds the memory.
    let ahead = 0;
    for (const { pages, rank, lanes } of this.#entries) {
      const inFlight = (lanes ? lanes + 1 : this.#limits.pagesInFlight()) + count - 1;
      const next = pages.find(({ stage, wake }) => stage === 'waiting' && wake);
      ahead += pages.filter(({ stage }) => stage !== 'waiting').length;
      if (next && ahead < inFlight && (atWork.length < 2 * inFlight || rank === 'correction'))
        this.#move(Object.assign(next, { renderer: place }), 'analysing');
      if (next || pages.length === 0) return;
    }
  }

  #grantModel(): void {
    for (const entry of this.#entries) {
      for (const page of entry.pages.filter(({ stage, wake }) => stage === 'analysed' && wake)) {
        if (!this.#mayEnterModel(page, entry)) return;
        this.#move(page, 'inModel');
      }
    }
  }

  #mayEnterModel(page: QueuedPage, { rank, lanes }: QueuedJob): boolean {
    const inside = [...this.#atWork].filter(({ stage }) => stage === 'inModel');
    if (inside.length === 0) return true;
    // Sharing the model delays each page, which only a batch can afford. A correction is small, so it gets an extra place.
    const shared = lanes ?? Math.max(1, this.#limits.pagesInFlight() - 1);
    const places = rank === 'correction' ? shared + 1 : rank === 'batch' || lanes ? shared : 1;
    const admits = (other: QueuedPage): boolean =>
      other.model === page.model && (rank !== 'batch' || other.rank === 'batch');
    return inside.length < places && inside.every(admits) && (lanes !== undefined || !this.#limits.isMemoryShort());
  }

  #move(page: QueuedPage, stage: QueuedPage['stage']): void {
    page.stage = stage;
    this.#atWork.add(page);
    page.wake?.();
    page.wake = undefined;
  }
}
