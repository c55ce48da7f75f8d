import { readFile } from 'node:fs/promises';
import { heightOf, widthOf } from '../../core/geometry';
import type { OcrEngine } from '../../image/ocr';
import { warp } from '../../image/warp';
import { DETECTOR_STRIDE, mapInBands } from './bands';
import { lineBoxesOf } from './detection';
import { normalisationOf, openMapper, unreadable, type Host } from './networks';

const NORMALISATION = normalisationOf([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]);

export async function loadDetector(host: Host, path: string): Promise<OcrEngine['detect']> {
  const mapOf = await readFile(path)
    .then((model) => openMapper(host, model, NORMALISATION))
    .catch(unreadable(path));

  return async (page, area, scale) => {
    const [width, height] = [widthOf(area), heightOf(area)].map(
      (side) => Math.ceil((side * scale) / DETECTOR_STRIDE) * DETECTOR_STRIDE,
    );
    const map = await mapInBands(width, height, (band) => {
      const [left, top] = [area[0] + band.left / scale, area[1] + band.top / scale];
      return mapOf(warp(page, band.width, band.height, [1 / scale, 0, 0, 1 / scale, left, top]));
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
