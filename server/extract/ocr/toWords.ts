// Makes words of the characters that OCR read in one line, and measures them in the ink.
import { median, runsOf } from '../../util/collections';
import { centreX, heightOf, type Box } from '../../core/geometry';
import { PLAIN, type Word } from '../../core/lines';
import { boundsOf, SURE_OCR, type ReadCharacter, type TextLineBox } from '../../image/ocr';
import { hasLetterOrDigit, stripMarks, UNSPACED } from '../../text/text';
import type { Ink } from '../ink/ink';
import { CAP_HEIGHT } from '../ink/inkLines';
import { spelling, wordBox } from '../words';
import { withLostSpaces } from './lostSpaces';
import { isEvenlySpaced } from './monospace';
import { rivalsOf } from './rivals';
import { withOForZero } from './zeroForO';

// In heights of the line's box: the least space between words, the most between two characters of one, and a character's reach from its place.
const MIN_SPACE = 0.14;
const MAX_ADVANCE = 1.7;
const CHARACTER_REACH = 0.65;
// Where no letter can be measured: the font's size in heights of the box, and the baseline's depth under its middle, in font sizes.
const GUESS = { size: 0.8, baseline: 0.28 };
// In font sizes: how far characters reach above and below the baseline in most fonts.
const RISE = { unspaced: 0.83, small: 0.49 };
const DEPTH = { unspaced: 0.1, descender: 0.21, comma: 0.13 };

export function toWords(read: readonly ReadCharacter[], lineBox: TextLineBox, runsLevel: boolean, ink: Ink): Word[] {
  const monospace = isEvenlySpaced(read);
  const groups = splitAtSpaces(
    runsLevel ? withLostSpaces(read, lineBox, ink) : read,
    lineBox,
    runsLevel && !monospace,
    ink,
  );
  const reach = CHARACTER_REACH * (lineBox.height / lineBox.length);
  const measured = groups.flatMap((group, at) => {
    // The engine places a character only roughly, so words part half way, and the ink gives their edges.
    const first = group[0].place;
    const last = group.at(-1)!.place;
    const from = Math.max(0, first - reach, ((groups[at - 1]?.at(-1)?.place ?? -Infinity) + first) / 2);
    const to = Math.min(1, last + reach, ((groups[at + 1]?.[0].place ?? Infinity) + last) / 2);
    const loose = boundsOf(lineBox, from, to);
    if (ink.peak(loose) <= ink.background.noise) return [];
    const text = withOForZero(stripMarks(spelling(group)));
    const box = (runsLevel && ink.lettersIn(loose)) || loose;
    return { text, box, confidence: confidenceOf(group), rivals: rivalsOf(group), ...metricsOf(text, box) };
  });
  const lettered = runsLevel ? measured.filter(({ text }) => hasLetterOrDigit(text)) : [];
  const size = lettered.length > 0 ? median(lettered.map((word) => word.size)) : GUESS.size * lineBox.height;
  const dropAt = (box: Box): number => Math.tan(lineBox.angle) * (centreX(box) - lineBox.x);
  const baselines = lettered.map((word) => word.baseline - dropAt(word.box));
  const baseline = lettered.length > 0 ? median(baselines) : lineBox.y + GUESS.baseline * size;
  return measured.map(({ text, box, confidence, rivals }) => ({
    ...PLAIN,
    monospace,
    text,
    box: runsLevel ? wordBox(box[0], box[2], baseline + dropAt(box), size) : box,
    baseline,
    size,
    source: 'line-reader',
    confidence,
    ...(rivals.length > 0 && { rivals }),
    weight: ink.strokes(box).width / size,
  }));
}

/** With `findsLostSpaces`, the ink is searched for the space between a word and a number, which the engine often leaves out. */
function splitAtSpaces(
  read: readonly ReadCharacter[],
  lineBox: TextLineBox,
  findsLostSpaces: boolean,
  ink: Ink,
): ReadCharacter[][] {
  // The point of a monospaced number stands clear of the digit before it, and the engine reads a space there.
  const characters = read.filter((_, at) => !/^\d [.,]\d$/.test(spelling(read.slice(Math.max(0, at - 1), at + 3))));
  const isSpaceLost = (last: ReadCharacter, next: ReadCharacter): boolean =>
    /^(\p{Ll}\d|\d\p{Ll})$/u.test(last.text + next.text) && hasSpace(boundsOf(lineBox, last.place, next.place), ink);
  const isBreak = (last: ReadCharacter, next: ReadCharacter): boolean =>
    last.text === ' ' ||
    next.text === ' ' ||
    next.place - last.place > MAX_ADVANCE * (lineBox.height / lineBox.length) ||
    (findsLostSpaces && isSpaceLost(last, next)) ||
    // In writing without spaces, a weak character is a word of its own, so that a flag can point to it.
    (UNSPACED.test(last.text) && UNSPACED.test(next.text) && last.confidence < SURE_OCR !== next.confidence < SURE_OCR);
  return runsOf(characters, (run, next) => !isBreak(run.at(-1)!, next)).filter(([{ text }]) => text.trim() !== '');
}

function hasSpace([left, top, right, bottom]: Box, ink: Ink): boolean {
  const width = MIN_SPACE * (bottom - top);
  for (let x = left; x + width <= right; x++) if (ink.density([x, top, x + width, bottom]) === 0) return true;
  return false;
}

/** The engine wavers between forms of one punctuation mark, so only those inside a number count. */
function confidenceOf(word: readonly ReadCharacter[]): number {
  const telling = word.filter(
    ({ text }, at) => !/\p{P}/u.test(text) || (/[.,-]/.test(text) && /\d/.test(word[at + 1]?.text ?? '')),
  );
  return Math.min(...(telling.length > 0 ? telling : word).map(({ confidence }) => confidence));
}

/** Estimates the font's size and baseline from the box of the word's ink. */
function metricsOf(text: string, inked: Box): { size: number; baseline: number } {
  let rise = /[^acegmnopqrsuvwxyz.,:;-]/.test(text) ? CAP_HEIGHT : RISE.small;
  let depth = /[gjpqy()[\]{}]/.test(text) ? DEPTH.descender : /[,;Q]/.test(text) ? DEPTH.comma : 0;
  if (UNSPACED.test(text)) {
    rise = RISE.unspaced;
    depth = DEPTH.unspaced;
  }
  const size = heightOf(inked) / (rise + depth);
  return { size, baseline: inked[3] - depth * size };
}
