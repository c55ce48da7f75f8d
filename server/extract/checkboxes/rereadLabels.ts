// The OCR engine takes a checkbox for a letter, or runs it into its label.
import { median, runsOf } from '../../util/collections';
import { ASCENT, DESCENT } from '../../core/drawing';
import {
  boxAround,
  centreX,
  centreY,
  grow,
  heightOf,
  intersects,
  onOneLine,
  widthOf,
  type Box,
} from '../../core/geometry';
import { lineOf, wordsOf, type Line, type Word } from '../../core/lines';
import { wholePixels } from '../../image/mask';
import { CHANNELS, type Raster } from '../../image/raster';
import { hasBox } from '../../text/ticks';
import { chainMarks, couldBeLetter } from '../ink/chains';
import { Ink } from '../ink/ink';
import { unexplainedMarks } from '../ink/inkLines';
import { lineBoxAround, readLine, readLines, type OcrContext } from '../ocr/readLines';
import { READ_FOR_BOX } from './boxOrLetter';

// Pixels around a box that its blur reaches.
const BLUR = 2;
// In font sizes. A tick's tail passes above the small letters, or leaves less ink among them than a letter does.
const X_HEIGHT = 0.5;
const MIN_LETTER = 0.3;
// In sides of the box.
const LABEL_REACH = 1.5;
const SURE = 0.9;

/** Reads again, with the boxes painted out, the lines from pixels that lie over any. */
export async function rereadBesideTicks(
  lines: Line[],
  ticks: readonly Box[],
  loadOcr: () => Promise<OcrContext | undefined>,
): Promise<Line[]> {
  const read = wordsOf(lines.filter(({ angle }) => angle === undefined)).filter(isRead);
  const whole = ticks.length > 0 && read.length > 0 && (await loadOcr());
  if (!whole) return lines;
  const raster = paintedOut(ticks, whole);
  const ocr = { ...whole, raster, ink: new Ink(raster) };
  const maxSize = Math.max(median(read.map(({ size }) => size)), median(ticks.map(heightOf)));

  const kept: Line[] = [];
  for (const line of lines) {
    const isOver = (tick: Box): boolean =>
      line.words.some((word) => isRead(word) && takesIn(word, tick) && onOneLine(tick, word.box));
    if (line.angle !== undefined || !ticks.some(isOver)) {
      kept.push(line);
      continue;
    }
    const words: Word[] = [];
    for (const run of runsToRead(line, ticks)) words.push(...(await rereadRun(run, ticks, ocr)));
    if (words.length > 0) kept.push(lineOf(words.map((word) => shrunk(word, maxSize))));
  }
  return [...kept, ...(await readMissedLabels(kept, ticks, ocr))];
}

const isRead = ({ source }: Word): boolean => source === 'line-reader';

/** A box whose sides were taken for rules lies outside the bounds of the word that has its sign. */
function takesIn({ text, box, size }: Word, tick: Box): boolean {
  return intersects(tick, hasBox(text) || READ_FOR_BOX.test(text) ? grow(box, size, 0) : box);
}

/** A large box spoils the reading of its whole line, so the unsure words are read again with those that it touches. */
function runsToRead({ words }: Line, ticks: readonly Box[]): { words: Word[]; isSpoilt: boolean }[] {
  const isSpoilt = (word: Word): boolean =>
    isRead(word) && (word.confidence < SURE || ticks.some((tick) => takesIn(word, tick)));
  return runsOf(words, ([first], next) => isSpoilt(first) === isSpoilt(next)).map((run) => ({
    words: run,
    isSpoilt: isSpoilt(run[0]),
  }));
}

async function rereadRun(
  { words, isSpoilt }: { words: Word[]; isSpoilt: boolean },
  ticks: readonly Box[],
  ocr: OcrContext,
): Promise<Word[]> {
  if (!isSpoilt) return words;
  const run = { ...words[0], box: boxAround(words) };
  const own = ticks.filter((tick) => intersects(tick, run.box) && onOneLine(tick, run.box));
  const fresh = (await Promise.all(partsBeside(run, own, ocr.ink).map((part) => reread(run, part, ocr)))).flat();
  return own.length > 0 || fresh.some(isRead) ? fresh : words;
}

/** A box, or a tick's tail, makes the type of its line seem larger, and the line then reaches into its neighbours. */
function shrunk(word: Word, size: number): Word {
  const { box, baseline } = word;
  return word.size > size
    ? { ...word, size, box: [box[0], baseline - ASCENT * size, box[2], baseline + DESCENT * size] }
    : word;
}

/** A short label is dropped with its box, where the two together read as noise. */
async function readMissedLabels(lines: readonly Line[], ticks: readonly Box[], ocr: OcrContext): Promise<Line[]> {
  const { marks, side } = ocr.ink;
  const letters = unexplainedMarks(marks, lines).filter((mark) => couldBeLetter(mark, side));
  const isLabel = (box: Box): boolean =>
    ticks.some((tick) => onOneLine(tick, box) && intersects(grow(tick, LABEL_REACH * widthOf(tick), 0), box));
  const lineBoxes = chainMarks(letters)
    .filter(({ box }) => isLabel(box))
    .map(({ box }) => lineBoxAround(box));
  return (await readLines(lineBoxes, ocr)).flatMap((line) =>
    line?.words.every(({ text, confidence }) => confidence > SURE && /[\p{L}\p{N}]{2}/u.test(text)) ? line : [],
  );
}

function paintedOut(ticks: readonly Box[], { raster, ink }: OcrContext): Raster {
  const { width } = raster;
  const pixels = Uint8Array.from(raster.pixels);
  for (const tick of ticks) {
    const [left, top, right, bottom] = wholePixels(tick, BLUR);
    const paper = ink.background.greyAt(centreX(tick), centreY(tick));
    for (let y = Math.max(0, top); y < bottom; y++)
      pixels.fill(paper, (y * width + Math.max(0, left)) * CHANNELS, (y * width + Math.min(width, right)) * CHANNELS);
  }
  return { ...raster, pixels };
}

/** The boxes of the word's ink before, between and after the ticks. */
function partsBeside({ box, baseline, size }: Word, ticks: readonly Box[], ink: Ink): Box[] {
  const sorted = ticks.toSorted((a, b) => a[0] - b[0]);
  const ends = [...sorted.map((tick) => tick[0]), box[2]];
  return [box[0], ...sorted.map((tick) => tick[2])].flatMap((start, at): Box[] => {
    const inked = start < ends[at] && ink.extent([start, baseline - X_HEIGHT * size, ends[at], baseline]);
    return inked && heightOf(inked) > MIN_LETTER * size ? [[inked[0], box[1], inked[2], box[3]]] : [];
  });
}

/** What can't be read stays as unread ink, which is flagged. */
async function reread(word: Word, box: Box, ocr: OcrContext): Promise<Word[]> {
  const read = await readLine(lineBoxAround(box), ocr);
  // A word's ink may still take in a tick's tail, or the rule of its cell.
  const within = ({ box: [left, top, right, bottom], ...rest }: Word): Word => ({
    ...rest,
    box: [Math.max(left, box[0]), top, Math.min(right, box[2]), bottom],
  });
  const words = read?.words.filter((one) => intersects(one.box, box)).map(within) ?? [];
  return words.length > 0 ? words : [{ ...word, box, text: '', source: 'ink', confidence: 0 }];
}
