// Letters may be squares and rings too, and a photograph has every shape.
import { areaOf, centreX, grow, heightOf, widthOf, type Box } from '../../core/geometry';
import { isUnread, type Word } from '../../core/lines';
import { UNSPACED } from '../../text/text';
import { hasBox } from '../../text/ticks';
import type { Ink } from '../ink/ink';
import type { Outline } from './outlines';
import { isPlain, type Content } from './content';

// Pixels. In less, many letters pass for a broken outline.
const CLEAR_SIDE = 14;
// In sides of the box.
const LETTER_GAP = 0.15;
const WORD_GAP = 0.25;
const MAX_OWN_WORD = 1.6;
const SURROUND = 0.4;
// In font sizes, the least that the letters of a word take on average.
const MIN_ADVANCE = 0.36;
// Shares that may be ink: of the gap beside a box, and of all its surroundings.
const MAX_INK_BESIDE = 0.15;
const MAX_CLUTTER = 0.3;
export const SURE_LETTER = 0.9;
export const SQUARE_LETTER = new RegExp(`${UNSPACED.source}|\\p{sc=Hangul}`, 'u');
const HOLLOW_LETTER = /[口ロ\p{sc=Hangul}]/u;
// What the OCR engine gives for a box, beside the signs themselves.
const READ_FOR_BOX = /[口凶区回X]/;

/** An outline in the ink, and the words about it. */
export interface Figure {
  box: Box;
  /** A ring has none. */
  square?: Outline;
  content: Content;
  /** The word that lies over it. */
  word?: Word;
  /** The nearest word of its row. */
  label: Word;
}

/** A `doubtful` box counts only beside a sure one of the same print. */
export type Judgement = 'box' | 'doubtful' | 'letter';

export const isTyped = (word: Word): boolean => word.glyphs !== undefined && !isUnread(word);

/** `hasSquareLetters` says that the page is in Chinese, Japanese or Korean. */
export function judgeFigure(figure: Figure, hasSquareLetters: boolean, ink: Ink): Judgement {
  const { box, word } = figure;
  const isCrowded = isBesideLetter(box, ink);
  const byWord = word ? judgeByWord(figure, word, isCrowded, hasSquareLetters, ink) : 'box';
  const byInk = judgeByInk(figure, isCrowded, ink);
  return byWord === 'letter' || byInk === 'box' ? byWord : byInk;
}

function judgeByInk({ box, square, label }: Figure, isCrowded: boolean, ink: Ink): Judgement {
  const around = grow(box, SURROUND * widthOf(box));
  const clutter =
    (ink.density(around) * areaOf(around) - ink.density(box) * areaOf(box)) / (areaOf(around) - areaOf(box));
  const isSmall = Math.min(widthOf(box), heightOf(box)) < CLEAR_SIDE;
  if (clutter > MAX_CLUTTER) return 'letter';
  if (square?.isWhole) return isSmall && (isCrowded || isUnread(label)) ? 'doubtful' : 'box';
  if (isUnread(label) || (isSmall && (square || isCrowded))) return 'letter';
  // Letters of two lines may make the sides of a broken square, and leave more ink around it.
  return isCrowded || (square && clutter > MAX_CLUTTER / 2) ? 'doubtful' : 'box';
}

function judgeByWord(
  { box, square, content }: Figure,
  word: Word,
  isCrowded: boolean,
  hasSquareLetters: boolean,
  ink: Ink,
): Judgement {
  const { text, confidence } = word;
  const isOwnWord = widthOf(word.box) < MAX_OWN_WORD * widthOf(box);
  if (isUnread(word)) return square?.isWhole && isOwnWord ? 'box' : 'letter';
  if (isTyped(word)) return square && !hasBox(text) && widthOf(word.box) <= widthOf(box) ? 'box' : 'letter';

  const letter = letterAt(word, box);
  const isLetter = /[\p{L}\p{N}]/u.test(letter);
  if (!square) {
    if (/[©®@]/.test(text) || (isLetter && isCrowded)) return 'letter';
    return isLetter && (content !== 'blot' || isOwnWord) ? 'doubtful' : 'box';
  }
  if (hasSquareLetters && SQUARE_LETTER.test(letter)) {
    // The reader passes over some boxes. Few letters are an empty square, and none is one with a tick.
    const isEmpty = content === 'nothing' && ink.density(square.inside) === 0 && !HOLLOW_LETTER.test(text);
    if (square.isWhole && (content === 'tick' || isEmpty)) return 'box';
    const isInWord = Math.min(box[0] - word.box[0], word.box[2] - box[2]) > widthOf(box) / 2;
    return isInWord || !READ_FOR_BOX.test(letter) ? 'letter' : text.length > 1 ? 'doubtful' : 'box';
  }
  // Two letters, such as "El", may close up into a square.
  if (/^\p{L}{2}$/u.test(text) && widthOf(word.box) < (1 + LETTER_GAP) * widthOf(box)) return 'letter';
  if (hasBox(letter) || READ_FOR_BOX.test(letter)) return 'box';
  const hasRoom = widthOf(word.box) - widthOf(box) > MIN_ADVANCE * word.size * text.length;
  const isPassedOver = hasRoom && !isBesideLetter(box, ink, WORD_GAP);
  if (confidence < SURE_LETTER) return square.isWhole || isOwnWord || isPassedOver ? 'box' : 'doubtful';
  // The reader is sure of letters here. Either the outline is made of them, or the reader has passed over it.
  if (square.isWhole && (content === 'tick' || content === 'cross')) return 'box';
  if (isCrowded) return square.isWhole && (content === 'nothing' || content === 'scrawl') ? 'doubtful' : 'letter';
  if (!square.isWhole && !isPlain(content)) return 'letter';
  return (square.isWhole ? isOwnWord && isLetter : !isPassedOver) ? 'doubtful' : 'box';
}

/** The character of the word that stands where the box does, were they all of one width. */
function letterAt({ text, box: [left, , right] }: Word, box: Box): string {
  const letters = [...text];
  const end = box[0] - left < widthOf(box) / 2 ? 0 : right - box[2] < widthOf(box) / 2 ? 1 : undefined;
  const at = Math.floor((end ?? (centreX(box) - left) / (right - left)) * letters.length);
  return letters[Math.min(letters.length - 1, at)] ?? '';
}

/** A tick's tail leaves less ink beside a box than a letter does. */
function isBesideLetter(box: Box, ink: Ink, reach = LETTER_GAP): boolean {
  const [left, top, right, bottom] = grow(box, 1, -heightOf(box) / 4);
  const gap = reach * widthOf(box);
  const sides: Box[] = [
    [left - gap, top, left, bottom],
    [right, top, right + gap, bottom],
  ];
  return sides.some((side) => ink.density(side) > MAX_INK_BESIDE);
}
