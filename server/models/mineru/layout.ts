import { areaOf } from '../../core/geometry';
import { boxOnGrid, CONTAINERS, placeRegions, type Labelled, type PageSize } from '../markup/labels';
import type { BoxRequest } from '../pageModel';

const LINE =
  /<\|box_start\|>\s*(\d+)\s+(\d+)\s+(\d+)\s+(\d+)\s*<\|box_end\|>\s*<\|ref_start\|>\s*(\w+)\s*<\|ref_end\|>\s*(?:<\|rotate_(\w+)\|>)?/g;
const ROTATIONS = ['up', 'right', 'down', 'left'];

export interface LayoutRegion extends BoxRequest {
  /** So many quarter turns anticlockwise put the region upright. */
  quarterTurns: number;
}

/** Gives the regions in reading order, in the page's pixels. A broken line is skipped, and it never throws. */
export function parseLayout(written: string, page: PageSize): LayoutRegion[] {
  const found = new Map<string, Labelled & { quarterTurns: number }>();
  for (const match of written.matchAll(LINE)) {
    const box = boxOnGrid(match.slice(1, 5).map(Number));
    const label = match[5].toLowerCase();
    const quarterTurns = Math.max(0, ROTATIONS.indexOf(match[6]));
    // A box that is written twice is read once.
    if (areaOf(box) > 0) found.set([CONTAINERS.has(label), ...box].join(), { label, box, quarterTurns });
  }
  return placeRegions([...found.values()], page).map(({ kind, box, quarterTurns }) => ({ kind, box, quarterTurns }));
}
