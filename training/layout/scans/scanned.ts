// Labelled pages as a scanner or a camera gives them, read by the product's OCR.
import { range } from 'es-toolkit';
import sharp from 'sharp';
import { analysePage } from '../../../server/analysis/analysePage';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { UNMONITORED } from '../../../server/api/progress';
import type { OcrEngine } from '../../../server/image/ocr';
import { CHANNELS } from '../../../server/image/raster';
import { obtainOcrModel } from '../../../server/workers/ocrEngines';
import { damaged } from '../../generator/damage';
import { Dice } from '../../generator/dice';
import type { Corpus } from '../../generator/writer';
import type { Example } from '../labels';
import { withPdf } from '../pages/readPages';
import { examplesOf } from '../pages/typesetExamples';
import { bytesOf, realDocuments, type RealDocument } from '../real/debian';
import { renderPage } from '../real/renderPage';
import { repeatedPagesOf } from '../real/repeated';
import { storeExamples, type NumberedExample } from '../real/store';
import { taggedPagesOf } from '../real/tagged';
import type { Template } from '../typeset/labelCodes';
import { carryLabels } from './carryLabels';

// One page in this many is of a real document.
const REAL_EVERY = 4;
// Pages that can't be aligned are dropped, so there are this many jobs for each page that is asked for.
const JOBS_A_PAGE = 2;
const TYPESET_PAGES = 2;
const FIRST_SEED = 7_000_000;

interface LabelledPdf {
  pdf: Uint8Array;
  pages: NumberedExample[];
}

/** Makes `count` pages, from the real documents and from the templates, and returns how many there are. */
export function labelScannedPages(
  workFolder: string,
  count: number,
  templates: readonly Template[],
  corpus: Corpus,
): Promise<number> {
  const documents = realDocuments().sort((a, b) => Number(b.isTagged) - Number(a.isTagged));
  const jobs = range(JOBS_A_PAGE * count).map((at) => ({
    name: `scan-${at}`,
    make: async () => {
      const dice = new Dice(FIRST_SEED + at);
      const { pdf, pages } = await (at % REAL_EVERY === 0
        ? real(documents[(at / REAL_EVERY) % documents.length], workFolder)
        : typeset(dice.pick(templates), dice, corpus));
      return pages.length > 0 ? scan(pdf, dice.pick(pages), dice) : [];
    },
  }));
  return storeExamples(workFolder, 'scanned', jobs, count);
}

async function real(document: RealDocument, workFolder: string): Promise<LabelledPdf> {
  const pdf = bytesOf(document, workFolder);
  const pagesOf = document.isTagged ? taggedPagesOf : repeatedPagesOf;
  return { pdf, pages: await withPdf(pdf, (opened) => pagesOf(document, opened)) };
}

async function typeset(template: Template, dice: Dice, corpus: Corpus): Promise<LabelledPdf> {
  const document = await template.typeset(dice, corpus, TYPESET_PAGES);
  const examples = await examplesOf(template, document);
  return { pdf: document.pdf, pages: examples.map((example, at) => ({ number: at + 1, example })) };
}

async function scan(pdf: Uint8Array, { number, example }: NumberedExample, dice: Dice): Promise<Example[]> {
  const { width, height, pixels } = (await renderPage(pdf, number)).raster;
  const png = await sharp(pixels, { raw: { width, height, channels: CHANNELS } })
    .png({ compressionLevel: 0 })
    .toBuffer();
  const picture = await damaged(png, dice.chance(0.7) ? 'scan' : 'photo', dice);
  const { data, info } = await sharp(picture).raw().toBuffer({ resolveWithObject: true });
  const raster = { width: info.width, height: info.height, pixels: data };
  const { analysis } = await analysePage(raster, undefined, {
    readPictures: true,
    loadOcrEngine,
    monitor: UNMONITORED,
  });
  const carried = carryLabels(example, analysis.primitives);
  return carried ? [carried] : [];
}

async function loadOcrEngine(): Promise<OcrEngine> {
  const lineReader = process.env.PAGEFORK_LINE_READER ?? DEFAULT_OPTIONS.lineReader;
  const { reader, lack } = await obtainOcrModel({ ...DEFAULT_OPTIONS, lineReader, threads: 1 }, UNMONITORED);
  if (!reader) throw new Error(`There is no OCR engine: ${lack}`);
  return reader;
}
