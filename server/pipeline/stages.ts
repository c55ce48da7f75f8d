import { boxCandidate } from '../verify/boxCandidate';
import { isTrusted } from '../verify/check';
import { adjudicate } from '../verify/adjudicate';
import { composePage } from '../markdown/page';
import { composeRegions } from '../markdown/regions';
import { omission, type Block } from '../core/block';
import { causeOf, Failure, hasCode, stopsAll } from '../api/failure';
import { boxAround, WHOLE_PAGE, type Box } from '../core/geometry';
import { layoutHintsOf } from '../core/layoutHints';
import type { ParseOptions } from '../api/options';
import {
  addCounts,
  emptyStats,
  type Page,
  type PageDraft,
  type PageStats,
  type Region,
  type RegionKind,
} from '../core/page';
import type { Monitor } from '../api/progress';
import type { Figure, PageResult } from '../core/pageResult';
import type { Raster } from '../image/raster';
import type { ModelTask, Reply } from '../api/task';
import type { SourceFacts } from '../input/source';
import type { OpenPage } from '../models/pageModel';
import { profileOf } from '../models/profiles';
import { stopwatch } from '../util/stopwatch';
import type { Turn } from './jobQueue';
import { ModelHost } from './modelHost';
import type { Child } from '../workers/child';
import { inputChild, modelChild, type Launching } from '../workers/children';
import type { InputService, AnalysedPage } from '../workers/inputProcess';
import { draftOf, readPage, readSubject, type ModelOnPage, type OnFinished, type StatedBlock } from './readPage';
import { composeDraft, joinReadStrips } from './slices';

export interface PageJob {
  path: string;
  options: ParseOptions;
  /** The relative path for a figure's file. Without it, none is cut out. */
  figurePath?: (regionId: string) => string;
  /** Gets a page that needs the model as it stands, first from the analysis and then after each region. */
  onDraft?: (draft: PageDraft) => void;
}

/** `box` is on 0..1 of the page as displayed. Without `kind`, it is read as what the analysis sees there. */
export interface BoxChoice {
  page: number;
  id: string;
  box: Box;
  kind?: RegionKind;
}

export type Study<T> = (page: AnalysedPage, model: ModelOnPage) => Promise<T>;

interface Attempt {
  turn: Turn;
  /** No other page may be in the model with this one. */
  alone: boolean;
  monitor: Monitor;
}

/** The stages of one page, over one process that renders and analyses, and one that holds the model. */
export class Stages {
  readonly model: ModelHost;
  readonly #input: Child<InputService>;

  constructor(scripts: string, launching: Launching) {
    this.#input = inputChild(scripts, launching);
    this.model = new ModelHost(modelChild(scripts, launching), launching);
  }

  /** The next call starts the processes again. */
  stop(): void {
    this.#input.stop();
    this.model.stop();
  }

  describe({ path, options: { password } }: PageJob, monitor: Monitor): Promise<SourceFacts> {
    return this.#againAfterCrash(() => this.#input.call('describe', { path, password }, monitor));
  }

