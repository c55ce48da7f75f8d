// A dash or a tick that is alone in its cell is too little for the OCR engine. It misses it, or turns it and reads a 1.
import { median } from '../../util/collections';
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
import { isLevel, isProse, lineOf, PLAIN, replaceWords, wordsOf, type Line, type Word } from '../../core/lines';
import { SURE_OCR } from '../../image/ocr';
import { UNSPACED } from '../../text/text';
import type { Ink } from '../ink/ink';
import { CORE_CONTRAST, coreMask, tickOrCrossIn } from '../ink/markShapes';
import { isWithin } from '../limits';
import { nearestAcross, usualSize, wordBox } from '../words';

// In font sizes: the sizes of dashes and ticks, and the clear space around one.
const DASH_WIDTH = { least: 0.17, hyphen: 0.34, enDash: 0.7, most: 1.4 };
const MAX_THICKNESS = 0.22;
const TICK_SIDE = { least: 0.38, most: 1.6 };
const CLEAR = { across: 0.7, down: 0.6 };
// In font sizes: the height of a sign's middle above the baseline. A blank, an underline and a full stop are lower.
const LIFT = { least: 0.12, usual: 0.3, most: 0.55 };
// In font sizes: the gaps to another cell of the column, and the height of a ruled cell.
const COLUMN_REACH = { across: 2, down: 20 };
const MAX_CELL_HEIGHT = 8;
// A dash is this many times as wide as it is high, and this share of its box is ink.
const MIN_DASH_ASPECT = 1.4;
const MIN_FILL = 0.6;
// A sign has this share of the contrast of the words beside it. Dust is paler.
const MIN_STRENGTH = 0.35;
// Pixels around a rule that its blur reaches.
const RULE_BLUR = 2;
const READ_FOR_TICK = /^[Vv√✓✔]$/;

/** What a mark is judged against. */
interface SignContext {
  /** All the words that OCR gave. */
  read: readonly Word[];
  /** The words that are surely writing. */
  words: readonly Word[];
  /** The part of `words` that is in lines short enough to be cells. */
  cells: readonly Word[];
  /** The usual font size, in pixels. */
  size: number;
  ink: Ink;
}

/** Adds to the lines that were read in `areas` a word for each dash, tick or cross that is alone in a table's cell. */
export function withLoneSigns(lines: readonly Line[], areas: readonly Box[], ink: Ink): Line[] {
  const level = lines.filter(isLevel);
  const words = wordsOf(level).filter(({ text, box }) => text.length > 1 || !isFlat(ink.lettersIn(box) ?? box));
  const prose = new Set(wordsOf(level.filter(isProse)));
  const size = usualSize(words);
  const page = { read: wordsOf(lines), words, cells: words.filter((word) => !prose.has(word)), size, ink };
  // A long dash may have been taken for a rule.
  const signs = [...ink.marks.map(({ box }) => box), ...ink.rules.across]
    .filter((box) => widthOf(box) > (DASH_WIDTH.least * size) / 2 && widthOf(box) < 2 * TICK_SIDE.most * size)
    .filter((box) => areas.some((area) => holdsCentreOf(area, box)) && standsAlone(box, page))
    .flatMap((box) => signAt(box, page) ?? []);

  const misread = new Set(signs.flatMap(({ box }) => readingsOf(box, page)));
  const rest = replaceWords(lines, (word) => (misread.has(word) ? [] : word));
  const isInWord = (sign: Word): boolean => wordsOf(rest).some(({ box }) => holdsCentreOf(box, sign.box));
  return [...rest, ...signs.filter((sign) => !isInWord(sign)).map((sign) => lineOf([sign]))];
}

const isFlat = (box: Box): boolean => widthOf(box) >= MIN_DASH_ASPECT * heightOf(box);

/** Returns the words that the OCR engine made of this mark alone. */
function readingsOf(mark: Box, { read, size }: SignContext): Word[] {
  return read.filter(({ box }) => intersects(box, mark) && widthOf(box) < widthOf(mark) + 2 * CLEAR.across * size);
}

