// Straightens the lines of a page that curls, and of a spread whose two pages lie at different angles. OCR reads straight boxes,
// and loses a line that bends into its neighbour. Pixels move only up or down.
import { clamp, range } from 'es-toolkit';
import { dropAt, type Drops } from '../core/frame';
import { centreX, centreY, heightOf, transformBox, type Box, type Point } from '../core/geometry';
import { CHANNELS, type Raster } from '../image/raster';
import { groupBy, median, minBy, partition, shareOf, sum } from '../util/collections';
import type { DeskewedPage } from './deskew';
import { couldBeLetter } from './ink/chains';
import { Ink } from './ink/ink';
import { addToBins } from './ink/orientation';
import { isWithin } from './limits';

// In heights of the usual letter: the height of a mark that counts, the step between the grid's nodes, and the blur of a baseline.
const LETTER = { least: 0.6, most: 1.8 };
const NODE_STEP = 12;
const BASELINE_BLUR = 0.15;
// The slopes that are tried, as rise over run.
const SLOPES = range(-30, 31).map((step) => step * 0.003);
// A node's slope counts if this many letters are around it, and line up this many times as well as at the usual slope.
const MIN_LETTERS = 40;
const MIN_SHARPNESS = 1.35;
// One side of a node is level if it lines up this many times as well that way.
const LEVEL_LEAD = 1.05;
// A page is straightened if it has this many nodes that count, and this share of them are steeper than `slope`.
const WARPED = { minNodes: 12, minShare: 0.12, slope: 0.011 };
// In heights of the usual letter. Some line must sag this far, since resampling blurs the letters a little.
const MIN_SAG = 0.8;
// In nodes: the spread of the Gaussian that smooths the slopes. It is narrow across, since a spread's slope jumps at its spine.
const SMOOTHING = { across: 0.5, down: 0.8 };
// Far from any text, the slope falls to 0, as if a level node of this weight were everywhere.
const LEVEL_WEIGHT = 0.002;

interface Node {
  column: number;
  row: number;
  slope: number;
}

/** Gives nothing for a page whose lines are straight, or whose form fields would lose their labels. */
export function findCurl({ ink, drawing }: DeskewedPage): Drops | undefined {
  if (drawing.fields.length > 0) return undefined;
  const marks = ink.marks.filter((mark) => couldBeLetter(mark, ink.side));
  const height = median(marks.map(({ box }) => heightOf(box)));
  const feet = marks.flatMap(({ box }): Point[] =>
    isWithin(heightOf(box), LETTER, height) ? [[centreX(box), box[3]]] : [],
  );
  const step = NODE_STEP * height;
  const nodes = nodesOf(feet, step, BASELINE_BLUR * height);
  const steepShare = shareOf(nodes, ({ slope }) => Math.abs(slope) > WARPED.slope);
  if (nodes.length < WARPED.minNodes || steepShare < WARPED.minShare) return undefined;
  const rows = integrated(nodes, step, ink);
  const sag = Math.max(...rows.map((drops) => Math.max(...drops) - Math.min(...drops)));
  return sag > MIN_SAG * height ? { step, rows } : undefined;
}

/** An earlier OCR's glyphs, and the links and strokes over them, move with their ink. */
export function dewarp(page: DeskewedPage, drops: Drops): DeskewedPage {
  const { glyphs, links, strokes } = page.drawing;
  const raised = (box: Box): Box => transformBox([1, 0, 0, 1, 0, -dropAt(drops, centreX(box), centreY(box))], box);
  const drawing = {
    ...page.drawing,
    glyphs: glyphs.map((glyph) => ({ ...glyph, y: glyph.y - dropAt(drops, glyph.x, glyph.y) })),
    links: links.map((link) => ({ ...link, box: raised(link.box) })),
    strokes: strokes?.map(raised),
  };
  const raster = straightened(page.raster, drops);
  return { ...page, raster, ink: new Ink(raster), drawing };
}

/** Measures the slope of the lines in the four cells around each node of a grid. `step` and `blur` are in pixels. */
function nodesOf(feet: readonly Point[], step: number, blur: number): Node[] {
  const aroundNodes = feet.flatMap((foot) => {
    const [left, top] = foot.map((value) => Math.floor(value / step));
    return [left, left + 1].flatMap((column) => [top, top + 1].map((row) => ({ column, row, foot })));
  });
  return [...groupBy(aroundNodes, ({ column, row }) => `${column} ${row}`).values()].flatMap((members) => {
    if (members.length < MIN_LETTERS) return [];
    const [{ column, row }] = members;
    const around = members.map(({ foot: [x, y] }): Point => [(x - column * step) / blur, (y - row * step) / blur]);
    const tried = SLOPES.map((slope) => ({ slope, sharpness: sharpnessOf(around, slope, step / blur) }));
    const best = minBy(tried, ({ sharpness }) => -sharpness)!;
    const isClear = best.sharpness > MIN_SHARPNESS * median(tried.map(({ sharpness }) => sharpness));
    // A step between the baselines of two level columns looks like a slope, but one side of the node is then level.
    const isStep = partition(around, ([x]) => x < 0).some(
      (side) => sharpnessOf(side, 0, step / blur) > LEVEL_LEAD * sharpnessOf(side, best.slope, step / blur),
    );
    return isClear ? { column, row, slope: isStep ? 0 : best.slope } : [];
  });
}

/** The sum of squares of the points' histogram along this slope. They lie within `reach` bins of the origin. */
function sharpnessOf(points: readonly Point[], slope: number, reach: number): number {
  const bins = new Float32Array(Math.ceil(4 * reach));
  for (let at = 0; at < points.length; at++) addToBins(bins, points[at][1] - slope * points[at][0] + 2 * reach);
  let squares = 0;
  for (let at = 1; at < bins.length; at++) squares += (bins[at - 1] + bins[at]) * (bins[at - 1] + bins[at]);
  return squares;
}

/** Gives, at each node, the pixels by which the line there lies under its mean height. */
function integrated(nodes: readonly Node[], step: number, { width, height }: Ink): number[][] {
  const slopeAt = (column: number, row: number): number => {
    const weightOf = (node: Node): number =>
      Math.exp(-(((node.column - column) / SMOOTHING.across) ** 2 + ((node.row - row) / SMOOTHING.down) ** 2) / 2);
    return sum(nodes, (node) => weightOf(node) * node.slope) / (sum(nodes, weightOf) + LEVEL_WEIGHT);
  };
  const [columns, rows] = [width, height].map((side) => range(Math.ceil(side / step) + 1));
  return rows.map((row) => {
    let drop = 0;
    const drops = columns.map((column) => (drop += step * slopeAt(column - 0.5, row)));
    const mean = sum(drops, Number) / drops.length;
    return drops.map((one) => one - mean);
  });
}

function straightened({ width, height, pixels }: Raster, drops: Drops): Raster {
  const moved = new Uint8Array(pixels.length);
  const stride = width * CHANNELS;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const source = clamp(y + dropAt(drops, x, y), 0, height - 1);
      const top = Math.min(Math.floor(source), height - 2);
      const [from, to] = [top * stride + x * CHANNELS, y * stride + x * CHANNELS];
      for (let channel = 0; channel < CHANNELS; channel++) {
        const above = pixels[from + channel];
        moved[to + channel] = above + (source - top) * (pixels[from + channel + stride] - above) + 0.5;
      }
    }
  }
  return { width, height, pixels: moved };
}
