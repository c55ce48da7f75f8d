// Tells a checkbox from a letter. Letters may be squares and rings too, and a photograph has every shape.
import { areaOf, centreX, grow, heightOf, shorterSide, widthOf, type Box } from '../../core/geometry';
import { isUnread, type Word } from '../../core/lines';
import { SURE_OCR } from '../../image/ocr';
import { hasLetterOrDigit, UNSPACED } from '../../text/text';
import { hasBox } from '../../text/ticks';
import type { Ink } from '../ink/ink';
import { isTickOrCross, isUsualContent, type BoxContent } from './content';
import type { Square } from './outlines';

// Pixels. In a smaller square, many letters pass for a broken outline.
const MIN_CLEAR_SIDE = 14;
// In sides of the box: the gaps between letters and between words, and the margin in which clutter is measured.
const LETTER_GAP = 0.15;
const WORD_GAP = 0.25;
const CLUTTER_MARGIN = 0.4;
// In sides of the box. A narrower word is what OCR made of the box alone.
const MAX_SOLE_WORD_WIDTH = 1.6;
// In font sizes: the least that the letters of a word take on average.
const MIN_ADVANCE = 0.36;
// Shares that may be ink: of the gap beside a box, and of the margin around it.
const MAX_INK_BESIDE = 0.15;
const MAX_CLUTTER = 0.3;
export const SQUARE_SCRIPT = new RegExp(`${UNSPACED.source}|\\p{sc=Hangul}`, 'u');
/** The letters that OCR gives for a checkbox. */
export const READ_FOR_BOX = /[口凶区回X]/;
// These letters are, or hold, an empty square or a crossed one.
const HOLLOW_LETTER = /[口ロ\p{sc=Hangul}]/u;
const CROSSED_LETTER = /[図囟凶区冈网]/;

/** A square or a ring in the ink, and the words around it. */
export interface Enclosure {
  box: Box;
  /** A ring has none. */
  square?: Square;
  content: BoxContent;
  /** The word that lies over it. */
  word?: Word;
  /** The nearest word of its row. */
  label: Word;
}

/** A `doubtful` box counts only beside a sure one of the same size. */
type Judgement = 'box' | 'doubtful' | 'letter';

export const isTyped = (word: Word): boolean => word.glyphs !== undefined && !isUnread(word);

/** `isCjkPage` says that the page is mostly in Chinese, Japanese or Korean. */
export function judgeEnclosure(enclosure: Enclosure, isCjkPage: boolean, ink: Ink): Judgement {
  const byWord = judgeByWord(enclosure, isCjkPage, ink);
  if (byWord === 'letter') return byWord;
  const byInk = judgeByInk(enclosure, ink);
  return byInk === 'box' ? byWord : byInk;
}

function judgeByInk({ box, square, label }: Enclosure, ink: Ink): Judgement {
  const around = grow(box, CLUTTER_MARGIN * widthOf(box));
  const clutter =
    (ink.density(around) * areaOf(around) - ink.density(box) * areaOf(box)) / (areaOf(around) - areaOf(box));
  const isSmall = shorterSide(box) < MIN_CLEAR_SIDE;
  const isCrowded = isBesideLetter(box, ink);
  if (clutter > MAX_CLUTTER) return 'letter';
  if (square?.isWhole) return isSmall && (isCrowded || isUnread(label)) ? 'doubtful' : 'box';
  if (isUnread(label) || (isSmall && (square || isCrowded))) return 'letter';
  // Letters of two lines may make the sides of a broken square, and leave more ink around it.
  return isCrowded || (square && clutter > MAX_CLUTTER / 2) ? 'doubtful' : 'box';
}

function judgeByWord({ box, square, content, word, label }: Enclosure, isCjkPage: boolean, ink: Ink): Judgement {
  if (!word) return 'box';
  if (isUnread(word)) return square?.isWhole && isSoleWord(word, box) ? 'box' : 'letter';
  if (isTyped(word)) return square && !hasBox(word.text) && widthOf(word.box) <= widthOf(box) ? 'box' : 'letter';
  if (!square) return judgeRing(box, content, word, ink);
  // A page in any language may have a line of Chinese or Japanese.
  const isCjk = hasCjk(word.text) || ((isCjkPage || hasCjk(label.text)) && SQUARE_SCRIPT.test(letterAt(word, box)));
  return (isCjk ? judgeInCjkWord : judgeInAlphabeticWord)(square, content, word, ink);
}

