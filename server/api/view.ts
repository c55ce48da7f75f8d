// What a preview shows.
import type { PageBox } from '../core/geometry';
import type { Page, ReadingState, Region, RegionKind } from '../core/page';
import type { Progress } from './progress';

/** A region with the user's edits, and with the flags that are left. */
export interface RegionView extends Region {
  /** This is absent once the region is in the Markdown, and is not being read. */
  state?: ReadingState;
  /** Text that the user added after it. */
  added?: string;
}

export interface PageView extends Pick<Page, 'number' | 'width' | 'height' | 'sourceHash' | 'failure'> {
  regions: RegionView[];
  /** Text that the user added before its first region. */
  added?: string;
  /** The page is not in the Markdown yet, so it can't be corrected. */
  isDraft?: boolean;
}

export interface ViewSummary {
  markdownPath: string;
  pageCount: number;
  /** The first page's size, which stands for pages that are not parsed. */
  width: number;
  height: number;
  /** How many pages the Markdown holds. */
  parsed: number;
  sourceChanged: boolean;
  /** This changes whenever the source file does. */
  sourceStamp?: string;
  /** Why the source can't be shown. */
  problem?: string;
  /** This is present while a parse or a correction runs. */
  progress?: Progress;
  /** This is present if the last correction can be undone. One that left the text as it was is `silent`, and unknown to the editor's own Undo. */
  undo?: 'edit' | 'silent';
}

/** `pages` are those that changed, or with `isWhole`, all. A page that is in `dropped` has nothing to show any more. */
export interface ViewUpdate {
  summary: ViewSummary;
  pages: PageView[];
  dropped: number[];
  isWhole: boolean;
}

/** A place in a region: one of its current flags, or a table's cell, counted through its rows. */
export interface Spot {
  flag?: number;
  cell?: number;
}

/**
 * `flag` counts among the region's current flags. Boxes are on 0..1 of the page.
 * A reading replaces text that the user has edited only with `replacesEdits`.
 */
export type Correction =
  | { action: 'takeOther'; regionId: string; flag?: number }
  | { action: 'check'; regionId: string; flag?: number | number[] }
  | { action: 'read'; regionId: string; kind?: RegionKind; box?: PageBox; replacesEdits?: boolean }
  | { action: 'draw'; page: number; box: PageBox; kind?: RegionKind; replacesEdits?: boolean }
  | { action: 'undo' };

export interface Corrected {
  regionId?: string;
  /** Whether the Markdown's text changed. */
  changed: boolean;
  /** Nothing was done, since the reading would replace these edited texts. A deleted region's text is empty. */
  editsAtStake?: string[];
}
