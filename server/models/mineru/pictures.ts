// Prepares the pixels that the tower gets, as the published two-step script does.
import type { Addon } from '../../../kernels/native/addon';
import { MERGE } from '../../../kernels/onnx/vit/spec';
import type { Matrix } from '../../core/geometry';
import { WHITE, type Raster } from '../../image/raster';
import { warp } from '../../image/warp';
import { cutOut, fittedSize, pad, roundToEven } from '../vision/pictures';
import { BICUBIC, resample } from '../vision/resample';
import { PATCH } from './architecture';
import type { LayoutRegion } from './layout';

const LAYOUT_SIDE = 1036;
/** A square with this many pixels a side is one row of the prompt. */
const STEP = MERGE * PATCH;
const CROP_LIMITS = { step: STEP, least: 4 * STEP ** 2, most: 2048 * STEP ** 2 };
const MAX_ASPECT = 50;

export function layoutPicture(page: Raster, addon?: Addon): Raster {
  return resample(page, LAYOUT_SIDE, LAYOUT_SIDE, addon, BICUBIC);
}

export function cropPicture(
  page: Raster,
  { box, quarterTurns }: Pick<LayoutRegion, 'box' | 'quarterTurns'>,
  addon?: Addon,
): Raster {
  let crop = cutOut(page, box);
  for (let turn = 0; turn < quarterTurns; turn++) crop = turnedAnticlockwise(crop);
  crop = padded(crop);
  const scale = Math.max(1, STEP / Math.min(crop.width, crop.height));
  crop = resample(crop, roundToEven(crop.width * scale), roundToEven(crop.height * scale), addon, BICUBIC);
  return resample(crop, ...fittedSize(crop, CROP_LIMITS), addon, BICUBIC);
}

function turnedAnticlockwise(raster: Raster): Raster {
  const toSource: Matrix = [0, 1, -1, 0, raster.width, 0];
  return warp(raster, raster.height, raster.width, toSource);
}

/** A thin strip gets white on both sides. */
function padded(strip: Raster): Raster {
  const least = Math.ceil(Math.max(strip.width, strip.height) / MAX_ASPECT);
  const [width, height] = [Math.max(strip.width, least), Math.max(strip.height, least)];
  return pad(strip, width, height, WHITE, [(width - strip.width) >> 1, (height - strip.height) >> 1]);
}
