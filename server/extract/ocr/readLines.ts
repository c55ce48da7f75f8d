import { median, minBy, runsOf, shareOf, sum } from '../../util/collections';
import { ASCENT, DESCENT } from '../../core/drawing';
import {
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  rotation,
  transformBox,
  widthOf,
  type Box,
  type Boxed,
} from '../../core/geometry';
import { lineOf, PLAIN, type Line, type Word } from '../../core/lines';
import type { Monitor } from '../../api/progress';
import type { OcrEngine, ReadCharacter, TextLineBox } from '../../image/ocr';
import { CHANNELS, type Raster } from '../../image/raster';
import { stripMarks, UNSPACED } from '../../text/text';
import type { Ink } from '../ink/ink';
import { isEvenlySpaced } from './monospace';

// Radians. A line that slopes less is level, on a page that curls.
const MAX_SLOPE = 0.12;
// Of a strip's height. No two letters of a word stand this far apart.
const SPACE_WIDTH = 0.14;
const SURE = 0.9;
const MIN_SHARE_READ = 0.65;
const MIN_LETTERS = 8;
// The reader's mean confidence on texture and icons is below this.
const MIN_MEAN_CONFIDENCE = 0.6;
// The OCR engine works on 48 pixels, and gains nothing from stretching that over more than this many heights.
const MAX_ASPECT = 70;
// A longer line would be shrunk out of legibility, and is read in parts.
const MAX_UNCUT_ASPECT = 100;
// Bounds the wait for a cancel.
const LINES_AT_ONCE = 48;

/** What the OCR engine needs to read a page. */
export interface OcrContext {
  engine: OcrEngine;
  raster: Raster;
  ink: Ink;
  monitor: Monitor;
}

export function lineBoxAround(box: Box): TextLineBox {
  const padded = grow(box, 0.25 * heightOf(box), 0.15 * heightOf(box));
  return { x: centreX(box), y: centreY(box), length: widthOf(padded), height: heightOf(padded), angle: 0 };
}

export function boundsOf({ x, y, length, height, angle }: TextLineBox, from = 0, to = 1): Box {
  const [a, b, c, d] = rotation(angle);
  return transformBox([a, b, c, d, x, y], [(from - 0.5) * length, -height / 2, (to - 0.5) * length, height / 2]);
}

export function meanConfidence(characters: readonly ReadCharacter[]): number {
  const marks = characters.filter(({ text }) => text !== ' ');
  return sum(marks, ({ confidence }) => confidence) / (marks.length || 1);
}

/** As `readLine`, for each. The reader batches those that it is given at once. */
export async function readLines(lineBoxes: readonly TextLineBox[], ocr: OcrContext): Promise<(Line | undefined)[]> {
  const lines: (Line | undefined)[] = [];
  for (let at = 0; at < lineBoxes.length; at += LINES_AT_ONCE)
    lines.push(
      ...(await Promise.all(lineBoxes.slice(at, at + LINES_AT_ONCE).map((lineBox) => readLine(lineBox, ocr)))),
    );
  return lines;
}

