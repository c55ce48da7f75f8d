import type { FormerEdition } from '../../core/page';
import type { PageChange } from './write';

export interface MergeOptions {
  /** The user asked for these pages by number, so one whose text was all deleted comes back. */
  isChosen?: boolean;
  /** Stored pages past this number are gone from the source. */
  pageCount: number;
  /** The Markdown names these pages as unread, unless the result has them. */
  unread: readonly number[];
  /** The unread pages that this job will still read. By default it reads them all. */
  pending?: readonly number[];
  pageMarkers?: boolean;
}

export interface MergeReport {
  /** The ids of the regions that hold an edit, a deletion or a correction of the user's. */
  kept: string[];
  /** Maps the id that each new region was parsed with to its id in the result. A region that was not used has no entry. */
  ids: Map<string, string>;
}

/** A merge that is yet to be written. */
export type MergePlan = PageChange & MergeReport & { former?: FormerEdition };
