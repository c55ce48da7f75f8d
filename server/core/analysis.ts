import type { Block } from './block';
import type { Box, Matrix } from './geometry';
import type { Line } from './lines';

/** A block, with the evidence that it was made from. */
export type DraftBlock = Block & {
  lines: Line[];
  /** The page model would read it better, or nothing else has read it. */
  needsModel: boolean;
};

/** What the layout of a page is worked out from. Pixels of the upright raster. */
export interface PagePrimitives {
  width: number;
  height: number;
  lines: Line[];
  rules: { across: Box[]; down: Box[] };
  /** Patches of another colour than the paper. */
  fills: Box[];
  /** Ink that is not writing. */
  graphics: Box[];
  /** Where a PDF places its pictures. */
  pictures: Box[];
  /** Flat strokes, which may be the bars of fractions. */
  bars: Box[];
}

/** A page's first layout, with what it was made from. */
export interface PageLayout {
  primitives: PagePrimitives;
  /** In reading order. Each word of the page is in exactly one of them. */
  blocks: DraftBlock[];
}

/** A draft of a page, made without the page model. */
export interface PageAnalysis extends PageLayout {
  /** They lie over the blocks, and are no part of the layout. */
  stamps: Block[];
  /** `scan`: most writing is known only from pixels. `doubtful`: the text is sure, and the layout is not. */
  sort: 'digital' | 'doubtful' | 'scan';
  /** From the upright raster's pixels to 0..1 of the page as displayed. */
  toDisplayed: Matrix;
}
