import type { Sharp, SharpOptions } from 'sharp';
import { causeOf, Failure } from '../document/failure';
import type { Box } from '../document/geometry';
import { CHANNELS, type Raster } from '../document/raster';
import type { FileType } from './fileType';
import type { Source } from './source';

// Up to this many times the size asked for, the model's own filter does all the shrinking.
const OVERSIZE = 2;
const PROBE_SIDE = 64;
const MID_GREY = 128;

/** sharp loads on first use, since a PDF without figures never needs it. */
async function load(input: Uint8Array, options: SharpOptions): Promise<Sharp> {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp(input, options);
}

export async function openImage(bytes: Uint8Array, type: FileType): Promise<Source> {
  const damaged = (error: unknown): never => {
    const cause = causeOf(error);
    throw new Failure(
      'input',
      cause.includes('pixel limit') ? 'the image has too many pixels' : `the ${type} image is damaged (${cause})`,
    );
  };
  const frame = (page: number): Promise<Sharp> => load(bytes, { page: page - 1, autoOrient: true, failOn: 'error' });
  const { pages = 1 } = await (await frame(1)).metadata().catch(damaged);
  // The frames of an animation are not pages.
  const pageCount = type === 'TIFF' ? pages : 1;
  // A file that is cut short has a good header. Decoding it now spares its owner a model download.
  if (pageCount === 1) await toRaster(await frame(1), PROBE_SIDE).catch(damaged);
  return {
    pageCount,
    sizeOf: async (page) => (await (await frame(page)).metadata().catch(damaged)).autoOrient,
    async render({ page, longestSide }) {
      const { autoOrient: size, hasAlpha } = await (await frame(page)).metadata().catch(damaged);
      const drawOn = async (background: string): Promise<Raster> =>
        toRaster((await frame(page)).flatten({ background }), OVERSIZE * longestSide).catch(damaged);
      const onWhite = await drawOn('white');
      // Light text on a clear background was made for a dark theme.
      const isLight = hasAlpha && onWhite.pixels.every((value) => value >= MID_GREY);
      return { ...size, raster: isLight ? await drawOn('black') : onWhite, lostPicture: false };
    },
    close: () => Promise.resolve(),
  };
}

async function toRaster(image: Sharp, maxSide: number): Promise<Raster> {
  const { data, info } = await image
    .resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
    .toColourspace('srgb')
    .raw({ depth: 'uchar' })
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, pixels: data };
}

export async function cropToPng(raster: Raster, box: Box): Promise<Uint8Array> {
  return (await crop(raster, box)).png().toBuffer();
}

/** For the screen, where time and size count more than exact pixels. It is shrunk to fit `longestSide`. */
export async function cropToJpeg(raster: Raster, box: Box, longestSide: number, quality: number): Promise<Uint8Array> {
  return (await crop(raster, box))
    .resize(longestSide, longestSide, { fit: 'inside', withoutEnlargement: true })
    .jpeg({ quality, optimiseCoding: false })
    .toBuffer();
}

/** The part of a page inside `box`, at least one pixel of it. */
async function crop({ width, height, pixels }: Raster, box: Box): Promise<Sharp> {
  const left = Math.min(width - 1, Math.floor(box[0] * width));
  const top = Math.min(height - 1, Math.floor(box[1] * height));
  const area = {
    left,
    top,
    width: Math.max(1, Math.ceil(box[2] * width) - left),
    height: Math.max(1, Math.ceil(box[3] * height) - top),
  };
  return (await load(pixels, { raw: { width, height, channels: CHANNELS } })).extract(area);
}
