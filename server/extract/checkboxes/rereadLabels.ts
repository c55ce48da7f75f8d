// OCR takes a checkbox for a letter, or runs it into its label, so labels are read again with the boxes painted out.
import { median, runsOf } from '../../util/collections';
import {
  boxAround,
  centreX,
  centreY,
  grow,
  heightOf,
  intersection,
  intersects,
  onOneLine,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isFromOcr, isLevel, lineOf, type Line, type Word } from '../../core/lines';
import { wholePixels } from '../../image/mask';
import { areSure, SURE_OCR } from '../../image/ocr';
import { CHANNELS, type Raster } from '../../image/raster';
import { hasBox } from '../../text/ticks';
import { chainMarks, couldBeLetter, type Chain } from '../ink/chains';
import { Ink } from '../ink/ink';
import { unexplainedMarks } from '../ink/inkLines';
import { lineBoxAround, readLine, readLines, type LoadOcr, type OcrContext } from '../ocr/readLines';
import { levelWords, usualSize, wordBox } from '../words';
import { READ_FOR_BOX } from './boxOrLetter';

// Pixels around a box that its blur reaches.
const BLUR = 2;
// In font sizes. A tick's tail passes above the small letters, or leaves ink of less height among them than a letter does.
const X_HEIGHT = 0.5;
const MIN_LETTER_HEIGHT = 0.3;
// In sides of the box: its gap to a label that OCR missed.
const LABEL_REACH = 1.5;

export async function rereadLabels(lines: Line[], checkboxes: readonly Box[], loadOcr: LoadOcr): Promise<Line[]> {
  const read = levelWords(lines).filter(isFromOcr);
  const original = checkboxes.length > 0 && read.length > 0 && (await loadOcr());
  if (!original) return lines;
  const raster = paintedOut(checkboxes, original);
  const ocr = { ...original, raster, ink: new Ink(raster) };
  const maxSize = Math.max(usualSize(read), median(checkboxes.map(heightOf)));
  const isOverBox = (word: Word): boolean =>
    isFromOcr(word) && checkboxes.some((box) => takesIn(word, box) && onOneLine(box, word.box));
  // A large box spoils the reading of its whole line, so the unsure words are read again with those that it touches.
  const isSpoilt = (word: Word): boolean =>
    isFromOcr(word) && (word.confidence < SURE_OCR || checkboxes.some((box) => takesIn(word, box)));

  const kept: Line[] = [];
  for (const line of lines) {
    if (!isLevel(line) || !line.words.some(isOverBox)) {
      kept.push(line);
      continue;
    }
    const words: Word[] = [];
    for (const run of runsOf(line.words, ([first], next) => isSpoilt(first) === isSpoilt(next)))
      words.push(...(isSpoilt(run[0]) ? await rereadRun(run, checkboxes, ocr) : run));
    if (words.length > 0) kept.push(lineOf(words.map((word) => shrunk(word, maxSize))));
  }
  return [...kept, ...(await readMissedLabels(kept, checkboxes, ocr))];
}

/** A box whose sides were taken for rules lies outside the bounds of the word that has its sign. */
function takesIn({ text, box, size }: Word, checkbox: Box): boolean {
  return intersects(checkbox, hasBox(text) || READ_FOR_BOX.test(text) ? grow(box, size, 0) : box);
}

async function rereadRun(words: Word[], checkboxes: readonly Box[], ocr: OcrContext): Promise<Word[]> {
  const run = { ...words[0], box: boxAround(words) };
  const inRun = checkboxes.filter((box) => intersects(box, run.box) && onOneLine(box, run.box));
  const fresh = (await Promise.all(partsBeside(run, inRun, ocr.ink).map((part) => rereadPart(run, part, ocr)))).flat();
  return inRun.length > 0 || fresh.some(isFromOcr) ? fresh : words;
}

/** A box, or a tick's tail, makes the type of its line seem larger, and the line then reaches into its neighbours. */
function shrunk(word: Word, size: number): Word {
  return word.size > size ? { ...word, size, box: wordBox(word.box[0], word.box[2], word.baseline, size) } : word;
}

/** A short label is dropped with its box, where the two together read as noise. */
async function readMissedLabels(lines: readonly Line[], checkboxes: readonly Box[], ocr: OcrContext): Promise<Line[]> {
  const letters = unexplainedMarks(ocr.ink.marks, lines).filter((mark) => couldBeLetter(mark, ocr.ink.side));
  const isLabel = (chain: Chain): boolean =>
    checkboxes.some(
      (box) => onOneLine(box, chain.box) && intersects(grow(box, LABEL_REACH * widthOf(box), 0), chain.box),
    );
  const lineBoxes = chainMarks(letters).flatMap((chain) => (isLabel(chain) ? lineBoxAround(chain.box) : []));
  const read = await readLines(lineBoxes, ocr);
  return read.filter(({ words }) => areSure(words) && words.every(({ text }) => /[\p{L}\p{N}]{2}/u.test(text)));
}

/** Returns a copy of the raster with the grey of the paper in place of the boxes. */
export function paintedOut(checkboxes: readonly Box[], { raster, ink }: OcrContext): Raster {
  const { width, height } = raster;
  const pixels = Uint8Array.from(raster.pixels);
  for (const box of checkboxes) {
    const [left, top, right, bottom] = intersection(wholePixels(box, BLUR), [0, 0, width, height]);
    const paper = ink.background.greyAt(centreX(box), centreY(box));
    for (let y = top; y < bottom; y++)
      pixels.fill(paper, (y * width + left) * CHANNELS, (y * width + right) * CHANNELS);
  }
  return { ...raster, pixels };
}

/** Returns the boxes of the word's ink before, between and after the checkboxes. */
function partsBeside({ box, baseline, size }: Word, checkboxes: readonly Box[], ink: Ink): Box[] {
  const [left, top, right, bottom] = box;
  const sorted = checkboxes.toSorted((a, b) => a[0] - b[0]);
  const ends = [...sorted.map((checkbox) => checkbox[0]), right];
  return [left, ...sorted.map((checkbox) => checkbox[2])].flatMap((start, at): Box[] => {
    const inked = start < ends[at] && ink.extent([start, baseline - X_HEIGHT * size, ends[at], baseline]);
    return inked && heightOf(inked) > MIN_LETTER_HEIGHT * size ? [[inked[0], top, inked[2], bottom]] : [];
  });
}

/** What can't be read stays as unread ink, which is flagged. */
async function rereadPart(word: Word, part: Box, ocr: OcrContext): Promise<Word[]> {
  const read = await readLine(lineBoxAround(part), ocr);
  // A word's ink may still take in a tick's tail, or the rule of its cell.
  const clipped = (one: Word): Word => ({ ...one, box: intersection(one.box, grow(part, 0, Infinity)) });
  const words = read?.words.filter(({ box }) => intersects(box, part)).map(clipped) ?? [];
  return words.length > 0 ? words : [{ ...word, box: part, text: '', source: 'ink', confidence: 0 }];
}
