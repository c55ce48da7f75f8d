// Guesses the numbers of a header from the analysis's blocks, whose edges mostly lie within a step of the model's.
import { scaleBox, type Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import { median, minBy, sum } from '../../util/collections';
import { GRID, type GridStep } from './elements';

/** In steps of the grid: how far the model's left, top, right and bottom usually lie from a block's. */
const USUAL_OFFSETS = [-0.5, -0.8, 1, 0.3];
/** In steps of the grid. A side that lies further from a block's is not that block's. */
const MAX_OFFSET = 4;

/** Gives the two likeliest values of the next side, from the boxes written so far and the sides that this one has. */
export type GuessSide = (earlier: readonly (readonly number[])[], sides: readonly number[]) => number[];

export function sideGuesser({ blocks }: LayoutHints, step: GridStep): GuessSide {
  const boxes = blocks.map(({ box }) => scaleBox(box, 1 / step[0], 1 / step[1]));
  const distance = (box: Box, sides: readonly number[]): number =>
    sum([...sides.keys()], (at) => Math.abs(sides[at] - box[at]));
  return (earlier, sides) => {
    if (boxes.length === 0) return [];
    const matches = earlier.map((written) => minBy(boxes, (box) => distance(box, written))!);
    // The blocks are in reading order, so the search starts after the last one that was written.
    const next = boxes.indexOf(matches.at(-1)!) + 1;
    const block = [...boxes.slice(next), ...boxes.slice(0, next)].find(
      (box) => !matches.includes(box) && sides.every((side, at) => Math.abs(side - box[at]) < MAX_OFFSET),
    );
    if (!block) return [];
    const side = sides.length;
    const offsets = earlier.map((written, at) => written[side] - matches[at][side]);
    const guess =
      block[side] + median([USUAL_OFFSETS[side], ...offsets.filter((offset) => Math.abs(offset) < MAX_OFFSET)]);
    const nearest = Math.round(guess);
    return [nearest, nearest + (guess < nearest ? -1 : 1)].filter((place) => place >= 0 && place <= GRID);
  };
}
