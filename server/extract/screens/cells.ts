// Cuts the cells of a monospace grid out of a picture, in the form that the cell network is trained on.
import { clamp, memoize } from 'es-toolkit';
import { CHANNELS, greyOf, WHITE, type Raster } from '../../image/raster';
import { quantile } from '../../util/collections';

/** The size to which each cell is resampled. */
export const CELL = { width: 12, height: 24 };
export const CELL_PIXELS = CELL.width * CELL.height;
// In rises, from the baseline: what is resampled, and the part of it that neighbouring rows stay out of.
const WINDOW = { above: 1.3, below: 0.5 };
const BODY = { above: 1.1, below: 0.36 };
// The greys of one bin of the histogram whose mode is the background.
const BIN_GREYS = 6;
// On 0..255. A cell with less contrast is blank.
const MIN_CONTRAST = 14;
// The share of the inked cells that are paler than the usual ink.
const USUAL_INK = 0.8;
// A cell under this share of the usual contrast stays pale, which tells an indent guide from a bar.
const PALE = 0.45;

/** A monospaced font's size, in pixels. `pitch` is a cell's width, and `rise` the height of tall letters over the baseline. */
export interface Type {
  pitch: number;
  rise: number;
}

/** A row of `count` cells. `left` and `baseline` are in pixels. */
export interface Strip {
  left: number;
  baseline: number;
  count: number;
}

/** A cell's contrast with its own background, row by row, on 0..255. So themes, colours and selections look alike. */
export interface Patch {
  pixels: Uint8Array;
  /** The greatest contrast in the picture, on 0..255. It is 0 for a blank cell. */
  contrast: number;
}

/** Gives, for each patch of a row, the log probability of each character of `ALPHABET`. */
export type CellNetwork = (row: readonly Patch[]) => Float32Array[];

export const BLANK: Patch = { pixels: new Uint8Array(CELL_PIXELS), contrast: 0 };

export function cutCells(raster: Raster, type: Type, strips: readonly Strip[]): Patch[][] {
  return strips.map(cellCutter(raster, type, strips));
}

/** Cuts each strip when it is first asked for. `samples` show the usual contrast of the ink. */
export function cellCutter(raster: Raster, type: Type, samples: readonly Strip[]): (strip: Strip) => Patch[] {
  const cut = memoize(({ left, baseline, count }: Strip) =>
    Array.from({ length: count }, (_, column) => cutCell(raster, type, left + column * type.pitch, baseline)),
  );
  const contrasts = samples.flatMap((strip) => cut(strip)).flatMap((patch) => (patch === BLANK ? [] : patch.contrast));
  const least = PALE * (quantile(contrasts, USUAL_INK) || 0);
  return memoize((strip: Strip) => {
    for (const { pixels, contrast } of cut(strip).filter((patch) => patch !== BLANK)) {
      const gain = WHITE / Math.max(least, contrast);
      for (let at = 0; at < CELL_PIXELS; at++) pixels[at] = Math.min(WHITE, pixels[at] * gain);
    }
    return cut(strip);
  });
}

function cutCell(raster: Raster, { pitch, rise }: Type, left: number, baseline: number): Patch {
  const { width, height, pixels } = raster;
  const [x0, x1] = [left, left + pitch].map((x) => clamp(Math.round(x), 0, width));
  const [y0, y1] = [baseline - BODY.above * rise, baseline + BODY.below * rise].map((y) =>
    clamp(Math.round(y), 0, height),
  );
  const background = backgroundOf(raster, x0, y0, x1, y1);
  if (!background) return BLANK;

  const [red, green, blue] = background;
  const top = baseline - WINDOW.above * rise;
  const tall = (WINDOW.above + WINDOW.below) * rise;
  // The plane has a margin for the interpolation, and is blank outside the picture.
  const [planeLeft, planeTop] = [Math.floor(left) - 1, Math.floor(top) - 1];
  const [across, down] = [Math.ceil(pitch) + 3, Math.ceil(tall) + 3];
  const plane = new Uint8Array(across * down);
  let contrast = 0;
  for (let y = Math.max(0, planeTop); y < Math.min(height, planeTop + down); y++) {
    for (let x = Math.max(0, planeLeft); x < Math.min(width, planeLeft + across); x++) {
      const at = (y * width + x) * CHANNELS;
      const value = greyOf(
        Math.abs(pixels[at] - red),
        Math.abs(pixels[at + 1] - green),
        Math.abs(pixels[at + 2] - blue),
      );
      plane[(y - planeTop) * across + x - planeLeft] = value;
      if (value > contrast && x >= x0 && x < x1 && y >= y0 && y < y1) contrast = value;
    }
  }
  if (contrast < MIN_CONTRAST) return BLANK;
  return { pixels: resample(plane, across, left - planeLeft, top - planeTop, pitch, tall), contrast };
}

const histogram = new Uint16Array(Math.ceil((WHITE + 1) / BIN_GREYS));

/** The mean colour of the pixels with the commonest grey. It gives nothing where all have that grey. */
function backgroundOf({ width, pixels }: Raster, x0: number, y0: number, x1: number, y1: number): number[] | undefined {
  const binAt = (at: number): number => (greyOf(pixels[at], pixels[at + 1], pixels[at + 2]) / BIN_GREYS) | 0;
  histogram.fill(0);
  for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) histogram[binAt((y * width + x) * CHANNELS)]++;
  let mode = 0;
  for (let bin = 1; bin < histogram.length; bin++) if (histogram[bin] > histogram[mode]) mode = bin;
  if (histogram[mode] === (x1 - x0) * (y1 - y0)) return undefined;
  const totals = [0, 0, 0];
  for (let y = y0; y < y1; y++) {
    for (let at = (y * width + x0) * CHANNELS; at < (y * width + x1) * CHANNELS; at += CHANNELS)
      if (binAt(at) === mode)
        for (let channel = 0; channel < CHANNELS; channel++) totals[channel] += pixels[at + channel];
  }
  return totals.map((total) => Math.round(total / histogram[mode]));
}

/** Samples a box of the plane bilinearly. Shrinking takes several samples for a pixel, or thin strokes would drop out. */
function resample(
  plane: Uint8Array,
  across: number,
  left: number,
  top: number,
  wide: number,
  tall: number,
): Uint8Array {
  const samples = Math.max(1, Math.round(wide / CELL.width));
  const [stepX, stepY] = [wide / CELL.width / samples, tall / CELL.height / samples];
  const result = new Uint8Array(CELL_PIXELS);
  for (let row = 0; row < CELL.height; row++) {
    for (let column = 0; column < CELL.width; column++) {
      let total = 0;
      for (let v = row * samples; v < (row + 1) * samples; v++) {
        const y = top + (v + 0.5) * stepY - 0.5;
        const lower = y - (y | 0);
        for (let u = column * samples; u < (column + 1) * samples; u++) {
          const x = left + (u + 0.5) * stepX - 0.5;
          const right = x - (x | 0);
          const at = (y | 0) * across + (x | 0);
          total += (1 - lower) * (plane[at] + right * (plane[at + 1] - plane[at]));
          total += lower * (plane[at + across] + right * (plane[at + across + 1] - plane[at + across]));
        }
      }
      result[row * CELL.width + column] = total / (samples * samples) + 0.5;
    }
  }
  return result;
}
