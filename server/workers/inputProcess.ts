import { analysePage } from '../analysis/analysePage';
import { deskewSlices } from '../analysis/deskewSlices';
import { mayUseModel } from '../analysis/effort';
import { joinSlices, type JoinedAnalysis } from '../analysis/joinSlices';
import { cutIntoStrips, stripWith, type Part } from '../analysis/slices';
import type { ParseOptions } from '../api/options';
import type { Monitor } from '../api/progress';
import type { PageAnalysis } from '../core/analysis';
import type { Box } from '../core/geometry';
import type { OcrEngine } from '../image/ocr';
import { FULL_SIDE, QUICK_SIDE, type Raster } from '../image/raster';
import { cropToJpeg, cropToPng } from '../input/crop';
import { openSource } from '../input/openSource';
import type { RenderedPage, RenderRequest, Source, SourceFacts } from '../input/source';
import { median } from '../util/collections';
import { fileStamp } from '../util/files';
import { obtainOcrModel, type OcrModelRequest } from './ocrEngines';
import { serve } from './serve';

export interface SourceFile {
  path: string;
  password?: string;
}

/** `page` counts from 1. */
export type SourcePage = SourceFile & { page: number };

export interface AnalysisRequest extends SourcePage, OcrModelRequest, Pick<ParseOptions, 'effort' | 'ocr'> {
  /** The model may read this page next. */
  forModel: boolean;
  /** The model's resolution, from its profile. */
  pageSide?: number;
  /** On 0..1 of the page: the only part that the OCR engine need read. */
  only?: Box;
}

/** A page, or a strip of a long one. The size and the facts are the whole page's. */
export interface AnalysedPage
  extends
    Pick<RenderedPage, 'width' | 'height' | 'lostPicture' | 'facts' | 'innerFile' | 'attached'>,
    Pick<Part, 'isOverlong'>,
    Pick<SourceFacts, 'isEncrypted'> {
  analysis: PageAnalysis;
  /** The upright pixels, where the model will need them. They are large, and most pages never do. */
  raster?: Raster;
  /** The page needed the OCR engine, and this is why there is none. */
  lackOfReader?: string;
  /** The whole page's, on the first of the strips that the model is to read. */
  joined?: JoinedAnalysis;
}

// A page is often cut up soon after it was drawn, but the next ones may be drawn first.
const KEPT_DRAWINGS = 3;
// Pixels. Between rows of smaller type there is too little paper to cut a long page at, or to tell its rules from.
const MIN_QUICK_TYPE = 8;

let last: { key: string; source: Source } | undefined;
const drawings = new Map<string, Raster>();

async function fileKey({ path, password }: SourceFile): Promise<string> {
  return JSON.stringify([path, password, await fileStamp(path)]);
}

async function drawingKey(file: SourceFile, page: number, longestSide: number): Promise<string> {
  return `${await fileKey(file)} ${page} ${longestSide}`;
}

/** Every call names its file, so a new process can take over from one that crashed. */
async function sourceFor({ path, password }: SourceFile): Promise<Source> {
  const key = await fileKey({ path, password });
  if (last?.key !== key) {
    await last?.source.close();
    last = undefined;
    last = { key, source: await openSource(path, password) };
  }
  return last.source;
}

async function render(file: SourceFile, request: RenderRequest): Promise<RenderedPage> {
  const key = await drawingKey(file, request.page, request.longestSide);
  const rendered = await (await sourceFor(file)).render(request);
  // A picture of the page must show its fields.
  if (rendered.drawing?.fields.length) return rendered;
  drawings.delete(key);
  if (drawings.set(key, rendered.raster).size > KEPT_DRAWINGS) drawings.delete(drawings.keys().next().value!);
  return rendered;
}

async function pixelsOf({ page, ...file }: SourcePage, longestSide: number): Promise<Raster> {
  const drawn = drawings.get(await drawingKey(file, page, longestSide));
  return drawn ?? (await render(file, { page, longestSide, withText: false })).raster;
}

