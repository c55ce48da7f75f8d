import { DisjointSets } from '../util/collections';
import type { Box } from '../core/geometry';
import { viewOf } from './raster';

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
export type Runs = number[];

/** Finds the runs of pixels whose values exceed `threshold`, which is not negative. */
export function rowRuns({ width, height, values }: Plane, threshold: number, minLength = 1): Runs {
  const runs: Runs = [];
  const view = viewOf(values);
  const stride = Math.max(1, Math.ceil(minLength));
  for (let y = 0; y < height; y++) addRowRuns(runs, values, view, y, width, Math.floor(threshold), stride);
  return runs;
}

/** A run that is long enough holds one of every `stride` pixels, so only those are probed. */
function addRowRuns(
  runs: Runs,
  values: Uint8Array,
  view: DataView,
  y: number,
  width: number,
  threshold: number,
  stride: number,
): void {
  const row = y * width;
  const rowEnd = row + width;
  for (let at = row + stride - 1; at < rowEnd; at += stride) {
    // Most of a page is blank.
    if (stride === 1) while (at + 4 < rowEnd && view.getInt32(at, true) === 0) at += 4;
    if (values[at] <= threshold) continue;
    let start = at;
    while (start > row && values[start - 1] > threshold) start--;
    while (at < rowEnd && values[at] > threshold) at++;
    if (at - start >= stride) runs.push(y, start - row, at - row);
  }
}

/** Finds the runs down the columns, and gives them with rows and columns swapped. */
export function columnRuns(plane: Plane, threshold: number, minLength: number): Runs {
  const stride = Math.max(1, Math.ceil(minLength));
  const columns = Array.from({ length: plane.width }, (): Runs => []);
  const ends = new Int32Array(plane.width);
  for (let y = stride - 1; y < plane.height; y += stride)
    addColumnRuns(columns, ends, plane, y, Math.floor(threshold), stride);
  const runs: Runs = [];
  for (const column of columns) for (let at = 0; at < column.length; at++) runs.push(column[at]);
  return runs;
}

/** Adds the runs that cross row `y`. `ends` holds the row at which each column's last run ended. */
function addColumnRuns(
  columns: Runs[],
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
    if (end - start >= minLength) columns[x].push(x, start, end);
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
  values.fill(0);
  for (let at = 0; at < down.length; at += 3)
    for (let y = down[at + 1]; y < down[at + 2]; y++) values[y * width + down[at]] = 1;
  return rowRuns({ ...plane, values }, 0, side);
}

/** Gives each run the label of its connected component, which is the index of that one's first run. */
export function labelRuns(runs: Runs): Int32Array {
  const sets = new DisjointSets(runs.length / 3);
  for (let run = 0, above = 0; 3 * run < runs.length; run++) {
    const row = runs[3 * run] - 1;
    while (runs[3 * above] < row || (runs[3 * above] === row && runs[3 * above + 2] < runs[3 * run + 1])) above++;
    for (let other = above; runs[3 * other] === row && runs[3 * other + 1] <= runs[3 * run + 2]; other++)
      sets.join(run, other);
  }
  return sets.labels();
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
