import type { Box } from '../../document/geometry';
import type { LineReader } from '../../document/lineReader';
import type { ParseOptions } from '../../document/options';
import type { Watch } from '../../document/progress';
import { QUICK_SIDE, type Raster } from '../../document/raster';
import { mayUseModel, type Survey } from '../../document/survey';
import { fileStamp } from '../../files';
import { cropToJpeg, cropToPng } from '../../input/image';
import { openSource } from '../../input/openSource';
import type { RenderedPage, RenderRequest, Source } from '../../input/source';
import { LONGEST_SIDE } from '../../models/granite/tiles';
import { surveyPage } from '../../survey/survey';
import { obtainLineReader, type LineReaderRequest } from './lineReaders';
import { serve } from './serve';

export interface SourceFile {
  path: string;
  password?: string;
}

/** `page` counts from 1. */
export type SourcePage = SourceFile & { page: number };

export interface SurveyRequest extends SourcePage, LineReaderRequest, Pick<ParseOptions, 'effort' | 'ocr'> {
  /** The model may read this page next. */
  forModel: boolean;
  /** On 0..1 of the page: the only part that the line reader need read. */
  only?: Box;
}

export interface SurveyedPage extends Pick<RenderedPage, 'width' | 'height' | 'lostPicture'> {
  survey: Survey;
  /** The upright pixels, where the model will need them. They are large, and most pages never do. */
  raster?: Raster;
  /** The page needed the line reader, and this is why there is none. */
  lackOfReader?: string;
}

// A page is often cut up soon after it was drawn, but the next ones may be drawn first.
const KEPT_DRAWINGS = 3;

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
  drawings.delete(key);
  if (drawings.set(key, rendered.raster).size > KEPT_DRAWINGS) drawings.delete(drawings.keys().next().value!);
  return rendered;
}

async function pixelsOf({ page, ...file }: SourcePage, longestSide: number): Promise<Raster> {
  const drawn = drawings.get(await drawingKey(file, page, longestSide));
  return drawn ?? (await render(file, { page, longestSide, withText: false })).raster;
}

async function surveyAt(
  request: SourcePage & Partial<SurveyRequest>,
  longestSide: number,
  lineReader: () => Promise<LineReader | undefined>,
  watch: Watch,
): Promise<SurveyedPage> {
  const { page, ocr, effort = 'fast', only, forModel } = request;
  const { raster, drawing, ...rendered } = await render(request, { page, longestSide, withText: ocr !== 'always' });
  const surveyed = await surveyPage(raster, drawing, { readPictures: effort !== 'fast', lineReader, only, watch });
  const isNeeded = forModel && (only !== undefined || mayUseModel(surveyed.survey, effort));
  return { ...rendered, survey: surveyed.survey, raster: isNeeded ? surveyed.raster : undefined };
}

/** From the page's own text and its ink alone. */
async function glance(request: SourcePage, watch: Watch): Promise<SurveyedPage & { needsPixels: boolean }> {
  let needsPixels = false;
  const surveyed = await surveyAt(request, QUICK_SIDE, () => Promise.resolve(void (needsPixels = true)), watch);
  return { ...surveyed, needsPixels };
}

async function survey(request: SurveyRequest, watch: Watch): Promise<SurveyedPage> {
  if (request.effort === 'fast' && request.ocr === 'auto') {
    const quick = await glance(request, watch);
    if (!quick.needsPixels) return quick;
  }
  let lackOfReader: string | undefined;
  const lineReader = async (): Promise<LineReader | undefined> => {
    const { reader, lack } = await obtainLineReader(request, watch);
    lackOfReader = lack;
    return reader;
  };
  return { ...(await surveyAt(request, LONGEST_SIDE, lineReader, watch)), lackOfReader };
}

const service = {
  countPages: async (file: SourceFile): Promise<number> => (await sourceFor(file)).pageCount,
  sizeOf: async (request: SourcePage) => (await sourceFor(request)).sizeOf(request.page),
  /** Returns why there is none, if so. */
  loadLineReader: async (request: LineReaderRequest, watch: Watch) => (await obtainLineReader(request, watch)).lack,
  glance,
  survey,
  /** A PNG for each box, which is on 0..1 of the page as displayed. */
  async crop(request: SourcePage & { boxes: Box[]; longestSide?: number }): Promise<Uint8Array[]> {
    const raster = await pixelsOf(request, request.longestSide ?? LONGEST_SIDE);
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
