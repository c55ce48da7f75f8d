import { freemem } from 'node:os';
import { coreCount } from '../util/cores';
import type { ModelOptions } from '../api/options';
import type { PageDraft, Region } from '../core/page';
import type { Figure, Origin, PageResult } from '../core/pageResult';
import { selectPages } from '../api/pageRanges';
import type { Progress, Monitor } from '../api/progress';
import type { Raster } from '../image/raster';
import type { ModelTask, Reply } from '../api/task';
import { shortHash } from '../util/files';
import type { SourceFacts } from '../input/source';
import { chooseOcrModel } from '../models/ocr/files';
import { apiRoot } from '../models/remote/address';
import { cardOf } from '../models/store/identify';
import { makeCachesPrivate } from '../models/store/privacy';
import type { Status } from '../api/protocol';
import { inOrder } from './inOrder';
import { JobQueue, type Rank, type Turn } from './jobQueue';
import { SkippedPages, type ModelFault } from './modelLack';
import { settingsHashes } from './origin';
import type { Launching } from '../workers/children';
import type { Diagnosis } from '../workers/modelProcess';
import { Stages, type BoxChoice, type PageJob, type Study } from './stages';

/** With few cores the model is bound by arithmetic, so a second page in it gains nothing and delays the first. */
const PAGES_IN_FLIGHT = coreCount() > 4 ? 3 : 2;
/** Bytes. A page in the model takes under half of this. */
const SPARE_MEMORY = 500e6;

/** Files that a batch should have at work in one pipeline. */
export function filesInFlight(options: ModelOptions): number {
  return options.server ? options.serverConcurrency + 1 : PAGES_IN_FLIGHT;
}

export interface Job extends PageJob {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  rank?: Rank;
  /** Chooses among the pages that were asked for, once the file is open. */
  plan?: (pages: number[], source: Origin & SourceFacts) => number[];
  /** The pages to read before the others. It is asked before each page. */
  urgent?: () => readonly number[];
  modelFault?: ModelFault;
}

/** Takes jobs from any number of callers, and overlaps the stages of their pages. */
export class Pipeline {
  /** After this long with no job, the processes end and free their memory. At 0 they stay. */
  idleMs = 0;
  pagesInFlight = PAGES_IN_FLIGHT;
  readonly #stages: Stages;
  readonly #queue = new JobQueue({ pagesInFlight: () => this.pagesInFlight, isMemoryShort }, () => this.#changed());
  readonly #onStatus: (status: Status) => void;
  #idleTimer: NodeJS.Timeout | undefined;

  /** `scripts` is the folder of the built child processes. */
  constructor(
    scripts: string,
    launching: Launching = { log: () => {} },
    onStatus: (status: Status) => void = () => {},
  ) {
    this.#stages = new Stages(scripts, launching);
    this.#onStatus = onStatus;
    void makeCachesPrivate();
  }

  /**
   * Gives each page as it is finished. A model is fetched only when a page needs it. If it can't be had, the other pages
   * are given, and then a `ModelLack` is thrown.
   */
  async *parse(asked: Job): AsyncGenerator<PageResult> {
    const lanes = lanesOf(asked.options);
    const ticket = this.#queue.enter(asked.rank ?? 'batch', lanes);
    try {
      const job = await resolved(asked);
      const source = await this.#stages.describe(job, monitorOf(job));
      const hash = await shortHash(job.path);
      // No page is taken over from a run in which the password opened other files of a portfolio.
      const locked = source.lockedFiles?.length ? { lockedFiles: source.lockedFiles } : {};
      const settings = await settingsHashes({ ...job.options, ...locked });
      const selected = selectPages(job.options.pages, source.pageCount);
      const waiting = new Set(job.plan?.(selected, { ...source, hash, settings: settings.accepted }) ?? selected);
      const count = waiting.size;
      // A page that comes into view should not wait behind many that were begun.
      const window = lanes
        ? lanes + 1
        : Math.min(this.pagesInFlight, (asked.rank ?? 'batch') === 'batch' ? Infinity : 2);
      const skipped = new SkippedPages(job.options.effort, job.modelFault);
      const results = inOrder({ count, window }, job, (index, signal, onProgress) =>
        ticket.turn(monitorOf({ signal, onProgress }), async (turn) => {
          const number = job.urgent?.().find((page) => waiting.has(page)) ?? waiting.values().next().value!;
          waiting.delete(number);
          const monitor = monitorOf({ signal, onProgress }, { number, index, count });
          const result = await skipped.attempt(number, turn, (own) => this.#stages.parse(job, number, own, monitor));
          if (!result) return undefined;
          result.page.sourceHash = hash;
          result.page.settingsHash = result.notice ? settings.withoutOcr : settings.own;
          return result;
        }),
      );
      for await (const result of results) if (result) yield result;
      skipped.throwIfAny();
    } finally {
      ticket.leave();
    }
  }

  /** Reads one box of a page, ahead of every file. */
  readBox(job: Job, choice: BoxChoice): Promise<{ region: Region; figures: Figure[] }> {
    return this.#inTurn(monitorOf(job), async (turn) =>
      this.#stages.readBox(await resolved(job), choice, turn, monitorOf(job)),
    );
  }

