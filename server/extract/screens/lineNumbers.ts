// Finds an editor's gutter. Its numbers are set against their right edge, and need not be on the code's grid.
import { meanBy } from 'es-toolkit';
import { centreX, heightOf, type Box } from '../../core/geometry';
import { runsOf, shareOf } from '../../util/collections';
import type { Run } from './glyphs';
import type { Grid } from './grid';
import { textOfCells } from './readCells';
import type { Screen } from './screen';
import { readStrips } from './screen';

// In columns: how far to the left and to the right of the grid's first glyph a number may end.
const REACH = { left: 28, right: 7 };
// In columns: the least gap after a number, and how far the centres of the last digits may lie apart.
const LAST_DIGIT = { minGap: 0.9, spread: 0.4 };
const MAX_DIGITS = 5;
// The shares of the rows that must have a number, and of the steps between numbers that must be 1.
const MIN_SHARE = { numbered: 0.4, inTurn: 0.6 };

export interface LineNumbers {
  /** The gutter's edges, in pixels. */
  left: number;
  right: number;
  /** The mean contrast of its digits, on 0..255. */
  contrast: number;
  /** For each baseline that was asked about. The rest of a wrapped line has none, and a number that can't be read is NaN. */
  numbers: (number | undefined)[];
}

/** `baselines` may go on beyond the grid's own. */
export function findLineNumbers(screen: Screen, grid: Grid, baselines: readonly number[]): LineNumbers | undefined {
  const { pitch } = grid;
  const ends = grid.baselines.flatMap((baseline) => endsOfWords(screen.runs, baseline, grid)).sort((a, b) => a - b);
  const stacks = runsOf(ends, (stack, next) => next - stack[0] < LAST_DIGIT.spread * pitch).filter(
    (stack) => stack.length >= Math.max(2, MIN_SHARE.numbered * grid.baselines.length),
  );
  const isOwn = (row: number): boolean => grid.baselines.includes(baselines[row]);
  for (const stack of stacks) {
    const right = meanBy(stack, Number) + pitch / 2;
    const strips = baselines.map((baseline) => ({ left: right - MAX_DIGITS * pitch, baseline, count: MAX_DIGITS }));
    const rows = readStrips(screen, grid, strips);
    const labels = rows.map((cells) => /\S*$/.exec(textOfCells(cells))![0]);
    const numbers = labels.map((label) => (label === '' ? undefined : Number(/\d+$/.exec(label)?.[0])));
    const own = numbers.filter((number, row): number is number => isOwn(row) && number !== undefined);
    // Relative numbers count down to the cursor.
    const steps = own.slice(1).map((number, at) => Math.abs(number - own[at]));
    if (shareOf(steps, (step) => step === 1) < MIN_SHARE.inTurn) continue;
    const digits = rows.flatMap((cells, row) => (isOwn(row) ? cells.filter(({ text }) => /\d/.test(text)) : []));
    const left = right - pitch * String(Math.max(...own.filter(Number.isFinite))).length;
    return { left, right, contrast: meanBy(digits, ({ patch }) => patch.contrast), numbers };
  }
  return undefined;
}

/** The centres of the last glyphs of a row's words, near the grid's left edge. */
function endsOfWords(runs: readonly Run[], baseline: number, { box, pitch, rise }: Grid): number[] {
  const [from, to] = [box[0] - REACH.left * pitch, box[0] + REACH.right * pitch];
  const isDigit = (glyph: Box): boolean => Math.abs(glyph[3] - baseline) < rise / 4 && heightOf(glyph) > rise / 2;
  const glyphs = runs
    .filter((run) => run.box[1] < baseline && run.box[3] > baseline - rise / 2)
    .flatMap((run) => run.glyphs.filter(isDigit))
    .sort((a, b) => a[0] - b[0]);
  return (
    glyphs
      .filter((glyph, at) => (glyphs[at + 1]?.[0] ?? Infinity) - glyph[2] > LAST_DIGIT.minGap * pitch)
      // Digits that touch are one glyph.
      .map((glyph) => Math.max(centreX(glyph), glyph[2] - pitch / 2))
      .filter((x) => x > from && x < to)
  );
}
