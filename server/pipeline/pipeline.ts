import { join } from 'node:path';
import { checkBlankBoxes } from '../check/blankBoxes';
import { composeRegions } from '../compose/regions';
import { omission, type Block } from '../document/block';
import { causeOf, Failure, hasCode } from '../document/failure';
import { WHOLE_PAGE } from '../document/geometry';
import type { ModelOptions, ParseOptions, ReadOptions } from '../document/options';
import { emptyStats, type Page } from '../document/page';
import { isOneColour, type PageImage } from '../document/pageImage';
import type { Progress, Watch } from '../document/progress';
import { obtainModel } from '../models/store/store';
import { stopwatch } from '../stopwatch';
import { selectPages } from './pageRanges';
import { Child } from './processes/child';
import type { InputService, SourceFile } from './processes/inputProcess';
import type { LoadRequest, ModelService } from './processes/modelProcess';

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
}

/** The stages in order, over one process that renders and one that holds the model. It runs one job at a time. */
export class Pipeline {
  readonly #input: Child<InputService>;
  readonly #model: Child<ModelService>;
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

  /** Gives each page as it is finished. A bad file is refused before the model is fetched. */
  async *parse(job: Job): AsyncGenerator<PageResult> {
    const { path, options, signal, onProgress } = job;
    const watchAt = (page?: Progress['page']): Watch => ({ signal, report: (step) => onProgress({ step, page }) });
    const numbers = selectPages(
      options.pages,
      await this.#input.call('countPages', { path, password: options.password }, watchAt()),
    );
    const model = await this.#locateModel(options, watchAt());
    for (const [index, number] of numbers.entries()) {
      // Nothing to do, unless the last page crashed the process.
      const { longestSide } = await this.#load(model, watchAt());
      yield await this.#parsePage(job, number, longestSide, watchAt({ number, index, count: numbers.length }));
    }
  }

  /** Fetches, builds and loads the model ahead of a job. */
  async prepare(options: ModelOptions, watch: Watch): Promise<void> {
    await this.#load(await this.#locateModel(options, watch), watch);
  }

  /** A whole page as a PNG. It may be called during a job. */
  async picture(file: SourceFile, page: number, longestSide: number, signal: AbortSignal): Promise<Uint8Array> {
    const watch = { signal, report: () => {} };
    const { raster } = await this.#input.call('render', { ...file, page, longestSide, withText: false }, watch);
    const [png] = await this.#input.call('crop', { raster, boxes: [WHOLE_PAGE] }, watch);
    return png;
  }

  close(): void {
    this.#input.stop();
    this.#model.stop();
  }

  async #locateModel({ model, hub, precision, threads }: ModelOptions, watch: Watch): Promise<LoadRequest> {
    return { paths: await obtainModel(model, hub, watch).catch(failSetup), precision, threads };
  }

  #load(request: LoadRequest, watch: Watch): Promise<{ longestSide: number }> {
    if (this.#loaded !== JSON.stringify(request)) this.#model.stop();
    this.#loaded = JSON.stringify(request);
    return this.#model.call('load', request, watch).catch(failSetup);
  }

  async #parsePage(
    { path, options, figurePath }: Job,
    number: number,
    longestSide: number,
    watch: Watch,
  ): Promise<PageResult> {
    const time = stopwatch();
    const page: Page = { number, width: 0, height: 0, regions: [], stats: emptyStats() };
    const result: PageResult = { page, raw: '', figures: [] };
    const composing = { page: number, tables: options.tables, figurePath };
    try {
      watch.report({ stage: 'render' });
      const request = { path, password: options.password, page: number, longestSide, withText: options.ocr === 'auto' };
      const { width, height, lostPicture, ...image } = await this.#input.call('render', request, watch);
      Object.assign(page, { width, height });
      page.stats.seconds.survey = time();

      // On a page with no marks, the model invents one.
      const isEmpty = isOneColour(image.raster);
      if (isEmpty && lostPicture) throw new Failure('input', 'its picture is damaged');
      const blocks = isEmpty ? [] : await this.#read(image, options, result, watch);
      if (lostPicture) blocks.push(omission('A picture on this page is damaged, and could not be read.'));
      page.regions = composeRegions(blocks, composing);

      const figures = page.regions.filter(({ kind }) => kind === 'figure');
      if (figurePath && figures.length > 0) {
        const pngs = await this.#input.call(
          'crop',
          { raster: image.raster, boxes: figures.map(({ box }) => box) },
          watch,
        );
        result.figures = figures.map(({ id }, index) => ({ path: figurePath(id), png: pngs[index] }));
      }
    } catch (error) {
      if (hasCode(error, 'cancelled')) throw error;
      result.failure = causeOf(error);
      page.regions = composeRegions([omission(`This page could not be read: ${result.failure}.`)], composing);
    }
    page.stats.seconds.total = time();
    return result;
  }

  /** Returns the checked blocks, and puts the model's words and counts in `result`. */
  async #read(
    image: PageImage,
    { decode, drafters, cache }: ReadOptions,
    result: PageResult,
    watch: Watch,
  ): Promise<Block[]> {
    const opened = await this.#model.call('open', { image, options: { decode, drafters, cache } }, watch);
    const { blocks, raw, seconds, ...counts } = await this.#model.call('read', null, watch);
    const { stats } = result.page;
    Object.assign(stats, counts, { tiles: opened.tiles });
    Object.assign(stats.seconds, opened.seconds, { decode: seconds });
    result.raw = raw;
    return checkBlankBoxes(blocks, image.raster);
  }
}

function failSetup(error: unknown): never {
  throw error instanceof Failure
    ? error
    : new Failure('setup', `the model could not be prepared: ${(error as Error).message.split('\n')[0]}`);
}