  /** A page from the analysis alone. It needs no model, and so waits for no turn. */
  async draft(job: Job, page: number): Promise<PageDraft> {
    const ticket = this.#queue.enter('batch');
    try {
      return await this.#stages.draft(await resolved(job), page, monitorOf(job));
    } finally {
      ticket.leave();
    }
  }

  /** Opens the file, and reads no page. */
  describe(job: Job): Promise<SourceFacts> {
    return this.#inTurn(monitorOf(job), () => this.#stages.describe(job, monitorOf(job)), job.rank);
  }

  /** The pages that a job asks for. */
  async pagesOf(job: Job): Promise<number[]> {
    return selectPages(job.options.pages, (await this.describe(job)).pageCount);
  }

  /** For a task: `work` gets a page's analysis, and may have the model read boxes of it. */
  study<T>(job: Job, page: number, work: Study<T>): Promise<T> {
    const monitor = monitorOf(job);
    return this.#inTurn(
      monitor,
      async (turn) => this.#stages.study(await resolved(job), page, turn, monitor, work),
      job.rank,
    );
  }

  /** For a task that the model's card lists. */
  perform(job: Omit<Job, 'path'>, modelTask: ModelTask, pictures: Raster[]): Promise<Reply> {
    const monitor = monitorOf(job);
    return this.#inTurn(
      monitor,
      (turn) => this.#stages.perform(job.options, modelTask, pictures, turn, monitor),
      job.rank,
    );
  }

  /** Fetches, builds and loads the model ahead of its first use. */
  prepare(options: ModelOptions, monitor: Monitor): Promise<void> {
    return this.#inTurn(monitor, (turn) => this.#stages.model.prepare(options, turn, monitor));
  }

  /** Loads the model, and times it on its built-in sample. */
  diagnose(options: ModelOptions, monitor: Monitor): Promise<Diagnosis> {
    return this.#inTurn(monitor, (turn) => this.#stages.model.diagnose(options, turn, monitor));
  }

  /** The same, and the OCR engine too. Returns what the user should know. */
  async fetchAll(asked: Omit<Job, 'path'>): Promise<string[]> {
    const job = await resolved({ ...asked, path: '' });
    await this.prepare(job.options, monitorOf(job));
    const notice = await this.#inTurn(monitorOf(job), () => this.#stages.prepareOcrModel(job.options, monitorOf(job)));
    return notice ? [notice] : [];
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    this.#stages.stop();
  }

  async #inTurn<T>(monitor: Monitor, work: (turn: Turn) => Promise<T>, rank: Rank = 'correction'): Promise<T> {
    const ticket = this.#queue.enter(rank);
    try {
      return await ticket.turn(monitor, work);
    } finally {
      ticket.leave();
    }
  }

  #changed(): void {
    const report = (): void =>
      this.#onStatus({
        busy: !this.#queue.isEmpty,
        loaded: this.#stages.model.isLoaded,
        device: this.#stages.model.device,
      });
    clearTimeout(this.#idleTimer);
    if (this.#queue.isEmpty && this.idleMs > 0) {
      this.#idleTimer = setTimeout(() => {
        this.#stages.stop();
        report();
      }, this.idleMs).unref();
    }
    report();
  }
}

function lanesOf({ server, serverConcurrency }: ModelOptions): number | undefined {
  return server ? serverConcurrency : undefined;
}

function isMemoryShort(): boolean {
  // It heeds a container's limit. On macOS it leaves out caches that could be freed, which only makes pages wait sooner.
  return (process.availableMemory?.() ?? freemem()) < SPARE_MEMORY;
}

async function resolved(job: Job): Promise<Job> {
  // An unknown model or a wrong address is refused even where no page needs it.
  cardOf(job.options.model);
  if (job.options.server) apiRoot(job.options);
  return { ...job, options: { ...job.options, lineReader: await chooseOcrModel(job.options.lineReader) } };
}

function monitorOf({ signal, onProgress }: Pick<Job, 'signal' | 'onProgress'>, page?: Progress['page']): Monitor {
  return { signal, report: (step) => onProgress({ step, page }) };
}
