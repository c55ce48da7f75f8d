// How a page looked. It is stored with the page, so that the document can be put together again when more pages are read.
import type { Box } from './geometry';

/** Of a region that holds writing, or a figure. */
export interface Cues {
  /** Of its font, in thousandths of the page's longer side. 0 where it has no writing. */
  size: number;
  lines: number;
  /** The size is an estimate from pixels, and the weight is unknown. */
  rough?: true;
  bold?: true;
  italic?: true;
  /** Its first word is bold, as a run-in heading or a table's header is. */
  opensBold?: true;
  /** In font sizes: how far its first line is set in, and the room that is left on its last. */
  indent?: number;
  room?: number;
  /** A heading's level among the file's bookmarks, and among its tags. */
  bookmark?: number;
  tag?: number;
  /** On 0..1 of the upright page, where the page is displayed turned. */
  box?: Box;
}

export interface PageCues {
  /** Of its running text, as in Cues. */
  size: number;
  /** The label that the file gives it. */
  label?: string;
  keepsFurniture?: true;
  /** In a portfolio, the number of its file's first page. Each file has its own furniture and outline. */
  fileStart?: number;
}
