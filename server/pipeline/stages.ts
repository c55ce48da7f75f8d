import { boxSubject } from '../check/boxSubject';
import { isTrusted } from '../check/check';
import { settle } from '../check/settle';
import { composePage } from '../compose/page';
import { composeRegions } from '../compose/regions';
import { omission, type Block } from '../document/block';
import { causeOf, Failure, hasCode, stopsAll } from '../document/failure';
import { boxAround, WHOLE_PAGE, type Box } from '../document/geometry';
import { guideOf } from '../document/guide';
import type { ParseOptions } from '../document/options';
import {
  addCounts,
  emptyStats,
  type Page,
  type PageDraft,
  type PageStats,
  type Region,
  type RegionKind,
} from '../document/page';
import type { Watch } from '../document/progress';
import type { Raster } from '../document/raster';
import type { Errand, Reply } from '../document/task';
import type { SourceFacts } from '../input/source';
import type { OpenPage } from '../models/pageModel';
import { stopwatch } from '../stopwatch';
import type { Turn } from './jobQueue';
import { ModelHost } from './modelHost';
import type { Child } from './processes/child';
import { inputChild, modelChild, type Launching } from './processes/children';
import type { InputService, SurveyedPage } from './processes/inputProcess';
import { draftOf, readPage, readSubject, type ModelOnPage, type OnFinished, type StatedBlock } from './readPage';
import { composeDraft, joinReadStrips } from './strips';

export interface PageJob {
  path: string;
  options: ParseOptions;
  /** The relative path for a figure's file. Without it, none is cut out. */
  figurePath?: (regionId: string) => string;
  /** Gets a page that needs the model as it stands, first from the survey and then after each region. */
  onDraft?: (draft: PageDraft) => void;
}

export interface Figure {
  path: string;
  png: Uint8Array;
}

export interface PageResult {
  page: Page;
  raw: string;
  figures: Figure[];
  /** Something about the set-up that the user should know. */
  notice?: string;
}

/** `box` is on 0..1 of the page as displayed. Without `kind`, it is read as what the survey sees there. */
export interface BoxChoice {
  page: number;
  id: string;
  box: Box;
  kind?: RegionKind;
}

export type Study<T> = (page: SurveyedPage, model: ModelOnPage) => Promise<T>;

interface Attempt {
  turn: Turn;
  /** No other page may be in the model with this one. */
  alone: boolean;
  watch: Watch;
}

