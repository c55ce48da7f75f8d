import type { PagePrimitives } from '../core/analysis';
import { textOf, type Block, type Cell } from '../core/block';
import type { Box } from '../core/geometry';
import type { Line } from '../core/lines';
import type { Flag, RegionKind } from '../core/page';

/** The scores of a source that has no probabilities. */
export const SURE = 1;
export const DOUBTFUL = 0;

/** A region as a detector, the page model or the user gives it. The assembler builds its content. */
export interface DetectedRegion {
  kind: RegionKind;
  /** In pixels of the upright raster. */
  box: Box;
  /** The probability that the region is right. The page model reads a region with a low one. */
  score: number;
  /** What the detector is not sure of. */
  doubts?: Flag[];
  /** What the page model read here. It helps to claim lines that the box narrowly misses. */
  text?: string;
  // The source gives each of these only if it knows it. They mean the same as in `Content`.
  level?: number;
  depth?: number;
  number?: number;
  checked?: boolean;
  language?: string;
  rows?: Cell[][];
}

/** The lines are in reading order. A region that comes without any claims the words in its box from the page's first layout. */
export type RegionWithLines = DetectedRegion & { lines: Line[] };

/** Makes a page's first layout. It always sees a page that reads from left to right, since layOut mirrors any other. */
export interface LayoutDetector {
  /** Returns the regions in reading order. Each word of the page must be in exactly one of them. */
  detect(page: PagePrimitives): RegionWithLines[];
  /** Finds the cells of lines that are known to be a table. There is at least one line. */
  tableOf(lines: Line[], page: PagePrimitives): Pick<DetectedRegion, 'box' | 'score'> & { rows: Cell[][] };
}

/** The kind, the attributes and the box of a block, as a region whose content is to be built anew. */
export function regionOf(block: Block): DetectedRegion {
  return { ...block, text: textOf(block), score: SURE, rows: undefined };
}
