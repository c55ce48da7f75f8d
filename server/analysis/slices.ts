// Cuts a long page into parts that are legible one at a time.
import { minBy, runsOf } from '../util/collections';
import { glyphBox, moveDrawing, type Drawing } from '../core/drawing';
import { centreX, centreY, grow, intersection, intersects, type Box, type Boxed, type Matrix } from '../core/geometry';
import { CHANNELS, greyOf, SLICE_ASPECT, type Raster } from '../image/raster';

// Pixels. The model enlarges a narrow strip of this length by half, which suits a screen's letters.
const MIN_LENGTH = 1400;
// Of a strip's usual length: where a cut is looked for, and how long the last strip may be.
const EARLIEST_CUT = 0.55;
const LONGEST_STRIP = 1.3;
// Pixels. A wide page's lines cross a cut, so it is only cut where the gap is more than a space.
const MIN_GUTTER = 48;
// Greys between neighbours, on 0..255.
const EDGE = 32;
// Pixels: how far a cut may stray to keep clear of ink, how clear it likes to keep, a wide space, and the thickest rule.
const REACH = 40;
const CLEARANCE = 2;
const SPACE = 10;
const RULE = 4;
// What a cut pays at each pixel: for a step aside, for an edge near it, and for one that is CLEARANCE away.
const COSTS = { step: 30, edge: 20, edgeBeside: 1 };

/** A page, or a strip of it. */
export interface Part {
  raster: Raster;
  drawing?: Drawing;
  /** From 0..1 of the part to 0..1 of the page. */
  toPage?: Matrix;
  /** No cut could bring it down to a size at which the model sees its letters. */
  isOverlong?: boolean;
}

/** For each place across the page, how far along it the cut is. */
type Cut = Int32Array;

/** A page's pixels, addressed along its length and across it. */
class LongPage {
  readonly isTall: boolean;
  readonly length: number;
  readonly breadth: number;
  readonly stripLength: number;

  constructor(readonly raster: Raster) {
    this.isTall = raster.height > raster.width;
    [this.breadth, this.length] = this.pair(raster.width, raster.height);
    this.stripLength = Math.round(Math.max(MIN_LENGTH, SLICE_ASPECT * this.breadth));
  }

  /** From x and y to across and along, or back. */
  pair(first: number, second: number): [number, number] {
    return this.isTall ? [first, second] : [second, first];
  }

  offset(across: number, along: number): number {
    return CHANNELS * (this.isTall ? along * this.breadth + across : across * this.length + along);
  }

  grey(across: number, along: number): number {
    const [{ pixels }, at] = [this.raster, this.offset(across, along)];
    return greyOf(pixels[at], pixels[at + 1], pixels[at + 2]);
  }

  straight(along: number): Cut {
    return new Int32Array(this.breadth).fill(along);
  }
}

/** Each mark and each glyph is in exactly one strip. */
export function cutIntoStrips({ raster, drawing }: Part): Part[] {
  const page = new LongPage(raster);
  // A wide page with its own text is most often a spreadsheet, whose rows a cut would part.
  const places = !page.isTall && drawing?.glyphs.length ? [] : findPlaces(page);
  const cuts = [page.straight(0), ...places.map((place) => aroundInk(page, place)), page.straight(page.length)];
  return cuts.slice(1).map((end, at) => {
    const shown: [Cut, Cut] = [widened(page, cuts[at], -1), widened(page, end, 1).map((along) => along + 1)];
    return partBetween(page, drawing, [cuts[at], end], shown);
  });
}

/** A strip that holds `box`, which is on 0..1 of the page. */
export function stripWith({ raster, drawing }: Part, box: Box): Part {
  const page = new LongPage(raster);
  const [from, to] = (page.isTall ? [box[1], box[3]] : [box[0], box[2]]).map((share) => share * page.length);
  const margin = Math.max(REACH, (page.stripLength - (to - from)) / 2);
  const [start, end] = [Math.max(0, Math.floor(from - margin)), Math.min(page.length, Math.ceil(to + margin))];
  return partBetween(page, drawing, [page.straight(start), page.straight(end)]);
}

/** The middles of the widest gaps. A border or a side panel adds the same edges to every row, so a gap has the fewest, and not none. */
function findPlaces(page: LongPage): number[] {
  const edges = Array.from({ length: page.length }, (_, along) => countEdges(page, page.straight(along)));
  const fewestOf = (counts: number[]): number => counts.reduce((a, b) => Math.min(a, b));
  const [places, fewestOfAll] = [[] as number[], fewestOf(edges)];
  for (let start = 0; page.length - start > LONGEST_STRIP * page.stripLength;) {
    const from = start + Math.round(EARLIEST_CUT * page.stripLength);
    const window = edges.slice(from, start + page.stripLength);
    const fewest = page.isTall ? fewestOf(window) : fewestOfAll;
    const clear = window.flatMap((count, at) => (count === fewest ? from + at : []));
    const gap = minBy(
      runsOf(clear, (run, next) => next === run[run.length - 1] + 1).reverse(),
      ({ length }) => -length,
    );
    if (gap && (page.isTall || gap.length >= MIN_GUTTER)) places.push((start = gap[gap.length >> 1]));
    else start += window.length - MIN_GUTTER;
  }
  return places;
}

