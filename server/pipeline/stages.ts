// The stages of one page, from the renderer's analysis to its regions. `Pipeline` decides when they run.
import { once, pick } from 'es-toolkit';
import { isTrusted } from '../verify/check';
import { composePage, composeRegions, type Composing } from '../markdown/page';
import { omission, type Block } from '../core/block';
import { causeOf, Failure, hasCode, stopsAll } from '../util/failure';
import { boxAround, WHOLE_PAGE, type PageBox } from '../core/geometry';
import { layoutHintsOf } from '../core/layoutHints';
import type { ParseOptions } from '../api/options';
import { addCounts, emptyStats, type PageDraft, type PageStats, type Region } from '../core/page';
import type { Monitor } from '../api/progress';
import { lacksOf } from '../core/lines';
import type { Figure, PageResult } from '../core/pageResult';
import type { OpenPage } from '../models/pageModel';
import { profileOf } from '../models/profiles';
import { stopwatch } from '../util/stopwatch';
import { isAccelerated } from './acceleration';
import { openEnlarged } from './enlarged';
import { withFlagBoxes } from './flagBoxes';
import type { Permit } from './jobQueue';
import { isModelLikely } from './likelyModel';
import type { ModelHost } from './modelHost';
import type { AnalysedPage, AnalysisRequest } from '../workers/inputProcess';
import { draftOf, readPage, type ModelOnPage, type OnFinished, type StatedBlock } from './readPage';
import type { Renderer } from './renderers';
import { composeDraft, joinReadSlices } from './slices';

export interface PageJob {
  path: string;
  options: ParseOptions;
  /** Gives the relative path of a figure's file. Without it, no figure is cut out. */
  figurePath?: (regionId: string) => string;
  /** Receives a page that needs the model as it stands: first from the analysis, and then after each region. */
  onDraft?: (draft: PageDraft) => void;
}

/** A task's work on one page, with its analysis and the model. */
export type Study<T> = (page: AnalysedPage, model: ModelOnPage) => Promise<T>;

/** What one try at a page runs on. */
export interface Attempt {
  renderer: Renderer;
  model: ModelHost;
  permit: Permit;
  /** No other page may be in the model with this one. */
  isExclusive: boolean;
  monitor: Monitor;
}

/** Runs `work`, and runs it once more if a process crashes meanwhile. */
export type Retry = <T>(work: (attempt: Attempt) => Promise<T>) => Promise<T>;

/** The renderer parses untrusted files, so it gets only the options that it needs, and never the server's key. */
export function analysisRequest({ path, options }: PageJob, page: number): AnalysisRequest {
  const names = ['password', 'effort', 'ocr', 'lineReader', 'language', 'scriptData', 'hub', 'threads'] as const;
  return { path, page, ...pick(options, names) };
}

