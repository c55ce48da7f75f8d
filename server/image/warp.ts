import type { Matrix } from '../core/geometry';
import { CHANNELS, type Raster } from './raster';

/** Applies an affine warp with bilinear sampling. `toSource` maps the result's pixels to the source's, whose edge is repeated outwards. */
export function warp(source: Raster, width: number, height: number, toSource: Matrix): Raster {
  const [a, b, c, d, e, f] = toSource;
  const { pixels: from, width: sourceWidth, height: sourceHeight } = source;
  // Shrinking takes several samples for a pixel, or thin strokes would drop out.
  const samples = Math.max(1, Math.round(Math.max(Math.hypot(a, b), Math.hypot(c, d)) + 0.1));
  const pixels = new Uint8Array(width * height * CHANNELS);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += CHANNELS) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let row = 0; row < samples; row++) {
        for (let column = 0; column < samples; column++) {
          const u = x + (column + 0.5) / samples;
          const v = y + (row + 0.5) / samples;
          const sourceX = Math.min(sourceWidth - 1, Math.max(0, a * u + c * v + e - 0.5));
          const sourceY = Math.min(sourceHeight - 1, Math.max(0, b * u + d * v + f - 0.5));
          const right = sourceX - (sourceX | 0);
          const down = sourceY - (sourceY | 0);
          const at = ((sourceY | 0) * sourceWidth + (sourceX | 0)) * CHANNELS;
          const beside = right > 0 ? at + CHANNELS : at;
          const step = down > 0 ? sourceWidth * CHANNELS : 0;
          const w3 = right * down;
          const w2 = down - w3;
          const w1 = right - w3;
          const w0 = 1 - right - w2;
          red += from[at] * w0 + from[beside] * w1 + from[at + step] * w2 + from[beside + step] * w3;
          green += from[at + 1] * w0 + from[beside + 1] * w1 + from[at + step + 1] * w2 + from[beside + step + 1] * w3;
          blue += from[at + 2] * w0 + from[beside + 2] * w1 + from[at + step + 2] * w2 + from[beside + step + 2] * w3;
        }
      }
      pixels[to] = red / (samples * samples) + 0.5;
      pixels[to + 1] = green / (samples * samples) + 0.5;
      pixels[to + 2] = blue / (samples * samples) + 0.5;
    }
  }
  return { width, height, pixels };
}
