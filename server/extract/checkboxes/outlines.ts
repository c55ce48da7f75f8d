// Finds the outline of a checkbox by its straight sides, so that neither a gap in it nor a tick across it hides it.
import { mean } from 'es-toolkit';
import { median, partition, quantile, shareOf, sum } from '../../util/collections';
import {
  centreX,
  centreY,
  heightOf,
  intersects,
  longerSide,
  shareInside,
  shorterSide,
  widthOf,
  type Box,
} from '../../core/geometry';
import { pixelRange, wholePixels, type Mask } from '../../image/mask';
import type { Ink } from '../ink/ink';
import { coreMask } from '../ink/markShapes';
import { edgesIn } from './edges';

/** Pixels. A smaller outline can't be told from a letter. */
export const MIN_BOX_SIDE = 10;
// The ratio of a square's longer side to its shorter one.
const MAX_ASPECT = 1.22;
// Shares of a side that are drawn: of each side of a whole outline, of each side of a broken one, and of all four of those.
const DRAWN = { whole: 0.9, broken: 0.5, brokenInAll: 0.72 };
const MIN_CORNERS = 3;
// In sides of the seed: how far around it the search goes, and the least straight stretch that suggests a side.
const SEARCH_MARGIN = 0.6;
const MIN_STRAIGHT = 0.13;
// In sides of the square: a rounded corner, a line that runs on past a corner, and the margin inside the outline.
const ROUNDED_END = 0.12;
const ARM = 0.35;
const CLEARANCE = 0.06;
// In sides, across and down together: the distance from a corner to the ink. A circle's is 0.29.
const CORNER_REACH = 0.17;
// A side bulges if its middle stands out from its ends by this share of its length, and by this many pixels.
const BULGE = { share: 0.08, pixels: 1.5 };
const BULGE_PARTS = { start: [0.1, 0.2], middle: [0.35, 0.65], end: [0.8, 0.9] };
// A side's thickness is this quantile of the depths of its ink, which runs deeper where a tick joins it.
const THICKNESS_QUANTILE = 0.3;
// The share of the seed that lies in its square. The rest is a tick's tail.
const MIN_SEED_INSIDE = 0.1;
// A ring is sampled in this many directions, at these depths in pixels inside its box.
const RING_SAMPLES = 32;
const RING_DEPTHS = [-0.3, 0.5, 1.3, 2.1];

export interface Square {
  box: Box;
  /** The paper that it encloses. Where the square is filled in, this has no area. */
  inside: Box;
  isWhole: boolean;
}

/** One side of a box. `at` runs along it from 0 to `length`, and `depth` runs inwards from its outermost pixel. */
interface Side {
  length: number;
  isInk(at: number, depth: number): boolean;
}

/** Returns the squares that the ink in `seed` is a part of, or is drawn across, best first. A tick's tail may join two. */
export function squaresAt(seed: Box, ink: Ink): Square[] {
  // Blur fills a small box at the lower level, and a pale box under a dark tick is lost at the higher.
  const levels = [coreMask(seed, ink), ink.mask()];
  const fits = levels.flatMap((isInk) => fitsTo(seed, isInk).sort((a, b) => b.drawn - a.drawn));
  const squares: Square[] = [];
  for (const { box, sides, isWhole } of partition(fits, (fit) => fit.isWhole).flat()) {
    // The lines of a grid's cell run on past its corners.
    if (squares.some((other) => intersects(other.box, box)) || sum(sides, countArms) >= 2) continue;
    const [left, top, right, bottom] = sides.map((side) => thicknessOf(side) + Math.ceil(CLEARANCE * side.length));
    squares.push({ box, inside: [box[0] + left, box[1] + top, box[2] - right, box[3] - bottom], isWhole });
  }
  return squares;
}

/** A square that may be there. `drawn` is the share of its outline that is ink. */
interface Fit {
  box: Box;
  sides: Side[];
  drawn: number;
  isWhole: boolean;
}

function fitsTo(seed: Box, isInk: Mask): Fit[] {
  const span = longerSide(seed);
  const area = wholePixels(seed, SEARCH_MARGIN * span);
  const [lefts, tops, rights, bottoms] = edgesIn(area, isInk, Math.max(MIN_BOX_SIDE / 3, MIN_STRAIGHT * span));
  const fits: Fit[] = [];
  for (const [top, bottom] of spansOf(tops, bottoms))
    for (const [left, right] of spansOf(lefts, rights)) {
      const box: Box = [left, top, right, bottom];
      if (!isSquarish(box) || shareInside(box, seed) < MIN_SEED_INSIDE || countCorners(box, isInk) < MIN_CORNERS)
        continue;
      const sides = sidesOf(box, isInk);
      if (!sides.every((side) => shareAlong(side, isEdge) >= DRAWN.broken) || sides.some(bulges)) continue;
      const shares = sides.map((side) => shareAlong(side, isDrawn));
      const drawn = mean(shares);
      if (drawn >= DRAWN.brokenInAll) fits.push({ box, sides, drawn, isWhole: Math.min(...shares) >= DRAWN.whole });
    }
  return fits;
}

