import { once } from 'es-toolkit';
import type { Monitor } from '../api/progress';
import type { PageAnalysis, PagePrimitives } from '../core/analysis';
import type { Block } from '../core/block';
import { NO_DRAWING, type Drawing } from '../core/drawing';
import { uprightBox, type Drops, type Frame } from '../core/frame';
import {
  areaOf,
  grow,
  IDENTITY,
  intersection,
  intersects,
  longerSide,
  mergeNear,
  multiply,
  shareInside,
  widthOf,
  type Box,
  type Matrix,
  type PageBox,
} from '../core/geometry';
import type { Line } from '../core/lines';
import { orientByText, rotatePage, type DeskewedPage } from '../extract/deskew';
import { dewarp, findCurl } from '../extract/dewarp';
import { withBlanks } from '../extract/forms/blanks';
import { withForm } from '../extract/forms/form';
import { couldBeLetter } from '../extract/ink/chains';
import { Ink } from '../extract/ink/ink';
import { unexplainedMarks } from '../extract/ink/inkLines';
import { findOrientation } from '../extract/ink/orientation';
import { eraseMarks } from '../extract/marks/eraseMarks';
import { withoutInkOfWords } from '../extract/marks/inkOfWords';
import { markStruckInk } from '../extract/marks/scannedStrikes';
import { readStamps, separateStamps } from '../extract/marks/stamps';
import { withRedactions } from '../extract/marks/standIns';
import { doubtCutNumbers, markBlurred } from '../extract/ocr/damage';
import { readsUpsideDown } from '../extract/ocr/crossChecks';
import { withLikelyWords } from '../extract/ocr/likelyWords';
import { narrowGutters } from '../extract/ocr/narrowGutters';
import { withOcrLayer } from '../extract/ocr/ocrLayer';
import { readAreas } from '../extract/ocr/readAreas';
import type { OcrEngine } from '../image/ocr';
import type { Raster } from '../image/raster';
import { layOut } from '../layout/layOut';
import { sum } from '../util/collections';
import { listingsIn, sortOfPixels, withListings } from './screenshot';
import { barsOf, readTextLayer, type OcrOn, type PageWriting } from './textLayer';

// A page is a scan if its unread lines are this many times as long as those of its text layer.
const MIN_UNREAD_RATIO = 4;
// So is one with only a few stamped lines, if a picture and unexplained ink are this share of its area and of its marks.
const STAMPED_SCAN = { maxLines: 3, minShare: 0.8 };
// In font sizes. Beside trusted text, narrower ink is an icon or a bullet.
const MIN_DRAWN_TEXT_WIDTH = 2;
const MIN_LETTERS_IN_PICTURE = 3;
// What OCR reads around drawn text, in font sizes, and around any area, in pixels.
const OCR_PADDING = { drawnText: 4, area: 8 };
// Shares of the page's side: the gap at which two areas are read as one, and the size of a speck.
const AREA_GAP = 1 / 100;
const SPECK = 1 / 250;

interface AnalysisOptions {
  /** Whether OCR reads the pictures on a digital page. */
  readPictures: boolean;
  /** It is called at most once, and only if the page needs it. It gives nothing where there is no OCR engine. */
  loadOcrEngine: () => Promise<OcrEngine | undefined>;
  /** It stands in for `loadOcrEngine` for the pictures and the drawn text of a digital page. */
  loadOcrForPictures?: () => Promise<OcrEngine | undefined>;
  /** The only part that OCR need read. */
  only?: PageBox;
  /** For a slice of a long page, this maps 0..1 of the slice to 0..1 of the page. */
  toPage?: Matrix;
  /** The blocks are left empty, since the slice will be laid out with the rest of its page. */
  skipsLayout?: boolean;
  monitor: Monitor;
}

/** Drafts a page from its text layer, its ink and OCR. The raster that comes back is upright. */
export async function analysePage(
  rendered: Raster,
  drawing: Drawing = NO_DRAWING,
  { readPictures, loadOcrEngine, loadOcrForPictures, only, toPage = IDENTITY, skipsLayout, monitor }: AnalysisOptions,
): Promise<{ analysis: PageAnalysis; raster: Raster }> {
  const ocrWith =
    (load: typeof loadOcrEngine): OcrOn =>
    async ({ raster, ink }) => {
      const engine = await load();
      return engine && { engine, raster, ink, monitor };
    };
  const loadOnce = once(loadOcrEngine);
  const ocrOn = ocrWith(loadOnce);
  const listings = await listingsIn(rendered, drawing, loadOnce);

  // The text layer is checked against the ink, so it is read again whenever the pixels change.
  let writing = await readTextLayer(orientByText(listings?.rest ?? rendered, drawing), ocrOn);
  const isScan = isMostlyPixels(writing);
  const isWholePage = toPage === IDENTITY;
  const { upright, stamps, drops }: PreparedScan =
    isScan && !listings ? await prepareScan(writing.page, isWholePage, ocrOn) : { upright: writing.page, stamps: [] };
  if (upright !== writing.page) writing = await readTextLayer(upright, ocrOn);
  const { cleared: page, redactions } = eraseMarks(upright, [...writing.lines, ...writing.unread], isScan);
  if (page !== upright) writing = await readTextLayer(page, ocrOn);

  const toShares = multiply([1 / rendered.width, 0, 0, 1 / rendered.height, 0, 0], page.toRendered);
  const toDisplayed = multiply(toPage, toShares);
  const frame: Frame = { toDisplayed, ...(drops && { curl: { ...drops, toDisplayed } }) };
  const wanted = only && grow(uprightBox(frame, only), AREA_GAP * page.ink.side);
  const areas = isScan ? [wholeOf(page)] : readPictures ? areasToRead(writing) : [];
  const unread = isScan ? writing.unread : writing.unread.filter(isDrawnText);
  const ocrOnAreas = loadOcrForPictures && !isScan ? ocrWith(loadOcrForPictures) : ocrOn;
  const lines = [...writing.lines, ...((await readByOcr(areas, wanted, writing, ocrOnAreas)) ?? unread)];

  const spelt = withLikelyWords(withOcrLayer(lines, page));
  const judged = markBlurred(doubtCutNumbers(markStruckInk(spelt, page), page.ink), page.ink);
  const inked = withoutInkOfWords(primitivesOf(page, judged, isScan));
  const printed = withBlanks(withRedactions(inked, redactions), page);
  const primitives = withListings(await withForm(printed, page, () => ocrOn(page)), listings);
  const blocks = skipsLayout ? [] : layOut(primitives);
  const sort = isScan ? sortOfPixels(primitives) : 'digital';
  return { analysis: { primitives, blocks, stamps, sort, ...frame }, raster: listings ? rendered : page.raster };
}

