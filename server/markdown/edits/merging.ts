import type { Page } from '../../core/page';
import type { Part } from './write';

export interface Merging {
  /** The user asked for these very pages, so one whose text was all deleted comes back. */
  isChosen?: boolean;
  /** Earlier pages past it are gone from the source. */
  pageCount: number;
  /** The pages that the Markdown names as unread, unless the result has them. */
  unread: readonly number[];
  /** Those of them that this job will still read. By default it reads them all. */
  pending?: readonly number[];
  pageMarkers?: boolean;
}

/** A merge that is yet to be written. */
export interface Merged {
  pages: Page[];
  parts: Part[];
  /** The ids of the regions that hold an edit, a deletion or a correction of the user's. */
  kept: string[];
  /** For each new region that is in the result, by the id that it was parsed with: the id that it has now. */
  ids: Map<string, string>;
}
