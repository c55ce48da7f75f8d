// What a preview shows.
import type { Matrix, PageBox, Point } from '../core/geometry';
import type { Page, ReadingState, Region, RegionKind, TableGrid } from '../core/page';
import type { Progress } from './progress';
import type { GridEdit } from './tableGrid';

/** A region with the user's edits, and with the flags that are left. */
export interface RegionView extends Region {
  /** This is absent once the region is in the Markdown, and is not being read. */
  state?: ReadingState;
  /** Text that the user added after it. */
  added?: string;
  /** The user has put its text among that of this other page. */
  hostPage?: number;
  /** In a conflict, this is the Markdown that the changed source has in its place. */
  rival?: string;
}

export interface PageView extends Pick<Page, 'number' | 'width' | 'height' | 'sourceHash' | 'failure'> {
  /** They are in the order of the Markdown. */
  regions: RegionView[];
  /** The ids of the regions whose text stands here, in order. It is present if some are of other pages. */
  hosted?: string[];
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
  canRedo?: boolean;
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

/** A step in the page's order, or a place beside another region of the page, by its id. */
export type Destination = 'up' | 'down' | { before: string } | { after: string };

/** The second part starts at a point of the page, at some text of the region's Markdown, or at an offset in that. */
export type SplitPlace = { at: Point } | { before: string } | { offset: number };

/**
 * `flag` counts among the region's current flags. Boxes and points are on 0..1 of the page.
 * `level` counts a heading's `#` marks, or how deep a list item lies, from 1.
 * A reading replaces text that the user has edited only with `replacesEdits`.
 */
export type Correction = { replacesEdits?: boolean } & (
  | { action: 'takeOther'; regionId: string; flag?: number }
  | { action: 'check'; regionId: string; flag?: number | number[] }
  | { action: 'retype'; regionId: string; flag: number; text: string }
  | { action: 'read'; regionId: string; kind?: RegionKind; level?: number; box?: PageBox }
  | { action: 'draw'; page: number; box: PageBox; kind?: RegionKind }
  | { action: 'setKind'; regionId: string; kind: RegionKind; level?: number }
  | { action: 'move'; regionId: string; to: Destination }
  | { action: 'split'; regionId: string; place: SplitPlace }
  // One id stands for that region and the next.
  | { action: 'merge'; regionIds: string[] }
  | { action: 'detach'; regionId: string }
  | { action: 'delete'; regionIds: string[] }
  // The edits apply to `grid`, or else to the table's present one.
  | { action: 'editTable'; regionId: string; grid?: TableGrid; edits?: GridEdit[] }
  | { action: 'resolve'; regionId: string; keep: 'mine' | 'new' }
  | { action: 'undo' }
  | { action: 'redo' }
);

/** What the preview needs to split a region, or to edit its grid. Its lengths are on 0..1 of the upright page. */
export interface RegionGeometry {
  toDisplayed: Matrix;
  /** The boxes of its words, in reading order. */
  words: PageBox[];
  /** Only a table has one. */
  grid?: TableGrid;
}

export interface Corrected {
  regionId?: string;
  /** Whether the Markdown's text changed. */
  changed: boolean;
  /** Nothing was done, since the reading would replace these edited texts. A deleted region's text is empty. */
  editsAtStake?: string[];
}
