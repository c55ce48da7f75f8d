import { minBy, sum } from '../../util/collections';
import { centreX, centreY, heightOf, rotation, transformPoint, widthOf } from '../../core/geometry';
import type { Component } from '../../image/components';
import { alignment, chainMarks, couldBeLetter, isRow, type Chain } from './chains';
import type { Ink } from './ink';

const DEGREE = Math.PI / 180;
const MAX_SKEW = 15;
// Less than this moves the end of a line by under half a letter, and is not worth the blur of turning.
const MIN_SKEW = 0.25 * DEGREE;
export const MIN_LETTERS = 12;
export const MAX_LETTERS = 6000;
// A page is left as it is unless the other way is this much better.
const SIDEWAYS_MARGIN = 1.5;
const MIN_LEAN = 0.04;
const SURE_LEAN = 0.12;

export interface Orientation {
  /** Radians, clockwise, that make the lines level and the letters upright. */
  angle: number;
  /** Whether the letters' shapes clearly tell up from down. Chinese and rows of digits don't. */
  sure: boolean;
}

export function findOrientation(ink: Ink): Orientation {
  const isLetter = (mark: Component): boolean => couldBeLetter(mark, ink.side);
  const letters = ink.marks.filter((mark) => isLetter(mark) || isLetter(turn(mark, 1, 0))).slice(0, MAX_LETTERS);
  if (letters.length < MIN_LETTERS) return { angle: 0, sure: true };

  const [level, sideways] = [0, 1].map((quarters) => {
    const skew = findSkew(letters.map((mark) => turn(mark, quarters, 0)));
    const rows = chainMarks(letters.map((mark) => turn(mark, quarters, skew)).filter(isLetter), 0.6).filter(isRow);
    return { angle: (quarters * Math.PI) / 2 + skew, rows, strength: sum(rows, ({ marks }) => marks.length - 2) };
  });
  const best = sideways.strength > SIDEWAYS_MARGIN * level.strength ? sideways : level;
  if (best.strength < Math.max(MIN_LETTERS / 2, letters.length / 6)) return { angle: 0, sure: true };
  const lean = leanOf(best.rows);
  // A handful of letters may lean either way by chance.
  const doubt = MIN_LEAN + 1 / Math.sqrt(best.strength);
  const isUpsideDown = lean < (best === level ? -doubt : 0);
  // Columns of Japanese look like a page on its side, and their lean means nothing.
  const sure = best === level && Math.abs(lean) > Math.max(SURE_LEAN, doubt);
  return { angle: best.angle + (isUpsideDown ? Math.PI : 0), sure };
}

/** Positive where more letters share a bottom than a top, as upright Latin, Greek and Cyrillic ones do. */
function leanOf(rows: Chain[]): number {
  const lean = sum(rows, (row) => (alignment(row, 3) - alignment(row, 1)) * row.marks.length);
  return lean / sum(rows, ({ marks }) => marks.length);
}

/** The turn after which the marks' centres fall into the fewest rows. */
export function findSkew(marks: Component[]): number {
  const xs = Float32Array.from(marks, ({ box }) => centreX(box));
  const ys = Float32Array.from(marks, ({ box }) => centreY(box));
  const reach = 2 * Math.ceil(Math.max(...xs.map(Math.abs), ...ys.map(Math.abs)));
  const BIN = 3;
  const sharpness = (angle: number): number => {
    const bins = new Float32Array(Math.ceil((2 * reach) / BIN) + 2);
    const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
    for (let at = 0; at < xs.length; at++) {
      const place = (xs[at] * sine + ys[at] * cosine + reach) / BIN;
      bins[place | 0] += 1 - (place % 1);
      bins[(place | 0) + 1] += place % 1;
    }
    return bins.reduce((total, count) => total + count * count, 0);
  };
  const search = (centre: number, step: number, steps: number): number =>
    minBy(
      Array.from({ length: 2 * steps + 1 }, (_, index) => centre + (index - steps) * step * DEGREE),
      (angle) => -sharpness(angle),
    )!;
  const angle = search(search(0, 0.25, 4 * MAX_SKEW), 0.05, 4);
  return Math.abs(angle) >= MIN_SKEW && sharpness(angle) > 1.08 * sharpness(0) ? angle : 0;
}

/** Moves a mark as the page turns. A small skew leaves its size as it is. */
function turn({ box, area }: Component, quarters: number, skew: number): Component {
  const [x, y] = transformPoint(rotation((quarters * Math.PI) / 2 + skew), centreX(box), centreY(box));
  const [width, height] = quarters % 2 === 0 ? [widthOf(box), heightOf(box)] : [heightOf(box), widthOf(box)];
  return { area, box: [x - width / 2, y - height / 2, x + width / 2, y + height / 2] };
}
