import type { Plane } from '../../image/components';

/** The detector takes only sides that are a multiple of this many pixels. */
export const DETECTOR_STRIDE = 32;
/** A band has about this many pixels, since the detector holds 240 bytes for each. */
const BAND_PIXELS = 0.55e6;
/** A band overlaps its neighbours by this many pixels, which only give context. */
const MARGIN = 32;

export interface Band {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Maps the probability of text, on 0..255, in bands across the longer side. Both sides are multiples of the stride. */
export async function mapInBands(
  width: number,
  height: number,
  mapBand: (band: Band) => Promise<Float32Array>,
): Promise<Plane> {
  const values = new Uint8Array(width * height);
  const isTall = height >= width;
  const [long, short] = isTall ? [height, width] : [width, height];
  const count =
    long * short <= BAND_PIXELS ? 1 : Math.ceil(long / Math.max(4 * MARGIN, BAND_PIXELS / short - 2 * MARGIN));
  const seam = (index: number): number => Math.round((long * index) / count / DETECTOR_STRIDE) * DETECTOR_STRIDE;
  for (let index = 0; index < count; index++) {
    const [from, to] = [seam(index), seam(index + 1)];
    const start = Math.max(0, from - MARGIN);
    const length = Math.min(long, to + MARGIN) - start;
    const band = isTall
      ? { left: 0, top: start, width, height: length }
      : { left: start, top: 0, width: length, height };
    const map = await mapBand(band);
    const [left, top, right, bottom] = isTall ? [0, from, width, to] : [from, 0, to, height];
    for (let y = top; y < bottom; y++) {
      const row = (y - band.top) * band.width - band.left;
      for (let x = left; x < right; x++) values[y * width + x] = 255 * map[row + x];
    }
  }
  return { width, height, values };
}
