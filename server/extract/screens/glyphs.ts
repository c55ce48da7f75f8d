// Finds the glyphs of a screenshot and chains them into runs, whatever the colours of its panes.
import { centreY, heightOf, leftToRight, overlapY, union, widthOf, type Box, type Boxed } from '../../core/geometry';
import { connectedComponents, rowRuns, type Plane } from '../../image/components';
import { toGrey } from '../../image/convert';
import { greyAt, viewOf, WHITE, type Raster } from '../../image/raster';
import { median, quantile } from '../../util/collections';

// A screen's pixels mostly equal their neighbours, and a camera's or a scanner's do not. One pixel in `step` squared is tried.
const FLAT = { step: 7, minShare: 0.5 };
// Pixels. The median grey of a tile is its background.
const TILE = 24;
// Ink differs from the background by this much, on 0..255, and by this share of the tile's greatest contrast.
const INK = { minContrast: 24, share: 0.42 };
// A glyph's height in pixels, and its greatest width in heights.
const GLYPH = { minHeight: 4, maxHeight: 90, maxAspect: 4 };
// A picture with more is a texture.
const MAX_GLYPHS = 40_000;
// The widest gap in a run, in heights of its glyphs, and the greatest ratio between the heights of two neighbours.
const RUN = { maxGap: 2.4, maxRatio: 2.5 };
// A glyph under this share of its neighbour's height is punctuation, and does not steer the run.
const MIN_LETTER = 0.6;
// The share of a run's glyphs that end above its baseline. More end below it, as brackets do.
const ABOVE_BASELINE = 0.35;
// In heights of a glyph. A narrower one may be a bracket, and says little of the baseline.
const MAX_BRACKET = 0.45;

/** Glyphs on one baseline, from the left, with no gap wider than a few spaces. */
export interface Run extends Boxed {
  glyphs: Box[];
  baseline: number;
}

export function isFlat(raster: Raster): boolean {
  let [flat, all] = [0, 0];
  for (let y = 0; y < raster.height; y += FLAT.step)
    for (let x = 0; x < raster.width; x += FLAT.step, all++)
      if (greyAt(raster, x, y) === greyAt(raster, x + 1, y + 1)) flat++;
  return flat > FLAT.minShare * all;
}

export function greysOf(raster: Raster): Plane {
  return { width: raster.width, height: raster.height, values: toGrey(raster) };
}

export function findRuns(greys: Plane): Run[] {
  const glyphs = connectedComponents(rowRuns(inkOf(greys), 0)).filter(({ box }) => {
    const height = heightOf(box);
    return height >= GLYPH.minHeight && height <= GLYPH.maxHeight && widthOf(box) <= GLYPH.maxAspect * height;
  });
  if (glyphs.length > MAX_GLYPHS) return [];
  const chains: { glyphs: Box[]; letter: Box }[] = [];
  let open: typeof chains = [];
  for (const { box } of glyphs.sort(leftToRight)) {
    const height = heightOf(box);
    const isInReach = ({ glyphs: own, letter }: (typeof chains)[number]): boolean =>
      box[0] - own[own.length - 1][2] < RUN.maxGap * heightOf(letter);
    let chain: (typeof chains)[number] | undefined;
    for (const one of open) {
      const { letter } = one;
      if (overlapY(letter, box) < Math.min(height, heightOf(letter)) / 2 || !isInReach(one)) continue;
      if (Math.max(height / heightOf(letter), heightOf(letter) / height) > RUN.maxRatio) continue;
      if (!chain || Math.abs(centreY(letter) - centreY(box)) < Math.abs(centreY(chain.letter) - centreY(box)))
        chain = one;
    }
    if (chain) {
      chain.glyphs.push(box);
      if (height >= MIN_LETTER * heightOf(chain.letter)) chain.letter = box;
    } else {
      chains.push({ glyphs: [box], letter: box });
      open = [...open.filter(isInReach), chains[chains.length - 1]];
    }
  }
  return chains.map((chain) => runOf(chain.glyphs));
}

/** Small marks are left out, since the two strokes of a quote are both off the centre of their cell. */
function runOf(chain: readonly Box[]): Run {
  const least = MIN_LETTER * median(chain.map(heightOf));
  const glyphs = chain.filter((glyph) => heightOf(glyph) >= least);
  const wide = glyphs.filter((glyph) => widthOf(glyph) > MAX_BRACKET * heightOf(glyph));
  const bottoms = (wide.length > 1 ? wide : glyphs).map((glyph) => glyph[3]);
  return { glyphs, box: union(chain), baseline: quantile(bottoms, ABOVE_BASELINE) };
}

function inkOf({ width, height, values }: Plane): Plane {
  const ink = new Uint8Array(values.length);
  const counts = new Uint16Array(WHITE + 1);
  const view = viewOf(values);
  for (let top = 0; top < height; top += TILE) {
    for (let left = 0; left < width; left += TILE) {
      const [right, bottom] = [Math.min(width, left + TILE), Math.min(height, top + TILE)];
      if (isPlain(view, width, [left, top, right, bottom])) continue;
      counts.fill(0);
      for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) counts[values[y * width + x]]++;
      let [darkest, lightest] = [0, WHITE];
      while (counts[darkest] === 0) darkest++;
      while (counts[lightest] === 0) lightest--;
      if (lightest - darkest <= INK.minContrast) continue;
      let background = darkest;
      for (let rest = ((right - left) * (bottom - top)) / 2; (rest -= counts[background]) > 0;) background++;
      const threshold = Math.max(INK.minContrast, INK.share * Math.max(lightest - background, background - darkest));
      for (let y = top; y < bottom; y++)
        for (let at = y * width + left; at < y * width + right; at++)
          if (Math.abs(values[at] - background) > threshold) ink[at] = 1;
    }
  }
  return { width, height, values: ink };
}

/** Most tiles have one grey, which shows four pixels at a time. A tile that the picture's edge cuts is not tried. */
function isPlain(greys: DataView, width: number, [left, top, right, bottom]: Box): boolean {
  if (right - left < TILE) return false;
  const four = Math.imul(greys.getUint8(top * width + left), 0x01010101);
  for (let y = top; y < bottom; y++)
    for (let at = y * width + left; at < y * width + right; at += 4) if (greys.getInt32(at) !== four) return false;
  return true;
}
