// Reads by OCR what the text layer does not give.
import { median, sum } from '../../util/collections';
import { looksHandwritten } from '../../core/doubtfulWords';
import {
  areaOf,
  boxAround,
  grow,
  heightOf,
  holdsCentreOf,
  intersection,
  shareInside,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isLevel, lineText, replaceWords, wordsOf, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import type { Component } from '../../image/components';
import { areSure, boundsOf, SURE_OCR } from '../../image/ocr';
import { hasLetterOrDigit } from '../../text/text';
import { couldBeLetter } from '../ink/chains';
import type { Ink } from '../ink/ink';
import { INK_OVERHANG, inkLines, unexplainedMarks, unreadLinesIn } from '../ink/inkLines';
import { spelling } from '../words';
import { withDropCapitals } from './dropCapitals';
import { cutAtGutters } from './gutters';
import { withLoneSigns } from './loneSigns';
import { smoothMonospace } from './monospace';
import { withScripts } from './raised';
import { lineBoxAround, readLine, readLines, type OcrContext } from './readLines';

// The detector does well on letters of this many pixels. Its time goes with the pixels of the page as it is scaled for it.
const LETTER_HEIGHT = 10;
const DETECTOR_PIXELS = { least: 0.5e6, most: 9e6 };
const MAX_ENLARGEMENT = 2.5;
// In font sizes. A shorter row of marks that can't be read surely is not taken for writing.
const MIN_UNREAD_LENGTH = 4;
// A steep line of at least this many rising digits is a column of line numbers.
const MIN_LINE_NUMBERS = 4;
// Confidences on 0..1, under which one or two characters are noise.
const NOISE = { digits: 0.6, single: 0.95, pair: 0.85 };

/**
 * Finds and reads the writing in `areas` that `known` does not cover. What can't be read comes back as unread lines,
 * and so does what lies outside `only`.
 */
export async function readAreas(
  areas: readonly Box[],
  known: readonly Line[],
  ocr: OcrContext,
  only?: Box,
): Promise<Line[]> {
  const { engine, raster, ink } = ocr;
  const loose = unexplainedMarks(ink.marks, known);
  const knownBoxes = wordsOf(known).map(({ box, size }) => grow(box, INK_OVERHANG * size));
  const isKnown = (box: Box): boolean => sum(knownBoxes, (word) => areaOf(intersection(word, box))) > areaOf(box) / 2;
  const found: Line[] = [];
  const detectedBoxes: Box[] = [];
  for (const area of areas) {
    const detected = cutAtGutters(await engine.detect(raster, area, detectorScale(area, loose, ink)), ink);
    const unknown = detected.filter((lineBox) => !isKnown(boundsOf(lineBox)));
    detectedBoxes.push(...unknown.map((lineBox) => boundsOf(lineBox)));
    for (const line of await readLines(unknown, ocr))
      found.push(...(isColumnOfLineNumbers(line) ? await readRows(line.box, ocr) : [line]));
  }
  const fresh = replaceWords(found, (word, line) => (isLevel(line) && isKnown(word.box) ? [] : word));
  const lines = await withDropCapitals(
    fresh.filter((line) => !isNoise(line)),
    loose,
    ocr,
  );

  // The detector misses lone digits, and lines under a stamp.
  for (const line of inkLines(unexplainedMarks(loose, lines), ink)) {
    const read = !only || holdsCentreOf(only, line.box) ? await readLine(lineBoxAround(line.box), ocr) : undefined;
    if (read && areSure(read.words) && hasLetterOrDigit(lineText(read))) lines.push(read);
    else if (widthOf(line.box) > MIN_UNREAD_LENGTH * line.size) lines.push(read && !isNoise(read) ? read : line);
  }
  lines.push(...unreadLinesIn(detectedBoxes, unexplainedMarks(loose, lines), ink));
  const signed = smoothMonospace(withLoneSigns(lines, areas, ink));
  // Letters in handwriting stand at all heights.
  return looksHandwritten(signed) ? signed : withScripts(signed, ocr);
}

function detectorScale(area: Box, marks: readonly Component[], { width, height, side }: Ink): number {
  const letters = marks.filter((mark) => couldBeLetter(mark, side) && shareInside(area, mark.box) > 0.5);
  const wanted = LETTER_HEIGHT / (median(letters.map(({ box }) => heightOf(box))) || LETTER_HEIGHT);
  const scaleFor = (pixels: number): number => Math.sqrt(pixels / (width * height));
  const least = Math.min(1, scaleFor(DETECTOR_PIXELS.least));
  return Math.min(MAX_ENLARGEMENT, scaleFor(DETECTOR_PIXELS.most), Math.max(wanted, least));
}

/** The detector takes line numbers that stand close together for one steep line. */
function isColumnOfLineNumbers(line: Line): boolean {
  const digits = lineText(line).replaceAll(' ', '');
  return !isLevel(line) && digits.length >= MIN_LINE_NUMBERS && '123456789'.includes(digits);
}

function readRows(box: Box, ocr: OcrContext): Promise<Line[]> {
  const rows = rowsOf(ocr.ink.marks.filter((mark) => holdsCentreOf(box, mark.box)));
  const lineBoxes = rows.map((marks) => lineBoxAround(boxAround(marks)));
  return readLines(lineBoxes, ocr);
}

/** An icon or a scrap of a photo is read as a character or two. */
function isNoise({ words }: Line): boolean {
  if (words.some(({ lack }) => lack)) return false;
  const text = spelling(words);
  // Two Chinese characters are a whole word, and each has its own confidence.
  if (/^\p{sc=Han}{2}$/u.test(text) && words.some(({ confidence }) => confidence > SURE_OCR)) return false;
  const least = /^\d+$/.test(text) ? NOISE.digits : text.length === 1 ? NOISE.single : NOISE.pair;
  return text.length <= 2 && words.some(({ confidence }) => confidence < least);
}
