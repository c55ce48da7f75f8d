// Describes a glyph by which way its edges run in each part of it. Size, width and slant are taken out first, and weight changes little.
import type { Outline } from '../../core/drawing';

const [COLUMNS, ROWS, DIRECTIONS] = [4, 5, 8];
export const BINS = COLUMNS * ROWS * DIRECTIONS;
// Standard deviations of the outline's points, from their mean to the middle of the outermost zones.
const REACH = 1.4;
// A bare stem is widened no more than a glyph whose width is this share of its height.
const MIN_ASPECT = 0.3;
// The length of an edge, in glyph heights. It spans the stairs of a bitmap.
const EDGE = 1 / 14;
const CHORDS_A_CURVE = 4;
// By the codes of an outline's steps.
const [MOVE, POINTS_A_STEP] = [0, [1, 1, 3, 2, 0]];
const BYTE = 255;
// No letter has a longer path, in numbers, or more edges.
const [MAX_PATH, MAX_EDGES] = [5000, 600];

/** A closed polygon: x and y by turns. */
type Contour = number[];

/** A vector of length 1, or nothing for an outline that can't be a letter. */
export function edgeHistogram(outline: Outline): Float32Array | undefined {
  const edges = outline.path.length <= MAX_PATH ? edgesOf(contoursOf(outline)) : [];
  const count = edges.length / 4;
  if (count === 0 || count > MAX_EDGES) return undefined;

  let [meanX, meanY, xx, xy, yy, area] = [0, 0, 0, 0, 0, 0];
  for (let at = 0; at < edges.length; at += 4) {
    const x = edges[at];
    const y = edges[at + 1];
    meanX += x / count;
    meanY += y / count;
    xx += (x * x) / count;
    xy += (x * y) / count;
    yy += (y * y) / count;
    area += x * edges[at + 3];
  }
  const height = Math.sqrt(yy - meanY ** 2);
  const slant = (xy - meanX * meanY) / height ** 2;
  const width = Math.sqrt(Math.max(xx - meanX ** 2 - (slant * height) ** 2, (MIN_ASPECT * height) ** 2));
  // TrueType's contours run clockwise, and PostScript's the other way.
  const winding = Math.sign(area);

  const bins = new Float32Array(BINS);
  for (let at = 0; at < edges.length; at += 4) {
    const y = edges[at + 1] - meanY;
    const dx = (winding * (edges[at + 2] - slant * edges[at + 3])) / width;
    const dy = (winding * edges[at + 3]) / height;
    const column = zoneOf((edges[at] - meanX - slant * y) / width, COLUMNS);
    const direction = (Math.atan2(dy, dx) / (2 * Math.PI) + 1) * DIRECTIONS;
    spread(bins, column, zoneOf(y / height, ROWS), direction, Math.sqrt(dx * dx + dy * dy));
  }
  // Square roots keep a long stem from drowning a short bar.
  let total = 0;
  for (let bin = 0; bin < BINS; bin++) total += bins[bin];
  for (let bin = 0; bin < BINS; bin++) bins[bin] = Math.sqrt(bins[bin] / total);
  return total > 0 ? bins : undefined;
}

const zoneOf = (deviations: number, zones: number): number =>
  Math.min(1, Math.max(0, (deviations / REACH + 1) / 2)) * (zones - 1);

/** Shares `weight` among the eight bins around a place that lies between them. */
function spread(bins: Float32Array, column: number, row: number, direction: number, weight: number): void {
  const left = Math.min(Math.floor(column), COLUMNS - 2);
  const low = Math.min(Math.floor(row), ROWS - 2);
  const first = Math.floor(direction);
  for (let y = low; y <= low + 1; y++) {
    for (let x = left; x <= left + 1; x++) {
      const share = weight * (1 - Math.abs(column - x)) * (1 - Math.abs(row - y));
      const zone = (y * COLUMNS + x) * DIRECTIONS;
      bins[zone + (first % DIRECTIONS)] += share * (first + 1 - direction);
      bins[zone + ((first + 1) % DIRECTIONS)] += share * (direction - first);
    }
  }
}

function contoursOf({ path, toUpright: [a, b, c, d] }: Outline): Contour[] {
  const contours: Contour[] = [];
  let contour: Contour = [];
  for (let at = 0; at < path.length;) {
    const code = path[at++];
    if (code === MOVE) contours.push((contour = []));
    const count = POINTS_A_STEP[code];
    const points = count > 1 ? contour.slice(-2) : contour;
    for (const end = at + 2 * count; at < end; at += 2)
      points.push(a * path[at] + c * path[at + 1], b * path[at] + d * path[at + 1]);
    for (let chord = 1; count > 1 && chord <= CHORDS_A_CURVE; chord++)
      contour.push(bezier(points, 0, chord / CHORDS_A_CURVE), bezier(points, 1, chord / CHORDS_A_CURVE));
  }
  return contours;
}

/** One coordinate of the place at `t` on the curve, quadratic or cubic, that has these control points. */
function bezier(points: readonly number[], axis: number, t: number): number {
  const u = 1 - t;
  const last = points[points.length - 2 + axis];
  if (points.length === 6) return u * u * points[axis] + 2 * u * t * points[2 + axis] + t * t * last;
  return u * u * u * points[axis] + 3 * u * t * (u * points[2 + axis] + t * points[4 + axis]) + t * t * t * last;
}

/** Cuts the contours into edges of one length. Each is four numbers: its middle, and the vector along it. */
function edgesOf(contours: readonly Contour[]): number[] {
  let [bottom, top] = [Infinity, -Infinity];
  for (const contour of contours) {
    for (let at = 1; at < contour.length; at += 2) {
      bottom = Math.min(bottom, contour[at]);
      top = Math.max(top, contour[at]);
    }
  }
  const step = EDGE * (top - bottom);
  const edges: number[] = [];
  if (!(step > 0)) return edges;
  for (const contour of contours) {
    let fromX = contour[0];
    let fromY = contour[1];
    let ahead = step;
    for (let at = 0; at < contour.length; at += 2) {
      const dx = contour[(at + 2) % contour.length] - contour[at];
      const dy = contour[(at + 3) % contour.length] - contour[at + 1];
      const length = Math.sqrt(dx * dx + dy * dy);
      for (; ahead <= length && edges.length <= 4 * MAX_EDGES; ahead += step) {
        const x = contour[at] + (dx * ahead) / length;
        const y = contour[at + 1] + (dy * ahead) / length;
        edges.push((fromX + x) / 2, (fromY + y) / 2, x - fromX, y - fromY);
        fromX = x;
        fromY = y;
      }
      ahead -= length;
    }
    edges.push((fromX + contour[0]) / 2, (fromY + contour[1]) / 2, contour[0] - fromX, contour[1] - fromY);
  }
  return edges;
}

/** Between two histograms: 0 if they are alike, and at most the root of 2. */
export function distance(a: Float32Array, b: Float32Array): number {
  let squares = 0;
  for (let bin = 0; bin < BINS; bin++) squares += (a[bin] - b[bin]) ** 2;
  return Math.sqrt(squares);
}

/** Base64, with a byte for each bin. */
export function packHistogram(bins: Float32Array): string {
  return Buffer.from(Uint8Array.from(bins, (value) => Math.round(value * BYTE))).toString('base64');
}

export function unpackHistogram(packed: string): Float32Array {
  const bins = new Float32Array(Buffer.from(packed, 'base64'));
  for (let bin = 0; bin < BINS; bin++) bins[bin] /= BYTE;
  return bins;
}
