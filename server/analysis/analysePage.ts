import type { Block } from '../core/block';
import { sum } from '../util/collections';
import { NO_DRAWING, type Drawing, type Font, type Glyph } from '../core/drawing';
import {
  areaOf,
  grow,
  heightOf,
  IDENTITY,
  intersection,
  intersects,
  invert,
  mergeNear,
  multiply,
  shareInside,
  transformBox,
  widthOf,
  type Box,
  type Matrix,
} from '../core/geometry';
import type { OcrEngine } from '../image/ocr';
import { isUnread, wordsOf, type Line } from '../core/lines';
import type { Monitor } from '../api/progress';
import type { Raster } from '../image/raster';
import type { PagePrimitives, PageAnalysis } from '../core/analysis';
import { withoutGlyphsUnderFields } from '../extract/forms/fields';
import { withForm } from '../extract/forms/form';
import { confirmFonts, readAreas, readStamps, readsUpsideDown, rereadUntrusted } from '../extract/ocr/readAreas';
import { couldBeLetter } from '../extract/ink/chains';
import { doubtCutNumbers, markBlurred } from '../extract/ocr/damage';
import { Ink } from '../extract/ink/ink';
import { inkLines, unexplainedMarks } from '../extract/ink/inkLines';
import { findOrientation } from '../extract/ink/orientation';
import { separateStamps } from '../extract/ink/stamps';
import { isInDoubt } from '../layout/doubts';
import { layOut } from '../layout/layOut';
import { withBlanks } from '../extract/forms/blanks';
import { withoutInkOfWords } from '../extract/marks/inkOfWords';
import { eraseMarks } from '../extract/marks/eraseMarks';
import { markStruckInk } from '../extract/marks/scannedStrikes';
import { withRedactions } from '../extract/marks/standIns';
import { markStruck } from '../extract/marks/strikes';
import type { OcrContext } from '../extract/ocr/readLines';
import { cleanGlyphs } from '../extract/textLayer/clean';
import { textLayerLines } from '../extract/textLayer/lines';
import { inLogicalOrder } from '../extract/textLayer/logicalOrder';
import { markMisnamed } from '../extract/textLayer/misnamed';
import { judgeFonts, type FontTrust } from '../extract/textLayer/trust';
import { withCheckboxSigns } from '../extract/checkboxes/typed';
import { orientByText, rotatePage, type DeskewedPage } from '../extract/deskew';

// Fewer glyphs of a doubtful font than this are not worth loading the OCR engine for.
const MIN_DOUBTFUL_GLYPHS = 20;

export interface AnalysisOptions {
  /** Whether pictures on a digital page are read. */
  readPictures: boolean;
  /** Called at most once, and only if the page needs it. It gives nothing where there is no OCR engine. */
  lineReader: () => Promise<OcrEngine | undefined>;
  /** On 0..1 of the page as displayed. The OCR engine then reads this alone. */
  only?: Box;
  /** For a strip: from 0..1 of it to 0..1 of its page. */
  toPage?: Matrix;
  monitor: Monitor;
}

/** Drafts a page from its own text, its ink and the OCR engine. The raster that comes back is upright. */
export async function analysePage(
  rendered: Raster,
  drawing: Drawing = NO_DRAWING,
  { readPictures, lineReader, only, toPage = IDENTITY, monitor }: AnalysisOptions,
): Promise<{ analysis: PageAnalysis; raster: Raster }> {
  let loading: Promise<OcrEngine | undefined> | undefined;
  const readingOf = async ({ raster, ink }: DeskewedPage): Promise<OcrContext | undefined> => {
    const reader = await (loading ??= lineReader());
    return reader && { engine: reader, raster, ink, monitor };
  };

  let sheet = orientByText(rendered, drawing);
  let lines = await readTextLayer(sheet, readingOf);
  let unread = inkLines(unexplainedMarks(sheet.ink.marks, lines), sheet.ink);
  const isScan = isMostlyPixels(sheet, lines, unread);
  let stamps: Block[] = [];
  if (isScan) {
    let upright = await turnUpright(sheet, readingOf);
    const lifted = separateStamps(upright.raster);
    if (lifted) {
      stamps = await readStamps(
        lifted.boxes,
        await readingOf({ ...upright, raster: lifted.stamps, ink: new Ink(lifted.stamps) }),
      );
      upright = { ...upright, raster: lifted.page, ink: new Ink(lifted.page) };
    }
    if (upright !== sheet) {
      sheet = upright;
      lines = await readTextLayer(sheet, readingOf);
      unread = inkLines(unexplainedMarks(sheet.ink.marks, lines), sheet.ink);
    }
  }

  const { cleared, redactions } = eraseMarks(sheet, [...lines, ...unread], isScan);
  if (cleared !== sheet) {
    sheet = cleared;
    lines = await readTextLayer(sheet, readingOf);
    unread = inkLines(unexplainedMarks(sheet.ink.marks, lines), sheet.ink);
  }

  const toShares = multiply([1 / rendered.width, 0, 0, 1 / rendered.height, 0, 0], sheet.toRendered);
  const toDisplayed = multiply(toPage, toShares);
  const wanted = only && grow(transformBox(invert(toDisplayed), only), sheet.ink.side / 100);
  const areas = (isScan ? [wholeOf(sheet)] : readPictures ? areasToRead(sheet, lines, unread) : [])
    .filter((area) => !wanted || intersects(area, wanted))
    .map((area) => (wanted ? intersection(area, wanted) : area));
  const reading = areas.length > 0 && sheet.ink.marks.length > 0 ? await readingOf(sheet) : undefined;
  // Beside trusted text, a mark or two is an icon or a bullet.
  lines.push(
    ...(reading
      ? await readAreas(areas, lines, reading, wanted)
      : unread.filter(({ box, size }) => isScan || widthOf(box) > 2 * size)),
  );

  const judged = markBlurred(doubtCutNumbers(markStruckInk(lines, sheet), sheet.ink), sheet.ink);
  const inked = withoutInkOfWords(primitivesOf(sheet, judged, isScan));
  const printed = withBlanks(withRedactions(inked, redactions), sheet);
  const primitives = await withForm(printed, sheet, () => readingOf(sheet));
  const blocks = layOut(primitives);
  const sort = isScan ? 'scan' : isInDoubt(blocks) ? 'doubtful' : 'digital';
  return { analysis: { primitives, blocks, stamps, sort, toDisplayed }, raster: sheet.raster };
}

