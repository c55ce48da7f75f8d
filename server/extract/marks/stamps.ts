// Separates stamps from the print under them. A stamp is a closed outline of coloured ink that runs over black ink.
import { shareOf, sum } from '../../util/collections';
import type { Block } from '../../core/block';
import {
  areaOf,
  centreX,
  centreY,
  grow,
  heightOf,
  intersection,
  mergeNear,
  rotation,
  topToBottom,
  widthOf,
  type Box,
} from '../../core/geometry';
import { lineText, wordsOf } from '../../core/lines';
import type { Flag } from '../../core/page';
import { connectedComponents, rowRuns } from '../../image/components';
import { splitChroma } from '../../image/convert';
import { pixelRange } from '../../image/mask';
import { areSure } from '../../image/ocr';
import { CHANNELS, WHITE, type Raster } from '../../image/raster';
import { isWithin } from '../limits';
import { readLines, type OcrContext } from '../ocr/readLines';

// On 0..255: how far apart a coloured pixel's channels are, how dark black ink is in all of them, and how light paper is.
const MIN_CHROMA = 45;
const MAX_BLACK = 140;
const MIN_PAPER = 175;
// Shares of the page's side: a stamp's sides, and the gap between two of its pieces. A piece has `area` times the side in pixels.
const SIDES = { least: 0.04, most: 0.5 };
const PIECE_LIMITS = { gap: 1 / 150, area: 1 / 50 };
// Pixels that are added around a stamp.
const MARGIN = 3;
// Shares of a stamp's box: the least that is bare paper, and the most that is colour.
const COVER = { paper: 0.55, colour: 0.35 };
// Shares of a stamp's coloured pixels: the least that are of one hue, and that cross black ink.
const MIN_SHARE = { hue: 0.85, crossing: 0.004 };
// The outline is sought along this many rays, beyond this share of their length, and this share of them must meet it.
const RAYS = { count: 24, start: 0.4, hits: 0.85 };
// A rule across a stamp spans this share of its width, and lies this share of its height inside its frame.
const INNER_RULE = { span: 0.9, inset: 0.12 };
// Greys for each unit of chroma: by which coloured ink darkens its own channel, and by which a lifted stamp is drawn.
const GREY_PER_CHROMA = { darkening: 0.3, stamp: 1.5 };

export interface SeparatedStamps {
  /** The page with only its black ink inside the stamps' boxes. */
  page: Raster;
  /** The page with only the stamps' colour inside their boxes, as grey. */
  stamps: Raster;
  boxes: Box[];
}

type Colours = Raster & ReturnType<typeof splitChroma>;

export function separateStamps(raster: Raster): SeparatedStamps | undefined {
  const { width, height, pixels } = raster;
  const { lightest, chroma } = splitChroma(raster);
  const boxes = findStamps({ ...raster, lightest, chroma });
  if (boxes.length === 0) return undefined;

  const page = { width, height, pixels: new Uint8Array(pixels) };
  const stamps = { width, height, pixels: new Uint8Array(pixels) };
  for (const [left, top, right, bottom] of boxes) {
    const paper = lightest.slice(top * width + left, top * width + right).sort()[(right - left) >> 1];
    for (let y = top; y < bottom; y++) {
      for (let at = y * width + left; at < y * width + right; at++) {
        const print = Math.min(Math.max(paper, lightest[at]), lightest[at] + GREY_PER_CHROMA.darkening * chroma[at]);
        page.pixels.fill(print, at * CHANNELS, (at + 1) * CHANNELS);
        stamps.pixels.fill(Math.max(0, WHITE - GREY_PER_CHROMA.stamp * chroma[at]), at * CHANNELS, (at + 1) * CHANNELS);
      }
    }
  }
  return { page, stamps, boxes };
}

