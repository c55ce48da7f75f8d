// A dash or a tick that is alone in its cell is too little for the OCR engine. It misses it, or turns it and reads a 1.
import { median, minBy } from '../../util/collections';
import { ASCENT, DESCENT } from '../../core/drawing';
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
} from '../../core/geometry';
import { isProse, lineOf, PLAIN, wordsOf, type Line, type Word } from '../../core/lines';
import { UNSPACED } from '../../text/text';
import { shapeOf } from '../checkboxes/content';
import { CORE } from '../checkboxes/outlines';
import type { Ink } from '../ink/ink';

// In font sizes.
const DASH_WIDTH = { least: 0.17, hyphen: 0.34, enDash: 0.7, most: 1.4 };
const MAX_THICKNESS = 0.22;
const TICK_SIDE = { least: 0.38, most: 1.6 };
const CLEAR = { across: 0.7, down: 0.6 };
// Of a sign's middle, above the baseline. A blank to fill in, an underline and a full stop are lower.
const LIFT = { least: 0.12, usual: 0.3, most: 0.55 };
const COLUMN_REACH = { across: 2, down: 20 };
const MAX_CELL_HEIGHT = 8;
const MIN_DASH_ASPECT = 1.4;
// The share of a dash's box that is ink.
const MIN_FILL = 0.6;
// Of the contrast of the words beside it. Dust is paler.
const MIN_STRENGTH = 0.35;
const SURE = 0.9;
const READ_FOR_TICK = /^[Vv√✓✔]$/;

/** What a mark is judged against. */
interface Page {
  /** All that the OCR engine gave. */
  read: readonly Word[];
  /** Those that are surely writing, and of those, the ones in lines short enough to be cells. */
  words: readonly Word[];
  cells: readonly Word[];
  /** The usual font size. */
  size: number;
  ink: Ink;
}

/** The lines that were read in `areas`, with a word for each dash, tick or cross that is alone in a table's cell. */
export function withLoneSigns(lines: readonly Line[], areas: readonly Box[], ink: Ink): Line[] {
  const level = lines.filter(({ angle }) => angle === undefined);
  const words = wordsOf(level).filter(({ text, box }) => text.length > 1 || !isFlat(ink.lettersIn(box) ?? box));
  const prose = new Set(wordsOf(level.filter(isProse)));
  const size = median(words.map((word) => word.size));
  const page = { read: wordsOf(lines), words, cells: words.filter((word) => !prose.has(word)), size, ink };
  // A long dash may have been taken for a rule.
  const signs = [...ink.marks.map(({ box }) => box), ...ink.rules.across]
    .filter((box) => widthOf(box) > (DASH_WIDTH.least * size) / 2 && widthOf(box) < 2 * TICK_SIDE.most * size)
    .filter((box) => areas.some((area) => holdsCentreOf(area, box)) && standsAlone(box, page))
    .flatMap((box) => signAt(box, page) ?? []);

  const misread = new Set(signs.flatMap(({ box }) => readingsOf(box, page)));
  const rest = lines.flatMap((line) => {
    const kept = line.words.filter((word) => !misread.has(word));
    return kept.length === line.words.length ? line : kept.length > 0 ? lineOf(kept, line.angle) : [];
  });
  const isInWord = (sign: Word): boolean => wordsOf(rest).some(({ box }) => holdsCentreOf(box, sign.box));
  return [...rest, ...signs.filter((sign) => !isInWord(sign)).map((sign) => lineOf([sign]))];
}

const isFlat = (box: Box): boolean => widthOf(box) >= MIN_DASH_ASPECT * heightOf(box);

/** The words that the OCR engine made of this mark alone. */
function readingsOf(mark: Box, { read, size }: Page): Word[] {
  return read.filter(({ box }) => intersects(box, mark) && widthOf(box) < widthOf(mark) + 2 * CLEAR.across * size);
}

/** A cell's rule may be near, and so may specks. */
function standsAlone(box: Box, { size, ink: { marks, rules } }: Page): boolean {
  const around = grow(box, CLEAR.across * size, CLEAR.down * size);
  const isOnRule = (mark: Box): boolean => rules.down.some((rule) => intersects(grow(rule, 2), mark));
  const isOther = (mark: Box): boolean =>
    mark !== box && intersects(around, mark) && areaOf(mark) > Math.min(areaOf(box) / 2, size) && !isOnRule(mark);
  return (
    !marks.some((mark) => isOther(mark.box)) &&
    !isOnRule(box) &&
    !rules.across.some((rule) => rule !== box && intersects(grow(box, CLEAR.across * size, 2), rule))
  );
}

