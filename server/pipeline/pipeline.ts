import { pick } from 'es-toolkit';
import { hasCode } from '../util/failure';
import { WHOLE_PAGE } from '../core/geometry';
import { sum } from '../util/collections';
import { coreCount } from '../util/cores';
import type { ModelOptions } from '../api/options';
import type { PageDraft } from '../core/page';
import type { Origin, PageResult } from '../core/pageResult';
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
import { JobQueue, type Rank, type Permit } from './jobQueue';
import { SkippedPages, type ModelFault } from './modelLack';
import { settingsHashes } from './origin';
import { ModelHost } from './modelHost';
import { printedPageOf } from './printedPage';
import { parseBox, type BoxChoice, type BoxReading } from './readBox';
import type { PrintedPage } from '../markdown/edits/repairs/tokens';
import { MAX_RENDERERS, Renderers, type Demand } from './renderers';
import { composeDraft } from './slices';
import { inputChild, modelChild, type Launching } from '../workers/children';
import type { Diagnosis } from '../workers/modelProcess';
import {
  analysisRequest,
  composing,
  ocrNotice,
  parsePage,
  studyBox,
  type Attempt,
  type PageJob,
  type Retry,
  type Study,
} from './stages';

const CORES = coreCount();
/** With few cores the model is bound by arithmetic, so a second page in it gains nothing and delays the first. */
const PAGES_IN_FLIGHT = CORES > 4 ? 3 : 2;
/** The pages in flight of a job that is no batch. A page that comes into view should not wait behind many. */
const INTERACTIVE_PAGES = 2;
/** The free memory, in bytes, under which no page joins another in the model. A page takes under half of this. */
const SPARE_MEMORY = 500e6;

/** Returns how many files a batch should have at work in one pipeline. */
export function filesInFlight(options: ModelOptions): number {
  return options.server
    ? options.serverConcurrency + 1
    : Math.max(PAGES_IN_FLIGHT, Math.min(options.threads || CORES, MAX_RENDERERS));
}

export interface Job extends PageJob {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  rank?: Rank;
  /** Chooses among the pages that were asked for, once the file is open. */
  plan?: (pages: number[], source: Origin & SourceFacts) => number[];
  /** Gives the pages to read before the others. It is called before each page. */
  urgent?: () => readonly number[];
  modelFault?: ModelFault;
}

/** Takes jobs from any number of callers, and overlaps the stages of their pages. */
export class Pipeline {
  /** After this long with no job, the processes end and free their memory. At 0 they stay. */
  idleMs = 0;
  pagesInFlight = PAGES_IN_FLIGHT;
  /** How many input processes may work at once. */
  mostRenderers = CORES;
  /** Gives a guess at the pages of the files that the caller has yet to ask for. */
  pagesToCome = (): number => 0;
  readonly #renderers: Renderers;
  /** For each job that is being parsed, its options and the pages that it has not started. */
  readonly #backlog = new Set<{ options: ModelOptions; waiting: ReadonlySet<number> }>();
  readonly #model: ModelHost;
  readonly #queue = new JobQueue(
    { pagesInFlight: () => this.pagesInFlight, renderers: () => this.#renderers.count, isMemoryShort },
    () => this.#onQueueChange(),
  );
  readonly #onStatus: (status: Status) => void;
  #idleTimer: NodeJS.Timeout | undefined;

