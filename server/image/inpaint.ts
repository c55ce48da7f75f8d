import { grow, intersection, type Box } from '../core/geometry';
import { pixelRange } from './mask';
import { CHANNELS, greyAt, type Raster } from './raster';

// Greys on 0..255 between a rule and the paper beside it.
const MIN_CONTRAST = 24;
// In margins. A letter's stroke is shorter than this, and a rule that meets a box is longer.
const MIN_RULE_LENGTH = 8;

/**
 * Paints boxes out, in place. It gives the boxes, and `margin` pixels around each, the colour of the paper beside them. Rules that meet a box are drawn on through it.
 * `grain` is the spread of the paper's greys.
 */
export function paintOut(raster: Raster, boxes: readonly Box[], margin: number, grain: number): void {
  const offsetOf = (x: number, y: number): number => CHANNELS * (y * raster.width + x);
  const copy = (from: number, x: number, y: number): unknown =>
    raster.pixels.copyWithin(offsetOf(x, y), from, from + CHANNELS);
  const areas = boxes.map((box) => {
    const [left, top, right, bottom] = intersection(grow(box, margin), [1, 1, raster.width - 1, raster.height - 1]).map(
      Math.round,
    );
    const around = [
      ...pixelRange(left, right).flatMap((x) => [top - 1, bottom].map((y) => ({ x, y }))),
      ...pixelRange(top, bottom).flatMap((y) => [left - 1, right].map((x) => ({ x, y }))),
    ].sort((a, b) => greyAt(raster, a.x, a.y) - greyAt(raster, b.x, b.y));
    // Much of what lies around a box may be rules, letters or other boxes, all of which are darker than the paper.
    const lightest = greyAt(raster, around[around.length - 1].x, around[around.length - 1].y);
    const light = around.filter(({ x, y }) => lightest - greyAt(raster, x, y) <= grain);
    const paper = light[light.length >> 1];
    const colour = raster.pixels.slice(offsetOf(paper.x, paper.y), offsetOf(paper.x + 1, paper.y));
    return { left, top, right, bottom, colour, grey: greyAt(raster, paper.x, paper.y) };
  });
  for (const { left, top, right, bottom, colour } of areas) {
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) raster.pixels.set(colour, offsetOf(x, y));
  }

  const steps = pixelRange(0, Math.ceil(MIN_RULE_LENGTH * margin));
  for (const { left, top, right, bottom, grey } of areas) {
    const isRule = (x: number, y: number, dx: number, dy: number): boolean =>
      steps.every((step) => grey - greyAt(raster, x + step * dx, y + step * dy) > MIN_CONTRAST);
    for (const y of pixelRange(top, bottom)) {
      const from = isRule(left - 1, y, -1, 0) ? left - 1 : isRule(right, y, 1, 0) ? right : undefined;
      if (from !== undefined) for (let x = left; x < right; x++) copy(offsetOf(from, y), x, y);
    }
    for (const x of pixelRange(left, right)) {
      const from = isRule(x, top - 1, 0, -1) ? top - 1 : isRule(x, bottom, 0, 1) ? bottom : undefined;
      if (from !== undefined) for (let y = top; y < bottom; y++) copy(offsetOf(x, from), x, y);
    }
  }
}
