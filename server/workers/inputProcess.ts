// The entry point of the renderer: the process that opens untrusted files, and renders and analyses their pages.
import { join } from 'node:path';
import { once } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { analysePage } from '../analysis/analysePage';
import { deskewSlices } from '../analysis/deskewSlices';
import { mayUseModel } from '../analysis/effort';
import { joinSlices, layOutAlone, type JoinedAnalysis } from '../analysis/joinSlices';
import { cutIntoSlices, sliceWith, type Slice } from '../analysis/slices';
import { hasSmallType, SMALL_TYPE_ENLARGEMENT } from '../analysis/smallType';
import { readableWithoutPixels } from '../analysis/withoutPixels';
import type { ParseOptions } from '../api/options';
import type { Monitor } from '../api/progress';
import type { PageAnalysis } from '../core/analysis';
import { hasVisibleText } from '../core/drawing';
import type { PageBox } from '../core/geometry';
import type { OcrEngine } from '../image/ocr';
import { QUICK_SIDE, type Raster } from '../image/raster';
import { FULL_SIDE } from '../core/modelProfile';
import { cropToJpeg, cropToPng } from '../input/crop';
import { openSource } from '../input/openSource';
import { isTooCoarse } from '../input/scale';
import type { RenderedPage, RenderRequest, Source, SourceFacts } from '../input/source';
import { saveCodeCaches } from '../util/codeCache';
import { fileStamp } from '../util/files';
import { enlargedOcr } from './enlargedOcr';
import type * as OcrEngines from './ocrEngines';
import type { OcrModelRequest } from './ocrEngines';
import { packGlyphs, type PackedGlyphs } from './packedGlyphs';
import { serve } from './serve';

export interface SourceFile {
  path: string;
  password?: string;
}

/** `page` counts from 1. */
export type SourcePage = SourceFile & { page: number };

export interface AnalysisRequest extends SourcePage, OcrModelRequest, Pick<ParseOptions, 'effort' | 'ocr'> {
  /** The longest side, in pixels, at which the model reads a page. It is absent if no model will read this one. */
  modelSide?: number;
  /** The only part that the OCR engine need read, on 0..1 of the page. */
  only?: PageBox;
  /** The glyphs are to come back packed, which is quicker. */
  packsGlyphs?: boolean;
}

/** A page, or a slice of a long one. The size and the facts are the whole page's. */
export interface AnalysedPage
  extends
    Pick<RenderedPage, 'width' | 'height' | 'lostPicture' | 'facts' | 'innerFile' | 'attached'>,
    Pick<Slice, 'isOverlong'>,
    Pick<SourceFacts, 'isEncrypted'> {
  analysis: PageAnalysis;
  /** The deskewed pixels, sent only if the model may read the page. They may be on a larger scale than the analysis. */
  raster?: Raster;
  /** The page needed the OCR engine, and this is why there is none. */
  whyNoOcr?: string;
  /** The analysis of the whole page. Only the first slice has it, and only if the model is to read the slices. */
  joined?: JoinedAnalysis;
  /** The words have no glyphs until these are unpacked. */
  packedGlyphs?: PackedGlyphs;
}

/** Figures are often cut from a page soon after it was rendered, but the next pages may be rendered first. */
const KEPT_RASTERS = 3;
/** A batch opens its next file while it reads one. */
const KEPT_FILES = 2;

type LoadOcrEngine = () => Promise<OcrEngine | undefined>;

/** Ends the analysis of a quick rendering, where that turns out not to be enough. */
class NeedsFullSize extends Error {}
/** Ends an analysis in a process that is not to load the OCR engine. */
class NeedsOcr extends Error {}

/** The open files, least recently used first. */
const openFiles = new Map<string, Source>();
const rasters = new LRUCache<string, Raster>({ max: KEPT_RASTERS });

/** The module loads on first use, with the HTTP client that downloads the engine. */
const obtainOcrModel: typeof OcrEngines.obtainOcrModel = async (request, monitor) =>
  (await import('./ocrEngines')).obtainOcrModel(
    { ...request, kernelCheck: join(__dirname, 'kernelCheck.js') },
    monitor,
  );

async function fileKey({ path, password }: SourceFile): Promise<string> {
  return JSON.stringify([path, password, await fileStamp(path)]);
}

async function rasterKey(file: SourceFile, page: number, longestSide: number): Promise<string> {
  return `${await fileKey(file)} ${page} ${longestSide}`;
}

/** Every call names its file, so a new process can take over from one that crashed. */
async function sourceFor({ path, password }: SourceFile): Promise<Source> {
  const key = await fileKey({ path, password });
  const known = openFiles.get(key);
  openFiles.delete(key);
  for (const [oldKey, old] of [...openFiles].reverse().slice(KEPT_FILES - 1)) {
    openFiles.delete(oldKey);
    await old.close();
  }
  const source = known ?? (await openSource(path, password));
  openFiles.set(key, source);
  return source;
}

