import { EventEmitter, once } from 'node:events';
import { cancelled, causeOf, Failure, hasCode } from '../util/failure';
import { matrixAt } from '../core/frame';
import { isTouched } from '../core/page';
import type { Progress } from '../api/progress';
import type { Corrected, Correction, PageView, RegionGeometry, ViewSummary } from '../api/view';
import { fileStamp } from '../util/files';
import type { LocatedResult } from '../results/moved/locateResult';
import { hashOf } from '../results/moved/recordHeads';
import type { Workspace } from '../results/moved/workspace';
import type { OutputPaths } from '../results/outputPaths';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { BoxChoice } from '../pipeline/readBox';
import type { Viewer } from '../pipeline/viewer';
import type { ParseResult } from '../api/protocol';
import type { SourceMap } from '../markdown/edits/sourceMap';
import { regionOf } from '../markdown/edits/corrections';
import { gridFor } from '../markdown/edits/repairs/findGrid';
import { printedIn } from '../markdown/edits/repairs/split';
import type { PrintedPage } from '../markdown/edits/repairs/tokens';
import { correct, type PageReader } from './correct';
import { Drafts } from './drafts';
import { pageViewsOf } from './pageViews';
import { updateResult, type Update } from './updateResult';
import { ResultFile } from '../results/resultFile';

// A parse leaves the CPU to a preview that is opening, for this long at most.
const OPENING_MS = 1000;

export interface Tools {
  pipeline: Pipeline;
  viewer: Viewer;
  workspace: Workspace;
  /** The folder in which corrections are kept for Undo. */
  historyFolder?: string;
}

/** A box that a correction is reading. `oldId` names the region that it will replace. */
interface BoxReading {
  choice?: BoxChoice;
  oldId?: string;
  progress?: Progress;
}

type Description = Pick<ViewSummary, 'pageCount' | 'width' | 'height' | 'problem' | 'sourceStamp'>;

/** A session holds one source's result, and the work that is running on it. */
export class Session {
  readonly path: string;
  /** `advance` tells that a job has started, has committed pages or has ended, and `inView` that a preview shows pages. */
  readonly events = new EventEmitter<{ advance: []; inView: [] }>().setMaxListeners(0);
  /** The last password that was given for this file. */
  password: string | undefined;
  readonly #tools: Tools;
  readonly #onChange: () => void;
  readonly #parses = new Set<Drafts>();
  readonly #boxes = new Set<BoxReading>();
  /** Each running parse and correction, by the controller that stops it. */
  readonly #running = new Map<AbortController, Promise<unknown>>();
  #file: ResultFile;
  /** What the search for the result had to say. The next parse passes it on. */
  #notice: string | undefined;
  #inView: number[] = [];
  #stored = new Set<number>();
  #described: { key: string; description: Promise<Description> } | undefined;
  /** The words of the page that was repaired last, since each change of a grid needs them again. */
  #printed: { key: string; page: PrintedPage } | undefined;

  constructor(path: string, paths: OutputPaths, tools: Tools, onChange: () => void) {
    this.path = path;
    this.#file = new ResultFile(path, paths, tools.workspace, tools.historyFolder);
    this.#tools = tools;
    this.#onChange = onChange;
  }

