// A long scan has one skew. Each strip alone would find another, or none, and a table's columns would then not meet at the cuts.
import { connectedComponents, rowRuns } from '../image/components';
import { median } from '../util/collections';
import { NO_DRAWING } from '../core/drawing';
import { IDENTITY, multiply } from '../core/geometry';
import type { Raster } from '../image/raster';
import { couldBeLetter } from '../extract/ink/chains';
import { findBackground } from '../extract/ink/background';
import { findSkew, MAX_LETTERS, MIN_LETTERS } from '../extract/ink/orientation';
import type { Part } from './slices';
import { rotatePage } from '../extract/deskew';

// Enough strips to outvote one that holds a photo.
const MAX_SAMPLES = 5;
// On 0..255. Letters that are this dark are enough to tell the skew by.
const MIN_CONTRAST = 64;

/** Turns all the strips by the skew that most of them have. A page with its own visible text has none. */
export function deskewSlices(strips: Part[]): Part[] {
  if (strips.length < 2 || strips.some(({ drawing }) => drawing?.glyphs.some(({ hidden }) => !hidden))) return strips;
  const stride = Math.ceil(strips.length / MAX_SAMPLES);
  const turns = strips.filter((_, at) => at % stride === 0).flatMap(({ raster }) => levellingTurn(raster) ?? []);
  const angle = median(turns);
  const isAgreed = turns.filter((turn) => Math.sign(turn) === Math.sign(angle)).length > turns.length / 2;
  return angle !== 0 && isAgreed ? strips.map((strip) => turned(strip, angle)) : strips;
}

/** Undefined with too few letters. Ink's marks won't do: it erases the box around a rule, which gives letters at a sloping one level edges. */
function levellingTurn(raster: Raster): number | undefined {
  const { width, height } = raster;
  const components = connectedComponents(
    rowRuns({ width, height, values: findBackground(raster).contrast }, MIN_CONTRAST),
  );
  const letters = components
    .filter((component) => couldBeLetter(component, Math.sqrt(width * height)))
    .slice(0, MAX_LETTERS);
  return letters.length < MIN_LETTERS ? undefined : findSkew(letters);
}

function turned(strip: Part, angle: number): Part {
  const { raster, drawing, toPage = IDENTITY } = strip;
  const sheet = rotatePage({ raster, drawing: drawing ?? NO_DRAWING, toRendered: IDENTITY }, angle);
  const toPixels = multiply(sheet.toRendered, [sheet.raster.width, 0, 0, sheet.raster.height, 0, 0]);
  const toShares = multiply([1 / raster.width, 0, 0, 1 / raster.height, 0, 0], toPixels);
  return { ...strip, raster: sheet.raster, drawing: drawing && sheet.drawing, toPage: multiply(toPage, toShares) };
}
