import { connectedComponents, rowRuns, type Plane } from '../../image/components';
import { sum } from '../../util/collections';
import { centreX, centreY, grow, heightOf, intersection, mergeNear, widthOf, type Box } from '../../core/geometry';
import { CHANNELS, type Raster } from '../../image/raster';

// On 0..255: how far apart a coloured pixel's channels are, how dark black ink is in all of them, and how light paper is.
const MIN_CHROMA = 45;
const BLACK = 140;
const PAPER = 175;
// Shares of the page's side.
const SIDES = { least: 0.04, most: 0.5 };
// Shares of a stamp's box, and of its coloured pixels.
const MIN_PAPER = 0.55;
const MAX_COVER = 0.35;
const MIN_CROSSING = 0.004;
const RAYS = 24;

export interface Unstamped {
  /** The page with only its black ink inside the stamps' boxes. */
  page: Raster;
  /** The page with only the stamps' colour inside their boxes, as grey. */
  stamps: Raster;
  boxes: Box[];
}

/** Parts stamps from the print under them. A stamp is a closed outline of coloured ink that runs over black ink. */
export function separateStamps(raster: Raster): Unstamped | undefined {
  const { width, height, pixels } = raster;
  const [lightest, chroma] = [new Uint8Array(width * height), new Uint8Array(width * height)];
  for (let at = 0, from = 0; at < chroma.length; at++, from += CHANNELS) {
    lightest[at] = Math.max(pixels[from], pixels[from + 1], pixels[from + 2]);
    chroma[at] = lightest[at] - Math.min(pixels[from], pixels[from + 1], pixels[from + 2]);
  }
  const side = Math.sqrt(width * height);
  const colour = { width, height, values: chroma };
  const pieces = connectedComponents(rowRuns(colour, MIN_CHROMA)).filter(({ area }) => area > side / 50);
  const boxes = mergeNear(
    pieces.map(({ box }) => box),
    side / 150,
  )
    .filter(
      (box) =>
        Math.min(widthOf(box), heightOf(box)) > SIDES.least * side &&
        Math.max(widthOf(box), heightOf(box)) < SIDES.most * side,
    )
    .filter(
      (box) =>
        isClosed(colour, box) &&
        !hasInnerRules(colour, box) &&
        isOverprint(colour, lightest, box) &&
        isOneInkOnPaper(raster, colour, lightest, box),
    )
    .map((box) => intersection(grow(box, 3), [0, 0, width, height]));
  if (boxes.length === 0) return undefined;

  const [page, stamps] = [0, 1].map(() => ({ width, height, pixels: new Uint8Array(pixels) }));
  for (const [left, top, right, bottom] of boxes) {
    const paper = lightest.slice(top * width + left, top * width + right).sort()[(right - left) >> 1];
    for (let y = top; y < bottom; y++) {
      for (let at = y * width + left; at < y * width + right; at++) {
        // Coloured ink darkens its own channel a little too.
        page.pixels.fill(
          Math.min(Math.max(paper, lightest[at]), lightest[at] + 0.3 * chroma[at]),
          at * CHANNELS,
          (at + 1) * CHANNELS,
        );
        stamps.pixels.fill(Math.max(0, 255 - 1.5 * chroma[at]), at * CHANNELS, (at + 1) * CHANNELS);
      }
    }
  }
  return { page, stamps, boxes };
}

/** Whether nearly every ray from the middle meets colour in its outer half. */
function isClosed({ width, values }: Plane, box: Box): boolean {
  let hits = 0;
  for (let ray = 0; ray < RAYS; ray++) {
    const [x, y] = [Math.cos((2 * Math.PI * ray) / RAYS), Math.sin((2 * Math.PI * ray) / RAYS)];
    const reach = 0.5 / Math.max(Math.abs(x), Math.abs(y));
    for (let step = 0.4 * reach; step < reach; step += 1 / (widthOf(box) + heightOf(box))) {
      if (
        values[
          Math.floor(centreY(box) + step * y * heightOf(box)) * width +
            Math.floor(centreX(box) + step * x * widthOf(box))
        ] <= MIN_CHROMA
      )
        continue;
      hits++;
      break;
    }
  }
  return hits >= 0.85 * RAYS;
}

/** A form's coloured grid is no stamp. A stamp's frame may have one line across it. */
function hasInnerRules({ width, values }: Plane, box: Box): boolean {
  const isRule = (y: number): boolean =>
    values.subarray(y * width + box[0], y * width + box[2]).filter((value) => value > MIN_CHROMA).length >
    0.9 * widthOf(box);
  const margin = Math.round(0.12 * heightOf(box));
  let rules = 0;
  for (let y = box[1] + margin; y < box[3] - margin; y++) if (isRule(y) && !isRule(y - 1)) rules++;
  return rules > 1;
}

/** A picture has several colours, and little bare paper. */
function isOneInkOnPaper({ width, pixels }: Raster, { values }: Plane, lightest: Uint8Array, box: Box): boolean {
  const byChannel = [0, 0, 0];
  let paper = 0;
  for (let y = box[1]; y < box[3]; y++) {
    for (let at = y * width + box[0]; at < y * width + box[2]; at++) {
      if (values[at] > MIN_CHROMA)
        byChannel[pixels.subarray(at * CHANNELS, (at + 1) * CHANNELS).indexOf(lightest[at])]++;
      else if (lightest[at] > PAPER && values[at] < MIN_CHROMA / 2) paper++;
    }
  }
  return paper > MIN_PAPER * widthOf(box) * heightOf(box) && Math.max(...byChannel) > 0.85 * sum(byChannel, Number);
}

function isOverprint({ width, values }: Plane, lightest: Uint8Array, box: Box): boolean {
  let [coloured, crossing] = [0, 0];
  const isBlack = (at: number): boolean => lightest[at] < BLACK && values[at] <= MIN_CHROMA;
  for (let y = box[1]; y < box[3]; y++) {
    for (let at = y * width + box[0]; at < y * width + box[2]; at++) {
      if (values[at] <= MIN_CHROMA) continue;
      coloured++;
      if (isBlack(at - 2) || isBlack(at + 2) || isBlack(at - 2 * width) || isBlack(at + 2 * width)) crossing++;
    }
  }
  return coloured < MAX_COVER * widthOf(box) * heightOf(box) && crossing > MIN_CROSSING * coloured;
}
