// Runs the OCR engine on the boxes of text lines.
import { chunk } from 'es-toolkit';
import { minBy, runsOf, shareOf, sum } from '../../util/collections';
import {
  areaOf,
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  widthOf,
  type Box,
  type Boxed,
} from '../../core/geometry';
import { lineOf, type Line, type Word } from '../../core/lines';
import { areSure, boundsOf, type ReadCharacter, type TextLineBox } from '../../image/ocr';
import { CHANNELS, type Raster } from '../../image/raster';
import { UNSPACED } from '../../text/text';
import type { Ink } from '../ink/ink';
import { isWithin } from '../limits';
import { withOtherScripts, type EngineReading } from '../otherScripts/readScripts';
import type { OcrContext } from './context';
import { toWords } from './toWords';

/** Radians. A line that slopes less is a level one on a page that curls. */
export const MAX_SLOPE = 0.12;
// Radians. A steeper line may run either way.
const STEEP = 1.2;
// In heights of a line: the margins that the engine likes around its ink.
const PADDING = { across: 0.25, down: 0.15 };
// Lengths in heights of a line. The engine gains nothing from stretching its 48 pixels over more than `padded`. A line longer than
// `uncut` would be shrunk out of legibility, and is read in halves. A steep one shorter than `digit` may be one upright digit.
const MAX_ASPECT = { padded: 70, uncut: 100, digit: 3 };
// Confidences on 0..1: the mean on texture and icons is under the first, and a character over the second speaks for its reading.
const MIN_MEAN_CONFIDENCE = 0.6;
const EVEN_CONFIDENCE = 0.75;
// In a line with this many marks of a letter's height, in heights of the line, this share of them must be read.
const LETTERS = { count: 8, height: { least: 0.25, most: 1.2 }, read: 0.65 };
const MARKS_PER_CHARACTER = { unspaced: 4, other: 1.2 };
// The spread of a coloured pixel's channels and the brightness of a black one, on 0..255, and the share of a line that each must be.
const STAMPED = { chroma: 60, black: 128, share: 0.01 };
// A cancellation waits for at most this many lines.
const LINES_AT_ONCE = 48;

export type { OcrContext };

/** Loads the engine when it is first needed. It gives nothing where there is no engine. */
export type LoadOcr = () => Promise<OcrContext | undefined>;

export function lineBoxAround(box: Box, padding = PADDING): TextLineBox {
  const padded = grow(box, padding.across * heightOf(box), padding.down * heightOf(box));
  return { x: centreX(box), y: centreY(box), length: widthOf(padded), height: heightOf(padded), angle: 0 };
}

export function meanConfidence(characters: readonly ReadCharacter[]): number {
  const inked = characters.filter(({ text }) => text !== ' ');
  return sum(inked, ({ confidence }) => confidence) / (inked.length || 1);
}

/** Returns the lines that could be read. The engine batches those that it is given at once. */
export async function readLines(lineBoxes: readonly TextLineBox[], ocr: OcrContext): Promise<Line[]> {
  return (await withOtherScripts(await readByEngine(lineBoxes, ocr), ocr)).filter((line) => line !== undefined);
}

/** Returns nothing where the box holds no writing that can be read. */
export async function readLine(found: TextLineBox, ocr: OcrContext): Promise<Line | undefined> {
  return (await readLines([found], ocr)).at(0);
}

async function readByEngine(lineBoxes: readonly TextLineBox[], ocr: OcrContext): Promise<EngineReading[]> {
  const readings: EngineReading[] = [];
  for (const batch of chunk(lineBoxes, LINES_AT_ONCE))
    readings.push(...(await Promise.all(batch.map((lineBox) => readOne(lineBox, ocr)))));
  return readings;
}

async function readOne(found: TextLineBox, ocr: OcrContext): Promise<EngineReading> {
  const { ink, monitor } = ocr;
  monitor.signal.throwIfAborted();
  monitor.report({ stage: 'analysis' });
  if (found.length > MAX_ASPECT.uncut * found.height && Math.abs(found.angle) <= MAX_SLOPE) {
    const halves = await readByEngine(halvesOf(found, ink), ocr);
    const words = halves.flatMap(({ line }) => line?.words ?? []);
    const share = sum(halves, ({ line, shareRead }) => (line ? shareRead : 0)) / halves.length;
    return {
      lineBox: found,
      isLevel: true,
      words,
      shareRead: share,
      line: words.length > 0 ? lineOf(words) : undefined,
    };
  }
  const { lineBox, characters } = await bestAttempt(found, ocr);
  const isLevel = Math.abs(lineBox.angle) <= MAX_SLOPE;
  const words = toWords(characters, lineBox, isLevel, ink);
  const share = isLevel ? shareRead(words, lineBox, ink) : 1;
  const isRead = words.length > 0 && meanConfidence(characters) >= MIN_MEAN_CONFIDENCE && share >= LETTERS.read;
  const line = isRead ? lineOf(words, isLevel ? undefined : lineBox.angle) : undefined;
  return {
    lineBox: isLevel && lineBox.angle !== found.angle ? lineBox : { ...found, angle: lineBox.angle },
    isLevel,
    words,
    shareRead: share,
    line,
  };
}