  /** `scripts` is the folder of the built child processes. */
  constructor(
    scripts: string,
    launching: Launching = { log: () => {} },
    onStatus: (status: Status) => void = () => {},
  ) {
    this.#renderers = new Renderers(
      () => inputChild(scripts, launching),
      () => this.#demand(),
    );
    this.#model = new ModelHost(modelChild(scripts, { ...launching, onCrash: () => this.#report() }), launching);
    this.#onStatus = onStatus;
    void makeCachesPrivate();
  }

  /**
   * Gives each page as it is finished. A model is fetched only when a page needs it. If it can't be had, the other pages
   * are given, and then a `ModelLack` is thrown.
   */
  async *parse(asked: Job): AsyncGenerator<PageResult> {
    const lanes = lanesOf(asked.options);
    const { rank = 'batch' } = asked;
    const ticket = this.#queue.enter(rank, lanes);
    const backlog = { options: asked.options, waiting: new Set<number>() };
    try {
      const job = await resolved(asked);
      const source = await this.#describe(job);
      const hash = await shortHash(job.path);
      // The locked files are hashed too, since another password may open other files of a portfolio and so give other pages.
      const locked = source.lockedFiles?.length ? { lockedFiles: source.lockedFiles } : {};
      const settings = await settingsHashes({ ...job.options, ...locked });
      const selected = selectPages(job.options.pages, source.pageCount);
      const waiting = new Set(job.plan?.(selected, { ...source, hash, settings: settings.accepted }) ?? selected);
      const count = waiting.size;
      this.#backlog.add(Object.assign(backlog, { waiting }));
      const usual = lanes ? lanes + 1 : Math.min(this.pagesInFlight, rank === 'batch' ? Infinity : INTERACTIVE_PAGES);
      // Pages are given in order, so a spare renderer needs room to run ahead of a slow page.
      const window = (): number => usual + 2 * (this.#renderers.count - 1);
      const skipped = new SkippedPages(job.options.effort, job.modelFault);
      const results = inOrder({ count, window }, job, (index, signal, onProgress) =>
        ticket.withPermit(monitorOf({ signal, onProgress }), async (permit) => {
          const number = job.urgent?.().find((page) => waiting.has(page)) ?? waiting.values().next().value!;
          waiting.delete(number);
          const monitor = monitorOf({ signal, onProgress }, { number, index, count });
          const result = await skipped.attempt(number, permit, (guarded) =>
            parsePage(job, number, this.#retryWith(guarded, monitor)),
          );
          const settingsHash = result?.notice ? settings.withoutOcr : settings.current;
          return result && { ...result, page: { ...result.page, sourceHash: hash, settingsHash } };
        }),
      );
      for await (const result of results) if (result) yield result;
      skipped.throwIfAny();
    } finally {
      this.#backlog.delete(backlog);
      ticket.leave();
    }
  }

  /** Reads one box of a page, ahead of every file. */
  readBox(job: Job, choice: BoxChoice): Promise<BoxReading> {
    return this.#run({ ...job, rank: 'correction' }, async (attempt) => parseBox(await resolved(job), choice, attempt));
  }

  /** Finds the words of a page. It needs no model, so it takes no permit. */
  async printedPage(job: Job, page: number): Promise<PrintedPage> {
    const ticket = this.#queue.enter('correction');
    try {
      // At `fast`, the words in a digital page's pictures would not be read.
      const request = { ...analysisRequest(await resolved(job), page), effort: 'balanced' as const };
      return printedPageOf(await this.#renderers.main.call('analyse', request, monitorOf(job)));
    } finally {
      ticket.leave();
    }
  }

  /** Gives a page from the analysis alone. It needs no model, so it takes no permit. */
  async draft(job: Job, page: number): Promise<PageDraft> {
    const ticket = this.#queue.enter('batch');
    try {
      const slices = await this.#renderers.main.call(
        'analyse',
        analysisRequest(await resolved(job), page),
        monitorOf(job),
      );
      return composeDraft(slices, composing(job.options, page));
    } finally {
      ticket.leave();
    }
  }

  /** Opens the file, and reads no page. */
  describe(job: Job): Promise<SourceFacts> {
    return this.#withPermit(monitorOf(job), () => this.#describe(job), job.rank);
  }

  /** Returns the numbers of the pages that a job asks for. */
  async pagesOf(job: Job): Promise<number[]> {
    return selectPages(job.options.pages, (await this.describe(job)).pageCount);
  }

  /** Runs a task's `work` on a page's analysis. It may have the model read boxes of the page. */
  study<T>(job: Job, page: number, work: Study<T>): Promise<T> {
    return this.#run(job, async (attempt) => {
      attempt.monitor.report({ stage: 'render' });
      return studyBox(await resolved(job), page, WHOLE_PAGE, attempt, work);
    });
  }

  /** Has the model do one of the tasks that its card lists. */
  perform(job: Omit<Job, 'path'>, modelTask: ModelTask, pictures: Raster[]): Promise<Reply> {
    return this.#run(job, async ({ model, permit, monitor, isExclusive }) => {
      await model.prepare(job.options, permit, monitor, isExclusive);
      return model.perform(modelTask, pictures, job.options, monitor);
    });
  }

  /** Fetches, builds and loads the model ahead of its first use. */
  prepare(options: ModelOptions, monitor: Monitor): Promise<void> {
    return this.#withPermit(monitor, (permit) => this.#model.prepare(options, permit, monitor));
  }

  /** Loads the model, and times it on its built-in sample. */
  diagnose(options: ModelOptions, monitor: Monitor): Promise<Diagnosis> {
    return this.#withPermit(monitor, (permit) => this.#model.diagnose(options, permit, monitor));
  }

  /** Fetches and loads both the model and the OCR engine. Returns the notices for the user. */
  async fetchAll(asked: Omit<Job, 'path'>): Promise<string[]> {
    const { options } = await resolved({ ...asked, path: '' });
    const monitor = monitorOf(asked);
    await this.prepare(options, monitor);
    const request = pick(options, ['lineReader', 'hub', 'threads']);
    const lack = await this.#withPermit(monitor, () => this.#renderers.main.call('loadOcrEngine', request, monitor));
    const notice = ocrNotice(lack, options);
    return notice ? [notice] : [];
  }

  /** Ends all processes. The next job starts them again. */
  close(): void {
    clearTimeout(this.#idleTimer);
    this.#renderers.stop();
    this.#model.stop();
  }

  /** Ends the processes unless a job needs them, so that they hold no file. */
  closeIfIdle(): void {
    if (!this.#queue.isEmpty) return;
    this.close();
    this.#report();
  }

  /** The model takes all the cores and most of the memory, so no spare renderer runs beside it. */
  #demand(): Demand {
    const jobs = [...this.#backlog];
    const threads = jobs.map(({ options }) => options.threads || Infinity);
    const most = this.#model.isRunning || isMemoryShort() ? 1 : Math.min(this.mostRenderers, ...threads);
    return { most, pages: sum(jobs, ({ waiting }) => waiting.size) + this.pagesToCome() };
  }

  #describe(job: Job): Promise<SourceFacts> {
    const file = { path: job.path, password: job.options.password };
    return this.#retryAfterCrash(() => this.#renderers.main.call('describe', file, monitorOf(job)));
  }

  /** Queues a job of one page, which is tried again after a crash. */
  #run<T>(job: Omit<Job, 'path'>, work: (attempt: Attempt) => Promise<T>): Promise<T> {
    const monitor = monitorOf(job);
    return this.#withPermit(monitor, (permit) => this.#retryWith(permit, monitor)(work), job.rank);
  }

  async #withPermit<T>(monitor: Monitor, work: (permit: Permit) => Promise<T>, rank: Rank = 'correction'): Promise<T> {
    const ticket = this.#queue.enter(rank);
    try {
      return await ticket.withPermit(monitor, work);
    } finally {
      ticket.leave();
    }
  }

  #retryWith(permit: Permit, monitor: Monitor): Retry {
    return (work) =>
      this.#retryAfterCrash((isExclusive) =>
        work({ renderer: this.#renderers.at(permit.renderer), model: this.#model, permit, isExclusive, monitor }),
      );
  }

  /**
   * A process may have been killed for memory, by the user, or by another page. So the second try has the model to
   * itself, and a page that brings a process down again is itself the cause.
   */
  async #retryAfterCrash<T>(work: (isExclusive: boolean) => Promise<T>): Promise<T> {
    const faults = (): number => this.#renderers.crashes + this.#model.faults;
    const before = faults();
    try {
      return await work(false);
    } catch (error) {
      if (faults() === before || hasCode(error, 'cancelled')) throw error;
      return work(true);
    }
  }

  #onQueueChange(): void {
    clearTimeout(this.#idleTimer);
    if (this.#queue.isEmpty && this.pagesToCome() === 0) this.#renderers.trim(1);
    if (this.#queue.isEmpty && this.idleMs > 0) {
      this.#idleTimer = setTimeout(() => this.closeIfIdle(), this.idleMs).unref();
    }
    this.#report();
  }

  #report(): void {
    this.#onStatus({ busy: !this.#queue.isEmpty, loaded: this.#model.loadedModel, device: this.#model.device });
  }
}

/** How many of a job's pages may be in the model at once, if a server runs it. */
function lanesOf({ server, serverConcurrency }: ModelOptions): number | undefined {
  return server ? serverConcurrency : undefined;
}

function isMemoryShort(): boolean {
  // This heeds a container's limit. On macOS it may leave out the caches that could be freed, and so is always near zero.
  return process.platform !== 'darwin' && process.availableMemory() < SPARE_MEMORY;
}

/** Checks the options, and fills in the OCR model that an empty option stands for. */
async function resolved(job: Job): Promise<Job> {
  // An unknown model or a wrong address is refused even where no page needs it.
  cardOf(job.options.model);
  if (job.options.server) apiRoot(job.options);
  return { ...job, options: { ...job.options, lineReader: await chooseOcrModel(job.options.lineReader) } };
}

function monitorOf({ signal, onProgress }: Pick<Job, 'signal' | 'onProgress'>, page?: Progress['page']): Monitor {
  return { signal, report: (step) => onProgress({ step, page }) };
}