/** It takes its size and its baseline from the words of its row. */
function signAt(mark: Box, page: Page): Word | undefined {
  const { words, cells, ink } = page;
  const box = ink.extent(mark, CORE) ?? mark;
  const own = readingsOf(box, page);
  const liftFrom = ({ baseline, size }: Word): number => (baseline - centreY(box)) / size;
  const others = words.filter((word) => !own.includes(word));
  const level = others.filter((word) => liftFrom(word) > LIFT.least && liftFrom(word) < LIFT.most);
  const ruled = wordsOfRuledRow(box, others, ink);
  const row = level.length > 0 ? level : ruled;
  if (row.length === 0 || ink.peak(box) < MIN_STRENGTH * ink.peak(row[0].box)) return undefined;

  const size = median(row.map((word) => word.size));
  const isInColumn = cells.some(
    (word) =>
      overlapY(word.box, box) < 0 &&
      overlapY(word.box, box) > -COLUMN_REACH.down * size &&
      overlapX(word.box, box) > -COLUMN_REACH.across * size,
  );
  const isInCell = isInColumn ? row.some((word) => cells.includes(word)) || ruled.length > 0 : ruled.length > 0;
  const dash = (isInCell || own.length > 0) && dashAt(box, size, own, page);
  const text = dash || (isInCell && tickAt(box, size, own, ink));
  if (!text) return undefined;
  const baseline = minBy(level, (word) => -overlapX(word.box, box))?.baseline ?? centreY(box) + LIFT.usual * size;
  return {
    ...PLAIN,
    text,
    box: [box[0], baseline - ASCENT * size, box[2], baseline + DESCENT * size],
    baseline,
    size,
    source: 'line-reader',
    confidence: 1,
    weight: median(row.map(({ weight }) => weight)),
  };
}

function dashAt(box: Box, size: number, own: readonly Word[], { words, ink }: Page): string | undefined {
  const width = widthOf(box) / size;
  const isStroke = isFlat(box) && heightOf(box) < MAX_THICKNESS * size && ink.density(box) > MIN_FILL;
  if (!isStroke || width < DASH_WIDTH.least || width > DASH_WIDTH.most) return undefined;
  if (own.some(({ text }) => /[二三]/.test(text))) return undefined;
  if (width < DASH_WIDTH.enDash) return width < DASH_WIDTH.hyphen ? '-' : '–';
  // In Chinese, a long stroke is the numeral one, where the reader says so.
  const isOne = ({ text }: Word): boolean => text === '一';
  return own.some(isOne) && words.some((word) => !isOne(word) && UNSPACED.test(word.text)) ? undefined : '—';
}

/** A letter that the reader is sure of stays, such as an X. */
function tickAt(box: Box, size: number, own: readonly Word[], ink: Ink): string | undefined {
  const isSized = [widthOf(box), heightOf(box)].every(
    (side) => side > TICK_SIDE.least * size && side < TICK_SIDE.most * size,
  );
  if (!isSized || own.some(({ text, confidence }) => confidence > SURE && !READ_FOR_TICK.test(text))) return undefined;
  const shape = shapeOf(box, ink.mask(CORE * ink.peak(box)));
  return shape === 'tick' ? '✓' : shape === 'cross' ? '✗' : undefined;
}

/** The words between the rules over and under a mark that is midway between those, and alone in its cell. */
function wordsOfRuledRow(box: Box, words: readonly Word[], { rules }: Ink): Word[] {
  const over = rules.across.filter((rule) => rule[0] < box[0] && rule[2] > box[2]);
  const top = Math.max(...over.map(centreY).filter((y) => y < box[1]));
  const bottom = Math.min(...over.map(centreY).filter((y) => y > box[3]));
  const row = words.filter((word) => centreY(word.box) > top && centreY(word.box) < bottom);
  const size = median(row.map((word) => word.size));
  const isAlone = !row.some((word) => word.box[0] < centreX(box) && word.box[2] > centreX(box));
  const isMidway = Math.abs(centreY(box) - (top + bottom) / 2) < size / 2;
  return isAlone && isMidway && bottom - top < MAX_CELL_HEIGHT * size ? row : [];
}
