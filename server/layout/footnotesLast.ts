import { boxAround } from '../core/geometry';
import { partition } from '../util/collections';
import type { RegionWithLines } from './detector';

// As a ratio to the largest footnote's font size. Text this small beside the footnotes is one that was not recognised.
const MAX_NOTE_SIZE = 1.08;

/** Moves the footnotes to the end, since those of one column would cut the sentence that goes on in the next. */
export function footnotesLast<T extends Pick<RegionWithLines, 'kind' | 'box' | 'lines'>>(regions: readonly T[]): T[] {
  const notes = regions.filter(({ kind }) => kind === 'footnote');
  if (notes.length === 0) return [...regions];
  const [, top, , bottom] = boxAround(notes);
  const sizeOf = ({ lines }: T): number => lines.at(0)?.size ?? Infinity;
  const maxSize = MAX_NOTE_SIZE * Math.max(...notes.map(sizeOf));
  const isLow = (region: T): boolean => region.box[1] > bottom || (region.box[1] >= top && sizeOf(region) < maxSize);
  const [low, high] = partition(regions, isLow);
  return [...high, ...low];
}