/** Nothing, where the strip holds no writing that the reader knows. */
export async function readLine(found: TextLineBox, ocr: OcrContext): Promise<Line | undefined> {
  const { engine, raster, ink, monitor } = ocr;
  monitor.signal.throwIfAborted();
  monitor.report({ stage: 'analysis' });
  if (found.length > MAX_UNCUT_ASPECT * found.height && Math.abs(found.angle) <= MAX_SLOPE) {
    const parts = await readLines(halvesOf(found, ink), ocr);
    const words = parts.flatMap((part) => part?.words ?? []);
    return words.length > 0 ? lineOf(words) : undefined;
  }
  const lineBoxes = [{ ...found, height: Math.max(found.height, found.length / MAX_ASPECT) }];
  // A steep line may run either way, and a narrow digit looks like a steep line.
  if (Math.abs(found.angle) > 1.2)
    lineBoxes.push({ ...lineBoxes[0], angle: found.angle - Math.sign(found.angle) * Math.PI });
  if (Math.abs(found.angle) > 1.2 && found.length < 3 * found.height)
    lineBoxes.unshift({ ...found, length: found.height, height: found.length, angle: 0 });

  const readings = [];
  for (const lineBox of lineBoxes) {
    const characters = await engine.read(raster, lineBox);
    readings.push({ lineBox, characters });
    if (characters.every(({ confidence }) => confidence > SURE) && characters.length > 0) break;
    if (hasColourOnBlack(raster, boundsOf(lineBox)))
      readings.push({ lineBox, characters: await engine.read(raster, lineBox, true) });
  }
  const { lineBox, characters } = minBy(
    readings,
    (ocr) => -sum(ocr.characters, ({ confidence }) => confidence - 0.75) - meanConfidence(ocr.characters),
  )!;
  if (meanConfidence(characters) < MIN_MEAN_CONFIDENCE) return undefined;
  const words = toWords(characters, lineBox, ink);
  if (Math.abs(lineBox.angle) <= MAX_SLOPE && shareRead(words, lineBox, ink) < MIN_SHARE_READ) return undefined;
  return words.length > 0 ? lineOf(words, Math.abs(lineBox.angle) > MAX_SLOPE ? lineBox.angle : undefined) : undefined;
}

/** Parted in the widest gap of its middle third. */
function halvesOf(lineBox: TextLineBox, ink: Ink): TextLineBox[] {
  const { x, y, length, angle } = lineBox;
  const columns = Array.from({ length: Math.ceil(length / 3) }, (_, at) => length / 3 + at);
  const clear = columns.filter((at) => ink.density(boundsOf(lineBox, at / length, (at + 1) / length)) === 0);
  const gaps = runsOf(clear, (run, next) => next - run[run.length - 1] < 1.5);
  const gap = minBy(gaps, (run) => -run.length) ?? columns;
  const cut = gap[gap.length >> 1];
  return [
    [0, cut],
    [cut, length],
  ].map(([from, to]) => {
    const shift = (from + to - length) / 2;
    return { ...lineBox, x: x + shift * Math.cos(angle), y: y + shift * Math.sin(angle), length: to - from };
  });
}

/** Of the letters' ink in a strip. The reader passes over letters that it does not know, and is sure of the rest. */
function shareRead(words: readonly Word[], lineBox: TextLineBox, ink: Ink): number {
  const area = boundsOf(lineBox);
  const letters = ink.marks.filter(
    ({ box }) =>
      holdsCentreOf(area, box) && heightOf(box) > 0.25 * lineBox.height && heightOf(box) < 1.2 * lineBox.height,
  );
  const isRead = ({ box }: Boxed): boolean =>
    words.some((word) => centreX(box) > word.box[0] && centreX(box) < word.box[2]);
  const characters = sum(words, ({ text }) => text.length * (UNSPACED.test(text) ? 4 : 1.2));
  return letters.length < MIN_LETTERS ? 1 : Math.min(shareOf(letters, isRead), characters / letters.length);
}

function hasColourOnBlack({ width, height, pixels }: Raster, box: Box): boolean {
  let [coloured, black] = [0, 0];
  for (let y = Math.max(0, Math.round(box[1])); y < Math.min(height, box[3]); y++) {
    for (let x = Math.max(0, Math.round(box[0])); x < Math.min(width, box[2]); x++) {
      const at = (y * width + x) * CHANNELS;
      const most = Math.max(pixels[at], pixels[at + 1], pixels[at + 2]);
      if (most - Math.min(pixels[at], pixels[at + 1], pixels[at + 2]) > 60) coloured++;
      else if (most < 128) black++;
    }
  }
  return Math.min(coloured, black) > 0.01 * widthOf(box) * heightOf(box);
}

/** The reader wavers between forms of one punctuation mark, so only those inside a number count. */
function confidenceOf(word: readonly ReadCharacter[]): number {
  const telling = word.filter(
    ({ text }, at) => !/\p{P}/u.test(text) || (/[.,-]/.test(text) && /\d/.test(word[at + 1]?.text ?? '')),
  );
  return Math.min(...(telling.length > 0 ? telling : word).map(({ confidence }) => confidence));
}

