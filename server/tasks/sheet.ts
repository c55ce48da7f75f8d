import { heightOf, widthOf, type Box } from '../core/geometry';
import type { Raster } from '../image/raster';
import type { ModelTask, Reply } from '../api/task';
import type { TaskFlag } from '../api/taskResult';
import { warp } from '../image/warp';
import type { PageText } from './pageText';

/** A page at hand. `width` and `height` are as displayed, and the raster is upright. */
export interface Sheet extends PageText {
  width: number;
  height: number;
  raster: Raster;
}

/** The model, for a task that its card lists. */
export type Perform = (modelTask: ModelTask, pictures: Raster[]) => Promise<Reply>;

export function endingFlags({ isTruncated }: Reply): TaskFlag[] {
  return isTruncated ? [{ code: 'truncated', message: 'The model stopped before it had finished.' }] : [];
}

/** `box` is in the raster's pixels. */
export function cutOut(raster: Raster, box: Box, scale = 1): Raster {
  const [width, height] = [widthOf(box), heightOf(box)].map((side) => Math.max(1, Math.round(scale * side)));
  return warp(raster, width, height, [1 / scale, 0, 0, 1 / scale, Math.round(box[0]), Math.round(box[1])]);
}
