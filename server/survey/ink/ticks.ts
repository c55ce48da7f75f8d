// Checkboxes and radio buttons that are ink: on a scan, or in a form that was flattened.
import { minBy, shareOf } from '../../document/collections';
import type { Field } from '../../document/drawing';
import {
  centreX,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  onOneLine,
  overlapX,
  overlapY,
  shareInside,
  widthOf,
  type Box,
} from '../../document/geometry';
import { isUnread, wordsOf, type Word } from '../../document/lines';
import type { Scene } from '../../document/survey';
import { UNSPACED } from '../../document/text';
import { hasBox, TICK_MARK } from '../../document/ticks';
import type { Sheet } from '../upright';
import type { Ink } from './ink';
import { isRing, MIN_SIDE, squareAt } from './outlines';
import { inkTest } from './patch';
import { contentOf, type Content } from './tickShapes';

// In sizes of the label's font.
const SIDE = { least: 0.58, most: 2.2 };
const SEED = { least: 0.55, most: 4 };
const LABEL_REACH = 1.6;
const CELL_REACH = 12;
// In sides of the box.
const SAME_SIZE = 0.15;
const SAME_PRINT = 0.07;
const LETTER_GAP = 0.2;
const TAIL = 0.15;
const COLUMN_REACH = 4;
// Shares of a radio button's middle, and of all its inside, that are ink.
const [DOTTED, DISC] = [0.3, 0.93];
const SURE_LETTER = 0.9;
// The share of a page's words from which it is Chinese, Japanese or Korean, whose letters may be squares.
const SQUARE_SCRIPT = 0.2;
const IN_SQUARE_SCRIPT = new RegExp(`${UNSPACED.source}|\\p{sc=Hangul}`, 'u');
// What the line reader gives for a box, beside the signs themselves.
const READ_FOR_BOX = /[口凶区回Xx]/;

interface Candidate {
  box: Box;
  content: Content;
  /** The nearest word of its row. */
  label: Word;
  /** Its own look could be a letter's, so it counts only beside others like it. */
  isDoubtful: boolean;
  /** Its mark runs out over its outline. */
  hasTail: boolean;
}

export function drawnTicks(scene: Scene, { ink, drawing }: Sheet): Field[] {
  const words = wordsOf(scene.lines.filter(({ angle }) => angle === undefined));
  const candidates = candidatesAmong(words, ink).filter(
    ({ box }) => !drawing.fields.some((field) => intersects(field.box, box)),
  );
  const plain = candidates.filter(({ isDoubtful, content }) => !isDoubtful && /nothing|tick|cross/.test(content));
  const outlined = candidates.filter((one) => !one.isDoubtful || plain.some((other) => areInLine(one, other)));
  const boxes = outlined.filter((one) => isCheckbox(one, outlined, words));
  return boxes
    .filter((one) => isLabelled(one, boxes, ink))
    .map(({ box, content }) => ({ box, value: content !== 'nothing' }));
}

