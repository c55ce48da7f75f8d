import type { ReadOptions } from '../api/options';
import type { Monitor } from '../api/progress';
import type { ModelTask, Reply } from '../api/task';
import type { Block } from '../core/block';
import type { Box } from '../core/geometry';
import type { LayoutHints } from '../core/layoutHints';
import type { DecodeCounts, RegionKind } from '../core/page';
import type { Raster } from '../image/raster';

/** A family's model, loaded. Several pages may be open and at work at once. */
export interface PageModel {
  /** Encodes and prefills a page. */
  open(page: PageInput, options: ReadOptions, monitor: Monitor): Promise<OpenPage>;
  /** A model performs only the tasks that its card lists. Only `ask` has more than one picture. */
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
  /** Reads the boxes side by side where the model can, and gives one block for each. */
  readBoxes(boxes: readonly BoxRequest[], monitor: Monitor): Promise<Reading>;
  /** Frees its part of the cache. No reading may be running. */
  close(): void;
}

export interface BoxRequest {
  kind: RegionKind;
  box: Box;
}

/** What the model made of a page, or of some of its boxes. */
export interface Reading extends DecodeCounts {
  blocks: Block[];
  /** The output as the model wrote it, with its tags. */
  raw: string;
  /** The number of pictures that were encoded beyond those of `open`, such as crops. */
  tiles?: number;
  seconds: number;
}
