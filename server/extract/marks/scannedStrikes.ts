// Finds strikes through words that are known only from pixels.
import { runsOf, shareOf } from '../../util/collections';
import { DESCENT } from '../../core/drawing';
import { boxAround, grow, widthOf } from '../../core/geometry';
import { isFromOcr, isLevel, type Line, type Word } from '../../core/lines';
import { wholePixels, type Mask } from '../../image/mask';
import { greyAt } from '../../image/raster';
import type { DeskewedPage } from '../deskew';
import { paperIn } from './shapes';

// Pixels. In smaller type, the middles of letters run together.
const MIN_SIZE = 14;
// In font sizes above the baseline. The tops of small letters are just higher, and their serifs may touch.
const HEIGHT = { least: 0.14, most: 0.42 };
// In font sizes: the least length of a strike through whole words and through part of one, and how far one may run on beyond them.
const MIN_LENGTH = { whole: 0.9, part: 1.3 };
const OVERHANG = 1.5;
// In font sizes: the width of a short word.
const SHORT = 2;
// In font sizes: the widest that its pen is.
const MAX_THICKNESS = 0.2;
// A strike has this share of the contrast of the word's darkest ink.
const MIN_CONTRAST = 0.3;
// The share of a word's width that the line must cross, where that is a short word, a longer one, or one that the line runs into from a struck word.
const MIN_SHARE_CROSSED = { short: 0.95, alone: 0.85, joined: 0.6 };
// The share of the line that is bare, between the strokes of letters.
const MIN_SHARE_BARE = 0.3;
// In worn or heavy print letters run together, so that this share of the words, and this many, have a line of this many font sizes in a part of them.
const WORN = { minShare: 0.15, minWords: 3, minLength: 0.75 };
// A line may rise or fall by one pixel in this many.
const RUN_PER_RISE = 6;
// Other scripts join their letters, or have long level strokes of their own.
const SEPARATE_LETTERS = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{M}]+$/u;
const LEVEL_SIGN = /[\p{Pd}\p{Sm}\p{So}_~]/u;
const TWO_LETTERS = /[\p{L}\p{N}].*[\p{L}\p{N}]/u;

/** The longest line in a word: for each column of pixels from `left`, its row. */
interface Trace {
  word: Word;
  left: number;
  rows: number[];
  isInk: Mask;
}

const shareCrossed = ({ word, rows }: Trace): number => rows.length / widthOf(word.box);
const isPartlyCrossed = (trace: Trace): boolean =>
  trace.rows.length > WORN.minLength * trace.word.size && shareCrossed(trace) < MIN_SHARE_CROSSED.alone;

/** Marks each word that a thin, unbroken line runs through. */
export function markStruckInk(lines: Line[], page: DeskewedPage): Line[] {
  const traced = lines.map((line) =>
    isLevel(line) && line.words.some(isFromOcr) ? line.words.map((word) => traceThrough(word, page)) : [],
  );
  const all = traced.flat();
  const isWorn = all.filter(isPartlyCrossed).length >= Math.max(WORN.minWords, WORN.minShare * all.length);
  return lines.map((line, index) => {
    const traces = traced[index];
    const strikes = runsOf(traces, (run, next) => areJoined(run.at(-1)!, next)).filter(isStrike);
    // In worn print, only a line that also runs through a space is surely a strike.
    const sure = strikes.filter((run) => !isWorn || run.length > 1).flat();
    const words = traces.map((trace) => {
      const { word, rows } = trace;
      if (sure.includes(trace) && shareCrossed(trace) >= MIN_SHARE_CROSSED.joined) return { ...word, struck: true };
      const isLong = !isWorn && rows.length > MIN_LENGTH.part * word.size && !LEVEL_SIGN.test(word.text);
      return strikes.flat().includes(trace) || (isLong && isThin([trace]) && !runsOn([trace]))
        ? { ...word, mayBeStruck: true }
        : word;
    });
    return words.every((word, at) => word === line.words[at]) ? line : { ...line, words };
  });
}