function candidatesAmong(words: readonly Word[], ink: Ink): Candidate[] {
  const hasSquareLetters = shareOf(words, ({ text }) => IN_SQUARE_SCRIPT.test(text)) > SQUARE_SCRIPT;
  // A box's sides may have been taken for rules.
  const underRules = ink.rules.across
    .filter((rule) => widthOf(rule) < ink.side / 15)
    .map(([left, top, right]): Box => [left, top, right, top + right - left]);
  const seeds = [...underRules, ...ink.marks.map(({ box }) => box)].filter((seed) => spanOf(seed) >= MIN_SIDE);
  const found: Candidate[] = [];
  for (const seed of seeds) {
    const row = words.filter((word) => onOneLine(word.box, seed));
    if (row.some((word) => isLetterOf(word, seed)) || found.some(({ box }) => holdsCentreOf(box, seed))) continue;
    const size = labelOf(seed, row)?.size ?? Infinity;
    if (spanOf(seed) < SEED.least * size || spanOf(seed) > SEED.most * size) continue;

    const isRound = isRing(seed, inkTest(ink));
    const square = squareAt(seed, ink);
    const box = square?.box ?? (isRound ? seed : undefined);
    const label = box && labelOf(box, row);
    if (!label || heightOf(box) < SIDE.least * label.size || heightOf(box) > SIDE.most * label.size) continue;
    if (found.some((other) => intersects(other.box, box))) continue;

    const word = row.find((one) => holdsCentreOf(one.box, box) || holdsCentreOf(box, one.box));
    const letter = word ? letterAt(word, box) : '';
    const isLetter = /[\p{L}\p{N}]/u.test(letter);
    const isSquareLetter = hasSquareLetters && IN_SQUARE_SCRIPT.test(letter);
    const isInWord = word !== undefined && Math.min(box[0] - word.box[0], word.box[2] - box[2]) > widthOf(box) / 2;
    if (isSquareLetter && (isInWord || !READ_FOR_BOX.test(letter))) continue;
    if (word && isTyped(word) && (!square || hasBox(word.text) || widthOf(word.box) > widthOf(box))) continue;
    if (!square && /[©®@]/.test(word?.text ?? '')) continue;

    const isSureLetter = isLetter && word!.confidence >= SURE_LETTER && !READ_FOR_BOX.test(letter);
    const isCrowded = isBesideLetter(box, ink);
    if (isCrowded && isSureLetter && !square?.isWhole) continue;
    found.push({
      box,
      label,
      content: word && isTyped(word) ? typedContent(word) : square ? contentOf(square, ink) : buttonContent(box, ink),
      isDoubtful:
        (isSquareLetter && word!.text.length > 1) ||
        (square ? !square.isWhole && (isSureLetter || isCrowded) : isLetter || isCrowded),
      hasTail: shareInside(grow(box, TAIL * widthOf(box)), seed) < 1,
    });
  }
  return found;
}

const spanOf = (box: Box): number => Math.max(widthOf(box), heightOf(box));
const isTyped = (word: Word): boolean => word.glyphs !== undefined && !isUnread(word);

/** Whether the mark is surely a part of the word, which spares the search for a square around it. */
function isLetterOf(word: Word, mark: Box): boolean {
  if (!holdsCentreOf(word.box, mark) || [...word.text].length <= 1) return false;
  const isAtEnd = Math.min(mark[0] - word.box[0], word.box[2] - mark[2]) < word.size / 2;
  // The line reader may pass over a box, and run the words on either side of it together.
  const isBoxSized = Math.min(widthOf(mark), heightOf(mark)) > SIDE.least * word.size;
  return (
    isTyped(word) ||
    (!isAtEnd && !isBoxSized && word.confidence >= SURE_LETTER && /^[\p{L}\p{N}\p{P}]+$/u.test(word.text))
  );
}

/** The line reader may have run a box into its label, so a word that reaches well beyond the box counts. */
function labelOf(box: Box, row: readonly Word[]): Word | undefined {
  return minBy(
    row.filter((word) => overlapX(word.box, box) < widthOf(word.box) - word.size / 3 && !TICK_MARK.test(word.text)),
    (word) => -overlapX(word.box, box),
  );
}

/** The character of the word that stands where the box does, were they all of one width. */
function letterAt({ text, box: [left, , right] }: Word, box: Box): string {
  const letters = [...text];
  const place = box[0] - left < widthOf(box) / 2 ? 0 : right - box[2] < widthOf(box) / 2 ? 1 : undefined;
  const at = Math.floor((place ?? (centreX(box) - left) / (right - left)) * letters.length);
  return letters[Math.min(letters.length - 1, at)] ?? '';
}

function isBesideLetter(box: Box, { marks }: Ink): boolean {
  const near = grow(box, LETTER_GAP * widthOf(box), 0);
  return marks.some(
    (mark) =>
      intersects(near, mark.box) &&
      Math.abs(centreX(mark.box) - centreX(box)) > widthOf(box) / 2 &&
      overlapY(box, mark.box) > (1 - 3 * LETTER_GAP) * heightOf(box),
  );
}