async function render(file: SourceFile, request: RenderRequest): Promise<RenderedPage> {
  const rendered = await (await sourceFor(file)).render(request);
  const side = (tookScanSide(rendered) && request.scanSide) || request.longestSide;
  const key = await rasterKey(file, request.page, side);
  // A render for the analysis leaves out the form fields and some text, which a picture of the page must show.
  const { fields = [], glyphs = [] } = rendered.drawing ?? {};
  if (fields.length === 0 && !glyphs.some(({ unpainted }) => unpainted)) rasters.set(key, rendered.raster);
  return rendered;
}

async function pixelsOf({ page, ...file }: SourcePage, longestSide: number): Promise<Raster> {
  const drawn = rasters.get(await rasterKey(file, page, longestSide));
  return drawn ?? (await render(file, { page, longestSide, withText: false })).raster;
}

const tookScanSide = ({ drawing, hasTinyType }: RenderedPage): boolean => hasTinyType || !hasVisibleText(drawing);

/** At `fast` the model reads no slice, so a long page needs only the layout of the whole. */
const isOnlyJoined = ({ effort, modelSide }: Partial<AnalysisRequest>): boolean => effort === 'fast' && !!modelSide;

/** Returns the page, or the slices of a long one. With `only`, it returns just the slice that holds that box. */
async function analyseRendered(
  request: SourcePage & Partial<AnalysisRequest>,
  { raster, drawing, isLong, ...rendered }: RenderedPage,
  engines: { loadOcrEngine: LoadOcrEngine; loadOcrForPictures?: LoadOcrEngine },
  monitor: Monitor,
): Promise<AnalysedPage[]> {
  const { effort = 'fast', only, modelSide } = request;
  const { isEncrypted } = await sourceFor(request);
  const whole: Slice = { raster, drawing };
  const sliceLongPage = (): Slice[] => (only ? [sliceWith(whole, only)] : deskewSlices(cutIntoSlices(whole)));
  const analysed: AnalysedPage[] = [];
  const slices = isLong ? sliceLongPage() : [whole];
  const skipsLayout = slices.length > 1 && isOnlyJoined(request);
  for (const slice of slices) {
    const { toPage, isOverlong } = slice;
    const options = { readPictures: effort !== 'fast', ...engines, only, toPage, skipsLayout, monitor };
    const upright = await analysePage(slice.raster, slice.drawing, options);
    const isForModel = only !== undefined || (!isOverlong && mayUseModel(upright.analysis, effort));
    analysed.push({
      ...rendered,
      analysis: upright.analysis,
      raster: modelSide && isForModel ? upright.raster : undefined,
      isOverlong,
      isEncrypted,
    });
    // A process that stays silent through all the slices would be killed by the watchdog.
    if (isLong) monitor.report({ stage: 'analysis' });
  }
  return analysed;
}

/** Analyses a page from its text layer and its ink alone. `needsPixels` says that OCR would have found more. */
async function quickPreview(
  request: SourcePage,
  monitor: Monitor,
): Promise<{ parts: AnalysedPage[]; needsPixels: boolean }> {
  let needsPixels = false;
  const loadOcrEngine = (): Promise<undefined> => Promise.resolve(void (needsPixels = true));
  const drawAt = (longestSide: number): Promise<RenderedPage> =>
    render(request, { page: request.page, longestSide, withText: true });
  const quick = await drawAt(QUICK_SIDE);
  const rendered = isTooCoarse(quick) ? await drawAt(FULL_SIDE) : quick;
  const parts = await analyseRendered(request, rendered, { loadOcrEngine }, monitor);
  return { parts, needsPixels };
}

async function analyse(
  request: AnalysisRequest,
  monitor: Monitor,
  obtainOcr = obtainOcrModel,
): Promise<AnalysedPage[]> {
  const parts = withSlicesJoined(await analyseSlices(request, monitor, obtainOcr), request);
  if (request.packsGlyphs) for (const part of parts) part.packedGlyphs = packGlyphs(part.analysis.primitives.lines);
  return parts;
}

/** A long page stays in slices for a draft, or if the model needs them. Otherwise the slices' analyses are joined. */
function withSlicesJoined([first, ...rest]: AnalysedPage[], request: AnalysisRequest): AnalysedPage[] {
  const joined = request.modelSide && rest.length > 0 && joinSlices([first, ...rest].map((slice) => slice.analysis));
  if (!joined && rest.length > 0 && isOnlyJoined(request))
    for (const { analysis } of [first, ...rest]) layOutAlone(analysis);
  if (!joined) return [first, ...rest];
  if ([first, ...rest].some(({ raster }) => raster)) return [{ ...first, joined }, ...rest];
  // Whatever its layout doubts, the model could not read the page at this size.
  return [{ ...first, analysis: joined.analysis, isOverlong: true }];
}

