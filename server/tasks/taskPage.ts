import { heightOf, widthOf, type Box } from '../core/geometry';
import type { Raster } from '../image/raster';
import type { ModelTask, Reply } from '../api/task';
import type { TaskFlag } from '../api/taskResult';
import { warp } from '../image/warp';
import type { PageText } from './pageText';

/** A page that a task works on. `width` and `height` are as displayed, and the raster is upright. */
export interface TaskPage extends PageText {
  width: number;
  height: number;
  raster: Raster;
}

/** A question may cover several files, so its pages carry their file's name. */
export type NamedPage = TaskPage & { source: string };

/** Runs the page model on a task that its card lists. */
export type RunModel = (modelTask: ModelTask, pictures: Raster[]) => Promise<Reply>;

export function truncationFlags({ isTruncated }: Reply): TaskFlag[] {
  return isTruncated ? [{ code: 'truncated', message: 'The model stopped before it had finished.' }] : [];
}

/** `box` is in the raster's pixels. */
export function cutOut(raster: Raster, box: Box, scale = 1): Raster {
  const [width, height] = [widthOf(box), heightOf(box)].map((side) => Math.max(1, Math.round(scale * side)));
  return warp(raster, width, height, [1 / scale, 0, 0, 1 / scale, Math.round(box[0]), Math.round(box[1])]);
}
