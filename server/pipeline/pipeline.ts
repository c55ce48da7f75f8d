import { join } from 'node:path';
import { composeRegions } from '../compose/regions';
import { omission } from '../document/block';
import { causeOf, Failure, hasCode } from '../document/failure';
import { boxAround, toDisplayedBox, WHOLE_PAGE } from '../document/geometry';
import { guideOf } from '../document/guide';
import type { ModelOptions, ParseOptions } from '../document/options';
import { emptyStats, type Page } from '../document/page';
import type { Progress, Watch } from '../document/progress';
import type { Survey } from '../document/survey';
import { chooseLineReader } from '../models/lineReader/files';
import { obtainModel, refuseUnknownModel } from '../models/store/store';
import { stopwatch } from '../stopwatch';
import { selectPages } from './pageRanges';
import { Child } from './processes/child';
import type { InputService, SourceFile } from './processes/inputProcess';
import type { ModelService } from './processes/modelProcess';
import { readPage, type ModelOnPage } from './readPage';

const RENDER_SILENCE_MS = 120_000;
const MODEL_SILENCE_MS = 600_000;

export interface Job {
  path: string;
  options: ParseOptions;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  /** The relative path for a figure's file. Without it, none is cut out. */
  figurePath?: (regionId: string) => string;
}

export interface PageResult {
  page: Page;
  raw: string;
  figures: { path: string; png: Uint8Array }[];
  /** Why the page could not be read. It is then one flagged region. */
  failure?: string;
  /** Something about the set-up that the user should know. A pipeline gives each notice once. */
  notice?: string;
}

/** The stages in order, over one process that renders and surveys, and one that holds the model. It runs one job at a time. */
export class Pipeline {
  readonly #input: Child<InputService>;
  readonly #model: Child<ModelService>;
  readonly #noticed = new Set<string>();
  #loaded: string | undefined;

  /** `scripts` is the folder of the built child processes. */
  constructor(scripts: string, log: (text: string) => void = () => {}) {
    this.#input = new Child({
      script: join(scripts, 'inputProcess.js'),
      role: 'the renderer',
      silenceMs: RENDER_SILENCE_MS,
      log,
    });
    this.#model = new Child({
      script: join(scripts, 'modelProcess.js'),
      role: 'the model process',
      silenceMs: MODEL_SILENCE_MS,
      log,
    });
  }

  /** Gives each page as it is finished. A model is fetched only when a page needs it. */
  async *parse(job: Job): AsyncGenerator<PageResult> {
    const { path, signal, onProgress } = job;
    const watchAt = (page?: Progress['page']): Watch => ({ signal, report: (step) => onProgress({ step, page }) });
    refuseUnknownModel(job.options.model);
    const options = { ...job.options, lineReader: await chooseLineReader(job.options.lineReader) };
    const count = await this.#input.call('countPages', { path, password: options.password }, watchAt());
    const numbers = selectPages(options.pages, count);
    for (const [index, number] of numbers.entries())
      yield await this.#parsePage({ ...job, options }, number, watchAt({ number, index, count: numbers.length }));
  }

  /** Fetches, builds and loads the model. There is little to do unless the options changed, or the process crashed. */
  async prepare({ model, hub, precision, threads }: ModelOptions, watch: Watch): Promise<void> {
    const request = { paths: await obtainModel(model, hub, watch).catch(failSetup), precision, threads };
    if (this.#loaded !== JSON.stringify(request)) this.#model.stop();
    this.#loaded = JSON.stringify(request);
    await this.#model.call('load', request, watch).catch(failSetup);
  }

  /** A whole page as a PNG. It may be called during a job. */
  async picture(file: SourceFile, page: number, longestSide: number, signal: AbortSignal): Promise<Uint8Array> {
    const [png] = await this.#input.call(
      'crop',
      { ...file, page, longestSide, boxes: [WHOLE_PAGE] },
      { signal, report: () => {} },
    );
    return png;
  }

  close(): void {
    this.#input.stop();
    this.#model.stop();
  }

  async #parsePage({ path, options, figurePath }: Job, number: number, watch: Watch): Promise<PageResult> {
    const time = stopwatch();
    const page: Page = { number, width: 0, height: 0, regions: [], stats: emptyStats() };
    const result: PageResult = { page, raw: '', figures: [] };
    const composing = { page: number, tables: options.tables, figurePath };
    const setUp = { seconds: 0 };
    try {
      watch.report({ stage: 'render' });
      const { width, height, lostPicture, survey, lackOfReader } = await this.#input.call(
        'survey',
        { ...options, path, page: number },
        watch,
      );
      Object.assign(page, { width, height });
      page.stats.seconds.survey = time();
      if (lostPicture && survey.blocks.length === 0) throw new Failure('input', 'its picture is damaged');

      const { blocks, raw } = await readPage(
        survey,
        options.effort,
        this.#modelOn(survey, options, setUp, watch),
        page.stats,
      );
      const placed = blocks.map((block) => ({ ...block, box: toDisplayedBox(survey.toDisplayed, block.box) }));
      if (lostPicture) placed.push(omission('A picture on this page is damaged, and could not be read.', WHOLE_PAGE));
      page.regions = composeRegions(placed, composing);
      result.raw = raw;

      const figures = page.regions.filter(({ kind }) => kind === 'figure');
      if (figurePath && figures.length > 0) {
        const request = { path, password: options.password, page: number, boxes: figures.map(({ box }) => box) };
        try {
          const pngs = await this.#input.call('crop', request, watch);
          result.figures = figures.map(({ id }, index) => ({ path: figurePath(id), png: pngs[index] }));
        } catch (error) {
          if (hasCode(error, 'cancelled')) throw error;
          placed.push(omission(`The figures could not be cut out: ${causeOf(error)}.`, boxAround(figures)));
          page.regions = composeRegions(placed, { ...composing, figurePath: undefined });
        }
      }
      if (lackOfReader && !this.#noticed.has(lackOfReader)) {
        this.#noticed.add(lackOfReader);
        result.notice = `There is no line reader (${lackOfReader}), so text in pixels ${options.effort === 'fast' ? 'is not read' : 'is checked less well'}.`;
      }
    } catch (error) {
      if (hasCode(error, 'cancelled', 'setup', 'usage')) throw error;
      result.failure = causeOf(error);
      page.regions = composeRegions(
        [omission(`This page could not be read: ${result.failure}.`, WHOLE_PAGE)],
        composing,
      );
    }
    page.stats.seconds.total = time() - setUp.seconds;
    return result;
  }

  /** The time to fetch and load the model goes to `setUp`, since it is not the page's. */
  #modelOn(survey: Survey, options: ParseOptions, setUp: { seconds: number }, watch: Watch): ModelOnPage {
    return {
      open: async (only) => {
        const time = stopwatch();
        await this.prepare(options, watch);
        setUp.seconds = time();
        const page = { raster: await this.#input.call('raster', undefined, watch), guide: guideOf(survey), only };
        return this.#model.call('open', { page, options }, watch);
      },
      read: () => this.#model.call('read', null, watch),
      readBoxes: (boxes) => this.#model.call('readBoxes', boxes, watch),
    };
  }
}

function failSetup(error: unknown): never {
  throw error instanceof Failure
    ? error
    : new Failure('setup', `the model could not be prepared: ${(error as Error).message.split('\n')[0]}`);
}