/** A cell's rule may be near, and so may specks. */
function standsAlone(box: Box, { size, ink }: SignContext): boolean {
  const { rules } = ink;
  const around = grow(box, CLEAR.across * size, CLEAR.down * size);
  const isOnRule = (mark: Box): boolean => rules.down.some((rule) => intersects(grow(rule, RULE_BLUR), mark));
  const isOther = (mark: Box): boolean =>
    mark !== box && intersects(around, mark) && areaOf(mark) > Math.min(areaOf(box) / 2, size) && !isOnRule(mark);
  return (
    !ink.marksNear(around).some((mark) => isOther(mark.box)) &&
    !isOnRule(box) &&
    !rules.across.some((rule) => rule !== box && intersects(grow(box, CLEAR.across * size, RULE_BLUR), rule))
  );
}

/** The sign takes its size and its baseline from the words of its row. */
function signAt(mark: Box, page: SignContext): Word | undefined {
  const { words, cells, ink } = page;
  const box = ink.extent(mark, CORE_CONTRAST) ?? mark;
  const misread = readingsOf(box, page);
  const liftFrom = ({ baseline, size }: Word): number => (baseline - centreY(box)) / size;
  const others = words.filter((word) => !misread.includes(word));
  const level = others.filter((word) => isWithin(liftFrom(word), LIFT));
  const ruled = wordsOfRuledRow(box, others, ink);
  const row = level.length > 0 ? level : ruled;
  if (row.length === 0 || ink.peak(box) < MIN_STRENGTH * ink.peak(row[0].box)) return undefined;

  const size = usualSize(row);
  const isInColumn = cells.some(
    (word) =>
      overlapY(word.box, box) < 0 &&
      overlapY(word.box, box) > -COLUMN_REACH.down * size &&
      overlapX(word.box, box) > -COLUMN_REACH.across * size,
  );
  const isInCell = ruled.length > 0 || (isInColumn && row.some((word) => cells.includes(word)));
  const dash = (isInCell || misread.length > 0) && dashAt(box, size, misread, page);
  const text = dash || (isInCell && tickAt(box, size, misread, ink));
  if (!text) return undefined;
  const baseline = nearestAcross(box, level)?.baseline ?? centreY(box) + LIFT.usual * size;
  return {
    ...PLAIN,
    text,
    box: wordBox(box[0], box[2], baseline, size),
    baseline,
    size,
    source: 'line-reader',
    confidence: 1,
    weight: median(row.map(({ weight }) => weight)),
  };
}

function dashAt(box: Box, size: number, misread: readonly Word[], { words, ink }: SignContext): string | undefined {
  const width = widthOf(box) / size;
  const isStroke = isFlat(box) && heightOf(box) < MAX_THICKNESS * size && ink.density(box) > MIN_FILL;
  if (!isStroke || width < DASH_WIDTH.least || width > DASH_WIDTH.most) return undefined;
  if (misread.some(({ text }) => /[二三]/.test(text))) return undefined;
  if (width < DASH_WIDTH.enDash) return width < DASH_WIDTH.hyphen ? '-' : '–';
  // In Chinese, a long stroke is the numeral one, where OCR says so.
  const isOne = ({ text }: Word): boolean => text === '一';
  return misread.some(isOne) && words.some((word) => !isOne(word) && UNSPACED.test(word.text)) ? undefined : '—';
}

/** A letter that OCR is sure of stays, such as an X. */
function tickAt(box: Box, size: number, misread: readonly Word[], ink: Ink): string | undefined {
  const isSized = [widthOf(box), heightOf(box)].every((side) => isWithin(side, TICK_SIDE, size));
  if (!isSized || misread.some(({ text, confidence }) => confidence > SURE_OCR && !READ_FOR_TICK.test(text)))
    return undefined;
  return tickOrCrossIn(box, coreMask(box, ink));
}

/** Returns the words between the rules over and under a mark that is midway between those, and alone in its cell. */
function wordsOfRuledRow(box: Box, words: readonly Word[], { rules }: Ink): Word[] {
  const over = rules.across.filter((rule) => rule[0] < box[0] && rule[2] > box[2]);
  const top = Math.max(...over.map(centreY).filter((y) => y < box[1]));
  const bottom = Math.min(...over.map(centreY).filter((y) => y > box[3]));
  const row = words.filter((word) => centreY(word.box) > top && centreY(word.box) < bottom);
  const size = usualSize(row);
  const isAlone = !row.some((word) => word.box[0] < centreX(box) && word.box[2] > centreX(box));
  const isMidway = Math.abs(centreY(box) - (top + bottom) / 2) < size / 2;
  return isAlone && isMidway && bottom - top < MAX_CELL_HEIGHT * size ? row : [];
}
