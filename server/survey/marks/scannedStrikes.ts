// Strikes through words that are known only from pixels.
import { median, runsOf, shareOf } from '../../document/collections';
import { DESCENT } from '../../document/drawing';
import { boxAround, widthOf } from '../../document/geometry';
import type { Line, Word } from '../../document/lines';
import type { Ink } from '../ink/ink';
import { STRIKE_HEIGHT } from './strikes';

// Pixels. In smaller type, the middles of letters run together.
const MIN_SIZE = 14;
// In font sizes: the least length of a strike, how far it may run on beyond its words, and the widest that its pen is.
const MIN_LENGTH = 1;
const OVERHANG = 1.5;
const MAX_THICKNESS = 0.2;
// Of the word's darkest ink.
const MIN_CONTRAST = 0.3;
// The share of a word's width that the line must cross, and the share on which it is bare, between the strokes of letters.
const MIN_SHARE_CROSSED = 0.85;
const MIN_SHARE_BARE = 0.25;
// Pixels along a line for each that it may rise or fall.
const RUN_PER_RISE = 6;
// Other scripts join their letters, or have long level strokes of their own.
const SEPARATE_LETTERS = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{M}]+$/u;

/** The lines, with each word marked that a thin, unbroken line runs through. */
export function markStruckInk(lines: Line[], ink: Ink): Line[] {
  return lines.map((line) => {
    if (line.angle !== undefined || line.words.every(({ witness }) => witness !== 'line-reader')) return line;
    const traces = new Map(line.words.map((word) => [word, traceThrough(word, ink)]));
    const struck = runsOf(line.words, ([first], next) => !traces.get(first) === !traces.get(next))
      .filter((run) => traces.get(run[0]) && isStrike(run, traces, ink))
      .flat();
    return struck.length === 0
      ? line
      : { ...line, words: line.words.map((word) => (struck.includes(word) ? { ...word, struck: true } : word)) };
  });
}

/** For each column of pixels that a line crosses, from `left`, its row. */
interface Trace {
  left: number;
  rows: number[];
  threshold: number;
}

/** The longest unbroken path of ink from left to right at the height of a strike, if it crosses nearly all of the word. */
function traceThrough({ text, witness, box, size }: Word, ink: Ink): Trace | undefined {
  if (witness !== 'line-reader' || size < MIN_SIZE || !SEPARATE_LETTERS.test(text)) return undefined;
  const threshold = Math.max(ink.ground.noise, MIN_CONTRAST * ink.peak(box));
  // On a page that curls, the word's own box follows the line better than the line's baseline does.
  const baseline = box[3] - DESCENT * size;
  const [top, bottom] = [STRIKE_HEIGHT.most, STRIKE_HEIGHT.least].map((height) => Math.round(baseline - height * size));
  const [left, right] = [Math.round(box[0]), Math.round(box[2])];
  let best: Trace | undefined;
  for (let start = left; start <= left + (1 - MIN_SHARE_CROSSED) * (right - left); start++) {
    if (best && best.rows.length >= right - start) break;
    for (let row = top; row <= bottom; row++) {
      const rows = follow(start, right, row, (x, y) => y >= top && y <= bottom && ink.contrastAt(x, y) > threshold);
      if (rows.length > (best?.rows.length ?? 0)) best = { left: start, rows, threshold };
    }
  }
  return best && best.rows.length >= MIN_SHARE_CROSSED * (right - left) ? best : undefined;
}

/** The rows of a nearly level path of ink that starts at `from` and `row`, and goes towards `to`. */
function follow(from: number, to: number, row: number, isInk: (x: number, y: number) => boolean): number[] {
  const rows: number[] = [];
  const step = Math.sign(to - from);
  for (let x = from, y = row, level = 0; x !== to; x += step, level++) {
    if (!isInk(x, y)) {
      const next = level < RUN_PER_RISE ? undefined : [y - 1, y + 1].find((other) => isInk(x, other));
      if (next === undefined) break;
      [y, level] = [next, 0];
    }
    rows.push(y);
  }
  return rows;
}

function isStrike(words: readonly Word[], traces: ReadonlyMap<Word, Trace | undefined>, ink: Ink): boolean {
  const size = median(words.map((word) => word.size));
  const own = words.map((word) => traces.get(word)!);
  const [first, last] = [own[0], own[own.length - 1]];
  const isInk = (x: number, y: number): boolean => ink.contrastAt(x, y) > first.threshold;
  const reach = Math.ceil(OVERHANG * size);
  const end = last.left + last.rows.length - 1;
  const runsOn = [
    follow(first.left, first.left - reach, first.rows[0], isInk),
    follow(end, end + reach, last.rows[last.rows.length - 1], isInk),
  ].every(({ length }) => length === reach);
  const thicknesses = own.flatMap(({ left, rows }) =>
    rows.map((y, at) => {
      let [top, bottom] = [y, y];
      while (y - top < size && isInk(left + at, top - 1)) top--;
      while (bottom - y < size && isInk(left + at, bottom + 1)) bottom++;
      return bottom - top + 1;
    }),
  );
  return (
    !runsOn &&
    words.some(({ text }) => /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(text)) &&
    widthOf(boxAround(words)) >= MIN_LENGTH * size &&
    shareOf(thicknesses, (thickness) => thickness <= MAX_THICKNESS * size) > MIN_SHARE_BARE
  );
}