function toWords(read: ReadCharacter[], lineBox: TextLineBox, ink: Ink): Word[] {
  // A point in a monospaced number stands clear of the digit before it.
  const around = (at: number): string =>
    read
      .slice(Math.max(0, at - 1), at + 3)
      .map(({ text }) => text)
      .join('');
  const characters = read.filter((_, at) => !/^\d [.,]\d$/.test(around(at)));
  const em = lineBox.height / lineBox.length;
  const monospace = isEvenlySpaced(read);
  const isLevel = Math.abs(lineBox.angle) <= MAX_SLOPE;
  // The reader often leaves out the space between a word and a number.
  const isSpaceLost = (last: ReadCharacter, next: ReadCharacter): boolean =>
    isLevel &&
    !monospace &&
    /^(\p{Ll}\d|\d\p{Ll})$/u.test(last.text + next.text) &&
    hasSpace(boundsOf(lineBox, last.place, next.place), ink);
  const isBreak = (last: ReadCharacter, next: ReadCharacter): boolean =>
    last.text === ' ' ||
    next.text === ' ' ||
    next.place - last.place > 1.7 * em ||
    isSpaceLost(last, next) ||
    // In writing without spaces, a weak character is a word of its own, so that a flag can point to it.
    (UNSPACED.test(last.text) && UNSPACED.test(next.text) && last.confidence < SURE !== next.confidence < SURE);
  const groups = runsOf(characters, (run, next) => !isBreak(run[run.length - 1], next)).filter(
    ([{ text }]) => text.trim() !== '',
  );
  const measured = groups.flatMap((group, index) => {
    // The reader places a character only roughly, so words part half way, and the ink gives their edges.
    const [first, last] = [group[0].place, group[group.length - 1].place];
    const from = Math.max(0, first - 0.65 * em, ((groups[index - 1]?.at(-1)?.place ?? -1) + first) / 2);
    const to = Math.min(1, last + 0.65 * em, ((groups[index + 1]?.[0].place ?? 2) + last) / 2);
    const loose = boundsOf(lineBox, from, to);
    const text = stripMarks(group.map((character) => character.text).join(''));
    if (ink.peak(loose) <= ink.background.noise) return [];
    const box = (isLevel && ink.lettersIn(loose)) || loose;
    return { text, box, confidence: confidenceOf(group), ...metricsOf(text, box) };
  });
  const telling = measured.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  const size = isLevel && telling.length > 0 ? median(telling.map((word) => word.size)) : 0.8 * lineBox.height;
  const drop = (word: { box: Box }): number => Math.tan(lineBox.angle) * (centreX(word.box) - lineBox.x);
  const baseline =
    isLevel && telling.length > 0 ? median(telling.map((word) => word.baseline - drop(word))) : lineBox.y + 0.28 * size;
  return measured.map(({ text, box, confidence }) => ({
    ...PLAIN,
    monospace,
    text,
    box: isLevel
      ? [box[0], baseline + drop({ box }) - ASCENT * size, box[2], baseline + drop({ box }) + DESCENT * size]
      : box,
    baseline,
    size,
    source: 'line-reader',
    confidence,
    weight: ink.strokes(box).width / size,
  }));
}

function hasSpace([left, top, right, bottom]: Box, ink: Ink): boolean {
  const width = SPACE_WIDTH * (bottom - top);
  for (let x = left; x + width <= right; x++) if (ink.density([x, top, x + width, bottom]) === 0) return true;
  return false;
}

/** The font's size and baseline, from how far these letters reach in most fonts. */
function metricsOf(text: string, inked: Box): { size: number; baseline: number } {
  const isUnspaced = UNSPACED.test(text);
  const rise = isUnspaced ? 0.83 : /[^acegmnopqrsuvwxyz.,:;-]/.test(text) ? 0.71 : 0.49;
  const depth = isUnspaced ? 0.1 : /[gjpqy()[\]{}]/.test(text) ? 0.21 : /[,;Q]/.test(text) ? 0.13 : 0;
  const size = heightOf(inked) / (rise + depth);
  return { size, baseline: inked[3] - depth * size };
}
