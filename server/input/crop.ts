import type { Sharp } from 'sharp';
import type { PageBox } from '../core/geometry';
import { CHANNELS, type Raster } from '../image/raster';
import { loadImage } from './sharp';

export async function cropToPng(raster: Raster, box: PageBox): Promise<Uint8Array> {
  return (await crop(raster, box)).png().toBuffer();
}

/** Shrinks the crop to fit `longestSide`. It is for the screen, where time and size count more than exact pixels. */
export async function cropToJpeg(
  raster: Raster,
  box: PageBox,
  longestSide: number,
  quality: number,
): Promise<Uint8Array> {
  return (await crop(raster, box))
    .resize(longestSide, longestSide, { fit: 'inside', withoutEnlargement: true })
    .jpeg({ quality, optimiseCoding: false })
    .toBuffer();
}

/** `box` is on 0..1 of the raster. The crop has at least one pixel. */
async function crop({ width, height, pixels }: Raster, box: PageBox): Promise<Sharp> {
  const left = Math.min(width - 1, Math.floor(box[0] * width));
  const top = Math.min(height - 1, Math.floor(box[1] * height));
  const area = {
    left,
    top,
    width: Math.max(1, Math.ceil(box[2] * width) - left),
    height: Math.max(1, Math.ceil(box[3] * height) - top),
  };
  return (await loadImage(pixels, { raw: { width, height, channels: CHANNELS } })).extract(area);
}
