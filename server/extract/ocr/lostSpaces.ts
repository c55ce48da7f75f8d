// In tight or faint print, OCR runs words together. A space is put back where the ink has one, and something else speaks for it.
import { heightOf } from '../../core/geometry';
import { boundsOf, type ReadCharacter, type TextLineBox } from '../../image/ocr';
import { isCommonEnglishWord, isEnglishWord } from '../../text/vocabulary';
import { median } from '../../util/collections';
import type { Ink } from '../ink/ink';
import { spelling } from '../words';

// The engine has nearly read a space that has these odds.
const MIN_ODDS = 0.03;
// A lost space is this share of the line's usual one, and of the height of the line's box.
const MIN_WIDTH = { ofUsual: 0.65, ofHeight: 0.12 };
// The share of the box's height, at its top and at its bottom, into which other lines reach.
const FRINGE = 0.2;
// Letters. A longer run is not tried as two words.
const MAX_JOINED = 20;

/** What may stand before and after a lost space. Digits part only from a word or a bracket, and so do full stops. */
const MAY_PART = /^([A-Za-z,;:\])][A-Za-z]|[A-Za-z\])]\d|\d[a-z]|\.[A-Z]|[a-z][([])$/;
const ONE_LETTER_WORD = /^[aI]$/;

export function withLostSpaces(
  read: readonly ReadCharacter[],
  lineBox: TextLineBox,
  ink: Ink,
): readonly ReadCharacter[] {
  const places = [...read.keys()].slice(1);
  const suspects = places.filter(
    (at) => MAY_PART.test(read[at - 1].text + read[at].text) && (isNearlyRead(read[at - 1]) || partsWords(read, at)),
  );
  const spaces = places.filter((at) => read[at].text === ' ' && at + 1 < read.length);
  if (suspects.length === 0 || spaces.length === 0) return read;

  const gapBetween = (from: number, to: number): number => widestGap(lineBox, read[from].place, read[to].place, ink);
  const usual = median(spaces.map((at) => gapBetween(at - 1, at + 1)));
  const least = Math.max(MIN_WIDTH.ofUsual * usual, MIN_WIDTH.ofHeight * lineBox.height);
  const lost = new Set(suspects.filter((at) => gapBetween(at - 1, at) >= least));
  return read.flatMap((character, at) =>
    lost.has(at)
      ? [{ text: ' ', place: (read[at - 1].place + character.place) / 2, confidence: 1 }, character]
      : character,
  );
}

function isNearlyRead({ text, rivals = [] }: ReadCharacter): boolean {
  return rivals.some((rival) => rival.text === `${text} ` && rival.odds >= MIN_ODDS);
}

/** Whether the letters around this place are no English word, and two of them with a space there. */
function partsWords(read: readonly ReadCharacter[], at: number): boolean {
  const [head] = /[A-Za-z]*$/.exec(spelling(read.slice(Math.max(0, at - MAX_JOINED), at)))!;
  const [tail] = /^[A-Za-z]*/.exec(spelling(read.slice(at, at + MAX_JOINED)))!;
  const isWord = (part: string): boolean =>
    part.length > 1 ? isCommonEnglishWord(part.toLowerCase()) : ONE_LETTER_WORD.test(part);
  return isWord(head) && isWord(tail) && !isEnglishWord((head + tail).toLowerCase());
}

/** The widest stretch with no ink between two positions on a line, in pixels. */
function widestGap(lineBox: TextLineBox, from: number, to: number, ink: Ink): number {
  const box = boundsOf(lineBox, from, to);
  const [top, bottom] = [box[1] + FRINGE * heightOf(box), box[3] - FRINGE * heightOf(box)];
  let widest = 0;
  for (let x = Math.floor(box[0]), run = 0; x < box[2]; x++) {
    run = ink.density([x, top, x + 1, bottom]) === 0 ? run + 1 : 0;
    widest = Math.max(widest, run);
  }
  return widest;
}
