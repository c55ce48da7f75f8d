// Fits the columns of a monospace grid to the centres of glyphs.
import { meanBy } from 'es-toolkit';
import { centreX, heightOf, widthOf, type Box } from '../../core/geometry';
import { median, quantile, sum } from '../../util/collections';
import type { Run } from './glyphs';

// A run shows its pitch from this many glyphs. The search looks at no more than `searched` of them.
const SEED = { minGlyphs: 6, searched: 24, minAgreement: 0.72 };
// The share of the steps between glyphs that are shorter than the first guess at the pitch, and the range around that guess.
const GUESS = { share: 0.4, least: 0.84, most: 1.18 };
// In pitches: how far the last glyph moves between two pitches that are tried.
const SEARCH_STEP = 0.1;
// The narrowest legible pitch in pixels, and the range of a pitch in heights of the glyphs.
const PITCH = { minPixels: 5, least: 0.5, most: 1.6 };
// In pitches. A glyph that is further from the centre of a cell is not on the grid.
const MAX_OFFSET = 0.22;
// In pitches: how much narrower than their cells glyphs that touch are.
const BEARINGS = 0.15;

/** In pixels. Column 0 starts at `left`. */
export interface Columns {
  left: number;
  pitch: number;
}

/** The column of a glyph's first cell. It is a whole number for a glyph that is exactly on the grid. */
export function columnOf(glyph: Box, { left, pitch }: Columns): number {
  return (centreX(glyph) - left) / pitch - cellsOf(glyph, pitch) / 2;
}

const cellsOf = (glyph: Box, pitch: number): number =>
  Math.max(1, Math.round(widthOf(glyph) / pitch + BEARINGS - 0.01));

export function isOnGrid(glyph: Box, columns: Columns): boolean {
  const column = columnOf(glyph, columns);
  return Math.abs(column - Math.round(column)) < MAX_OFFSET;
}

/** It is 1 for glyphs that are exactly on the grid, and near 0 for those of a proportional font. */
export function agreement(glyphs: readonly Box[], columns: Columns): number {
  return meanBy(glyphs, (glyph) => Math.cos(2 * Math.PI * columnOf(glyph, columns)));
}

/** The columns of a run that is monospaced. */
export function columnsOf({ glyphs }: Run): Columns | undefined {
  if (glyphs.length < SEED.minGlyphs) return undefined;
  const first = glyphs.slice(-SEED.searched);
  const steps = first.slice(1).map((glyph, at) => centreX(glyph) - centreX(first[at]));
  const [guess, height] = [quantile(steps, GUESS.share), median(first.map(heightOf))];
  if (guess < Math.max(PITCH.minPixels, PITCH.least * height) || guess > PITCH.most * height) return undefined;

  let best = { left: 0, pitch: guess, strength: 0 };
  const step = (SEARCH_STEP * guess ** 2) / Math.max(guess, sum(steps, Number));
  for (let pitch = GUESS.least * guess; pitch < GUESS.most * guess; pitch += step) {
    let [x, y] = [0, 0];
    for (const glyph of first) {
      const angle = 2 * Math.PI * columnOf(glyph, { left: 0, pitch });
      x += Math.cos(angle);
      y += Math.sin(angle);
    }
    const strength = Math.hypot(x, y) / first.length;
    if (strength > best.strength) best = { left: (pitch * Math.atan2(y, x)) / (2 * Math.PI), pitch, strength };
  }
  if (best.strength < SEED.minAgreement) return undefined;
  let columns: Columns = best;
  for (let count = SEED.searched; count < 2 * glyphs.length; count *= 2)
    columns = refitted(glyphs.slice(-count), columns);
  return agreement(glyphs, columns) >= SEED.minAgreement ? columns : undefined;
}

/** The least-squares line through the glyphs that are on the grid. */
export function refitted(glyphs: readonly Box[], columns: Columns): Columns {
  const points = glyphs
    .filter((glyph) => isOnGrid(glyph, columns))
    .map((glyph) => ({
      x: centreX(glyph),
      column: Math.round(columnOf(glyph, columns)) + cellsOf(glyph, columns.pitch) / 2,
    }));
  const [meanX, meanColumn] = [meanBy(points, ({ x }) => x), meanBy(points, ({ column }) => column)];
  const spread = sum(points, ({ column }) => (column - meanColumn) ** 2);
  if (!(spread > 0)) return columns;
  const pitch = sum(points, ({ x, column }) => (x - meanX) * (column - meanColumn)) / spread;
  return { left: meanX - meanColumn * pitch, pitch };
}
