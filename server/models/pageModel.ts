import type { Block } from '../document/block';
import type { Box } from '../document/geometry';
import type { ReadOptions } from '../document/options';
import type { PageStats, RegionKind } from '../document/page';
import type { PageImage } from '../document/pageImage';
import type { Watch } from '../document/progress';

/** A family's model, loaded. It holds one open page at a time. */
export interface PageModel {
  /** Pixels. A larger page would only be scaled down. */
  readonly longestSide: number;
  /** Encodes and prefills a page, which ends the page before it. */
  open(page: PageImage, options: ReadOptions, watch: Watch): Promise<OpenPage>;
}

/** A page whose prefix is in the cache. It can be read any number of times. */
export interface OpenPage {
  tiles: number;
  seconds: { vision: number; prefill: number };
  /** The model finds the regions and reads them. */
  read(watch: Watch): Promise<Reading>;
  /** Forks a branch for each box and reads them all in the same passes. Gives one block for each. */
  readBoxes(boxes: readonly BoxRequest[], watch: Watch): Promise<Reading>;
}

export interface BoxRequest {
  kind: RegionKind;
  box: Box;
}

export interface Reading extends Pick<PageStats, 'tokens' | 'passes' | 'branches' | 'drafters'> {
  blocks: Block[];
  /** The model's own words. */
  raw: string;
  seconds: number;
}
