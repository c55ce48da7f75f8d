import { DisjointSets } from '../util/collections';
import type { Box } from '../core/geometry';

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

/** Finds the runs of pixels whose values exceed `threshold`. */
export function rowRuns({ width, height, values }: Plane, threshold: number, minLength = 1): Runs {
  const runs: Runs = [];
  for (let y = 0; y < height; y++) {
    const row = y * width;
    for (let x = 0; x < width; x++) {
      if (values[row + x] <= threshold) continue;
      const start = x;
      while (x < width && values[row + x] > threshold) x++;
      if (x - start >= minLength) runs.push(y, start, x);
    }
  }
  return runs;
}

/** Finds the runs down the columns, and gives them with rows and columns swapped. It still walks memory in order. */
export function columnRuns({ width, height, values }: Plane, threshold: number, minLength: number): Runs {
  const lengths = new Int32Array(width);
  const found: number[][] = [];
  for (let y = 0, at = 0; y <= height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (y < height && values[at] > threshold) lengths[x]++;
      else if (lengths[x] > 0) {
        if (lengths[x] >= minLength) found.push([x, y - lengths[x], y]);
        lengths[x] = 0;
      }
    }
  }
  return found.sort((a, b) => a[0] - b[0] || a[1] - b[1]).flat();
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

/** Gives each run the label of its connected component. */
export function labelRuns(runs: Runs): number[] {
  const sets = new DisjointSets(runs.length / 3);
  for (let at = 0, above = 0; at < runs.length; at += 3) {
    const row = runs[at] - 1;
    while (runs[above] < row || (runs[above] === row && runs[above + 2] < runs[at + 1])) above += 3;
    for (let other = above; runs[other] === row && runs[other + 1] <= runs[at + 2]; other += 3)
      sets.join(at / 3, other / 3);
  }
  return Array.from({ length: runs.length / 3 }, (_, run) => sets.find(run));
}

export function connectedComponents(runs: Runs): Component[] {
  const components = new Map<number, { box: [number, number, number, number]; area: number }>();
  labelRuns(runs).forEach((label, run) => {
    const y = runs[3 * run];
    const start = runs[3 * run + 1];
    const end = runs[3 * run + 2];
    const component = components.get(label);
    if (!component) return void components.set(label, { box: [start, y, end, y + 1], area: end - start });
    component.area += end - start;
    component.box[0] = Math.min(component.box[0], start);
    component.box[2] = Math.max(component.box[2], end);
    component.box[3] = y + 1;
  });
  return [...components.values()];
}

export function transpose([left, top, right, bottom]: Box): Box {
  return [top, left, bottom, right];
}
