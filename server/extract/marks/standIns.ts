// Words that stand for what is drawn in a line of text, set in that line, so that the layout keeps the sentence whole.
import { minBy, partition, runsOf } from '../../util/collections';
import { ASCENT, DESCENT } from '../../core/drawing';
import {
  centreX,
  centreY,
  heightOf,
  onOneLine,
  overlapX,
  overlapY,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isUnread, lineOf, wordsOf, type Line, type Word } from '../../core/lines';
import type { PagePrimitives } from '../../core/analysis';
import { REDACTION } from '../../text/text';
import { isPartedBy } from '../../core/rows';
import { readsLeftwards } from '../textLayer/logicalOrder';
import type { Redaction } from './redactions';

// In font sizes: a space, the widest gap that is still one, and the usual step between lines.
const SPACE = 0.28;
const WORD_GAP = 0.9;
const LEADING = 1.3;
const INSET = 0.2;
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

/** The scene with one mark for each line that a box blacks out. */
export function withRedactions(primitives: PagePrimitives, redactions: readonly Redaction[]): PagePrimitives {
  const words = wordsOf(primitives.lines.filter(({ angle }) => angle === undefined));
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
    const standIn = {
      text: REDACTION,
      standsFor: 'redaction',
      left: box[0] + inset,
      right: box[2] - inset,
      like,
    } as const;
    return baselinesIn(box, words, like.size).map((baseline, row) => ({
      ...standIn,
      baseline,
      ...(label && row === 0 && { text: `${REDACTION} ${label}` }),
    }));
  });
  return withStandIns(primitives, standIns);
}

/** Those of the words beside the box, or else as many as fit in it. */
function baselinesIn(box: Box, words: readonly Word[], size: number): number[] {
  const count = Math.max(1, Math.round(heightOf(box) / (LEADING * size) - 0.1));
  const beside = words.filter(
    (word) => centreY(word.box) > box[1] && centreY(word.box) < box[3] && overlapX(box, word.box) > -ROW_REACH * size,
  );
  const rows = runsOf(
    beside.toSorted((a, b) => a.baseline - b.baseline),
    ([first], next) => onOneLine(first.box, next.box),
  ).map((row) => minBy(row, (word) => -overlapX(box, word.box))!);
  if (rows.length > 0 && count <= (rows.length === 1 ? 2 : 1))
    return [minBy(rows, (word) => -overlapX(box, word.box))!.baseline];
  if (rows.length >= count - 1 && rows.length > 1) return rows.map(({ baseline }) => baseline);
  return Array.from({ length: count }, (_, row) => {
    const baseline = box[1] + ((row + 0.5) * heightOf(box)) / count + (ASCENT - 0.5) * size;
    return rows.find((word) => Math.abs(word.baseline - baseline) < size / 2)?.baseline ?? baseline;
  });
}

export function withStandIns(primitives: PagePrimitives, standIns: readonly StandIn[]): PagePrimitives {
  if (standIns.length === 0) return primitives;
  return {
    ...primitives,
    lines: standIns.reduce((lines, one) => withWord(lines, wordOf(one), primitives.rules.down), primitives.lines),
  };
}

function wordOf({ text, standsFor, left, right, baseline, like }: StandIn): Word {
  const { size, bold, italic, monospace, weight, face, glyphs } = like;
  const drawn = { text, x: left, y: baseline, advance: right - left, size, link: undefined, struck: false };
  return {
    ...{ text, standsFor, baseline, size, bold, italic, monospace, weight, face },
    box: [left, baseline - ASCENT * size, right, baseline + DESCENT * size],
    source: isUnread(like) ? 'line-reader' : like.source,
    confidence: 1,
    glyphs: glyphs?.slice(0, 1).map((glyph) => ({ ...glyph, ...drawn })),
  };
}

/** The word and the lines beside it become one line, in which it is a space away from its neighbours. */
function withWord(lines: readonly Line[], word: Word, rules: readonly Box[]): Line[] {
  const isLeft = ({ box }: Word): boolean => centreX(box) < centreX(word.box);
  const [row, others] = partition(
    lines,
    ({ angle, box }) =>
      angle === undefined && onOneLine(box, word.box) && overlapX(box, word.box) > -WORD_GAP * word.size,
  );
  const [lefts, rights] = partition(wordsOf(row), isLeft);
  const before = minBy(
    lefts.filter(({ box }) => !isPartedBy(rules, box, word.box)),
    ({ box }) => -box[2],
  );
  const after = minBy(
    rights.filter(({ box }) => !isPartedBy(rules, word.box, box)),
    ({ box }) => box[0],
  );
  const space = SPACE * word.size;
  const [left, right] = [before ? before.box[2] + space : word.box[0], after ? after.box[0] - space : word.box[2]];
  const placed: Word = { ...word, box: [Math.min(left, right), word.box[1], Math.max(left, right), word.box[3]] };

  // Punctuation that touches it is part of its word.
  const touches = (other: Word): boolean =>
    !other.standsFor && overlapX(other.box, word.box) > -space - INSET * word.size;
  const isLeftwards = readsLeftwards(wordsOf(row));
  const parts = isLeftwards
    ? [placed]
    : [
        ...(before && touches(before) && OPENING.test(before.text) ? [before] : []),
        placed,
        ...(after && (touches(after) || /^[,.;:!?]$/.test(after.text)) && CLOSING.test(after.text) ? [after] : []),
      ];
  const joined: Word = {
    ...placed,
    text: parts.map(({ text }) => text).join(''),
    box: union(parts.map(({ box }) => box)),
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
