import { DisjointSets, median, shareOf } from '../../util/collections';
import { boxAround, heightOf, leftToRight, overlapY, widthOf, type Box } from '../../core/geometry';
import type { Component } from '../../image/components';

// Pixels. Smaller marks are specks, dots and accents.
const MIN_HEIGHT = 4;
// In heights of the taller mark.
const MAX_GAP = 1.1;
const MAX_HEIGHT_RATIO = 2.6;
const MAX_ASPECT = 14;

/** Marks of about one height that stand side by side, as letters do. */
export interface Chain {
  box: Box;
  /** From the left. */
  marks: Component[];
}

export function couldBeLetter({ box }: Component, pageSide: number): boolean {
  const height = heightOf(box);
  return height >= Math.max(MIN_HEIGHT, pageSide / 400) && height < pageSide / 6 && widthOf(box) < MAX_ASPECT * height;
}

/** `reach` is the widest gap, in heights of the taller mark. */
export function chainMarks(letters: readonly Component[], reach = MAX_GAP): Chain[] {
  const sorted = letters.toSorted(leftToRight);
  const sets = new DisjointSets(sorted.length);
  sorted.forEach(({ box }, index) => {
    const height = heightOf(box);
    for (let next = index + 1; next < sorted.length && sorted[next].box[0] < box[2] + 1.5 * reach * height; next++) {
      const other = sorted[next].box;
      if (other[1] > box[3] || other[3] < box[1]) continue;
      const shorter = Math.min(height, heightOf(other));
      const taller = Math.max(height, heightOf(other));
      const isNear = other[0] - box[2] < reach * taller;
      if (isNear && taller < MAX_HEIGHT_RATIO * shorter && overlapY(box, other) > 0.55 * shorter)
        sets.join(index, next);
    }
  });
  return sets.group(sorted).map((marks) => ({ marks, box: boxAround(marks) }));
}

/** How many of the marks end where most do, at their tops (1) or their bottoms (3). */
export function alignment({ marks, box }: Chain, edge: 1 | 3): number {
  const usual = median(marks.map((mark) => mark.box[edge]));
  return shareOf(marks, (mark) => Math.abs(mark.box[edge] - usual) <= Math.max(1, 0.08 * heightOf(box)));
}

/** Whether it is a straight row of several marks. Texture in a photo seldom is. */
export function isRow(chain: Chain): boolean {
  const tallest = Math.max(...chain.marks.map(({ box }) => heightOf(box)));
  return (
    chain.marks.length >= 3 && heightOf(chain.box) < 1.7 * tallest && widthOf(chain.box) > 1.5 * heightOf(chain.box)
  );
}