function traceThrough(word: Word, page: DeskewedPage): Trace {
  const { text, box, size } = word;
  if (!isFromOcr(word) || size < MIN_SIZE || !SEPARATE_LETTERS.test(text))
    return { word, left: 0, rows: [], isInk: () => false };
  // A thick strike passes for background, so the page's own contrast can't be used.
  const paper = paperIn(page.raster, grow(box, 0, size / 4));
  const threshold = Math.max(page.ink.background.noise, MIN_CONTRAST * page.ink.peak(box));
  const isInk: Mask = (x, y) => Math.abs(greyAt(page.raster, x, y) - paper) > threshold;
  // On a page that curls, the word's own box follows the line better than the line's baseline does.
  const baseline = box[3] - DESCENT * size;
  const [top, bottom] = [HEIGHT.most, HEIGHT.least].map((height) => Math.round(baseline - height * size));
  const isInBand: Mask = (x, y) => y >= top && y <= bottom && isInk(x, y);
  const [left, , right] = wholePixels(box);
  let best: Trace = { word, left, rows: [], isInk };
  for (let start = left; best.rows.length < right - start; start++) {
    for (let row = top; row <= bottom; row++) {
      const rows = start > left && isInk(start - 1, row) ? [] : follow(start, right, row, isInBand);
      if (rows.length > best.rows.length) best = { word, left: start, rows, isInk };
    }
  }
  return best;
}

/** Returns the rows of a nearly level path of ink that starts at `from` and `row`, and goes towards `to`. */
function follow(from: number, to: number, row: number, isInk: Mask): number[] {
  const rows: number[] = [];
  const step = Math.sign(to - from);
  for (let x = from, y = row, level = 0; x !== to; x += step, level++) {
    if (!isInk(x, y)) {
      const next = level < RUN_PER_RISE ? undefined : [y - 1, y + 1].find((other) => isInk(x, other));
      if (next === undefined) break;
      y = next;
      level = 0;
    }
    rows.push(y);
  }
  return rows;
}

/** Whether the line through the first word runs on through the space to the second. */
function areJoined(first: Trace, second: Trace): boolean {
  if (first.rows.length === 0 || second.rows.length === 0) return false;
  const from = first.left + first.rows.length - 1;
  const to = Math.max(from, second.left);
  return [first.rows.at(-1)!, second.rows[0]].some((row) => follow(from, to, row, first.isInk).length === to - from);
}

function isStrike(run: readonly Trace[]): boolean {
  // The bars of a few letters, as in "See", may line up by chance.
  const isShort = widthOf(boxAround(run.map(({ word }) => word))) < SHORT * run[0].word.size;
  const whole = run
    .filter((trace) => shareCrossed(trace) >= MIN_SHARE_CROSSED[isShort ? 'short' : 'alone'])
    .map(({ word }) => word);
  return (
    whole.some(({ text }) => TWO_LETTERS.test(text)) &&
    widthOf(boxAround(whole)) >= MIN_LENGTH.whole * whole[0].size &&
    isThin(run) &&
    !runsOn(run)
  );
}

/** A rule of a form or a table, which the text was printed over, goes on beyond it on both sides. */
function runsOn(run: readonly Trace[]): boolean {
  const [first] = run;
  const last = run.at(-1)!;
  const reach = Math.ceil(OVERHANG * first.word.size);
  const end = last.left + last.rows.length - 1;
  return [
    follow(first.left, first.left - reach, first.rows[0], first.isInk),
    follow(end, end + reach, last.rows.at(-1)!, last.isInk),
  ].every(({ length }) => length === reach);
}

/** Letters that have run together are thick all along. */
function isThin(run: readonly Trace[]): boolean {
  const thicknesses = run.flatMap(({ word: { size }, left, rows, isInk }) =>
    rows.map((y, at) => {
      let top = y;
      let bottom = y;
      while (y - top < size && isInk(left + at, top - 1)) top--;
      while (bottom - y < size && isInk(left + at, bottom + 1)) bottom++;
      return (bottom - top + 1) / size;
    }),
  );
  return shareOf(thicknesses, (thickness) => thickness <= MAX_THICKNESS) > MIN_SHARE_BARE;
}
