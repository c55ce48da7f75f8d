// Turns a canvas into a picture with the habits of some display or file format.
import { loadImage, type Canvas } from '@napi-rs/canvas';
import { CHANNELS, WHITE, type Raster } from '../../server/image/raster';
import { warp } from '../../server/image/warp';
import type { Chance } from './text';

const RGBA = 4;
// FreeType's default and light filters for subpixel rendering.
const LCD_FILTERS = [
  [0.03, 0.3, 0.34, 0.3, 0.03],
  [0, 1 / 3, 1 / 3, 1 / 3, 0],
];

/** With 3 `subpixels`, each channel comes from its own column of the canvas, as on an LCD. */
export async function rasterOf(canvas: Canvas, subpixels: number, chance: Chance): Promise<Raster> {
  const context = canvas.getContext('2d');
  if (subpixels === 1 && chance.is(0.14)) {
    context.resetTransform();
    context.drawImage(await loadImage(canvas.toBuffer('image/jpeg', chance.whole(60, 92))), 0, 0);
  }
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  const [width, height] = [canvas.width / subpixels, canvas.height];
  const pixels = new Uint8Array(width * height * CHANNELS);
  const filter = chance.pick(LCD_FILTERS);
  // Renderers blend with different gammas, which makes type heavier or lighter.
  const gamma = Math.exp(chance.between(-0.35, 0.35));
  const curve = Uint8Array.from({ length: WHITE + 1 }, (_, value) => WHITE * (value / WHITE) ** gamma + 0.5);
  const last = data.length / RGBA - 1;
  for (let at = 0; at < width * height; at++) {
    for (let channel = 0; channel < CHANNELS; channel++) {
      let value = subpixels === 1 ? data[at * RGBA + channel] : 0;
      for (let tap = 0; subpixels > 1 && tap < filter.length; tap++)
        value += filter[tap] * data[Math.min(last, Math.max(0, at * subpixels + channel + tap - 2)) * RGBA + channel];
      pixels[at * CHANNELS + channel] = curve[Math.round(value)];
    }
  }
  const raster = { width, height, pixels };
  if (!chance.is(0.12)) return raster;
  // A picture that was resized is blurred. The two shifts cancel.
  const [x, y] = [chance.between(0, 0.3), chance.between(0, 0.3)];
  return warp(warp(raster, width, height, [1, 0, 0, 1, x, y]), width, height, [1, 0, 0, 1, -x, -y]);
}