/** Returns nothing for a page that needs OCR. */
function analyseDigital(request: AnalysisRequest, monitor: Monitor): Promise<AnalysedPage[] | undefined> {
  return analyse(request, monitor, () => Promise.reject(new NeedsOcr())).catch((error: unknown) => {
    if (error instanceof NeedsOcr) return undefined;
    throw error;
  });
}

async function analyseSlices(
  request: AnalysisRequest,
  monitor: Monitor,
  obtainOcr: typeof obtainOcrModel,
): Promise<AnalysedPage[]> {
  let whyNoOcr: string | undefined;
  let obtaining: ReturnType<typeof obtainOcrModel> | undefined;
  const loadOcrEngine = async (): Promise<OcrEngine | undefined> => {
    const { reader, lack } = await (obtaining ??= obtainOcr(request, monitor));
    whyNoOcr = lack;
    return reader;
  };
  const parts = await analyseAtLeastSize(request, loadOcrEngine, monitor);
  return parts.map((part) => ({ ...part, whyNoOcr }));
}

/** A digital page is analysed from a quick rendering, so that it has one layout at `fast` and at `balanced`. */
async function analyseAtLeastSize(
  request: AnalysisRequest,
  loadOcrEngine: LoadOcrEngine,
  monitor: Monitor,
): Promise<AnalysedPage[]> {
  const { page, effort, ocr, only, modelSide: fullSide = FULL_SIDE } = request;
  const drawLarge = once(() => render(request, { page, longestSide: fullSide, withText: ocr !== 'always' }));
  const analyseLarge = async (large: RenderedPage): Promise<AnalysedPage[]> => {
    const parts = await analyseRendered(request, large, { loadOcrEngine }, monitor);
    // An image keeps its own size, so only a PDF's page has exactly the size that was asked for.
    const isDrawn = !large.isLong && Math.max(large.raster.width, large.raster.height) === fullSide;
    if (!isDrawn || !hasSmallType(parts[0].analysis)) return parts;
    const longestSide = SMALL_TYPE_ENLARGEMENT * fullSide;
    const larger = await render(request, { page, longestSide, withText: ocr !== 'always' });
    return analyseRendered(request, larger, { loadOcrEngine }, monitor);
  };
  if (effort === 'thorough' || ocr === 'always' || only) return analyseLarge(await drawLarge());
  const quick = await render(request, {
    page,
    longestSide: QUICK_SIDE,
    scanSide: fullSide,
    withText: true,
    chooseUnpainted: readableWithoutPixels,
  });
  if (tookScanSide(quick)) return analyseLarge(quick);

  const largeOf = async (small: Raster): Promise<Raster> => {
    // Pixels that were turned, sliced or painted over have no large twin.
    if (small !== quick.raster) throw new NeedsFullSize();
    return (await drawLarge()).raster;
  };
  const engines = {
    loadOcrEngine: () => Promise.reject(new NeedsFullSize()),
    async loadOcrForPictures(): Promise<OcrEngine | undefined> {
      const engine = await loadOcrEngine();
      // Tesseract reads the analysed pixels themselves, and those are too coarse.
      const scripts = engine?.scripts && { ...engine.scripts, open: () => Promise.reject(new NeedsFullSize()) };
      return engine && { ...enlargedOcr(engine, largeOf), scripts };
    },
  };
  try {
    const parts = await analyseRendered(request, quick, engines, monitor);
    for (const part of parts) part.raster &&= await largeOf(part.raster);
    saveCodeCaches();
    return parts;
  } catch (error) {
    if (error instanceof NeedsFullSize) return analyseLarge(await drawLarge());
    throw error;
  }
}

const service = {
  async describe(file: SourceFile): Promise<SourceFacts> {
    const { pageCount, isEncrypted, lockedFiles } = await sourceFor(file);
    return { pageCount, isEncrypted, lockedFiles };
  },
  sizeOf: async (request: SourcePage) => (await sourceFor(request)).sizeOf(request.page),
  /** Returns the reason if there is no OCR engine. */
  loadOcrEngine: async (request: OcrModelRequest, monitor: Monitor) => (await obtainOcrModel(request, monitor)).lack,
  quickPreview,
  analyse: (request: AnalysisRequest, monitor: Monitor) => analyse(request, monitor),
  analyseDigital,
  /** Returns a PNG for each box, which is on 0..1 of the page as displayed. */
  async crop(request: SourcePage & { boxes: PageBox[]; longestSide?: number }): Promise<Uint8Array[]> {
    const raster = await pixelsOf(request, request.longestSide ?? FULL_SIDE);
    return Promise.all(request.boxes.map((box) => cropToPng(raster, box)));
  },
  /** Returns a JPEG of at most `side` pixels, from the page rendered at `pageSide`. */
  async snapshot(
    request: SourcePage & { box: PageBox; pageSide: number; side: number; quality: number },
  ): Promise<Uint8Array> {
    return cropToJpeg(await pixelsOf(request, request.pageSide), request.box, request.side, request.quality);
  },
};

export type InputService = typeof service;

serve(service);
