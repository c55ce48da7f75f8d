import { readFile } from 'node:fs/promises';
import { heightOf, widthOf } from '../../core/geometry';
import type { OcrEngine } from '../../image/ocr';
import { warp } from '../../image/warp';
import { DETECTOR_STRIDE, mapInBands } from './bands';
import { lineBoxesOf } from './detection';
import { feedOf, levelsOf, openNetwork, unreadable, type Host } from './networks';

const LEVELS = levelsOf([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]);

export async function loadDetector(host: Host, path: string): Promise<OcrEngine['detect']> {
  const session = await readFile(path)
    .then((model) => openNetwork(host, model))
    .catch(unreadable(path));

  return async (page, area, scale) => {
    const [width, height] = [widthOf(area), heightOf(area)].map(
      (side) => Math.ceil((side * scale) / DETECTOR_STRIDE) * DETECTOR_STRIDE,
    );
    const map = await mapInBands(width, height, async (band) => {
      const [left, top] = [area[0] + band.left / scale, area[1] + band.top / scale];
      const image = warp(page, band.width, band.height, [1 / scale, 0, 0, 1 / scale, left, top]);
      const outputs = await session.run(feedOf(host, session, [image], LEVELS));
      return outputs[session.outputNames[0]].data as Float32Array;
    });
    return lineBoxesOf(map)
      .map(({ x, y, length, height, angle }) => ({
        x: area[0] + x / scale,
        y: area[1] + y / scale,
        length: length / scale,
        height: height / scale,
        angle,
      }))
      .filter(({ x, y }) => x < area[2] && y < area[3]);
  };
}
