// Cuts a long page into slices that are legible one at a time.
import { clamp } from 'es-toolkit';
import { minBy, runsOf } from '../util/collections';
import { glyphBox, moveDrawing, type Drawing } from '../core/drawing';
import {
  centreX,
  centreY,
  grow,
  intersection,
  intersects,
  type Box,
  type PageBox,
  type Matrix,
} from '../core/geometry';
import { toGrey } from '../image/convert';
import { CHANNELS, SLICE_ASPECT, type Raster } from '../image/raster';

// Pixels. The model enlarges a narrow slice of this length by half, which suits a screen's letters.
const MIN_LENGTH = 1400;
// Shares of a slice's usual length: from where on a cut is looked for, and how long the last slice may be.
const EARLIEST_CUT = 0.55;
const LONGEST_SLICE = 1.3;
// A slice of this many usual lengths is too long for the model.
const OVERLONG_SLICE = 2;
// Pixels. A wide page's lines cross a cut, so it is only cut where the gap is more than a space.
const MIN_GUTTER = 48;
// Two neighbouring pixels are an edge if their greys, on 0..255, differ by more than this.
const EDGE = 32;
// Pixels: how far a cut may stray to keep clear of ink, and how clear it tries to keep.
const REACH = 40;
const CLEARANCE = 2;
// Pixels: the width of a wide space between words, and of the thickest rule.
const SPACE = 10;
const RULE = 4;
// What a cut pays at each pixel: for a step aside, for an edge near it, and for one that is CLEARANCE away.
const COSTS = { step: 30, edge: 20, edgeBeside: 1 };

/** A page, or a slice of it. */
export interface Slice {
  raster: Raster;
  drawing?: Drawing;
  /** Maps 0..1 of the slice to 0..1 of the page. */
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
  readonly sliceLength: number;
  readonly #greys: Uint8Array;

  constructor(readonly raster: Raster) {
    this.isTall = raster.height > raster.width;
    [this.breadth, this.length] = this.pair(raster.width, raster.height);
    this.#greys = toGrey(raster);
    this.sliceLength = Math.round(Math.max(MIN_LENGTH, SLICE_ASPECT * this.breadth));
  }

  /** Converts x and y to across and along, or back. */
  pair(first: number, second: number): [number, number] {
    return this.isTall ? [first, second] : [second, first];
  }

  offset(across: number, along: number): number {
    return CHANNELS * (this.isTall ? along * this.breadth + across : across * this.length + along);
  }

  grey(across: number, along: number): number {
    return this.#greys[this.isTall ? along * this.breadth + across : across * this.length + along];
  }

  straight(along: number): Cut {
    return new Int32Array(this.breadth).fill(along);
  }
}

/** Each mark and each glyph is in exactly one slice. */
export function cutIntoSlices({ raster, drawing }: Slice): Slice[] {
  const page = new LongPage(raster);
  // A wide page with its own text is most often a spreadsheet, whose rows a cut would part.
  const places = !page.isTall && drawing?.glyphs.length ? [] : findPlaces(page);
  const cuts = [page.straight(0), ...places.map((place) => aroundInk(page, place)), page.straight(page.length)];
  return cuts.slice(1).map((end, at) => {
    const shown: [Cut, Cut] = [widened(page, cuts[at], -1), widened(page, end, 1).map((along) => along + 1)];
    return sliceBetween(page, drawing, [cuts[at], end], shown);
  });
}

/** Cuts out a slice that holds `box`. */
export function sliceWith({ raster, drawing }: Slice, box: PageBox): Slice {
  const page = new LongPage(raster);
  const [from, to] = (page.isTall ? [box[1], box[3]] : [box[0], box[2]]).map((share) => share * page.length);
  const margin = Math.max(REACH, (page.sliceLength - (to - from)) / 2);
  const [start, end] = [Math.max(0, Math.floor(from - margin)), Math.min(page.length, Math.ceil(to + margin))];
  return sliceBetween(page, drawing, [page.straight(start), page.straight(end)]);
}

