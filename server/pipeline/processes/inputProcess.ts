import { stat } from 'node:fs/promises';
import type { Box } from '../../document/geometry';
import type { LineReader } from '../../document/lineReader';
import type { ParseOptions } from '../../document/options';
import type { Watch } from '../../document/progress';
import type { Raster } from '../../document/raster';
import type { Survey } from '../../document/survey';
import { cropToPng } from '../../input/image';
import { openSource } from '../../input/openSource';
import type { RenderedPage, Source } from '../../input/source';
import { LONGEST_SIDE } from '../../models/granite/tiles';
import { surveyPage } from '../../survey/survey';
import { obtainLineReader, type LineReaderRequest } from './lineReaders';
import { serve } from './serve';

// Pixels. Enough to check a PDF's own text against its ink, and too few to read from.
const QUICK_SIDE = 1280;

export interface SourceFile {
  path: string;
  password?: string;
}

export type SurveyRequest = SourceFile & LineReaderRequest & Pick<ParseOptions, 'effort' | 'ocr'> & { page: number };

export interface SurveyedPage extends Pick<RenderedPage, 'width' | 'height' | 'lostPicture'> {
  survey: Survey;
  /** The page needed the line reader, and this is why there is none. */
  lackOfReader?: string;
}

let last: { key: string; source: Source } | undefined;
let upright: Raster | undefined;

/** Every call names its file, so a new process can take over from one that crashed. */
async function sourceFor({ path, password }: SourceFile): Promise<Source> {
  const stats = await stat(path).catch(() => undefined);
  const key = JSON.stringify([path, password, stats?.mtimeMs, stats?.size]);
  if (last?.key !== key) {
    await last?.source.close();
    last = undefined;
    last = { key, source: await openSource(path, password) };
  }
  return last.source;
}

async function survey(request: SurveyRequest, watch: Watch): Promise<SurveyedPage> {
  const { page, effort, ocr } = request;
  const source = await sourceFor(request);
  let lackOfReader: string | undefined;

  async function attempt(
    longestSide: number,
    lineReader: () => Promise<LineReader | undefined>,
  ): Promise<SurveyedPage> {
    const { raster, drawing, ...rendered } = await source.render({ page, longestSide, withText: ocr === 'auto' });
    const surveyed = await surveyPage(raster, drawing, { readPictures: effort !== 'fast', lineReader, watch });
    upright = surveyed.raster;
    return { ...rendered, survey: surveyed.survey, lackOfReader };
  }

  if (effort === 'fast' && ocr === 'auto') {
    let needsPixels = false;
    const quick = await attempt(QUICK_SIDE, () => Promise.resolve(void (needsPixels = true)));
    if (!needsPixels) return quick;
  }
  return attempt(LONGEST_SIDE, async () => {
    const { reader, lack } = await obtainLineReader(request, watch);
    lackOfReader = lack;
    return reader;
  });
}

const service = {
  countPages: async (file: SourceFile): Promise<number> => (await sourceFor(file)).pageCount,
  survey,
  /** The pixels of the page that was surveyed last. They are large, and most pages never need them. */
  raster: (): Promise<Raster> =>
    upright ? Promise.resolve(upright) : Promise.reject(new Error('the renderer was restarted')),
  /** A PNG for each box, which is on 0..1 of the page as displayed. */
  async crop(request: SourceFile & { page: number; boxes: Box[]; longestSide?: number }): Promise<Uint8Array[]> {
    const { page, boxes, longestSide = LONGEST_SIDE } = request;
    const { raster } = await (await sourceFor(request)).render({ page, longestSide, withText: false });
    return Promise.all(boxes.map((box) => cropToPng(raster, box)));
  },
};

export type InputService = typeof service;

serve(service);