  get file(): ResultFile {
    return this.#file;
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  /** Points the session at a result that was found under another name, unless work has begun on the present one. */
  moveTo({ paths, notice }: LocatedResult): void {
    if (this.isBusy) return;
    this.#notice = notice;
    if (paths.record === this.file.paths.record) return;
    this.#file = new ResultFile(this.path, paths, this.#tools.workspace, this.#tools.historyFolder);
    this.#onChange();
  }

  /** Cancels all work, and waits until the finished pages are written. */
  async stop(): Promise<void> {
    for (const stop of this.#running.keys()) stop.abort(cancelled());
    await Promise.allSettled(this.#running.values());
  }

  setInView(pages: number[]): void {
    this.#inView = pages;
    if (pages.length > 0) this.events.emit('inView');
    for (const drafts of this.#parses) drafts.lookAhead();
  }

  async parse(job: Omit<Update, 'path'>, { firstPageIsInView = false } = {}): Promise<ParseResult> {
    const result = await this.#run(job.signal, (signal) => this.#parse({ ...job, signal }, firstPageIsInView));
    const notices = this.#notice ? [this.#notice, ...result.notices] : result.notices;
    this.#notice = undefined;
    return { ...result, notices };
  }

  correct(job: Omit<Job, 'path'>, correction: Correction): Promise<Corrected> {
    return this.#run(job.signal, (signal) => this.#correct({ ...job, signal }, correction));
  }

  async geometryOf(job: Omit<Job, 'path'>, regionId: string): Promise<RegionGeometry> {
    const map = await this.file.current();
    const { page, region } = regionOf(map, regionId);
    const printed = await this.#reader.printedPage({ ...job, path: this.path }, page.number);
    const grid = region.kind === 'table' ? gridFor(map.current(region), printed) : undefined;
    return {
      toDisplayed: matrixAt(printed, region.box),
      words: printedIn(region, printed).map(({ box }) => box),
      grid,
    };
  }

  /** Reads the source for a correction. It refuses one that has changed. */
  get #reader(): PageReader {
    const { pipeline } = this.#tools;
    const check = async (): Promise<void> => {
      if (await this.isSourceChanged())
        throw new Failure(
          'input',
          'the source has changed, so its boxes may be in the wrong places; parse it again first',
        );
    };
    return {
      readBox: (job, choice) => check().then(() => pipeline.readBox(job, choice)),
      printedPage: async (job, number) => {
        await check();
        const { ocr, lineReader, language, scriptData } = job.options;
        const key = JSON.stringify([await fileStamp(this.path), number, ocr, lineReader, language, scriptData]);
        if (this.#printed?.key !== key) this.#printed = { key, page: await pipeline.printedPage(job, number) };
        return this.#printed.page;
      },
    };
  }

  #run<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const stop = new AbortController();
    const running = work(AbortSignal.any([signal, stop.signal])).finally(() => this.#running.delete(stop));
    this.#running.set(stop, running);
    return running;
  }

  async #parse(asked: Omit<Update, 'path'>, firstPageIsInView: boolean): Promise<ParseResult> {
    const ended = new AbortController();
    const job = { ...asked, path: this.path };
    this.password = job.options.password ?? this.password;
    await this.#currentMap();
    const first = job.options.pages?.[0][0] ?? 1;
    const inView = (): number[] => (this.#inView.length === 0 && firstPageIsInView ? [first] : this.#inView);
    const lacking = (): number[] => inView().filter((page) => !this.#stored.has(page));
    const drafts = new Drafts(this.#tools, { ...job, signal: ended.signal }, lacking, this.#onChange);
    this.#parses.add(drafts);
    drafts.lookAhead();
    this.#onChange();
    try {
      if (firstPageIsInView && this.#inView.length === 0)
        await once(this.events, 'inView', { signal: AbortSignal.timeout(OPENING_MS) }).catch(() => {});
      return await updateResult(this.file, this.#tools.pipeline, {
        ...job,
        urgent: inView,
        onProgress: (progress) => {
          drafts.progress = progress;
          drafts.lookAhead();
          job.onProgress(progress);
          this.#onChange();
        },
        onDraft: (draft) => drafts.set(draft),
        onPage: (page) => drafts.finish(page),
        onCommit: () => {
          this.events.emit('advance');
          void this.#currentMap().then(this.#onChange, () => {});
        },
      });
    } finally {
      ended.abort(cancelled());
      this.#parses.delete(drafts);
      this.#onChange();
    }
  }

  async #correct(job: Omit<Job, 'path'>, correction: Correction): Promise<Corrected> {
    const work: BoxReading = {};
    const update = (facts: BoxReading): void => {
      Object.assign(work, facts);
      this.#onChange();
    };
    this.#boxes.add(work);
    try {
      const onProgress = (progress: Progress): void => {
        update({ progress });
        job.onProgress(progress);
      };
      return await correct(
        this.file,
        this.#reader,
        { ...job, path: this.path, onProgress },
        correction,
        (choice, oldId) => update({ choice, oldId, progress: { step: { stage: 'render' } } }),
      );
    } finally {
      this.#boxes.delete(work);
      this.#onChange();
    }
  }

  async isSourceChanged(): Promise<boolean> {
    const { pages } = await this.file.current();
    const hash = pages.length > 0 ? await hashOf(this.path) : undefined;
    return hash !== undefined && pages.some(({ sourceHash }) => sourceHash !== hash);
  }

  /** It throws only for want of the right password, and returns any other fault as the `problem`. */
  async describe(): Promise<Description> {
    const sourceStamp = await fileStamp(this.path);
    const key = JSON.stringify([sourceStamp, this.password]);
    if (this.#described?.key !== key) {
      const description = this.#tools.viewer
        .describe({ path: this.path, password: this.password })
        .catch((error: unknown) => (hasCode(error, 'password') ? Promise.reject(error) : unknownSource(error)));
      this.#described = { key, description };
    }
    return { ...(await this.#described.description), sourceStamp };
  }

  async view(): Promise<{ summary: ViewSummary; pages: PageView[] }> {
    const [description, sourceChanged] = await Promise.all([
      this.describe().catch(unknownSource),
      this.isSourceChanged(),
    ]);
    // The drafts are taken before the result, since a draft is dropped once its page is stored.
    const drafted = [...this.#parses].flatMap(({ views }) => views);
    const map = await this.#currentMap();
    const pages = new Map([...drafted, ...pageViewsOf(map)].map((page) => [page.number, page]));
    for (const { progress } of this.#parses) {
      const page = pages.get(progress.page?.number ?? 0);
      if (page && !page.isDraft) pages.set(page.number, beingReadAgain(page));
    }
    for (const { choice, oldId } of this.#boxes) {
      const page = choice && pages.get(choice.page);
      if (page) pages.set(page.number, withBoxBeingRead(page, choice, oldId));
    }
    const summary = {
      ...description,
      pageCount: Math.max(description.pageCount, map.pages.at(-1)?.number ?? 0),
      markdownPath: this.file.paths.markdown,
      parsed: map.pages.length,
      sourceChanged,
      progress: [...this.#boxes, ...this.#parses].find(({ progress }) => progress)?.progress,
      undo: this.file.undo,
      canRedo: this.file.canRedo,
    };
    return { summary, pages: [...pages.values()] };
  }

  async #currentMap(): Promise<SourceMap> {
    const map = await this.file.current();
    this.#stored = new Set(map.pages.map(({ number }) => number));
    for (const drafts of this.#parses) drafts.forget((page) => this.#stored.has(page));
    return map;
  }
}

function unknownSource(error: unknown): Description {
  return { pageCount: 0, width: 0, height: 0, problem: causeOf(error) };
}

function beingReadAgain(page: PageView): PageView {
  return { ...page, regions: page.regions.map((one) => (isTouched(one) ? one : { ...one, state: 'reading' })) };
}

function withBoxBeingRead(page: PageView, { id, box, kind = 'text' }: BoxChoice, oldId: string | undefined): PageView {
  const regions = page.regions.map((region) =>
    region.id === oldId ? { ...region, box, state: 'reading' as const } : region,
  );
  if (oldId === undefined) regions.push({ id, kind, box, markdown: '', reader: 'model', flags: [], state: 'reading' });
  return { ...page, regions };
}
