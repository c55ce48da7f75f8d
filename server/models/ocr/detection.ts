import { labelRuns, rowRuns, type Plane } from '../../image/components';
import type { TextLineBox } from '../../image/ocr';
import { groupBy } from '../../util/collections';

// These are the publisher's settings for PP-OCRv6 small, with probabilities on 0..255 and sides in pixels. They serve tiny too.
const PIXEL_THRESHOLD = 0.2 * 255;
const LINE_THRESHOLD = 0.45 * 255;
const UNCLIP = 1.4;
const MIN_SIDE = 3;
// A component that is less elongated than this has no direction, and is taken to be level.
const MIN_ELONGATION = 2;
// A line follows an axis that is within `least` radians, and `round` more over its elongation to the power of 1.5.
const SNAP = { least: 0.004, round: 0.4 };

/** The detector marks the shrunken core of each line. This gives the whole lines, in the map's pixels. */
export function lineBoxesOf(map: Plane): TextLineBox[] {
  const runs = rowRuns(map, PIXEL_THRESHOLD);
  const labels = labelRuns(runs);
  return [...groupBy(labels.keys(), (run) => labels[run]).values()].flatMap((members) => {
    const points: number[] = [];
    let score = 0;
    for (const run of members) {
      const y = runs[3 * run];
      for (let x = runs[3 * run + 1]; x < runs[3 * run + 2]; x++) {
        points.push(x + 0.5, y + 0.5);
        score += map.values[y * map.width + x];
      }
    }
    const core = enclose(points, directionOf(points));
    if (score / (points.length / 2) < LINE_THRESHOLD || Math.max(core.length, core.height) < MIN_SIDE) return [];
    const margin = (UNCLIP * core.length * core.height) / (core.length + core.height);
    return { ...core, length: core.length + margin, height: core.height + margin };
  });
}

/** Finds the angle of the long axis of pairs of x and y, in radians, within a quarter turn of level. */
function directionOf(points: readonly number[]): number {
  const count = points.length / 2;
  let [x, y, xx, xy, yy] = [0, 0, 0, 0, 0];
  for (let at = 0; at < points.length; at += 2) {
    x += points[at] / count;
    y += points[at + 1] / count;
  }
  for (let at = 0; at < points.length; at += 2) {
    xx += (points[at] - x) ** 2;
    xy += (points[at] - x) * (points[at + 1] - y);
    yy += (points[at + 1] - y) ** 2;
  }
  const skewness = Math.hypot(xx - yy, 2 * xy);
  const elongation = Math.sqrt((xx + yy + skewness) / Math.max(1e-6, xx + yy - skewness));
  if (elongation < MIN_ELONGATION) return 0;
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  const axis = (Math.round(angle / (Math.PI / 2)) * Math.PI) / 2;
  return Math.abs(angle - axis) < SNAP.least + SNAP.round / elongation ** 1.5 ? axis : angle;
}

function enclose(points: readonly number[], angle: number): TextLineBox {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  let [start, end, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let at = 0; at < points.length; at += 2) {
    const along = points[at] * cosine + points[at + 1] * sine;
    const across = points[at + 1] * cosine - points[at] * sine;
    start = Math.min(start, along);
    end = Math.max(end, along);
    top = Math.min(top, across);
    bottom = Math.max(bottom, across);
  }
  const [along, across] = [(start + end) / 2, (top + bottom) / 2];
  const [x, y] = [along * cosine - across * sine, along * sine + across * cosine];
  return { x, y, length: end - start + 1, height: bottom - top + 1, angle };
}
