// Chains marks of ink that stand side by side, as letters do.
import { DisjointSets, median, shareOf } from '../../util/collections';
import { boxAround, heightOf, leftToRight, overlapY, widthOf, type Box } from '../../core/geometry';
import type { Component } from '../../image/components';

// A letter's height, in pixels and in shares of the page's side. Smaller marks are specks, dots and accents.
const MIN_HEIGHT = 4;
const HEIGHT_SHARE = { least: 1 / 400, most: 1 / 6 };
// In heights of the mark: the width of letters that have run together.
const MAX_ASPECT = 14;
// Between neighbours: their gap in heights of the taller one, the ratio of their heights, and the share of the shorter one that is level.
const MAX_GAP = 1.1;
const MAX_HEIGHT_RATIO = 2.6;
const MIN_OVERLAP = 0.55;
// In gaps: how far the search for neighbours goes, which allows for a taller one.
const SEARCH_REACH = 1.5;
// In heights of a chain: the offset of marks that are aligned.
const ALIGNED = 0.08;
// A row has this many marks, at most this height in heights of its tallest mark, and at least this width in its own heights.
const ROW = { marks: 3, height: 1.7, aspect: 1.5 };

export interface Chain {
  box: Box;
  /** The marks are sorted from the left. */
  marks: Component[];
}

export function couldBeLetter({ box }: Component, pageSide: number): boolean {
  const height = heightOf(box);
  const minHeight = Math.max(MIN_HEIGHT, HEIGHT_SHARE.least * pageSide);
  return height >= minHeight && height < HEIGHT_SHARE.most * pageSide && widthOf(box) < MAX_ASPECT * height;
}

/** `maxGap` is in heights of the taller mark. */
export function chainMarks(letters: readonly Component[], maxGap = MAX_GAP): Chain[] {
  const sorted = letters.toSorted(leftToRight);
  const sets = new DisjointSets(sorted.length);
  sorted.forEach(({ box }, index) => {
    const height = heightOf(box);
    const end = box[2] + SEARCH_REACH * maxGap * height;
    for (let next = index + 1; next < sorted.length && sorted[next].box[0] < end; next++) {
      const other = sorted[next].box;
      if (other[1] > box[3] || other[3] < box[1]) continue;
      const shorter = Math.min(height, heightOf(other));
      const taller = Math.max(height, heightOf(other));
      const isNear = other[0] - box[2] < maxGap * taller;
      if (isNear && taller < MAX_HEIGHT_RATIO * shorter && overlapY(box, other) > MIN_OVERLAP * shorter)
        sets.join(index, next);
    }
  });
  return sets.group(sorted).map((marks) => ({ marks, box: boxAround(marks) }));
}

/** Returns the share of the marks that end where most do. */
export function alignment({ marks, box }: Chain, edge: 'top' | 'bottom'): number {
  const ends = marks.map((mark) => mark.box[edge === 'top' ? 1 : 3]);
  const usual = median(ends);
  return shareOf(ends, (end) => Math.abs(end - usual) <= Math.max(1, ALIGNED * heightOf(box)));
}

/** Whether the chain is a straight row of several marks, which the texture of a photo seldom is. */
export function isRow({ marks, box }: Chain): boolean {
  const tallest = Math.max(...marks.map((mark) => heightOf(mark.box)));
  return marks.length >= ROW.marks && heightOf(box) < ROW.height * tallest && widthOf(box) > ROW.aspect * heightOf(box);
}
