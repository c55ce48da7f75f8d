import { boxSubject } from '../check/boxSubject';
import { isTrusted } from '../check/check';
import { composeRegions, type Composing } from '../compose/regions';
import { omission, type Block } from '../document/block';
import { causeOf, Failure, hasCode } from '../document/failure';
import { boxAround, toDisplayedBox, WHOLE_PAGE, type Box } from '../document/geometry';
import { guideOf } from '../document/guide';
import type { ModelOptions, ParseOptions } from '../document/options';
import { emptyStats, type Page, type PageDraft, type Region, type RegionKind } from '../document/page';
import type { Watch } from '../document/progress';
import type { Survey } from '../document/survey';
import { obtainModel } from '../models/store/store';
import { stopwatch } from '../stopwatch';
import type { Child } from './processes/child';
import { inputChild, modelChild, type Launching } from './processes/children';
import type { InputService, SurveyedPage } from './processes/inputProcess';
import type { ModelService } from './processes/modelProcess';
import { draftOf, readPage, readSubject, type ModelOnPage, type OnFinished, type StatedBlock } from './readPage';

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

/** The stages of one page, over one process that renders and surveys, and one that holds the model. */
export class Stages {
  readonly #input: Child<InputService>;
  readonly #model: Child<ModelService>;
  #loaded: string | undefined;

  constructor(scripts: string, launching: Launching) {
    this.#input = inputChild(scripts, launching);
    this.#model = modelChild(scripts, launching);
  }

  get isModelLoaded(): boolean {
    return this.#model.isRunning;
  }

  /** The next call starts the processes again. */
  stop(): void {
    this.#input.stop();
    this.#model.stop();
  }

  countPages({ path, options: { password } }: PageJob, watch: Watch): Promise<number> {
    return this.#againAfterCrash(() => this.#input.call('countPages', { path, password }, watch));
  }

