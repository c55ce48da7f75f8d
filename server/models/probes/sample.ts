// The built-in sample is a small page with one printed line.
import { inflateSync } from 'node:zlib';
import type { Box } from '../../core/geometry';
import { CHANNELS, WHITE, type Raster } from '../../image/raster';
import line from './sample.json';

const SIDE = 448;
const [LEFT, TOP] = [(SIDE - line.width) / 2, 64];

export const SAMPLE_TEXT = line.text;
export const SAMPLE_BOX: Box = [LEFT, TOP, LEFT + line.width, TOP + line.height];

export function samplePage(): Raster {
  const pixels = new Uint8Array(SIDE * SIDE * CHANNELS).fill(WHITE);
  inflateSync(Buffer.from(line.greys, 'base64')).forEach((grey, at) => {
    const start = ((TOP + Math.floor(at / line.width)) * SIDE + LEFT + (at % line.width)) * CHANNELS;
    pixels.fill(grey, start, start + CHANNELS);
  });
  return { width: SIDE, height: SIDE, pixels };
}
