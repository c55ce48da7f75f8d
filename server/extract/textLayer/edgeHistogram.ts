// Describes a glyph by a histogram of the directions of its edges, in each zone of a grid.
// Size, width and slant are normalised first, and the weight of the strokes changes the histogram little.
import type { Outline } from '../../core/drawing';
import { contoursOf, type Contour } from './outlines';

const COLUMNS = 4;
const ROWS = 5;
const DIRECTIONS = 8;
const BINS = COLUMNS * ROWS * DIRECTIONS;
// The outermost zones are centred this many standard deviations from the mean of the outline's points.
const OUTER_ZONE_DEVIATIONS = 1.4;
// A bare stem is widened no more than a glyph whose width is this share of its height.
const MIN_ASPECT = 0.3;
// An edge has this length, in glyph heights. That is enough to span the stairs of a bitmap font.
const EDGE_LENGTH = 1 / 14;
const MAX_BYTE = 255;
// No letter has a longer path, or more edges.
const MAX_PATH_NUMBERS = 5000;
const MAX_EDGES = 600;

/** A short chord of a contour: its middle, and the vector along it. */
interface Edge {
  x: number;
  y: number;
  dx: number;
  dy: number;
}

/** Gives a unit vector, or nothing for an outline that can't be a letter. */
export function edgeHistogram(outline: Outline): Float32Array | undefined {
  const edges = outline.path.length <= MAX_PATH_NUMBERS ? edgesOf(contoursOf(outline)) : [];
  if (edges.length === 0 || edges.length > MAX_EDGES) return undefined;
  const { meanX, meanY, width, height, slant, winding } = momentsOf(edges);
  const bins = new Float32Array(BINS);
  for (const edge of edges) {
    const y = edge.y - meanY;
    const dx = (winding * (edge.dx - slant * edge.dy)) / width;
    const dy = (winding * edge.dy) / height;
    const column = zoneOf((edge.x - meanX - slant * y) / width, COLUMNS);
    const direction = (Math.atan2(dy, dx) / (2 * Math.PI) + 1) * DIRECTIONS;
    spread(bins, column, zoneOf(y / height, ROWS), direction, Math.sqrt(dx * dx + dy * dy));
  }
  let total = 0;
  for (let bin = 0; bin < BINS; bin++) total += bins[bin];
  // Square roots keep a long stem from drowning a short bar.
  for (let bin = 0; bin < BINS; bin++) bins[bin] = Math.sqrt(bins[bin] / total);
  return total > 0 ? bins : undefined;
}

/** `width` and `height` are standard deviations, without the slant. `winding` is 1 or -1, since font formats differ in it. */
function momentsOf(
  edges: readonly Edge[],
): Record<'meanX' | 'meanY' | 'width' | 'height' | 'slant' | 'winding', number> {
  let [meanX, meanY, meanXX, meanXY, meanYY] = [0, 0, 0, 0, 0];
  let signedArea = 0;
  for (const { x, y, dy } of edges) {
    meanX += x / edges.length;
    meanY += y / edges.length;
    meanXX += (x * x) / edges.length;
    meanXY += (x * y) / edges.length;
    meanYY += (y * y) / edges.length;
    signedArea += x * dy;
  }
  const height = Math.sqrt(meanYY - meanY ** 2);
  const slant = (meanXY - meanX * meanY) / height ** 2;
  const width = Math.sqrt(Math.max(meanXX - meanX ** 2 - (slant * height) ** 2, (MIN_ASPECT * height) ** 2));
  return { meanX, meanY, width, height, slant, winding: Math.sign(signedArea) };
}

const zoneOf = (deviations: number, zones: number): number =>
  Math.min(1, Math.max(0, (deviations / OUTER_ZONE_DEVIATIONS + 1) / 2)) * (zones - 1);

/** Shares `weight` among the eight nearest bins, by trilinear interpolation. */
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

/** Cuts the contours into edges of one length. It stops soon after `MAX_EDGES`. */
function edgesOf(contours: readonly Contour[]): Edge[] {
  let [bottom, top] = [Infinity, -Infinity];
  for (const contour of contours) {
    for (let at = 1; at < contour.length; at += 2) {
      bottom = Math.min(bottom, contour[at]);
      top = Math.max(top, contour[at]);
    }
  }
  const step = EDGE_LENGTH * (top - bottom);
  const edges: Edge[] = [];
  if (!(step > 0)) return edges;
  for (const contour of contours) {
    let fromX = contour[0];
    let fromY = contour[1];
    let ahead = step;
    for (let at = 0; at < contour.length; at += 2) {
      const dx = contour[(at + 2) % contour.length] - contour[at];
      const dy = contour[(at + 3) % contour.length] - contour[at + 1];
      const length = Math.sqrt(dx * dx + dy * dy);
      for (; ahead <= length && edges.length <= MAX_EDGES; ahead += step) {
        const x = contour[at] + (dx * ahead) / length;
        const y = contour[at + 1] + (dy * ahead) / length;
        edges.push(edgeBetween(fromX, fromY, x, y));
        fromX = x;
        fromY = y;
      }
      ahead -= length;
    }
    edges.push(edgeBetween(fromX, fromY, contour[0], contour[1]));
  }
  return edges;
}

function edgeBetween(fromX: number, fromY: number, toX: number, toY: number): Edge {
  return { x: (fromX + toX) / 2, y: (fromY + toY) / 2, dx: toX - fromX, dy: toY - fromY };
}

/** The Euclidean distance between two histograms is 0 if they are alike, and at most the root of 2. */
export function distance(a: Float32Array, b: Float32Array): number {
  return Math.sqrt(squaresBetween(a, b, Infinity));
}

/** The distance to the nearest of the prototypes, or `limit` if that is less. */
export function leastDistance(histogram: Float32Array, prototypes: readonly Float32Array[], limit = Infinity): number {
  let least = limit * limit;
  for (const prototype of prototypes) least = Math.min(least, squaresBetween(histogram, prototype, least));
  return least < limit * limit ? Math.sqrt(least) : limit;
}

/** It stops once the sum is over `limit`. */
function squaresBetween(a: Float32Array, b: Float32Array, limit: number): number {
  let squares = 0;
  for (let bin = 0; bin < a.length && squares <= limit; bin++) squares += (a[bin] - b[bin]) * (a[bin] - b[bin]);
  return squares;
}

/** Writes a byte for each bin, in Base64. */
export function packHistogram(bins: Float32Array): string {
  return Buffer.from(Uint8Array.from(bins, (value) => Math.round(value * MAX_BYTE))).toString('base64');
}

export function unpackHistogram(packed: string): Float32Array {
  const bins = new Float32Array(Buffer.from(packed, 'base64'));
  for (let bin = 0; bin < bins.length; bin++) bins[bin] /= MAX_BYTE;
  return bins;
}