/** Returns each stamp as a figure with its text. `ocr` sees the stamps alone. */
export async function readStamps(boxes: readonly Box[], ocr: OcrContext | undefined): Promise<Block[]> {
  const stamps: Block[] = [];
  for (const box of boxes) {
    const lines = ocr ? await readLines(await ocr.engine.detect(ocr.raster, box, 1), ocr) : [];
    const text = lines.sort(topToBottom).map(lineText).join(' ');
    const flag: Flag =
      text === ''
        ? { code: 'omitted', message: 'This stamp was not read.' }
        : { code: 'uncertain', message: 'This stamp was hard to read.' };
    const flags = text !== '' && areSure(wordsOf(lines)) ? [] : [flag];
    stamps.push({ kind: 'figure', text, rows: [], box, reader: 'line-reader', flags });
  }
  return stamps;
}

function findStamps(colours: Colours): Box[] {
  const { width, height, chroma } = colours;
  const side = Math.sqrt(width * height);
  const pieces = connectedComponents(rowRuns({ width, height, values: chroma }, MIN_CHROMA))
    .filter(({ area }) => area > PIECE_LIMITS.area * side)
    .map(({ box }) => box);
  return mergeNear(pieces, PIECE_LIMITS.gap * side)
    .filter((box) => isWithin(widthOf(box), SIDES, side) && isWithin(heightOf(box), SIDES, side))
    .filter((box) => isClosed(box, colours) && !hasInnerRules(box, colours) && isOneInkOverPrint(box, colours))
    .map((box) => intersection(grow(box, MARGIN), [0, 0, width, height]));
}

/** Whether nearly every ray from the middle meets colour in its outer part. */
function isClosed(box: Box, { width, chroma }: Colours): boolean {
  const meetsColour = (ray: number): boolean => {
    const [dx, dy] = rotation((2 * Math.PI * ray) / RAYS.count);
    const reach = 0.5 / Math.max(Math.abs(dx), Math.abs(dy));
    for (let step = RAYS.start * reach; step < reach; step += 1 / (widthOf(box) + heightOf(box))) {
      const x = Math.floor(centreX(box) + step * dx * widthOf(box));
      const y = Math.floor(centreY(box) + step * dy * heightOf(box));
      if (chroma[y * width + x] > MIN_CHROMA) return true;
    }
    return false;
  };
  return shareOf(pixelRange(0, RAYS.count), meetsColour) >= RAYS.hits;
}

/** A form's coloured grid is no stamp. A stamp's frame may have one line across it. */
function hasInnerRules([left, top, right, bottom]: Box, { width, chroma }: Colours): boolean {
  const isRule = (y: number): boolean =>
    chroma.subarray(y * width + left, y * width + right).filter((value) => value > MIN_CHROMA).length >
    INNER_RULE.span * (right - left);
  const inset = Math.round(INNER_RULE.inset * (bottom - top));
  return pixelRange(top + inset, bottom - inset).filter((y) => isRule(y) && !isRule(y - 1)).length > 1;
}

/** A picture has several colours and little bare paper, and a logo crosses no print. */
function isOneInkOverPrint(box: Box, { width, pixels, lightest, chroma }: Colours): boolean {
  const [left, top, right, bottom] = box;
  const isBlack = (at: number): boolean => lightest[at] < MAX_BLACK && chroma[at] <= MIN_CHROMA;
  const byHue = [0, 0, 0];
  let paper = 0;
  let crossing = 0;
  for (let y = top; y < bottom; y++) {
    for (let at = y * width + left; at < y * width + right; at++) {
      if (lightest[at] > MIN_PAPER && chroma[at] < MIN_CHROMA / 2) paper++;
      if (chroma[at] <= MIN_CHROMA) continue;
      byHue[pixels.indexOf(lightest[at], at * CHANNELS) - at * CHANNELS]++;
      if (isBlack(at - 2) || isBlack(at + 2) || isBlack(at - 2 * width) || isBlack(at + 2 * width)) crossing++;
    }
  }
  const coloured = sum(byHue, Number);
  const isSparse = paper > COVER.paper * areaOf(box) && coloured < COVER.colour * areaOf(box);
  return isSparse && Math.max(...byHue) > MIN_SHARE.hue * coloured && crossing > MIN_SHARE.crossing * coloured;
}
