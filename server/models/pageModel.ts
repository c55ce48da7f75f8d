import type { Block } from '../core/block';
import type { Box } from '../core/geometry';
import type { LayoutHints } from '../core/layoutHints';
import type { ReadOptions } from '../api/options';
import type { DecodeCounts, RegionKind } from '../core/page';
import type { Raster } from '../image/raster';
import type { Monitor } from '../api/progress';
import type { ModelTask, Reply } from '../api/task';

/** A family's model, loaded. Several pages may be open and at work at once. */
export interface PageModel {
  /** Encodes and prefills a page. */
  open(page: PageInput, options: ReadOptions, monitor: Monitor): Promise<OpenPage>;
  /** Only for the tasks that its card lists. Only `ask` has more than one picture. */
  perform?(modelTask: ModelTask, pictures: readonly Raster[], options: ReadOptions, monitor: Monitor): Promise<Reply>;
}

/** Boxes, also those that come back, are in the raster's pixels. */
export interface PageInput {
  raster: Raster;
  hints: LayoutHints;
  /** Where only these will be read, the rest of the page need not be encoded. */
  only?: readonly Box[];
}

/** A page whose prefix is in the cache. It can be read any number of times. */
export interface OpenPage {
  tiles: number;
  seconds: { vision: number; prefill: number };
  /** The model finds the regions and reads them. */
  read(monitor: Monitor): Promise<Reading>;
  /** Forks a branch for each box and reads them all in the same passes. Gives one block for each. */
  readBoxes(boxes: readonly BoxRequest[], monitor: Monitor): Promise<Reading>;
  /** Frees its part of the cache. No reading may be running. */
  close(): void;
}

export interface BoxRequest {
  kind: RegionKind;
  box: Box;
}

export interface Reading extends DecodeCounts {
  blocks: Block[];
  /** The model's own words. */
  raw: string;
  /** The pictures that it encoded beyond those of `open`, such as crops. */
  tiles?: number;
  seconds: number;
}