const wholeOf = ({ raster }: DeskewedPage): Box => [0, 0, raster.width, raster.height];
const isDrawnText = ({ box, size }: Line): boolean => widthOf(box) > MIN_DRAWN_TEXT_WIDTH * size;

function isMostlyPixels({ page, lines, unread }: PageWriting): boolean {
  const lengthOf = ({ box, size }: Line): number => longerSide(box) / size;
  if (lines.length === 0 || sum(unread, lengthOf) > MIN_UNREAD_RATIO * sum(lines, lengthOf)) return true;
  // A scan that lies on its side shows no unread lines yet.
  return (
    lines.length <= STAMPED_SCAN.maxLines &&
    page.drawing.pictures.some((box) => areaOf(box) > STAMPED_SCAN.minShare * areaOf(wholeOf(page))) &&
    unexplainedMarks(page.ink.marks, lines).length > STAMPED_SCAN.minShare * page.ink.marks.length
  );
}

interface PreparedScan {
  upright: DeskewedPage;
  stamps: Block[];
  drops?: Drops;
}

/** Turns a scan upright, and takes its coloured stamps off it and reads them. Slices are not straightened, since they must fit together again. */
async function prepareScan(scan: DeskewedPage, isWholePage: boolean, ocrOn: OcrOn): Promise<PreparedScan> {
  const { angle, sure } = findOrientation(scan.ink);
  let upright = angle === 0 ? scan : rotatePage(scan, angle);
  const ocr = !sure && (await ocrOn(upright));
  if (ocr && (await readsUpsideDown(ocr))) upright = rotatePage(scan, angle + Math.PI);
  const drops = isWholePage ? findCurl(upright) : undefined;
  if (drops) upright = dewarp(upright, drops);

  const layers = separateStamps(upright.raster);
  if (!layers) return { upright, stamps: [], drops };
  const stamps = await readStamps(layers.boxes, await ocrOn({ raster: layers.stamps, ink: new Ink(layers.stamps) }));
  return { upright: { ...upright, raster: layers.page, ink: new Ink(layers.page) }, stamps, drops };
}

/** Finds the pictures that hold marks of a letter's size, and the writing that is drawn as curves. */
function areasToRead({ page, lines, unread }: PageWriting): Box[] {
  const { ink, drawing } = page;
  const letters = unexplainedMarks(ink.marks, lines).filter((mark) => couldBeLetter(mark, ink.side));
  const pictures = drawing.pictures.filter(
    (box) => letters.filter((mark) => shareInside(box, mark.box) > 0.5).length >= MIN_LETTERS_IN_PICTURE,
  );
  const drawn = unread.filter(isDrawnText).map(({ box, size }) => grow(box, OCR_PADDING.drawnText * size));
  const areas = mergeNear([...pictures, ...drawn], AREA_GAP * ink.side);
  return areas.map((box) => intersection(grow(box, OCR_PADDING.area), wholeOf(page)));
}

/** Reads the parts of the areas that are in `wanted`. Returns nothing where there is no ink to read, or no OCR engine. */
async function readByOcr(
  areas: Box[],
  wanted: Box | undefined,
  { page, lines }: PageWriting,
  ocrOn: OcrOn,
): Promise<Line[] | undefined> {
  const parts = wanted
    ? areas.filter((area) => intersects(area, wanted)).map((area) => intersection(area, wanted))
    : areas;
  const ocr = parts.length > 0 && page.ink.marks.length > 0 ? await ocrOn(page) : undefined;
  return ocr && readAreas(parts, lines, ocr, wanted);
}

export function primitivesOf({ ink, drawing }: DeskewedPage, lines: Line[], isScan: boolean): PagePrimitives {
  const { width, height, background } = ink;
  const rules = isScan ? { ...ink.rules, down: [...ink.rules.down, ...narrowGutters(lines)] } : ink.rules;
  const graphics = unexplainedMarks(ink.marks, lines)
    .map(({ box }) => box)
    .filter((box) => longerSide(box) > SPECK * ink.side);
  // The picture of a scanned page is no figure.
  const pictures = isScan && lines.length > 0 ? [] : drawing.pictures.filter((box) => ink.peak(box) > background.noise);
  return { width, height, lines, rules, fills: background.fills, graphics, pictures, bars: barsOf(ink) };
}