function judgeRing(box: Box, content: BoxContent, word: Word, ink: Ink): Judgement {
  const isLetter = hasLetterOrDigit(letterAt(word, box));
  if (/[©®@]/.test(word.text) || (isLetter && isBesideLetter(box, ink))) return 'letter';
  return isLetter && (content !== 'blot' || isSoleWord(word, box)) ? 'doubtful' : 'box';
}

/** Many of these letters are squares, so a box must hold what no letter of its word does, or be read as a box. */
function judgeInCjkWord(square: Square, content: BoxContent, word: Word, ink: Ink): Judgement {
  const { box, inside, isWhole } = square;
  const { text, confidence } = word;
  // The bar of 日 is too flat to count as content, so the paper inside must be bare too.
  const isEmpty = content === 'nothing' && ink.density(inside) === 0;
  const fitsNoLetter =
    content === 'tick' || (isEmpty && !HOLLOW_LETTER.test(text)) || (content === 'cross' && !CROSSED_LETTER.test(text));
  if (isWhole && fitsNoLetter) return 'box';
  const letter = letterAt(word, box);
  if (hasBox(letter)) return isEmpty || isTickOrCross(content) ? 'doubtful' : 'letter';
  const isMidWord = Math.min(box[0] - word.box[0], word.box[2] - box[2]) > widthOf(box) / 2;
  if (isMidWord || !READ_FOR_BOX.test(letter)) return 'letter';
  if (text.length === 1) return 'box';
  // OCR is seldom sure of a word in which it took a box for a letter.
  return confidence < SURE_OCR ? 'doubtful' : 'letter';
}

function judgeInAlphabeticWord(square: Square, content: BoxContent, word: Word, ink: Ink): Judgement {
  const { box, isWhole } = square;
  const letter = letterAt(word, box);
  // Two letters, such as "El", may close up into a square.
  if (/^\p{L}{2}$/u.test(word.text) && widthOf(word.box) < (1 + LETTER_GAP) * widthOf(box)) return 'letter';
  if (hasBox(letter) || READ_FOR_BOX.test(letter)) return 'box';
  if (word.confidence >= SURE_OCR) return judgeInSureWord(square, content, word, ink);
  return isWhole || isSoleWord(word, box) || isSkippedBy(word, box, ink) ? 'box' : 'doubtful';
}

/** Either the outline is made of the word's letters, or OCR has skipped it. */
function judgeInSureWord({ box, isWhole }: Square, content: BoxContent, word: Word, ink: Ink): Judgement {
  if (isWhole && isTickOrCross(content)) return 'box';
  if (isBesideLetter(box, ink))
    return isWhole && (content === 'nothing' || content === 'scrawl') ? 'doubtful' : 'letter';
  if (isWhole) return isSoleWord(word, box) && hasLetterOrDigit(letterAt(word, box)) ? 'doubtful' : 'box';
  if (!isUsualContent(content)) return 'letter';
  return isSkippedBy(word, box, ink) ? 'box' : 'doubtful';
}

export const isSoleWord = (word: Word, box: Box): boolean => widthOf(word.box) < MAX_SOLE_WORD_WIDTH * widthOf(box);

/** Whether the word is wide enough for its letters and for the box, which stands a space away from them. */
function isSkippedBy(word: Word, box: Box, ink: Ink): boolean {
  const hasRoom = widthOf(word.box) - widthOf(box) > MIN_ADVANCE * word.size * word.text.length;
  return hasRoom && !isBesideLetter(box, ink, WORD_GAP);
}

/** The letters that OCR gives for a checkbox do not count, since it gives them on a page in any language. */
function hasCjk(text: string): boolean {
  return [...text].some((letter) => SQUARE_SCRIPT.test(letter) && !READ_FOR_BOX.test(letter));
}

/** Returns the character of the word that would stand where the box does, if all were of one width. */
function letterAt({ text, box: [left, , right] }: Word, box: Box): string {
  const letters = [...text];
  const end = box[0] - left < widthOf(box) / 2 ? 0 : right - box[2] < widthOf(box) / 2 ? 1 : undefined;
  const at = Math.floor((end ?? (centreX(box) - left) / (right - left)) * letters.length);
  return letters[Math.min(letters.length - 1, at)] ?? '';
}

/** A tick's tail leaves less ink beside a box than a letter does. `reach` is in sides of the box. */
function isBesideLetter(box: Box, ink: Ink, reach = LETTER_GAP): boolean {
  const [left, top, right, bottom] = grow(box, 1, -heightOf(box) / 4);
  const gap = reach * widthOf(box);
  return (
    ink.density([left - gap, top, left, bottom]) > MAX_INK_BESIDE ||
    ink.density([right, top, right + gap, bottom]) > MAX_INK_BESIDE
  );
}