interface Attempt {
  lineBox: TextLineBox;
  characters: ReadCharacter[];
}

/** Tries each way in which the line may run, with and without its coloured ink, until one is read surely. */
async function bestAttempt(found: TextLineBox, { engine, raster }: OcrContext): Promise<Attempt> {
  const { length, height, angle } = found;
  const lineBoxes = [{ ...found, height: Math.max(height, length / MAX_ASPECT.padded) }];
  if (Math.abs(angle) > STEEP) {
    lineBoxes.push({ ...lineBoxes[0], angle: angle - Math.sign(angle) * Math.PI });
    if (length < MAX_ASPECT.digit * height) lineBoxes.unshift({ ...found, length: height, height: length, angle: 0 });
  }
  const attempts: Attempt[] = [];
  for (const lineBox of lineBoxes) {
    const characters = await engine.read(raster, lineBox);
    attempts.push({ lineBox, characters });
    if (areSure(characters)) break;
    if (hasColourOnBlack(raster, boundsOf(lineBox)))
      attempts.push({ lineBox, characters: await engine.read(raster, lineBox, true) });
  }
  const costOf = ({ characters }: Attempt): number =>
    -sum(characters, ({ confidence }) => confidence - EVEN_CONFIDENCE) - meanConfidence(characters);
  return minBy(attempts, costOf)!;
}

/** Cuts a line in the widest gap of its middle third. */
function halvesOf(lineBox: TextLineBox, ink: Ink): TextLineBox[] {
  const { x, y, length, angle } = lineBox;
  const columns = Array.from({ length: Math.ceil(length / 3) }, (_, at) => length / 3 + at);
  const clear = columns.filter((at) => ink.density(boundsOf(lineBox, at / length, (at + 1) / length)) === 0);
  const gaps = runsOf(clear, (run, next) => Math.round(next - run.at(-1)!) === 1);
  const gap = minBy(gaps, (run) => -run.length) ?? columns;
  const cut = gap[gap.length >> 1];
  const part = (from: number, to: number): TextLineBox => {
    const shift = (from + to - length) / 2;
    return { ...lineBox, x: x + shift * Math.cos(angle), y: y + shift * Math.sin(angle), length: to - from };
  };
  return [part(0, cut), part(cut, length)];
}

/** Returns the share of a line's letters that the words account for. The engine skips those that it does not know, and is sure of the rest. */
function shareRead(words: readonly Word[], lineBox: TextLineBox, ink: Ink): number {
  const area = boundsOf(lineBox);
  const letters = ink
    .marksNear(area)
    .filter(({ box }) => holdsCentreOf(area, box) && isWithin(heightOf(box), LETTERS.height, lineBox.height));
  const isRead = ({ box }: Boxed): boolean =>
    words.some((word) => centreX(box) > word.box[0] && centreX(box) < word.box[2]);
  const marks = sum(words, ({ text }) => text.length * MARKS_PER_CHARACTER[UNSPACED.test(text) ? 'unspaced' : 'other']);
  return letters.length < LETTERS.count ? 1 : Math.min(shareOf(letters, isRead), marks / letters.length);
}

function hasColourOnBlack({ width, height, pixels }: Raster, box: Box): boolean {
  let coloured = 0;
  let black = 0;
  for (let y = Math.max(0, Math.round(box[1])); y < Math.min(height, box[3]); y++) {
    for (let x = Math.max(0, Math.round(box[0])); x < Math.min(width, box[2]); x++) {
      const at = (y * width + x) * CHANNELS;
      const most = Math.max(pixels[at], pixels[at + 1], pixels[at + 2]);
      if (most - Math.min(pixels[at], pixels[at + 1], pixels[at + 2]) > STAMPED.chroma) coloured++;
      else if (most < STAMPED.black) black++;
    }
  }
  return Math.min(coloured, black) > STAMPED.share * areaOf(box);
}