function countEdges(page: LongPage, cut: Cut): number {
  let count = 0;
  for (let across = 1, last = page.grey(0, cut[0]); across < page.breadth; across++) {
    const grey = page.grey(across, cut[across]);
    if (Math.abs(grey - last) > EDGE) count++;
    last = grey;
  }
  return count;
}

/**
 * The cheapest way across near `place`. It is straight unless lines slope, or those of two columns are out of step.
 * Only edges along the way count, so it may run on a rule, where a close table has its only room.
 */
function aroundInk(page: LongPage, place: number): Cut {
  const [first, span] = [place - REACH, 2 * REACH + 1];
  const crossings = Array.from({ length: span + 2 * CLEARANCE }, (_, at) => edgesNear(page, first - CLEARANCE + at));
  const steps = new Int8Array(page.breadth * span);
  let costs = Array.from({ length: span }, (_, at) => COSTS.step * Math.abs(at - REACH));
  for (let across = 0; across < page.breadth; across++) {
    const before = costs;
    costs = before.map((_, at) => {
      const costOf = (step: number): number => (before[at + step] ?? Infinity) + COSTS.step * Math.abs(step);
      const step = (steps[across * span + at] = minBy([0, -1, 1], costOf)!);
      const beside = crossings[at][across] + crossings[at + 2 * CLEARANCE][across];
      return costOf(step) + COSTS.edge * crossings[at + CLEARANCE][across] + COSTS.edgeBeside * beside;
    });
  }
  const cut = page.straight(place);
  for (let across = page.breadth - 1, at = costs.indexOf(Math.min(...costs)); across >= 0; across--) {
    cut[across] = first + at;
    at += steps[across * span + at];
  }
  return cut;
}

/** For each place across the page, the edges within a space's width. So no cut slips between two words of a line. */
function edgesNear(page: LongPage, along: number): Uint8Array {
  const counts = new Uint8Array(page.breadth);
  for (let across = 1; across < page.breadth; across++) {
    if (Math.abs(page.grey(across, along) - page.grey(across - 1, along)) <= EDGE) continue;
    for (let near = Math.max(0, across - SPACE); near < Math.min(page.breadth, across + SPACE); near++) counts[near]++;
  }
  return counts;
}

/** Moves a cut outwards, in `direction`, over what is as clear as itself. So a rule that it runs on is in both strips. */
function widened(page: LongPage, cut: Cut, direction: 1 | -1): Cut {
  const moved = (by: number): Cut => cut.map((along) => Math.min(page.length - 1, Math.max(0, along + direction * by)));
  const own = countEdges(page, moved(0));
  let by = 0;
  while (by < RULE && countEdges(page, moved(by + 1)) <= own) by++;
  return moved(by);
}

/** The place near a cut that has the colour of its ground, and not that of a rule. */
function groundAt(page: LongPage, across: number, along: number): number {
  const near = Array.from({ length: 2 * RULE + 1 }, (_, at) => along - RULE + at)
    .filter((one) => one >= 0 && one < page.length)
    .sort((a, b) => page.grey(across, a) - page.grey(across, b));
  return near[near.length >> 1];
}

/**
 * It has the glyphs from `start` up to `end`, and the pixels from `first` up to `last`.
 * What lies beyond a cut that is not straight takes the colour of the ground at the cut.
 */
function partBetween(
  page: LongPage,
  drawing: Drawing | undefined,
  [start, end]: [Cut, Cut],
  [first, last] = [start, end],
): Part {
  const [from, to] = [first.reduce((a, b) => Math.min(a, b)), last.reduce((a, b) => Math.max(a, b))];
  const [before, after] = [start, end].map((cut) => cut.map((along, across) => groundAt(page, across, along)));
  const [[left, top], [width, height]] = [page.pair(0, from), page.pair(page.breadth, to - from)];
  const { width: pageWidth, height: pageHeight, pixels: source } = page.raster;
  const pixels = new Uint8Array(width * height * CHANNELS);
  for (let y = 0, written = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const across = page.isTall ? x : y;
      const along = from + (page.isTall ? y : x);
      const at = page.offset(
        across,
        along < first[across] ? before[across] : along >= last[across] ? after[across] : along,
      );
      for (let channel = 0; channel < CHANNELS; channel++) pixels[written++] = source[at + channel];
    }
  }
  const isInside = ({ box }: Boxed): boolean => {
    const [across, along] = page.pair(centreX(box), centreY(box));
    const at = Math.min(page.breadth - 1, Math.max(0, Math.floor(across)));
    return along >= start[at] && along < end[at];
  };
  const area: Box = [left, top, left + width, top + height];
  const own = drawing && {
    ...drawing,
    glyphs: drawing.glyphs.filter((glyph) => isInside({ box: glyphBox(glyph) })),
    pictures: drawing.pictures.filter((box) => intersects(area, box)).map((box) => intersection(area, box)),
    strokes: drawing.strokes?.filter((box) => intersects(area, grow(box, 1))),
    fields: drawing.fields.filter(isInside),
  };
  return {
    raster: { width, height, pixels },
    drawing: own && moveDrawing(own, [1, 0, 0, 1, -left, -top]),
    toPage: [width / pageWidth, 0, 0, height / pageHeight, left / pageWidth, top / pageHeight],
    isOverlong: to - from > 2 * page.stripLength,
  };
}