  /** Fetches, builds and loads the model. There is little to do unless the options changed, or the process crashed. */
  async prepare({ model, hub, precision, threads }: ModelOptions, watch: Watch): Promise<void> {
    const request = { paths: await obtainModel(model, hub, watch).catch(failSetup), precision, threads };
    if (this.#loaded !== JSON.stringify(request)) this.#model.stop();
    this.#loaded = JSON.stringify(request);
    await this.#model.call('load', request, watch).catch(failSetup);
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
  async parse(job: PageJob, number: number, watch: Watch): Promise<PageResult> {
    const size = { width: 0, height: 0 };
    try {
      return await this.#againAfterCrash(() => this.#parse(job, number, size, watch));
    } catch (error) {
      if (hasCode(error, 'cancelled', 'setup', 'usage')) throw error;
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
    watch: Watch,
  ): Promise<{ region: Region; figures: Figure[] }> {
    const { path, options, figurePath } = job;
    return this.#againAfterCrash(async () => {
      const request = { ...options, effort: 'balanced', path, page, forModel: true, only: box } as const;
      const { survey } = await this.#input.call('survey', request, watch);
      const subject = boxSubject(survey, box, kind);
      if (!subject) throw new Failure('input', 'there is nothing in this box');
      const block = await readSubject(subject, survey.scene, this.#modelOn(survey, options, { seconds: 0 }, watch));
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

  /** A process may have been killed for memory, or by hand. A page that brings it down twice is itself the cause. */
  async #againAfterCrash<T>(work: () => Promise<T>): Promise<T> {
    const crashes = (): number => this.#input.crashes + this.#model.crashes;
    const before = crashes();
    try {
      return await work();
    } catch (error) {
      if (crashes() === before || hasCode(error, 'cancelled')) throw error;
      return work();
    }
  }

  /** `size` is filled in as soon as it is known, for a page that fails later. */
  async #parse(job: PageJob, number: number, size: Pick<Page, 'width' | 'height'>, watch: Watch): Promise<PageResult> {
    const { path, options, figurePath, onDraft } = job;
    const [time, stats, setUp] = [stopwatch(), emptyStats(), { seconds: 0 }];
    const composing = { page: number, tables: options.tables, keepFurniture: options.keepFurniture };
    watch.report({ stage: 'render' });
    const surveyed = await this.#input.call('survey', { ...options, path, page: number, forModel: true }, watch);
    const { width, height, lostPicture, survey, lackOfReader } = surveyed;
    Object.assign(size, { width, height });
    stats.seconds.survey = time();
    if (lostPicture && survey.blocks.length === 0) throw new Failure('input', 'its picture is damaged');

    const show = onDraft && ((blocks: StatedBlock[]): void => onDraft(composeDraft(surveyed, composing, blocks)));
    const { blocks, raw } = await readPage(
      survey,
      options.effort,
      this.#modelOn(survey, options, setUp, watch),
      stats,
      show,
    );
    const placed = displayed(blocks, survey);
    if (lostPicture) placed.push(omission('A picture on this page is damaged, and could not be read.', WHOLE_PAGE));
    let regions = composeRegions(placed, { ...composing, figurePath });
    const figures = await this.#cutFigures(job, number, regions, watch).catch((error: unknown) => {
      if (hasCode(error, 'cancelled')) throw error;
      const around = boxAround(regions.filter(({ kind }) => kind === 'figure'));
      regions = composeRegions(
        [...placed, omission(`The figures could not be cut out: ${causeOf(error)}.`, around)],
        composing,
      );
      return [];
    });
    stats.seconds.total = time() - setUp.seconds;
    return { page: { number, ...size, regions, stats }, raw, figures, notice: noticeOf(lackOfReader, options) };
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

  /** The time to fetch and load the model goes to `setUp`, since it is not the page's. */
  #modelOn(survey: Survey, options: ParseOptions, setUp: { seconds: number }, watch: Watch): ModelOnPage {
    const telling = (onFinished?: OnFinished): Watch => ({
      signal: watch.signal,
      report(step) {
        if (step.stage !== 'decode') return watch.report(step);
        const { finished, ...count } = step;
        if (finished) onFinished?.(finished);
        watch.report(count);
      },
    });
    return {
      open: async (only) => {
        const time = stopwatch();
        await this.prepare(options, watch);
        setUp.seconds = time();
        const guide = guideOf(survey, options.effort === 'thorough' ? undefined : isTrusted);
        const page = { raster: await this.#input.call('raster', undefined, watch), guide, only };
        return this.#model.call('open', { page, options }, watch);
      },
      read: (onFinished) => this.#model.call('read', null, telling(onFinished)),
      readBoxes: (boxes, onFinished) => this.#model.call('readBoxes', boxes, telling(onFinished)),
    };
  }
}

/** A draft has no flags yet, since the model may settle them. */
export function composeDraft(
  { width, height, survey }: SurveyedPage,
  composing: Composing,
  blocks = draftOf(survey),
): PageDraft {
  const regions = composeRegions(displayed(blocks, survey), composing);
  return {
    number: composing.page,
    width,
    height,
    regions: regions.map((region, at) => ({ ...region, flags: [], state: blocks[at].state })),
  };
}

function noticeOf(lackOfReader: string | undefined, { effort }: ParseOptions): string | undefined {
  const result = effort === 'fast' ? 'is not read' : 'is checked less well';
  return lackOfReader && `There is no line reader (${lackOfReader}), so text in pixels ${result}.`;
}

function displayed(blocks: readonly Block[], { toDisplayed }: Survey): Block[] {
  return blocks.map((block) => ({ ...block, box: toDisplayedBox(toDisplayed, block.box) }));
}

function failSetup(error: unknown): never {
  throw error instanceof Failure
    ? error
    : new Failure('setup', `the model could not be prepared: ${(error as Error).message.split('\n')[0]}`);
}