/** Reads one page. A page that can't be read comes back as one flagged region. */
export async function parsePage(job: PageJob, number: number, retry: Retry): Promise<PageResult> {
  // A page that fails after its analysis keeps its size.
  let size = { width: 0, height: 0 };
  try {
    return await retry(async (attempt) => {
      const time = stopwatch();
      attempt.monitor.report({ stage: 'render' });
      if (isModelLikely(job.path, job.options)) attempt.model.warmUp(job.options, attempt.monitor);
      const slices = await analyseForModel(job, number, attempt);
      const analysisSeconds = time();
      const [{ width, height, lostPicture, whyNoOcr }] = slices;
      size = { width, height };
      if (lostPicture && slices.every(({ analysis }) => analysis.blocks.length === 0))
        throw new Failure('input', lostPicture);

      const { read, raw, stats, waited } = await readSlices(job, number, slices, attempt);
      const { composed, figures } = await composeWithFigures(job, number, slices, read, attempt);
      stats.seconds.survey = analysisSeconds;
      stats.seconds.total = Number((time() - waited).toFixed(3));
      const lacks = lacksOf(slices.flatMap(({ analysis }) => analysis.primitives.lines));
      const notice = ocrNotice(whyNoOcr, job.options) ?? lacks[0];
      const regions = withFlagBoxes(composed.regions, slices);
      return { page: { number, ...size, ...composed, regions, stats }, raw, figures, notice };
    });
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

/** Analyses the part of a page that holds `only`, and lends that analysis and the model to `work`. */
export async function studyBox<T>(
  job: PageJob,
  page: number,
  only: PageBox,
  attempt: Attempt,
  work: Study<T>,
): Promise<T> {
  const [analysed] = await analyseForModel(job, page, attempt, { effort: 'balanced', only });
  return (await withModel(analysed, job.options, attempt, (model) => work(analysed, model))).result;
}

export function composing({ tables, keepFurniture, figureText }: ParseOptions, page: number): Composing {
  return { page, tables, keepFurniture, figureText };
}

/** Returns what to tell the user if there is no OCR engine. `lack` is the reason. */
export function ocrNotice(lack: string | undefined, { effort }: ParseOptions): string | undefined {
  const result = effort === 'fast' ? 'is not read' : 'is checked less well';
  return lack && `There is no line reader (${lack}), so text in pixels ${result}.`;
}

function analyseForModel(
  job: PageJob,
  page: number,
  { renderer, monitor }: Attempt,
  overrides?: Partial<AnalysisRequest>,
): Promise<AnalysedPage[]> {
  const modelSide = profileOf(job.options.model).pageSide;
  return renderer.analyse({ ...analysisRequest(job, page), modelSide, ...overrides }, monitor);
}

/** Reads the slices one after another, each as a page of its own. `read` has the blocks of each. */
async function readSlices(
  { options, onDraft }: PageJob,
  page: number,
  slices: readonly AnalysedPage[],
  attempt: Attempt,
): Promise<{ read: Block[][]; raw: string; stats: PageStats; waited: number }> {
  const shown = onDraft ? slices.map(({ analysis }) => draftOf(analysis)) : [];
  const all = { read: [] as Block[][], raw: '', stats: emptyStats(), waited: 0 };
  for (const [at, slice] of slices.entries()) {
    const show =
      onDraft &&
      ((blocks: StatedBlock[]): void =>
        onDraft(composeDraft(slices, composing(options, page), shown.with(at, blocks))));
    const { result, waited, device } = await withModel(slice, options, attempt, (model) =>
      readPage(slice.analysis, slice.isOverlong ? 'fast' : options.effort, model, show),
    );
    const { stats } = result;
    shown[at] = result.blocks.map((block) => ({ ...block, state: 'read' }));
    all.read.push(result.blocks);
    all.raw = [all.raw, result.raw].filter(Boolean).join('\n');
    all.waited += waited;
    all.stats = { ...all.stats, ...addCounts(all.stats, stats), tiles: all.stats.tiles + stats.tiles };
    if (device !== 'cpu') all.stats.device = device;
    for (const stage of ['vision', 'prefill', 'decode'] as const) all.stats.seconds[stage] += stats.seconds[stage];
  }
  return all;
}

/** A picture that could not be decoded, or figures that can't be cut out, become a flagged region. */
async function composeWithFigures(
  job: PageJob,
  page: number,
  slices: readonly AnalysedPage[],
  read: readonly Block[][],
  attempt: Attempt,
): Promise<{ composed: ReturnType<typeof composePage>; figures: Figure[] }> {
  const [{ lostPicture }] = slices;
  const parts = joinReadSlices(slices, read);
  const lastBlocks = parts[parts.length - 1].blocks;
  if (lostPicture) lastBlocks.push(omission(`A part of this page could not be read: ${lostPicture}.`, WHOLE_PAGE));
  const composed = composePage(parts, slices[0], { ...composing(job.options, page), figurePath: job.figurePath });
  try {
    return { composed, figures: await cutFigures(job, page, composed.regions, attempt) };
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    const around = boxAround(composed.regions.filter(({ kind }) => kind === 'figure'));
    lastBlocks.push(omission(`The figures could not be cut out: ${causeOf(error)}.`, around));
    return { composed: composePage(parts, slices[0], composing(job.options, page)), figures: [] };
  }
}

export async function cutFigures(
  { path, options, figurePath }: PageJob,
  page: number,
  regions: readonly Region[],
  { renderer, monitor }: Attempt,
): Promise<Figure[]> {
  const figures = regions.filter(({ kind }) => kind === 'figure');
  if (!figurePath || figures.length === 0) return [];
  const request = { path, password: options.password, page, boxes: figures.map(({ box }) => box) };
  const pngs = await renderer.crop(request, monitor);
  return figures.map(({ id }, index) => ({ path: figurePath(id), png: pngs[index] }));
}

/** Lends the model to `work`. `waited` is the seconds spent queueing for it and loading it, which are not the page's. */
async function withModel<T>(
  { analysis, raster, isEncrypted }: AnalysedPage,
  options: ParseOptions,
  { model, permit, isExclusive, monitor }: Attempt,
  work: (model: ModelOnPage) => Promise<T>,
): Promise<{ result: T; waited: number; device: PageStats['device'] }> {
  const profile = profileOf(options.model);
  let page: OpenPage | undefined;
  let use = { waited: 0, device: 'cpu' as PageStats['device'] };
  const prepare = once(async () => {
    const time = stopwatch();
    await model.prepare(options, permit, monitor, isExclusive);
    use = { waited: time(), device: model.device };
    return model.device;
  });
  const open: ModelOnPage['open'] = async (only) => {
    await prepare();
    const hints = layoutHintsOf(
      analysis,
      options.effort === 'thorough' ? undefined : (word) => isTrusted(word, profile),
    );
    // The tile cache would keep the content of an encrypted file in the clear.
    const cache = options.cache && !isEncrypted;
    return (page = await openEnlarged({ raster: raster!, hints, only }, analysis.primitives, (input) =>
      model.open(input, { ...options, cache }, monitor),
    ));
  };
  const result = await work({
    profile,
    isAccelerated: () => isAccelerated(options, prepare),
    open,
    read: (onFinished) => page!.read(divertingBlocks(monitor, onFinished)),
    readBoxes: (boxes, onFinished) => page!.readBoxes(boxes, divertingBlocks(monitor, onFinished)),
  }).finally(() => page?.close());
  return { result, ...use };
}

/** Takes the finished blocks out of the model's progress, and gives them to `onFinished`. */
function divertingBlocks({ signal, report }: Monitor, onFinished?: OnFinished): Monitor {
  return {
    signal,
    report(step) {
      if (step.stage !== 'decode') return report(step);
      const { finished, ...count } = step;
      if (finished) onFinished?.(finished);
      report(count);
    },
  };
}