/** The page, or the strips of a long one. With `only`, there is one, which holds that box. */
async function analyseAt(
  request: SourcePage & Partial<AnalysisRequest>,
  longestSide: number,
  lineReader: () => Promise<OcrEngine | undefined>,
  monitor: Monitor,
): Promise<AnalysedPage[]> {
  const { page, ocr, effort = 'fast', only, forModel } = request;
  const withText = ocr !== 'always';
  const { raster, drawing, isLong, ...rendered } = await render(request, { page, longestSide, withText });
  const typeSize = isLong && drawing?.glyphs.length ? median(drawing.glyphs.map(({ size }) => size)) : Infinity;
  if (typeSize < MIN_QUICK_TYPE && longestSide < FULL_SIDE) return analyseAt(request, FULL_SIDE, lineReader, monitor);
  const { isEncrypted } = await sourceFor(request);
  const whole: Part = { raster, drawing };
  const analysed: AnalysedPage[] = [];
  for (const part of !isLong ? [whole] : only ? [stripWith(whole, only)] : deskewSlices(cutIntoStrips(whole))) {
    const { toPage, isOverlong } = part;
    const options = { readPictures: effort !== 'fast', lineReader, only, toPage, monitor };
    const upright = await analysePage(part.raster, part.drawing, options);
    const isNeeded = forModel && (only !== undefined || (!isOverlong && mayUseModel(upright.analysis, effort)));
    analysed.push({
      ...rendered,
      analysis: upright.analysis,
      raster: isNeeded ? upright.raster : undefined,
      isOverlong,
      isEncrypted,
    });
    // A process that stays silent through all the strips would be taken to hang.
    if (isLong) monitor.report({ stage: 'analysis' });
  }
  return analysed;
}

/** From the page's own text and its ink alone. */
async function quickPreview(
  request: SourcePage,
  monitor: Monitor,
): Promise<{ parts: AnalysedPage[]; needsPixels: boolean }> {
  let needsPixels = false;
  const parts = await analyseAt(request, QUICK_SIDE, () => Promise.resolve(void (needsPixels = true)), monitor);
  return { parts, needsPixels };
}

/** A long page comes in strips only where the model needs them, and for a draft. */
async function analysis(request: AnalysisRequest, monitor: Monitor): Promise<AnalysedPage[]> {
  const [first, ...rest] = await analyseSlices(request, monitor);
  const joined = request.forModel && rest.length > 0 && joinSlices([first, ...rest].map((strip) => strip.analysis));
  if (!joined) return [first, ...rest];
  if ([first, ...rest].some(({ raster }) => raster)) return [{ ...first, joined }, ...rest];
  // Whatever its layout doubts, the model could not read the page at this size.
  return [{ ...first, analysis: joined.analysis, isOverlong: true }];
}

async function analyseSlices(request: AnalysisRequest, monitor: Monitor): Promise<AnalysedPage[]> {
  if (request.effort === 'fast' && request.ocr === 'auto') {
    const quick = await quickPreview(request, monitor);
    if (!quick.needsPixels) return quick.parts;
  }
  let lackOfReader: string | undefined;
  let obtaining: ReturnType<typeof obtainOcrModel> | undefined;
  const lineReader = async (): Promise<OcrEngine | undefined> => {
    const { reader, lack } = await (obtaining ??= obtainOcrModel(request, monitor));
    lackOfReader = lack;
    return reader;
  };
  return (await analyseAt(request, request.pageSide ?? FULL_SIDE, lineReader, monitor)).map((part) => ({
    ...part,
    lackOfReader,
  }));
}

const service = {
  async describe(file: SourceFile): Promise<SourceFacts> {
    const { pageCount, isEncrypted, lockedFiles } = await sourceFor(file);
    return { pageCount, isEncrypted, lockedFiles };
  },
  sizeOf: async (request: SourcePage) => (await sourceFor(request)).sizeOf(request.page),
  /** Returns why there is none, if so. */
  loadOcrEngine: async (request: OcrModelRequest, monitor: Monitor) => (await obtainOcrModel(request, monitor)).lack,
  quickPreview,
  analysis,
  /** A PNG for each box, which is on 0..1 of the page as displayed. */
  async crop(request: SourcePage & { boxes: Box[]; longestSide?: number }): Promise<Uint8Array[]> {
    const raster = await pixelsOf(request, request.longestSide ?? FULL_SIDE);
    return Promise.all(request.boxes.map((box) => cropToPng(raster, box)));
  },
  /** A JPEG of at most `side` pixels, from the page drawn at `pageSide`. */
  async snapshot(
    request: SourcePage & { box: Box; pageSide: number; side: number; quality: number },
  ): Promise<Uint8Array> {
    return cropToJpeg(await pixelsOf(request, request.pageSide), request.box, request.side, request.quality);
  },
};

export type InputService = typeof service;

serve(service);
