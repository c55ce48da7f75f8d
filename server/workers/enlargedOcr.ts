import { scaleBox } from '../core/geometry';
import type { OcrEngine, TextLineBox } from '../image/ocr';
import type { Raster } from '../image/raster';

/** Gives an engine that is called in the pixels of a small rendering of a page, and looks at a large one. */
export function enlargedOcr(engine: OcrEngine, largeOf: (small: Raster) => Promise<Raster>): OcrEngine {
  return {
    async detect(small, area, scale) {
      const large = await largeOf(small);
      const [x, y] = [large.width / small.width, large.height / small.height];
      const found = await engine.detect(large, scaleBox(area, x, y), scale / y);
      return found.map((lineBox) => scaled(lineBox, 1 / x, 1 / y));
    },
    async read(small, lineBox, ...rest) {
      const large = await largeOf(small);
      return engine.read(large, scaled(lineBox, large.width / small.width, large.height / small.height), ...rest);
    },
  };
}

/** The two factors differ only by the rounding of the page's sides, so the angle stays. */
function scaled({ x, y, length, height, angle }: TextLineBox, across: number, down: number): TextLineBox {
  return { x: x * across, y: y * down, length: length * across, height: height * down, angle };
}