type ReadingOf = (sheet: DeskewedPage) => Promise<OcrContext | undefined>;

const wholeOf = ({ raster }: DeskewedPage): Box => [0, 0, raster.width, raster.height];

async function readTextLayer(sheet: DeskewedPage, readingOf: ReadingOf): Promise<Line[]> {
  const { ink, drawing } = sheet;
  const glyphs = markStruck(
    cleanGlyphs(withCheckboxSigns(withoutGlyphsUnderFields(drawing.glyphs, drawing.fields), ink), ink),
    drawing.strokes ?? [],
    ink,
  );
  markMisnamed(glyphs);
  const verdicts = judgeFonts(glyphs, ink);
  const linesBy = (by: ReadonlyMap<Font, FontTrust>): Line[] =>
    textLayerLines(glyphs, { ink, links: drawing.links, trust: by, bars: barsOf(sheet) });
  const isDoubtful = ({ font, text }: Glyph): boolean =>
    verdicts.get(font) === 'differs' || (verdicts.get(font) === 'unknown' && /[^\0-\u024F\p{sc=Common}]/u.test(text));

  const confirming = glyphs.filter(isDoubtful).length >= MIN_DOUBTFUL_GLYPHS && (await readingOf(sheet));
  if (confirming) await confirmFonts(linesBy(new Map()), verdicts, confirming);
  const lines = linesBy(verdicts);
  const reading = wordsOf(lines).some(isUnread) && (await readingOf(sheet));
  return inLogicalOrder(reading ? await rereadUntrusted(lines, reading) : lines, ink.rules.down);
}

function barsOf({ ink }: DeskewedPage): Box[] {
  const isFlat = (box: Box): boolean =>
    heightOf(box) <= Math.max(2, ink.side / 500) && widthOf(box) >= 2.5 * heightOf(box);
  return [...ink.rules.across, ...ink.marks.map(({ box }) => box).filter(isFlat)];
}

function isMostlyPixels(sheet: DeskewedPage, lines: readonly Line[], unread: readonly Line[]): boolean {
  const lengthOf = (some: readonly Line[]): number =>
    sum(some, ({ box, size }) => Math.max(widthOf(box), heightOf(box)) / size);
  // A scan that lies on its side shows no lines yet, and may have a stamped page number.
  const isUnderScan =
    lines.length <= 3 &&
    sheet.drawing.pictures.some((box) => areaOf(box) > 0.8 * areaOf(wholeOf(sheet))) &&
    unexplainedMarks(sheet.ink.marks, lines).length > sheet.ink.marks.length * 0.8;
  return lines.length === 0 || isUnderScan || lengthOf(unread) > 4 * lengthOf(lines);
}

async function turnUpright(sheet: DeskewedPage, readingOf: ReadingOf): Promise<DeskewedPage> {
  const { angle, sure } = findOrientation(sheet.ink);
  const turned = angle === 0 ? sheet : rotatePage(sheet, angle);
  const reading = !sure && (await readingOf(turned));
  if (!reading || !(await readsUpsideDown(reading))) return turned;
  return rotatePage(sheet, angle + Math.PI);
}

/** Pictures that hold marks of a letter's size, and writing that is drawn as curves. */
function areasToRead(sheet: DeskewedPage, lines: readonly Line[], unread: readonly Line[]): Box[] {
  const { ink, drawing } = sheet;
  const letters = unexplainedMarks(ink.marks, lines).filter((mark) => couldBeLetter(mark, ink.side));
  const pictures = drawing.pictures.filter(
    (box) => letters.filter((mark) => shareInside(box, mark.box) > 0.5).length >= 3,
  );
  const drawn = unread.filter(({ box, size }) => widthOf(box) > 2 * size).map(({ box, size }) => grow(box, 4 * size));
  return mergeNear([...pictures, ...drawn], ink.side / 100).map((box) => intersection(grow(box, 8), wholeOf(sheet)));
}

function primitivesOf(sheet: DeskewedPage, lines: Line[], isScan: boolean): PagePrimitives {
  const { ink, drawing } = sheet;
  const speck = ink.side / 250;
  const graphics = unexplainedMarks(ink.marks, lines)
    .map(({ box }) => box)
    .filter((box) => Math.max(widthOf(box), heightOf(box)) > speck);
  const pictures =
    isScan && lines.length > 0 ? [] : drawing.pictures.filter((box) => ink.peak(box) > ink.background.noise);
  return {
    width: ink.width,
    height: ink.height,
    lines,
    rules: ink.rules,
    fills: ink.background.fills,
    graphics,
    pictures,
    bars: barsOf(sheet),
  };
}
