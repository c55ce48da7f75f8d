// Finds the rotation and the skew of a scan from the rows that its letters make.
import { minBy, sum } from '../../util/collections';
import { centreX, centreY, grow, heightOf, rotation, transformPoint, widthOf } from '../../core/geometry';
import { transpose, type Component } from '../../image/components';
import { alignment, chainMarks, couldBeLetter, isRow, type Chain } from './chains';
import type { Ink } from './ink';

const DEGREE = Math.PI / 180;
// Degrees: the greatest skew, and the steps of the first and the second search for it.
const MAX_SKEW = 15;
const COARSE_STEP = 0.25;
const FINE_STEP = 0.05;
// Less than this moves the end of a line by under half a letter, and is not worth the blur of rotating.
const MIN_SKEW = 0.25 * DEGREE;
// Pixels: the height of a bin of the projection profile.
const BIN = 3;
export const MIN_LETTERS = 12;
export const MAX_LETTERS = 6000;
// The gap between letters of a row, in their heights, and the share of a page's letters that must stand in rows.
const LETTER_GAP = 0.6;
const MIN_SHARE_IN_ROWS = 1 / 6;
// A page is left as it is unless a quarter turn, or a skew, scores this many times better.
const MIN_GAIN = { sideways: 1.5, skew: 1.08 };
// Values of `uprightness`: the least that counts, and the least that needs no second opinion.
const UPRIGHTNESS = { least: 0.04, sure: 0.12 };

export interface Orientation {
  /** The rotation that makes the lines level and the letters upright, in radians, clockwise. */
  angle: number;
  /** Whether the letters' shapes clearly show that the page is upright. Chinese and rows of digits don't. */
  sure: boolean;
}

export function findOrientation(ink: Ink): Orientation {
  const isLetter = (mark: Component): boolean => couldBeLetter(mark, ink.side);
  const letters = ink.marks.filter((mark) => isLetter(mark) || isLetter(rotateMark(mark, 1, 0))).slice(0, MAX_LETTERS);
  if (letters.length < MIN_LETTERS) return { angle: 0, sure: true };

  const [level, sideways] = [0, 1].map((quarters) => {
    const skew = findSkew(letters.map((mark) => rotateMark(mark, quarters, 0)));
    const rotated = letters.map((mark) => rotateMark(mark, quarters, skew));
    const rows = chainMarks(rotated.filter(isLetter), LETTER_GAP).filter(isRow);
    return { angle: (quarters * Math.PI) / 2 + skew, rows, score: sum(rows, ({ marks }) => marks.length - 2) };
  });
  const best = sideways.score > MIN_GAIN.sideways * level.score ? sideways : level;
  if (best.score < Math.max(MIN_LETTERS / 2, MIN_SHARE_IN_ROWS * letters.length)) return { angle: 0, sure: true };
  const upright = uprightness(best.rows);
  // A handful of letters may seem to be either way up by chance.
  const doubt = UPRIGHTNESS.least + 1 / Math.sqrt(best.score);
  const isUpsideDown = upright < (best === level ? -doubt : 0);
  // Columns of Japanese look like a page on its side, and their uprightness means nothing. Devanagari hangs from a line,
  // and so looks upside down.
  const sure = best === level && upright > Math.max(UPRIGHTNESS.sure, doubt);
  return { angle: best.angle + (isUpsideDown ? Math.PI : 0), sure };
}

/** The result is on -1..1. It is positive where more letters share a bottom than a top, as upright Latin ones do. */
function uprightness(rows: Chain[]): number {
  const excess = sum(rows, (row) => (alignment(row, 'bottom') - alignment(row, 'top')) * row.marks.length);
  return excess / sum(rows, ({ marks }) => marks.length);
}

/** Returns the rotation, in radians, that gives the marks' centres the sharpest projection profile. */
export function findSkew(marks: Component[]): number {
  const xs = Float32Array.from(marks, ({ box }) => centreX(box));
  const ys = Float32Array.from(marks, ({ box }) => centreY(box));
  const reach = 2 * Math.ceil(Math.max(...xs.map(Math.abs), ...ys.map(Math.abs)));
  const bins = new Float32Array(Math.ceil((2 * reach) / BIN) + 2);
  const sharpness = (angle: number): number => {
    const [cosine, sine] = rotation(angle);
    for (let at = 0; at < xs.length; at++) addToBins(bins, (xs[at] * sine + ys[at] * cosine + reach) / BIN);
    let squares = 0;
    for (let at = 0; at < bins.length; at++) squares += bins[at] * bins[at];
    bins.fill(0);
    return squares;
  };
  const search = (centre: number, step: number, steps: number): number =>
    minBy(
      Array.from({ length: 2 * steps + 1 }, (_, index) => centre + (index - steps) * step * DEGREE),
      (angle) => -sharpness(angle),
    )!;
  const angle = search(search(0, COARSE_STEP, MAX_SKEW / COARSE_STEP), FINE_STEP, COARSE_STEP / FINE_STEP - 1);
  return Math.abs(angle) >= MIN_SKEW && sharpness(angle) > MIN_GAIN.skew * sharpness(0) ? angle : 0;
}

/** Shares one count between the two bins of a histogram that `place` lies between. */
export function addToBins(bins: Float32Array, place: number): void {
  const bin = place | 0;
  bins[bin] += bin + 1 - place;
  bins[bin + 1] += place - bin;
}

/** Moves a mark as the page rotates. A small skew leaves its size as it is. */
function rotateMark({ box, area }: Component, quarters: number, skew: number): Component {
  const [x, y] = transformPoint(rotation((quarters * Math.PI) / 2 + skew), centreX(box), centreY(box));
  const shape = quarters === 0 ? box : transpose(box);
  return { area, box: grow([x, y, x, y], widthOf(shape) / 2, heightOf(shape) / 2) };
}
