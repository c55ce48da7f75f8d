import type { Box } from '../core/geometry';
import { buffers, pixelKernels, STRIP_PIXELS } from './pixelKernels';
import { WHITE } from './raster';

/** A connected component: pixels that touch, also at a corner. */
export interface Component {
  box: Box;
  area: number;
}

/** An image with one byte for each pixel, row by row. */
export interface Plane {
  width: number;
  height: number;
  values: Uint8Array;
}

/** A run-length encoding: a triple of row, start and end for each run of pixels, in reading order. */
export type Runs = Int32Array;

const RUN_BYTES = 3 * Int32Array.BYTES_PER_ELEMENT;

/** Finds the runs of pixels whose values exceed `threshold`, which is not negative. */
export function rowRuns({ width, height, values }: Plane, threshold: number, minLength = 1): Runs {
  const rows = Math.ceil(STRIP_PIXELS / Math.max(1, width));
  const { bytes, addresses } = buffers(rows * width, rows * Math.ceil(width / 2) * RUN_BYTES);
  const [from, to] = addresses;
  const [kernels, over, least] = [pixelKernels(), Math.min(WHITE, Math.floor(threshold)), Math.ceil(minLength)];
  const strips: Uint8Array[] = [];
  for (let top = 0; top < height; top += rows) {
    const bottom = Math.min(height, top + rows);
    bytes.set(values.subarray(top * width, bottom * width), from);
    let end = to;
    for (let y = top; y < bottom; y++) end = kernels.rowRuns(from + (y - top) * width, end, width, y, over, least);
    strips.push(bytes.slice(to, end));
  }
  const { buffer, byteOffset, length } = Buffer.concat(strips);
  return new Int32Array(buffer, byteOffset, length / Int32Array.BYTES_PER_ELEMENT);
}

/** Finds the runs down the columns, and gives them with rows and columns swapped. */
export function columnRuns(plane: Plane, threshold: number, minLength: number): Runs {
  const stride = Math.max(1, Math.ceil(minLength));
  const found: number[][] = [];
  const ends = new Int32Array(plane.width);
  // A run that is long enough holds one of every `stride` pixels, so only those are probed.
  for (let y = stride - 1; y < plane.height; y += stride)
    addColumnRuns(found, ends, plane, y, Math.floor(threshold), stride);
  found.sort((a, b) => a[0] - b[0]);
  const runs = new Int32Array(3 * found.length);
  found.forEach((run, at) => runs.set(run, 3 * at));
  return runs;
}

/** Adds the runs that cross row `y`. `ends` holds the row at which each column's last run ended. */
function addColumnRuns(
  found: number[][],
  ends: Int32Array,
  { width, height, values }: Plane,
  y: number,
  threshold: number,
  minLength: number,
): void {
  for (let x = 0; x < width; x++) {
    if (values[y * width + x] <= threshold || y < ends[x]) continue;
    let start = y;
    let end = y + 1;
    while (start > 0 && values[(start - 1) * width + x] > threshold) start--;
    while (end < height && values[end * width + x] > threshold) end++;
    ends[x] = end;
    if (end - start >= minLength) found.push([x, start, end]);
  }
}

/** Returns the runs that are left by a morphological opening with a square of this side, in pixels. */
export function openedRuns(plane: Plane, side: number): Runs {
  const { width } = plane;
  const values = new Uint8Array(plane.values.length);
  const across = rowRuns(plane, 0, side);
  for (let at = 0; at < across.length; at += 3)
    values.fill(1, across[at] * width + across[at + 1], across[at] * width + across[at + 2]);
  const down = columnRuns({ ...plane, values }, 0, side);
  if (down.length === 0) return down;
  values.fill(0);
  for (let at = 0; at < down.length; at += 3)
    for (let y = down[at + 1]; y < down[at + 2]; y++) values[y * width + down[at]] = 1;
  return rowRuns({ ...plane, values }, 0, side);
}

/** Gives each run the label of its connected component, which is the index of that one's first run. */
export function labelRuns(runs: Runs): Int32Array {
  // This is a union-find structure, written out since a page has tens of thousands of runs.
  const labels = new Int32Array(runs.length / 3);
  for (let run = 0, above = 0; run < labels.length; run++) {
    const row = runs[3 * run] - 1;
    while (runs[3 * above] < row || (runs[3 * above] === row && runs[3 * above + 2] < runs[3 * run + 1])) above++;
    let own = (labels[run] = run);
    for (let other = above; runs[3 * other] === row && runs[3 * other + 1] <= runs[3 * run + 2]; other++) {
      let root = other;
      while (labels[root] !== root) root = labels[root] = labels[labels[root]];
      labels[Math.max(root, own)] = Math.min(root, own);
      own = Math.min(root, own);
    }
  }
  // A parent is never greater than its child, so its own label is known by then.
  for (let run = 0; run < labels.length; run++) labels[run] = labels[labels[run]];
  return labels;
}

export function connectedComponents(runs: Runs): Component[] {
  const labels = labelRuns(runs);
  const components: { box: [number, number, number, number]; area: number }[] = [];
  const indexOf = new Int32Array(labels.length);
  for (let run = 0; run < labels.length; run++) {
    const y = runs[3 * run];
    const start = runs[3 * run + 1];
    const end = runs[3 * run + 2];
    if (labels[run] === run) indexOf[run] = components.push({ box: [start, y, end, y + 1], area: 0 }) - 1;
    const component = components[indexOf[labels[run]]];
    component.area += end - start;
    component.box[0] = Math.min(component.box[0], start);
    component.box[2] = Math.max(component.box[2], end);
    component.box[3] = y + 1;
  }
  return components;
}

export function transpose([left, top, right, bottom]: Box): Box {
  return [top, left, bottom, right];
}
