import type { Block } from './block';
import type { Frame } from './frame';
import type { Box } from './geometry';
import type { Line } from './lines';

/** A block, with the lines that it was made from. */
export type DraftBlock = Block & {
  lines: Line[];
  /** The page model would read it better, or nothing else has read it. */
  needsModel: boolean;
};

/** A region before it is adjudicated: the block that the assembler built there, and the page model's readings of it so far. */
export interface Candidate {
  readonly draft: DraftBlock;
  readonly readings: readonly Block[];
}

/** What is drawn on a page, apart from its writing. */
interface PageMarks {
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

/** The input of layout analysis, in pixels of the upright raster. */
export interface PagePrimitives extends PageMarks {
  width: number;
  height: number;
  lines: Line[];
}

/** A page's first layout, with what it was made from. */
export interface PageLayout {
  primitives: PagePrimitives;
  /** In reading order. Each word of the page is in exactly one of them. */
  blocks: DraftBlock[];
}

/** A draft of a page, made without the page model. */
export interface PageAnalysis extends PageLayout, Frame {
  /** Stamps lie over the blocks, and are no part of the layout. */
  stamps: Block[];
  /** On a scan, most writing is known only from pixels. So it is on a screen of code or a chat, whose layout is sure. */
  sort: 'digital' | 'scan' | 'screen';
}

/** Whether a block of this kind also holds ink that is no word, so that its lines do not give its box or its content. */
export function isMoreThanText({ kind }: Pick<Block, 'kind'>): boolean {
  return kind === 'table' || kind === 'figure' || kind === 'formula';
}

/** Makes each list of a page's marks with `make`, which gets a function that picks that list from another page. */
export function marksBy(make: (boxesOf: (page: PageMarks) => Box[]) => Box[]): PageMarks {
  return {
    rules: { across: make(({ rules }) => rules.across), down: make(({ rules }) => rules.down) },
    fills: make(({ fills }) => fills),
    graphics: make(({ graphics }) => graphics),
    pictures: make(({ pictures }) => pictures),
    bars: make(({ bars }) => bars),
  };
}