function typedContent({ text }: Word): Content {
  return /^[Xx×]$/.test(text) ? 'cross' : TICK_MARK.test(text) ? 'tick' : 'other';
}

function buttonContent(box: Box, ink: Ink): Content {
  const inkWithin = (inset: number): number => ink.density(grow(box, -inset * widthOf(box)));
  if (inkWithin(0.15) > DISC) return 'solid';
  return inkWithin(0.35) > DISC ? 'blot' : inkWithin(0.3) > DOTTED / 3 ? 'other' : 'nothing';
}

const isOfOneSize = (a: Candidate, b: Candidate, slack = SAME_SIZE): boolean =>
  a !== b && Math.abs(widthOf(a.box) / widthOf(b.box) - 1) < slack;

/** Whether they are options of one question, side by side or one under the other. */
function areInLine(a: Candidate, b: Candidate, slack = SAME_SIZE): boolean {
  const side = widthOf(a.box);
  const isInColumn = Math.abs(a.box[0] - b.box[0]) < 2 * slack * side && overlapY(a.box, b.box) > -COLUMN_REACH * side;
  return isOfOneSize(a, b, slack) && (onOneLine(a.box, b.box) || isInColumn);
}

/** What it holds may make it a key cap, an icon, a bullet or a chart's key. */
function isCheckbox(one: Candidate, all: readonly Candidate[], words: readonly Word[]): boolean {
  const empty = all.filter(({ content }) => content === 'nothing');
  const isByEmpty = empty.some((other) => areInLine(one, other));
  switch (one.content) {
    case 'nothing':
    case 'tick':
      return true;
    case 'cross': {
      const isByKey = all.some((other) => other.content === 'other' && areInLine(one, other));
      return one.hasTail || isByEmpty || !(isByKey || isInSentence(one.box, words));
    }
    case 'scrawl':
    case 'blot':
      return one.hasTail || empty.some((other) => isOfOneSize(one, other));
    case 'solid':
      return empty.some((other) => areInLine(one, other, SAME_PRINT));
    case 'other':
      return (
        empty.some((other) => areInLine(one, other, SAME_PRINT)) &&
        !isInSentence(one.box, words) &&
        !words.some((word) => isTyped(word) && holdsCentreOf(one.box, word.box))
      );
  }
}

/** As in "Press X to close". */
function isInSentence(box: Box, words: readonly Word[]): boolean {
  const near = words.filter(
    (word) => onOneLine(word.box, box) && overlapX(word.box, box) > -word.size && !holdsCentreOf(box, word.box),
  );
  const [before, after] = [-1, 1].map((side) => near.find((word) => side * (centreX(word.box) - centreX(box)) > 0));
  return /[\p{L}+]$/u.test(before?.text ?? '') && /^[\p{Ll}+.,]/u.test(after?.text ?? '');
}

/** An empty square far from any word, and with no other in its row or a cell around it, may end a proof. */
function isLabelled(one: Candidate, all: readonly Candidate[], { rules }: Ink): boolean {
  const { box, label, content } = one;
  if (overlapX(label.box, box) > -LABEL_REACH * label.size) return true;
  const isRuled = (side: number): boolean =>
    rules.down.some(
      (rule) =>
        heightOf(rule) > 2 * heightOf(box) &&
        onOneLine(rule, box) &&
        side * (centreX(rule) - centreX(box)) > 0 &&
        overlapX(rule, box) > -CELL_REACH * label.size,
    );
  return (
    (isRuled(-1) && isRuled(1)) ||
    (label.box[0] < box[0] && /tick|cross/.test(content)) ||
    all.some(
      (other) => isOfOneSize(one, other) && (onOneLine(box, other.box) || /tick|cross|scrawl/.test(other.content)),
    )
  );
}
