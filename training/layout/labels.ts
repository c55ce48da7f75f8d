// What is known about the words of a training page.
import type { PagePrimitives } from '../../server/core/analysis';
import type { Box } from '../../server/core/geometry';

/** The sorts of document that pages are scored and weighted by. */
export const GENRES = [
  'paper',
  'book',
  'manual',
  'readme',
  'magazine',
  'newspaper',
  'transcript',
  'letter',
  'report',
  'statistics',
  'annualReport',
  'statement',
  'receipt',
  'form',
  'cv',
  'slides',
] as const;
export type Genre = (typeof GENRES)[number];

/**
 * `list` is one item with its marker. `furniture` is a running header or footer, a page number, a masthead, a download
 * stamp or a watermark. `figure` is lettering inside a figure. `body` is known only to be neither furniture nor a line number.
 */
export type LabelKind =
  | 'title'
  | 'heading'
  | 'text'
  | 'list'
  | 'caption'
  | 'footnote'
  | 'code'
  | 'formula'
  | 'table'
  | 'figure'
  | 'furniture'
  | 'lineNumber'
  | 'body';

/** Rows and columns count from 0. */
export interface CellPlace {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  header: boolean;
}

export interface Label {
  kind: LabelKind;
  /**
   * Words with the same number are one region. A paragraph keeps its number where it runs on into another column.
   * Without it, the grouping is unknown.
   */
  region?: number;
  /** Each cell of a table has a label of its own, and all have the table's `region`. */
  cell?: CellPlace;
}

/** Whether the reading order is that of the regions' numbers, that in which the file draws them, or is not known. */
export type OrderSource = 'regions' | 'file' | 'unknown';

/** One labelled page. */
export interface Example {
  /** The name of its template, or of the real document's family. */
  template: string;
  genre: Genre;
  /** Its words have no glyphs. */
  primitives: PagePrimitives;
  /** One for each of `wordsOf(primitives.lines)`, and null where nothing is known. */
  labels: (Label | null)[];
  /** The box of each figure, in the pixels of `primitives`. It is absent where the page's figures are not known. */
  figures?: { region: number; box: Box }[];
  order: OrderSource;
}