  /** Returns a notice if there is none. */
  async prepareOcrModel(options: ParseOptions, monitor: Monitor): Promise<string | undefined> {
    return noticeOf(await this.#input.call('loadOcrEngine', options, monitor), options);
  }

  /** The analysis alone. It may be called while the model reads another page. */
  async draft({ path, options }: PageJob, page: number, monitor: Monitor): Promise<PageDraft> {
    const analysed = await this.#input.call('analysis', { ...options, path, page, forModel: false }, monitor);
    return composeDraft(analysed, { page, tables: options.tables, keepFurniture: options.keepFurniture });
  }

  /** A page that can't be read comes back as one flagged region. */
  async parse(job: PageJob, number: number, turn: Turn, monitor: Monitor): Promise<PageResult> {
    const size = { width: 0, height: 0 };
    try {
      return await this.#againAfterCrash((alone) => this.#parse(job, number, size, { turn, alone, monitor }));
    } catch (error) {
      if (stopsAll(error)) throw error;
      const failure = causeOf(error);
      const regions = composeRegions([omission(`This page could not be read: ${failure}.`, WHOLE_PAGE)], {
        page: number,
        tables: 'auto',
      });
      return { page: { number, ...size, regions, stats: emptyStats(), failure }, raw: '', figures: [] };
    }
  }

  readBox(
    job: PageJob,
    { page, id, box, kind }: BoxChoice,
    turn: Turn,
    monitor: Monitor,
  ): Promise<{ region: Region; figures: Figure[] }> {
    const { path, options, figurePath } = job;
    return this.#againAfterCrash(async (alone) => {
      const request = { ...options, effort: 'balanced', path, page, ...forModel(options), only: box } as const;
      const [analysed] = await this.#input.call('analysis', request, monitor);
      const { analysis } = analysed;
      const subject = boxCandidate(analysis, box, kind);
      if (!subject) throw new Failure('input', 'there is nothing in this box');
      // A region may run the length of a long page, where the model would not see its letters.
      const { result: block } = await this.#withModel(analysed, options, { turn, alone, monitor }, async (model) =>
        analysed.isOverlong
          ? adjudicate(subject, analysis.primitives, model.profile)
          : readSubject(subject, analysis.primitives, model),
      );
      const [read] = composeRegions([{ ...block, box }], {
        page,
        tables: options.tables,
        keepFurniture: options.keepFurniture,
        figurePath: figurePath && (() => figurePath(id)),
      });
      const region = { ...read, id };
      return { region, figures: await this.#cutFigures(job, page, [region], monitor) };
    });
  }

  /** Lends a page's analysis, its pixels and the model on it to `work`. */
  study<T>({ path, options }: PageJob, page: number, turn: Turn, monitor: Monitor, work: Study<T>): Promise<T> {
    return this.#againAfterCrash(async (alone) => {
      monitor.report({ stage: 'render' });
      const request = { ...options, effort: 'balanced', path, page, ...forModel(options), only: WHOLE_PAGE } as const;
      const [analysed] = await this.#input.call('analysis', request, monitor);
      return (await this.#withModel(analysed, options, { turn, alone, monitor }, (model) => work(analysed, model)))
        .result;
    });
  }

  perform(
    options: ParseOptions,
    modelTask: ModelTask,
    pictures: Raster[],
    turn: Turn,
    monitor: Monitor,
  ): Promise<Reply> {
    return this.#againAfterCrash(async (alone) => {
      await this.model.prepare(options, turn, monitor, alone);
      return this.model.perform(modelTask, pictures, options, monitor);
    });
  }

  /**
   * A process may have been killed for memory, by hand, or by another page. So the next try has the model to itself,
   * and a page that brings a process down again is itself the cause.
   */
  async #againAfterCrash<T>(work: (alone: boolean) => Promise<T>): Promise<T> {
    const faults = (): number => this.#input.crashes + this.model.faults;
    const before = faults();
    try {
      return await work(false);
    } catch (error) {
      if (faults() === before || hasCode(error, 'cancelled')) throw error;
      return work(true);
    }
  }

  /** `size` is filled in as soon as it is known, for a page that fails later. */
  async #parse(
    job: PageJob,
    number: number,
    size: Pick<Page, 'width' | 'height'>,
    attempt: Attempt,
  ): Promise<PageResult> {
    const { path, options, figurePath, onDraft } = job;
    const [time, stats, { monitor }] = [stopwatch(), emptyStats(), attempt];
    const composing = { page: number, tables: options.tables, keepFurniture: options.keepFurniture };
    monitor.report({ stage: 'render' });
    if (options.effort === 'thorough') this.model.warmUp(options, monitor);
    const strips = await this.#input.call(
      'analysis',
      { ...options, path, page: number, ...forModel(options) },
      monitor,
    );
    const [{ width, height, lostPicture, lackOfReader }] = strips;
    Object.assign(size, { width, height });
    stats.seconds.survey = time();
    if (lostPicture && strips.every(({ analysis }) => analysis.blocks.length === 0))
      throw new Failure('input', lostPicture);

    const show = onDraft && ((blocks: StatedBlock[][]): void => onDraft(composeDraft(strips, composing, blocks)));
    const { read, raw, waited } = await this.#readStrips(strips, options, stats, attempt, show);
    const parts = joinReadStrips(strips, read);
    const placed = parts[parts.length - 1].blocks;
    if (lostPicture) placed.push(omission(`A part of this page could not be read: ${lostPicture}.`, WHOLE_PAGE));
    let composed = composePage(parts, strips[0], { ...composing, figurePath });
    const figures = await this.#cutFigures(job, number, composed.regions, monitor).catch((error: unknown) => {
      if (hasCode(error, 'cancelled')) throw error;
      const around = boxAround(composed.regions.filter(({ kind }) => kind === 'figure'));
      placed.push(omission(`The figures could not be cut out: ${causeOf(error)}.`, around));
      composed = composePage(parts, strips[0], composing);
      return [];
    });
    stats.seconds.total = Number((time() - waited).toFixed(3));
    return { page: { number, ...size, ...composed, stats }, raw, figures, notice: noticeOf(lackOfReader, options) };
  }

  /** One after another, each as a page of its own. `show` gets the blocks of all of them. */
  async #readStrips(
    strips: readonly AnalysedPage[],
    options: ParseOptions,
    stats: PageStats,
    attempt: Attempt,
    show?: (blocks: StatedBlock[][]) => void,
  ): Promise<{ read: Block[][]; raw: string; waited: number }> {
    const shown = show ? strips.map(({ analysis }) => draftOf(analysis)) : [];
    const all = { read: [] as Block[][], raw: '', waited: 0 };
    for (const [at, strip] of strips.entries()) {
      const own = emptyStats();
      const showStrip = show && ((blocks: StatedBlock[]): void => show(shown.with(at, blocks)));
      const { result, waited, device } = await this.#withModel(strip, options, attempt, (model) =>
        readPage(strip.analysis, strip.isOverlong ? 'fast' : options.effort, model, own, showStrip),
      );
      shown[at] = result.blocks.map((block) => ({ ...block, state: 'read' }));
      all.read.push(result.blocks);
      all.raw = [all.raw, result.raw].filter(Boolean).join('\n');
      all.waited += waited;
      Object.assign(stats, addCounts(stats, own), { tiles: stats.tiles + own.tiles }, device !== 'cpu' && { device });
      for (const stage of ['vision', 'prefill', 'decode'] as const) stats.seconds[stage] += own.seconds[stage];
    }
    return all;
  }

  async #cutFigures(
    { path, options, figurePath }: PageJob,
    page: number,
    regions: readonly Region[],
    monitor: Monitor,
  ): Promise<Figure[]> {
    const figures = regions.filter(({ kind }) => kind === 'figure');
    if (!figurePath || figures.length === 0) return [];
    const request = { path, password: options.password, page, boxes: figures.map(({ box }) => box) };
    const pngs = await this.#input.call('crop', request, monitor);
    return figures.map(({ id }, index) => ({ path: figurePath(id), png: pngs[index] }));
  }

  /** Lends the model to `work`. `waited` is the time to get a place in it, and to fetch and load it, which is not the page's. */
  async #withModel<T>(
    { analysis, raster, isEncrypted }: AnalysedPage,
    options: ParseOptions,
    { turn, alone, monitor }: Attempt,
    work: (model: ModelOnPage) => Promise<T>,
  ): Promise<{ result: T; waited: number; device: PageStats['device'] }> {
    const telling = (onFinished?: OnFinished): Monitor => ({
      signal: monitor.signal,
      report(step) {
        if (step.stage !== 'decode') return monitor.report(step);
        const { finished, ...count } = step;
        if (finished) onFinished?.(finished);
        monitor.report(count);
      },
    });
    const profile = profileOf(options.model);
    let page: OpenPage | undefined;
    const use = { waited: 0, device: 'cpu' as PageStats['device'] };
    const open: ModelOnPage['open'] = async (only) => {
      const time = stopwatch();
      await this.model.prepare(options, turn, monitor, alone);
      Object.assign(use, { waited: time(), device: this.model.device });
      const hints = layoutHintsOf(
        analysis,
        options.effort === 'thorough' ? undefined : (word) => isTrusted(word, profile),
      );
      const cache = options.cache && !isEncrypted;
      return (page = await this.model.open({ raster: raster!, hints, only }, { ...options, cache }, monitor));
    };
    const result = await work({
      profile,
      open,
      read: (onFinished) => page!.read(telling(onFinished)),
      readBoxes: (boxes, onFinished) => page!.readBoxes(boxes, telling(onFinished)),
    }).finally(() => page?.close());
    return { result, ...use };
  }
}

function forModel({ model }: ParseOptions): { forModel: true; pageSide: number } {
  return { forModel: true, pageSide: profileOf(model).pageSide };
}

function noticeOf(lackOfReader: string | undefined, { effort }: ParseOptions): string | undefined {
  const result = effort === 'fast' ? 'is not read' : 'is checked less well';
  return lackOfReader && `There is no line reader (${lackOfReader}), so text in pixels ${result}.`;
}
