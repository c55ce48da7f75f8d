// A dash that stands alone is too little ink for the line reader, which misses it, or turns it and reads a 1.
import { median, minBy } from '../../document/collections';
import { ASCENT, DESCENT } from '../../document/drawing';
import {
  areaOf,
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  overlapX,
  overlapY,
  widthOf,
  type Box,
} from '../../document/geometry';
import { lineOf, PLAIN, wordsOf, type Line, type Word } from '../../document/lines';
import { UNSPACED } from '../../document/text';
import type { Ink } from './ink';
import { CORE } from './outlines';

// In font sizes.
const WIDTH = { least: 0.17, hyphen: 0.34, enDash: 0.7, most: 1.4 };
const MAX_THICKNESS = 0.22;
const CLEAR = { across: 0.7, down: 0.4 };
// Above the baseline. A blank to fill in, an underline and a full stop are lower.
const LIFT = { least: 0.12, usual: 0.3, most: 0.55 };
const COLUMN_REACH = { across: 3, down: 12 };
const MAX_CELL_HEIGHT = 8;
const MIN_ASPECT = 1.4;
// The share of a dash's box that is ink.
const MIN_FILL = 0.6;

/** The lines of a page's pixels, with a word for each dash that is alone in a table's cell. `areas` are those that were read. */
export function withLoneDashes(lines: readonly Line[], areas: readonly Box[], ink: Ink): Line[] {
  const words = wordsOf(lines.filter(({ angle }) => angle === undefined));
  const isFlat = (box: Box): boolean => widthOf(box) >= MIN_ASPECT * heightOf(box);
  const written = words.filter(({ text, box }) => text.length > 1 || !isFlat(ink.lettersIn(box) ?? box));
  const usual = median(written.map(({ size }) => size));
  // A long dash may have been taken for a rule.
  const flat = [...ink.marks.map(({ box }) => box), ...ink.rules.across].filter(
    (box) => widthOf(box) < 2 * WIDTH.most * usual && heightOf(box) < Math.min(widthOf(box), usual / 2),
  );
  const dashes = flat
    .filter((box) => areas.some((area) => holdsCentreOf(area, box)) && standsAlone(box, usual, ink))
    .flatMap((box) => dashAt(box, written, ink) ?? [])
    .filter((dash) => !words.some((word) => isNumeralOne(word, dash, written)));
  if (dashes.length === 0) return [...lines];

  const isMisread = (word: Word): boolean =>
    dashes.some(({ box }) => intersects(box, word.box) && widthOf(word.box) < widthOf(box) + 2 * CLEAR.across * usual);
  const rest = lines.flatMap((line) => {
    const kept = line.words.filter((word) => !isMisread(word));
    return kept.length === line.words.length ? line : kept.length > 0 ? lineOf(kept, line.angle) : [];
  });
  const isInWord = (dash: Word): boolean => wordsOf(rest).some(({ box }) => holdsCentreOf(box, dash.box));
  return [...rest, ...dashes.filter((dash) => !isInWord(dash)).map((dash) => lineOf([dash]))];
}

/** A cell's rule may be near, and so may specks. */
function standsAlone(box: Box, size: number, { marks, rules }: Ink): boolean {
  const around = grow(box, CLEAR.across * size, CLEAR.down * size);
  const isRuled = (mark: Box): boolean => rules.down.some((rule) => intersects(grow(rule, 2), mark));
  const isOther = (mark: Box): boolean =>
    mark !== box && intersects(around, mark) && areaOf(mark) > areaOf(box) / 2 && !isRuled(mark);
  return (
    !marks.some((mark) => isOther(mark.box)) &&
    !isRuled(box) &&
    !rules.across.some((rule) => rule !== box && intersects(grow(box, CLEAR.across * size, 2), rule))
  );
}

/** It takes its size from the nearest word of its row, and needs a word over or under it, as a cell has. */
function dashAt(mark: Box, words: readonly Word[], ink: Ink): Word | undefined {
  const box = ink.extent(mark, CORE) ?? mark;
  const liftFrom = ({ baseline, size }: Word): number => (baseline - centreY(box)) / size;
  const level = words.filter((word) => liftFrom(word) > LIFT.least && liftFrom(word) < LIFT.most);
  const beside = level.length > 0 ? level : wordsOfRuledRow(box, words, ink);
  const size = median(beside.map((word) => word.size));
  const width = widthOf(box) / size;
  const isDash =
    width > WIDTH.least &&
    width < WIDTH.most &&
    heightOf(box) < MAX_THICKNESS * size &&
    widthOf(box) >= MIN_ASPECT * heightOf(box) &&
    ink.density(box) > MIN_FILL;
  const isInColumn = words.some(
    (word) =>
      !level.includes(word) &&
      overlapX(word.box, box) > -COLUMN_REACH.across * size &&
      overlapY(word.box, box) > -COLUMN_REACH.down * size,
  );
  if (beside.length === 0 || !isDash || !(isInColumn || wordsOfRuledRow(box, words, ink).length > 0)) return undefined;
  const baseline = minBy(level, (word) => -overlapX(word.box, box))?.baseline ?? centreY(box) + LIFT.usual * size;
  return {
    ...PLAIN,
    text: width < WIDTH.hyphen ? '-' : width < WIDTH.enDash ? '–' : '—',
    box: [box[0], baseline - ASCENT * size, box[2], baseline + DESCENT * size],
    baseline,
    size,
    witness: 'line-reader',
    confidence: 1,
    weight: median(beside.map(({ weight }) => weight)),
  };
}

/** The other words between the rules over and under a mark that is midway between those, as in a tall cell. */
function wordsOfRuledRow(box: Box, words: readonly Word[], { rules }: Ink): Word[] {
  const over = rules.across.filter((rule) => rule[0] < box[0] && rule[2] > box[2]);
  const top = Math.max(...over.map(centreY).filter((y) => y < box[1]));
  const bottom = Math.min(...over.map(centreY).filter((y) => y > box[3]));
  const row = words.filter((word) => centreY(word.box) > top && centreY(word.box) < bottom);
  const size = median(row.map((word) => word.size));
  const isAlone = !row.some((word) => word.box[0] < centreX(box) && word.box[2] > centreX(box));
  return isAlone && bottom - top < MAX_CELL_HEIGHT * size && Math.abs(centreY(box) - (top + bottom) / 2) < size / 2
    ? row
    : [];
}

/** In Chinese, a long stroke is the numeral one, where the reader says so. */
function isNumeralOne(word: Word, dash: Word, words: readonly Word[]): boolean {
  return (
    word.text === '一' &&
    dash.text === '—' &&
    intersects(word.box, dash.box) &&
    words.some(({ text }) => text !== word.text && UNSPACED.test(text))
  );
}