/** Finds the middles of the widest gaps. A gap is where the rows have the fewest edges, since a border adds some to every row. */
function findPlaces(page: LongPage): number[] {
  const cut = page.straight(0);
  const edges = Array.from({ length: page.length }, (_, along) => countEdges(page, cut.fill(along)));
  const fewestOf = (counts: number[]): number => counts.reduce((a, b) => Math.min(a, b));
  const fewestOfAll = fewestOf(edges);
  const places: number[] = [];
  for (let start = 0; page.length - start > LONGEST_SLICE * page.sliceLength;) {
    const from = start + Math.round(EARLIEST_CUT * page.sliceLength);
    const window = edges.slice(from, start + page.sliceLength);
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
 * Finds the cheapest path across the page near `place`, by dynamic programming.
 * It is straight unless lines slope, or those of two columns are out of step.
 * Only edges along the way count, so it may run on a rule, where a close table has its only room.
 */
function aroundInk(page: LongPage, place: number): Cut {
  const first = place - REACH;
  const span = 2 * REACH + 1;
  const crossings = Array.from({ length: span + 2 * CLEARANCE }, (_, at) => edgesNear(page, first - CLEARANCE + at));
  const steps = new Int8Array(page.breadth * span);
  let costs = Array.from({ length: span }, (_, at) => COSTS.step * Math.abs(at - REACH));
  for (let across = 0; across < page.breadth; across++) {
    const before = costs;
    costs = before.map((_, at) => {
      const back = at > 0 ? before[at - 1] + COSTS.step : Infinity;
      const on = at + 1 < span ? before[at + 1] + COSTS.step : Infinity;
      const least = Math.min(before[at], back, on);
      steps[across * span + at] = least === before[at] ? 0 : least === back ? -1 : 1;
      const beside = crossings[at][across] + crossings[at + 2 * CLEARANCE][across];
      return least + COSTS.edge * crossings[at + CLEARANCE][across] + COSTS.edgeBeside * beside;
    });
  }
  const cut = page.straight(place);
  for (let across = page.breadth - 1, at = costs.indexOf(Math.min(...costs)); across >= 0; across--) {
    cut[across] = first + at;
    at += steps[across * span + at];
  }
  return cut;
}

/** Counts the edges within a space's width of each place across the page, so that no cut slips between two words of a line. */
function edgesNear(page: LongPage, along: number): Uint8Array {
  const counts = new Uint8Array(page.breadth);
  for (let across = 1; across < page.breadth; across++) {
    if (Math.abs(page.grey(across, along) - page.grey(across - 1, along)) <= EDGE) continue;
    for (let near = Math.max(0, across - SPACE); near < Math.min(page.breadth, across + SPACE); near++) counts[near]++;
  }
  return counts;
}

/** Moves a cut outwards, in `direction`, over what is as clear as itself, so that a rule that it runs on is in both slices. */
function widened(page: LongPage, cut: Cut, direction: 1 | -1): Cut {
  const moved = (by: number): Cut => cut.map((along) => clamp(along + direction * by, 0, page.length - 1));
  const edges = countEdges(page, moved(0));
  let by = 0;
  while (by < RULE && countEdges(page, moved(by + 1)) <= edges) by++;
  return moved(by);
}

/** The place near a cut that has the colour of the background, and not that of a rule. */
function backgroundAt(page: LongPage, across: number, along: number): number {
  const near = Array.from({ length: 2 * RULE + 1 }, (_, at) => along - RULE + at)
    .filter((one) => one >= 0 && one < page.length)
    .sort((a, b) => page.grey(across, a) - page.grey(across, b));
  return near[near.length >> 1];
}

/**
 * The slice has the glyphs from `start` up to `end`, and the pixels from `first` up to `last`.
 * What lies beyond a cut that is not straight takes the colour of the background at the cut.
 */
function sliceBetween(
  page: LongPage,
  drawing: Drawing | undefined,
  [start, end]: [Cut, Cut],
  [first, last] = [start, end],
): Slice {
  const from = first.reduce((a, b) => Math.min(a, b));
  const to = last.reduce((a, b) => Math.max(a, b));
  const [left, top] = page.pair(0, from);
  const [width, height] = page.pair(page.breadth, to - from);
  const { width: pageWidth, height: pageHeight, pixels: source } = page.raster;
  const pixels = new Uint8Array(width * height * CHANNELS);
  for (let y = 0; y < height; y++) {
    const at = CHANNELS * ((top + y) * pageWidth + left);
    pixels.set(source.subarray(at, at + CHANNELS * width), CHANNELS * y * width);
  }
  const paint = (across: number, begin: number, stop: number, cut: Cut): void => {
    if (begin >= stop) return;
    const at = page.offset(across, backgroundAt(page, across, cut[across]));
    for (let along = begin; along < stop; along++) {
      const [x, y] = page.pair(across, along - from);
      pixels.set(source.subarray(at, at + CHANNELS), CHANNELS * (y * width + x));
    }
  };
  for (let across = 0; across < page.breadth; across++) {
    paint(across, Math.max(from, last[across]), to, end);
    paint(across, from, Math.min(to, first[across]), start);
  }
  const isInside = (box: Box): boolean => {
    const across = page.isTall ? centreX(box) : centreY(box);
    const along = page.isTall ? centreY(box) : centreX(box);
    const at = clamp(Math.floor(across), 0, page.breadth - 1);
    return along >= start[at] && along < end[at];
  };
  return {
    raster: { width, height, pixels },
    drawing: drawing && cropDrawing(drawing, [left, top, left + width, top + height], isInside),
    toPage: [width / pageWidth, 0, 0, height / pageHeight, left / pageWidth, top / pageHeight],
    isOverlong: to - from > OVERLONG_SLICE * page.sliceLength,
  };
}

/** Keeps the pictures and strokes that reach into `area`, and the glyphs and fields that pass `isInside`. */
function cropDrawing(drawing: Drawing, area: Box, isInside: (box: Box) => boolean): Drawing {
  const [left, top] = area;
  const cropped = {
    ...drawing,
    glyphs: drawing.glyphs.filter((glyph) => isInside(glyphBox(glyph))),
    pictures: drawing.pictures.filter((box) => intersects(area, box)).map((box) => intersection(area, box)),
    strokes: drawing.strokes?.filter((box) => intersects(area, grow(box, 1))),
    fields: drawing.fields.filter(({ box }) => isInside(box)),
  };
  return moveDrawing(cropped, [1, 0, 0, 1, -left, -top]);
}