/** The stages of one page, over one process that renders and surveys, and one that holds the model. */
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

  describe({ path, options: { password } }: PageJob, watch: Watch): Promise<SourceFacts> {
    return this.#againAfterCrash(() => this.#input.call('describe', { path, password }, watch));
  }

  /** Returns a notice if there is none. */
  async prepareLineReader(options: ParseOptions, watch: Watch): Promise<string | undefined> {
    return noticeOf(await this.#input.call('loadLineReader', options, watch), options);
  }

  /** The survey alone. It may be called while the model reads another page. */
  async draft({ path, options }: PageJob, page: number, watch: Watch): Promise<PageDraft> {
    const surveyed = await this.#input.call('survey', { ...options, path, page, forModel: false }, watch);
    return composeDraft(surveyed, { page, tables: options.tables, keepFurniture: options.keepFurniture });
  }

  /** A page that can't be read comes back as one flagged region. */
  async parse(job: PageJob, number: number, turn: Turn, watch: Watch): Promise<PageResult> {
    const size = { width: 0, height: 0 };
    try {
      return await this.#againAfterCrash((alone) => this.#parse(job, number, size, { turn, alone, watch }));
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
    watch: Watch,
  ): Promise<{ region: Region; figures: Figure[] }> {
    const { path, options, figurePath } = job;
    return this.#againAfterCrash(async (alone) => {
      const request = { ...options, effort: 'balanced', path, page, forModel: true, only: box } as const;
      const [surveyed] = await this.#input.call('survey', request, watch);
      const { survey } = surveyed;
      const subject = boxSubject(survey, box, kind);
      if (!subject) throw new Failure('input', 'there is nothing in this box');
      // A region may run the length of a long page, where the model would not see its letters.
      const { result: block } = await this.#withModel(surveyed, options, { turn, alone, watch }, async (model) =>
        surveyed.isOverlong ? settle(subject, survey.scene) : readSubject(subject, survey.scene, model),
      );
      const [read] = composeRegions([{ ...block, box }], {
        page,
        tables: options.tables,
        keepFurniture: options.keepFurniture,
        figurePath: figurePath && (() => figurePath(id)),
      });
      const region = { ...read, id };
      return { region, figures: await this.#cutFigures(job, page, [region], watch) };
    });
  }

  /** Lends a page's survey, its pixels and the model on it to `work`. */
  study<T>({ path, options }: PageJob, page: number, turn: Turn, watch: Watch, work: Study<T>): Promise<T> {
    return this.#againAfterCrash(async (alone) => {
      watch.report({ stage: 'render' });
      const request = { ...options, effort: 'balanced', path, page, forModel: true, only: WHOLE_PAGE } as const;
      const [surveyed] = await this.#input.call('survey', request, watch);
      return (await this.#withModel(surveyed, options, { turn, alone, watch }, (model) => work(surveyed, model)))
        .result;
    });
  }

  perform(options: ParseOptions, errand: Errand, pictures: Raster[], turn: Turn, watch: Watch): Promise<Reply> {
    return this.#againAfterCrash(async (alone) => {
      await this.model.prepare(options, turn, watch, alone);
      return this.model.perform(errand, pictures, options, watch);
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
    const [time, stats, { watch }] = [stopwatch(), emptyStats(), attempt];
    const composing = { page: number, tables: options.tables, keepFurniture: options.keepFurniture };
    watch.report({ stage: 'render' });
    if (options.effort === 'thorough') this.model.warmUp(options, watch);
    const strips = await this.#input.call('survey', { ...options, path, page: number, forModel: true }, watch);
    const [{ width, height, lostPicture, lackOfReader }] = strips;
    Object.assign(size, { width, height });
    stats.seconds.survey = time();
    if (lostPicture && strips.every(({ survey }) => survey.blocks.length === 0))
      throw new Failure('input', lostPicture);

    const show = onDraft && ((blocks: StatedBlock[][]): void => onDraft(composeDraft(strips, composing, blocks)));
    const { read, raw, waited } = await this.#readStrips(strips, options, stats, attempt, show);
    const parts = joinReadStrips(strips, read);
    const placed = parts[parts.length - 1].blocks;
    if (lostPicture) placed.push(omission(`A part of this page could not be read: ${lostPicture}.`, WHOLE_PAGE));
    let composed = composePage(parts, strips[0], { ...composing, figurePath });
    const figures = await this.#cutFigures(job, number, composed.regions, watch).catch((error: unknown) => {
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
    strips: readonly SurveyedPage[],
    options: ParseOptions,
    stats: PageStats,
    attempt: Attempt,
    show?: (blocks: StatedBlock[][]) => void,
  ): Promise<{ read: Block[][]; raw: string; waited: number }> {
    const shown = show ? strips.map(({ survey }) => draftOf(survey)) : [];
    const all = { read: [] as Block[][], raw: '', waited: 0 };
    for (const [at, strip] of strips.entries()) {
      const own = emptyStats();
      const showStrip = show && ((blocks: StatedBlock[]): void => show(shown.with(at, blocks)));
      const { result, waited, device } = await this.#withModel(strip, options, attempt, (model) =>
        readPage(strip.survey, strip.isOverlong ? 'fast' : options.effort, model, own, showStrip),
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
    watch: Watch,
  ): Promise<Figure[]> {
    const figures = regions.filter(({ kind }) => kind === 'figure');
    if (!figurePath || figures.length === 0) return [];
    const request = { path, password: options.password, page, boxes: figures.map(({ box }) => box) };
    const pngs = await this.#input.call('crop', request, watch);
    return figures.map(({ id }, index) => ({ path: figurePath(id), png: pngs[index] }));
  }

  /** Lends the model to `work`. `waited` is the time to get a place in it, and to fetch and load it, which is not the page's. */
  async #withModel<T>(
    { survey, raster, isEncrypted }: SurveyedPage,
    options: ParseOptions,
    { turn, alone, watch }: Attempt,
    work: (model: ModelOnPage) => Promise<T>,
  ): Promise<{ result: T; waited: number; device: PageStats['device'] }> {
    const telling = (onFinished?: OnFinished): Watch => ({
      signal: watch.signal,
      report(step) {
        if (step.stage !== 'decode') return watch.report(step);
        const { finished, ...count } = step;
        if (finished) onFinished?.(finished);
        watch.report(count);
      },
    });
    let page: OpenPage | undefined;
    const use = { waited: 0, device: 'cpu' as PageStats['device'] };
    const open: ModelOnPage['open'] = async (only) => {
      const time = stopwatch();
      await this.model.prepare(options, turn, watch, alone);
      Object.assign(use, { waited: time(), device: this.model.device });
      const guide = guideOf(survey, options.effort === 'thorough' ? undefined : isTrusted);
      const cache = options.cache && !isEncrypted;
      return (page = await this.model.open({ raster: raster!, guide, only }, { ...options, cache }, watch));
    };
    const result = await work({
      open,
      read: (onFinished) => page!.read(telling(onFinished)),
      readBoxes: (boxes, onFinished) => page!.readBoxes(boxes, telling(onFinished)),
    }).finally(() => page?.close());
    return { result, ...use };
  }
}

function noticeOf(lackOfReader: string | undefined, { effort }: ParseOptions): string | undefined {
  const result = effort === 'fast' ? 'is not read' : 'is checked less well';
  return lackOfReader && `There is no line reader (${lackOfReader}), so text in pixels ${result}.`;
}
