// A long scan has one skew. Each slice alone would find another, or none, and a table's columns would then not meet at the cuts.
import { connectedComponents, rowRuns } from '../image/components';
import { median } from '../util/collections';
import { NO_DRAWING } from '../core/drawing';
import { IDENTITY, multiply } from '../core/geometry';
import type { Raster } from '../image/raster';
import { couldBeLetter } from '../extract/ink/chains';
import { findBackground } from '../extract/ink/background';
import { findSkew, MAX_LETTERS, MIN_LETTERS } from '../extract/ink/orientation';
import type { Slice } from './slices';
import { rotatePage } from '../extract/deskew';

// This many slices are enough to outvote one that holds a photo.
const MAX_SAMPLES = 5;
// Contrast on 0..255. Letters that are this dark are enough to tell the skew by.
const MIN_CONTRAST = 64;

/** Rotates all the slices by the skew that most of them have. A page with its own visible text has none. */
export function deskewSlices(slices: Slice[]): Slice[] {
  if (slices.length < 2 || slices.some(({ drawing }) => drawing?.glyphs.some(({ hidden }) => !hidden))) return slices;
  const stride = Math.ceil(slices.length / MAX_SAMPLES);
  const skews = slices.filter((_, at) => at % stride === 0).flatMap(({ raster }) => skewOf(raster) ?? []);
  const angle = median(skews);
  const isAgreed = skews.filter((skew) => Math.sign(skew) === Math.sign(angle)).length > skews.length / 2;
  return angle !== 0 && isAgreed ? slices.map((slice) => rotateSlice(slice, angle)) : slices;
}

/**
 * Returns nothing where there are too few letters. It does not use the marks of `Ink`, which erases the box around each rule,
 * and so gives level edges to the letters beside a sloping one.
 */
function skewOf(raster: Raster): number | undefined {
  const { width, height } = raster;
  const components = connectedComponents(
    rowRuns({ width, height, values: findBackground(raster).contrast }, MIN_CONTRAST),
  );
  const letters = components
    .filter((component) => couldBeLetter(component, Math.sqrt(width * height)))
    .slice(0, MAX_LETTERS);
  return letters.length < MIN_LETTERS ? undefined : findSkew(letters);
}

function rotateSlice(slice: Slice, angle: number): Slice {
  const { raster, drawing, toPage = IDENTITY } = slice;
  const rotated = rotatePage({ raster, drawing: drawing ?? NO_DRAWING, toRendered: IDENTITY }, angle);
  const toPixels = multiply(rotated.toRendered, [rotated.raster.width, 0, 0, rotated.raster.height, 0, 0]);
  const toShares = multiply([1 / raster.width, 0, 0, 1 / raster.height, 0, 0], toPixels);
  return { ...slice, raster: rotated.raster, drawing: drawing && rotated.drawing, toPage: multiply(toPage, toShares) };
}
