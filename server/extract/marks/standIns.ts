// Sets words in a line of text that stand for what is drawn there, so that the layout keeps the sentence whole.
import { minBy, partition, runsOf } from '../../util/collections';
import type { PagePrimitives } from '../../core/analysis';
import {
  boxAround,
  centreX,
  centreY,
  heightOf,
  holdsMiddleOf,
  onOneLine,
  overlapX,
  overlapY,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isLevel, isUnread, lineOf, wordsOf, type Line, type Word } from '../../core/lines';
import { isPartedBy } from '../../core/rows';
import { REDACTION } from '../../text/text';
import { readsLeftwards } from '../textLayer/logicalOrder';
import { baselineAt, levelWords, nearestAcross, spelling, wordBox } from '../words';
import type { Redaction } from './redactions';

// In font sizes: a space, the widest gap that is still one, and the usual step between lines.
const SPACE = 0.28;
const WORD_GAP = 0.9;
const LEADING = 1.3;
// In font sizes: how far a box reaches beyond the text that it stands for.
const INSET = 0.2;
// In lines: how much higher a box is than the lines that it covers.
const EXTRA_HEIGHT = 0.1;
// In font sizes: a word this far from a box is in its column of text, or else its row of cells.
const ROW_REACH = 25;
const CLOSING = /^[,.;:!?)\]’”'"@%/-]/;
const OPENING = /[([‘“$£€#@/-]$/;

export interface StandIn extends Pick<Word, 'text' | 'baseline' | 'standsFor'> {
  left: number;
  right: number;
  /** The word whose type it takes. */
  like: Word;
}

/** Adds one mark for each line that a box blacks out. */
export function withRedactions(primitives: PagePrimitives, redactions: readonly Redaction[]): PagePrimitives {
  const words = levelWords(primitives.lines);
  const standIns = redactions.flatMap(({ box, label }) => {
    const like = minBy(
      words,
      (word) =>
        Math.max(0, -overlapX(box, word.box)) / ROW_REACH +
        Math.max(0, -overlapY(box, word.box)) +
        Math.abs(centreY(box) - centreY(word.box)) / ROW_REACH,
    );
    if (!like) return [];
    // A box that fills a cell takes in the rules at its sides.
    const inset = Math.min(INSET * like.size, widthOf(box) / 4);
    return baselinesIn(box, words, like.size).map((baseline, row): StandIn => {
      const text = label && row === 0 ? `${REDACTION} ${label}` : REDACTION;
      return { text, standsFor: 'redaction', left: box[0] + inset, right: box[2] - inset, baseline, like };
    });
  });
  return withStandIns(primitives, standIns);
}

/** Returns the baselines of the words beside the box, or else as many as fit in it. */
function baselinesIn(box: Box, words: readonly Word[], size: number): number[] {
  const count = Math.max(1, Math.round(heightOf(box) / (LEADING * size) - EXTRA_HEIGHT));
  const beside = words
    .filter((word) => holdsMiddleOf(box, word.box) && overlapX(box, word.box) > -ROW_REACH * size)
    .sort((a, b) => a.baseline - b.baseline);
  const rows = runsOf(beside, ([first], next) => onOneLine(first.box, next.box)).map((row) => nearestAcross(box, row)!);
  if (rows.length > 0 && count <= (rows.length === 1 ? 2 : 1)) return [nearestAcross(box, rows)!.baseline];
  if (rows.length >= count - 1 && rows.length > 1) return rows.map(({ baseline }) => baseline);
  return Array.from({ length: count }, (_, row) => {
    const baseline = baselineAt(box[1] + ((row + 0.5) * heightOf(box)) / count, size);
    return rows.find((word) => Math.abs(word.baseline - baseline) < size / 2)?.baseline ?? baseline;
  });
}

export function withStandIns(primitives: PagePrimitives, standIns: readonly StandIn[]): PagePrimitives {
  const lines = standIns.reduce((all, one) => withWord(all, wordOf(one), primitives.rules.down), primitives.lines);
  return { ...primitives, lines };
}

function wordOf({ text, standsFor, left, right, baseline, like }: StandIn): Word {
  const { size, bold, italic, monospace, weight, face, glyphs } = like;
  const drawn = { text, x: left, y: baseline, advance: right - left, size, link: undefined, struck: false };
  return {
    ...{ text, standsFor, baseline, size, bold, italic, monospace, weight, face },
    box: wordBox(left, right, baseline, size),
    source: isUnread(like) ? 'line-reader' : like.source,
    confidence: 1,
    glyphs: glyphs?.slice(0, 1).map((glyph) => ({ ...glyph, ...drawn })),
  };
}

/** The word and the lines beside it become one line, in which it is a space away from its neighbours. */
function withWord(lines: readonly Line[], word: Word, rules: readonly Box[]): Line[] {
  const isLeft = ({ box }: Word): boolean => centreX(box) < centreX(word.box);
  const isInRow = (line: Line): boolean =>
    isLevel(line) && onOneLine(line.box, word.box) && overlapX(line.box, word.box) > -WORD_GAP * word.size;
  const [row, others] = partition(lines, isInRow);
  const [lefts, rights] = partition(wordsOf(row), isLeft);
  const before = minBy(lefts, ({ box }) => (isPartedBy(rules, box, word.box) ? Infinity : -box[2]));
  const after = minBy(rights, ({ box }) => (isPartedBy(rules, word.box, box) ? Infinity : box[0]));
  const left = before ? before.box[2] + SPACE * word.size : word.box[0];
  const right = after ? after.box[0] - SPACE * word.size : word.box[2];
  const placed: Word = { ...word, box: [Math.min(left, right), word.box[1], Math.max(left, right), word.box[3]] };

  const isLeftwards = readsLeftwards(wordsOf(row));
  const [opening, closing] = isLeftwards ? [] : punctuationAround(word, before, after);
  const parts = [opening, placed, closing].filter((part) => part !== undefined);
  const joined: Word = {
    ...placed,
    text: spelling(parts),
    box: boxAround(parts),
    glyphs: word.glyphs && parts.flatMap(({ glyphs = [] }) => glyphs),
    confidence: Math.min(...parts.map(({ confidence }) => confidence)),
  };
  const kept = (side: boolean): Word[] =>
    row
      .map(({ words }) => words.filter((other) => isLeft(other) === side && !parts.includes(other)))
      .filter((words) => words.length > 0)
      .sort((a, b) => (a[0].box[0] - b[0].box[0]) * (isLeftwards ? -1 : 1))
      .flat();
  return [...others, lineOf([...kept(!isLeftwards), joined, ...kept(isLeftwards)])];
}

/** Returns each neighbour that touches the stand-in with its punctuation, and so is a part of its word. */
function punctuationAround({ box, size }: Word, before?: Word, after?: Word): (Word | undefined)[] {
  const touches = (other: Word): boolean => !other.standsFor && overlapX(other.box, box) > -(SPACE + INSET) * size;
  const opens = before && touches(before) && OPENING.test(before.text);
  const closes = after && (touches(after) || /^[,.;:!?]$/.test(after.text)) && CLOSING.test(after.text);
  return [opens ? before : undefined, closes ? after : undefined];
}