/** Whether a circle fills `box`, as a radio button's does. */
export function isRing(box: Box, isInk: Mask): boolean {
  const hasInkAt = (angle: number): boolean =>
    RING_DEPTHS.some((depth) =>
      isInk(
        Math.floor(centreX(box) + Math.cos(angle) * (widthOf(box) / 2 - depth)),
        Math.floor(centreY(box) + Math.sin(angle) * (heightOf(box) / 2 - depth)),
      ),
    );
  return (
    widthOf(box) >= MIN_BOX_SIDE &&
    isSquarish(box) &&
    countCorners(box, isInk) <= 1 &&
    shareOf(pixelRange(0, RING_SAMPLES), (at) => hasInkAt((2 * Math.PI * at) / RING_SAMPLES)) > DRAWN.whole
  );
}

const isSquarish = (box: Box): boolean => longerSide(box) <= MAX_ASPECT * shorterSide(box);

/** Returns the left, top, right and bottom sides. */
function sidesOf([left, top, right, bottom]: Box, isInk: Mask): Side[] {
  return [
    { length: bottom - top, isInk: (at, depth) => isInk(left + depth, top + at) },
    { length: right - left, isInk: (at, depth) => isInk(left + at, top + depth) },
    { length: bottom - top, isInk: (at, depth) => isInk(right - 1 - depth, top + at) },
    { length: right - left, isInk: (at, depth) => isInk(left + at, bottom - 1 - depth) },
  ];
}

function spansOf(starts: readonly number[], ends: readonly number[]): [number, number][] {
  return starts.flatMap((start) =>
    ends.filter((end) => end - start >= MIN_BOX_SIDE).map((end): [number, number] => [start, end]),
  );
}

// A scan's edge wavers by a pixel either way.
const isDrawn = (side: Side, at: number): boolean => side.isInk(at, -1) || side.isInk(at, 0) || side.isInk(at, 1);
const isEdge = (side: Side, at: number): boolean => isDrawn(side, at) && !(side.isInk(at, -1) && side.isInk(at, -2));

function middleOf({ length }: Side): number[] {
  const end = Math.round(ROUNDED_END * length);
  return pixelRange(end, length - end);
}

function shareAlong(side: Side, passes: (side: Side, at: number) => boolean): number {
  return shareOf(middleOf(side), (at) => passes(side, at));
}

/** Whether the side curves back at both ends, as the side of an O or a D does. */
function bulges(side: Side): boolean {
  const depths = pixelRange(-2, Math.ceil(side.length / 3));
  const depthIn = ([from, to]: number[]): number =>
    median(
      pixelRange(Math.floor(from * side.length), Math.ceil(to * side.length)).flatMap(
        (at) => depths.find((depth) => side.isInk(at, depth)) ?? [],
      ),
    );
  const [start, middle, end] = Object.values(BULGE_PARTS).map(depthIn);
  return (
    Math.min(start, end) > middle && (start + end) / 2 - middle >= Math.max(BULGE.pixels, BULGE.share * side.length)
  );
}

function countCorners(box: Box, isInk: Mask): number {
  const reach = Math.floor(CORNER_REACH * shorterSide(box));
  const [, top, , bottom] = sidesOf(box, isInk);
  const hasCorner = (side: Side, end: number, step: number): boolean => {
    for (let along = 0; along <= reach; along++)
      for (let depth = 0; along + depth <= reach; depth++) if (side.isInk(end + step * along, depth)) return true;
    return false;
  };
  return sum([top, bottom], (side) => Number(hasCorner(side, 0, 1)) + Number(hasCorner(side, side.length - 1, -1)));
}

function countArms(side: Side): number {
  const reach = Math.ceil(ARM * side.length);
  const ends = [pixelRange(-reach, 0), pixelRange(side.length, side.length + reach)];
  return ends.filter((beyond) => beyond.every((at) => isDrawn(side, at))).length;
}

function thicknessOf(side: Side): number {
  const depths = middleOf(side)
    .filter((at) => isDrawn(side, at))
    .map((at) => {
      let depth = 1;
      while (depth < side.length && side.isInk(at, depth)) depth++;
      return depth;
    });
  return quantile(depths, THICKNESS_QUANTILE);
}
