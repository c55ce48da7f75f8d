// Typographic features. They are stored with the page, so that the document can be assembled again when more pages are read.
import type { PageBox } from './geometry';

export interface RegionFeatures {
  /** The font size, in thousandths of the page's longer side. It is 0 where the region has no text. */
  size: number;
  lines: number;
  /** The size is an estimate from pixels, and the weight is unknown. */
  rough?: true;
  bold?: true;
  italic?: true;
  /** The first word is bold, as in a run-in heading or a table's header. */
  opensBold?: true;
  /** How far the first line is indented, in font sizes. */
  indent?: number;
  /** The room that is left at the end of the last line, in font sizes. */
  room?: number;
  /** A heading has this if its paragraph starts beside it. */
  runsIn?: true;
  /** The numbers that are printed beside a listing's first and last lines. */
  lineNumbers?: [first: number, last: number];
  /** How far a listing's leftmost line starts from its line numbers, or else from its column's edge, in characters. */
  inset?: number;
  /** The level that the file's bookmarks give this heading, from 1. */
  bookmark?: number;
  /** The level that the file's tags give this heading, from 1. */
  tag?: number;
  /** The box on 0..1 of the upright page. Only a page that is displayed turned has it. */
  box?: PageBox;
}

export interface PageFeatures {
  /** The font size of the running text, in thousandths of the page's longer side. */
  size: number;
  /** The page label that the file gives. */
  label?: string;
  /** The page was read with the option that keeps running headers and footers in the Markdown. */
  keepsFurniture?: true;
  /** In a portfolio, the number of the first page of this page's file. Each file has its own furniture and outline. */
  fileStart?: number;
}
