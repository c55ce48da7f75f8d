// OCR's detector takes a drop capital for a picture, and its word would lose its first letter with no flag.
import { centreY, heightOf, holdsCentreOf, mergeNear, overlapY, widthOf, type Box } from '../../core/geometry';
import {
  hasScript,
  isLevel,
  isProse,
  lineOf,
  lineText,
  SURE_WORD,
  wordsOf,
  type Line,
  type Word,
} from '../../core/lines';
import type { Component } from '../../image/components';
import { wholePixels } from '../../image/mask';
import type { ReadCharacter } from '../../image/ocr';
import { CHANNELS } from '../../image/raster';
import { isEnglishWord } from '../../text/vocabulary';
import { minBy } from '../../util/collections';
import { CAP_HEIGHT } from '../ink/inkLines';
import { isWithin } from '../limits';
import { unreadWord, usualSize } from '../words';
import type { OcrContext } from './context';

// In font sizes: a drop capital's height, the most from it to the lines beside it, and how far from its left edge the line under it starts.
const HEIGHT = { least: 1.5, most: 7 };
const MAX_GAP = 1.5;
const MAX_OFFSET = 0.8;
// In font sizes, from the capital's foot to the baseline of the line under it.
const MAX_DROP = 3;
// In its own heights: its width, the margin that it is read with, and the width of an I without serifs.
const WIDTH = { least: 0.08, most: 1.5 };
const MARGIN = 0.3;
const MAX_STROKE_WIDTH = 0.2;
// Pixels from its corner to where the paper's colour is taken.
const PAPER_OFFSET = 2;
const MIN_LINES_BESIDE = 2;
// The confidence in a letter that neither OCR nor the dictionary is sure of. It leaves the word in doubt.
const GUESSED = 0.45;
// With no word around it, the engine may take a capital for a digit or a small letter.
const LOOK_ALIKES: Record<string, string | undefined> = { '1': 'I', l: 'I', '0': 'O' };

/** Adds a line for each large letter that a paragraph runs around. `marks` are those that the text layer does not explain. */
export async function withDropCapitals(lines: Line[], marks: readonly Component[], ocr: OcrContext): Promise<Line[]> {
  const level = lines.filter(isLevel);
  const size = usualSize(wordsOf(level));
  const isLarge = (box: Box): boolean =>
    isWithin(heightOf(box), HEIGHT, size) && isWithin(widthOf(box), WIDTH, heightOf(box));
  const isRead = (box: Box): boolean => wordsOf(lines).some((word) => holdsCentreOf(word.box, box));
  // Thick strokes are taken for a fill.
  const large = [...marks.map(({ box }) => box), ...ocr.ink.background.fills].filter(isLarge);
  const capitals: Line[] = [];
  for (const box of mergeNear(large, 0).filter((one) => !isRead(one))) {
    const first = firstLineAround(box, level, size);
    const word = first && (await capitalOf(box, first, ocr));
    if (word) capitals.push(lineOf([word]));
  }
  return [...lines, ...capitals];
}

/** A capital that can't be read, such as an ornate one, is an unread word if the text beside it starts in mid-word. */
async function capitalOf(box: Box, first: Line, ocr: OcrContext): Promise<Word | undefined> {
  const size = heightOf(box) / CAP_HEIGHT;
  const unread = unreadWord(box, { baseline: box[3], size, weight: first.words[0].weight });
  const rest = /^\p{L}*/u.exec(lineText(first))![0];
  // A paragraph often opens in small capitals.
  const isInCapitals = /^\p{Lu}{2,}$/u.test(rest);
  const lacksLetter = /^\p{Ll}/u.test(rest) || (isInCapitals && !isEnglishWord(rest.toLowerCase()));
  const orUnread = lacksLetter ? unread : undefined;
  // The engine would give a Latin letter of the same shape.
  if (hasScript(first.words[0])) return orUnread;

  // A bare stroke is as often a rule beside a quotation.
  const read =
    widthOf(box) < MAX_STROKE_WIDTH * heightOf(box) ? { text: 'l', confidence: 0 } : await readAlone(box, ocr);
  const text = read && (LOOK_ALIKES[read.text] ?? read.text.toUpperCase());
  if (!text || !/^\p{Lu}$/u.test(text)) return orUnread;
  const capital: Word = { ...unread, text, source: 'line-reader' };
  const makesWord = (lacksLetter || isInCapitals) && isEnglishWord((text + rest).toLowerCase());
  // Where the rest is a word too, as in "Sand", the dictionary is no evidence for the letter.
  if (makesWord && (rest.length < 2 || !isEnglishWord(rest.toLowerCase())))
    return { ...capital, confidence: Math.max(SURE_WORD, read.confidence) };
  if (text === read.text && read.confidence > SURE_WORD) return { ...capital, confidence: read.confidence };
  // A chapter's number or an icon is no letter of the sentence beside it.
  return lacksLetter || makesWord ? { ...capital, confidence: GUESSED } : undefined;
}

/** Reads the mark on clear paper, since the lines beside it would reach into a box with margins. */
async function readAlone(box: Box, { engine, raster }: OcrContext): Promise<ReadCharacter | undefined> {
  const [left, top, right, bottom] = wholePixels(box);
  const margin = Math.ceil(MARGIN * (bottom - top));
  const [width, height] = [right - left + 2 * margin, bottom - top + 2 * margin];
  const offsetOf = (x: number, y: number): number => (y * raster.width + x) * CHANNELS;
  const corner = offsetOf(Math.max(0, left - PAPER_OFFSET), Math.max(0, top - PAPER_OFFSET));
  const pixels = Uint8Array.from(
    { length: width * height * CHANNELS },
    (_, at) => raster.pixels[corner + (at % CHANNELS)],
  );
  for (let y = top; y < bottom; y++)
    pixels.set(
      raster.pixels.subarray(offsetOf(left, y), offsetOf(right, y)),
      ((y - top + margin) * width + margin) * CHANNELS,
    );
  const read = await engine.read(
    { width, height, pixels },
    { x: width / 2, y: height / 2, length: width, height, angle: 0 },
  );
  return read.length === 1 ? read[0] : undefined;
}

/** Gives the first line of a paragraph that runs around the mark. The text beside an icon hangs, and does not come back under it. */
function firstLineAround(mark: Box, lines: readonly Line[], size: number): Line | undefined {
  const startsBeside = (box: Box): boolean =>
    overlapY(box, mark) > heightOf(box) / 2 && box[0] > mark[2] - size / 2 && box[0] < mark[2] + MAX_GAP * size;
  const startsUnder = ({ box, baseline }: Line): boolean =>
    centreY(box) > mark[3] && baseline < mark[3] + MAX_DROP * size && Math.abs(box[0] - mark[0]) < MAX_OFFSET * size;
  const beside = lines.filter(({ box }) => startsBeside(box));
  const isRunAround = beside.length >= MIN_LINES_BESIDE && beside.some(isProse) && lines.some(startsUnder);
  return isRunAround ? minBy(beside, ({ baseline }) => baseline) : undefined;
}
