import { clamp } from 'es-toolkit';
import type { PageBox } from '../core/geometry';
import { CHANNELS, type Raster } from '../image/raster';
import { encodePng } from './png';
import { loadImage } from './sharp';

export function cropToPng(raster: Raster, box: PageBox): Promise<Uint8Array> {
  return Promise.resolve(encodePng(crop(raster, box)));
}

/** Shrinks the crop to fit `longestSide`. It is for the screen, where time and size count more than exact pixels. */
export async function cropToJpeg(
  raster: Raster,
  box: PageBox,
  longestSide: number,
  quality: number,
): Promise<Uint8Array> {
  const { pixels, ...size } = crop(raster, box);
  return (await loadImage(pixels, { raw: { ...size, channels: CHANNELS } }))
    .resize(longestSide, longestSide, { fit: 'inside', withoutEnlargement: true })
    .jpeg({ quality, optimiseCoding: false })
    .toBuffer();
}

/** `box` is on 0..1 of the raster. The crop has at least one pixel. */
function crop(raster: Raster, box: PageBox): Raster {
  const [left, width] = spanOf(box[0], box[2], raster.width);
  const [top, height] = spanOf(box[1], box[3], raster.height);
  const pixels = new Uint8Array(CHANNELS * width * height);
  for (let y = 0; y < height; y++) {
    const start = CHANNELS * ((top + y) * raster.width + left);
    pixels.set(raster.pixels.subarray(start, start + CHANNELS * width), CHANNELS * width * y);
  }
  return { width, height, pixels };
}

function spanOf(from: number, to: number, side: number): [start: number, length: number] {
  const start = clamp(Math.floor(from * side), 0, side - 1);
  return [start, clamp(Math.ceil(to * side) - start, 1, side - start)];
}
