/**
 * Left, top, right, bottom. A Region's box is on 0..1 of the page as displayed.
 * Before that, from the analysis to the check, boxes are in pixels of the upright raster.
 */
export type Box = readonly [left: number, top: number, right: number, bottom: number];
export type Point = readonly [x: number, y: number];
/** As in PDF: x' = a x + c y + e, and y' = b x + d y + f. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export interface Boxed {
  box: Box;
}

export const WHOLE_PAGE: Box = [0, 0, 1, 1];
export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export const widthOf = (box: Box): number => box[2] - box[0];
export const heightOf = (box: Box): number => box[3] - box[1];
export const areaOf = (box: Box): number => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));
export const shorterSide = (box: Box): number => Math.min(widthOf(box), heightOf(box));
export const longerSide = (box: Box): number => Math.max(widthOf(box), heightOf(box));
export const centreX = (box: Box): number => (box[0] + box[2]) / 2;
export const centreY = (box: Box): number => (box[1] + box[3]) / 2;

/** The width that the two share. Where they share none, it is minus the gap between them. */
export const overlapX = (a: Box, b: Box): number => Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
export const overlapY = (a: Box, b: Box): number => Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
export const intersects = (a: Box, b: Box): boolean => overlapX(a, b) > 0 && overlapY(a, b) > 0;

export const leftToRight = (a: Boxed, b: Boxed): number => a.box[0] - b.box[0];
export const topToBottom = (a: Boxed, b: Boxed): number => a.box[1] - b.box[1];

export function union(boxes: readonly Box[]): Box {
  return boxes.reduce((a, b) => [
    Math.min(a[0], b[0]),
    Math.min(a[1], b[1]),
    Math.max(a[2], b[2]),
    Math.max(a[3], b[3]),
  ]);
}

export function boxAround(items: readonly Boxed[]): Box {
  return union(items.map(({ box }) => box));
}

export function intersection(a: Box, b: Box): Box {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

/** The share of `inner`'s area that lies in `outer`. */
export function shareInside(outer: Box, inner: Box): number {
  return areaOf(intersection(outer, inner)) / (areaOf(inner) || 1);
}

export function grow(box: Box, x: number, y = x): Box {
  return [box[0] - x, box[1] - y, box[2] + x, box[3] + y];
}

export function holdsCentreOf(outer: Box, inner: Box): boolean {
  const x = centreX(inner);
  const y = centreY(inner);
  return x >= outer[0] && x <= outer[2] && y >= outer[1] && y <= outer[3];
}

/** Whether the middle of `inner`'s height lies between the top and the bottom of `outer`. */
export const holdsMiddleOf = (outer: Box, inner: Box): boolean =>
  centreY(inner) > outer[1] && centreY(inner) < outer[3];

/** Whether one of the others lies on the box's left, and one on its right. */
export function isFlanked(box: Box, others: readonly Box[]): boolean {
  return others.some((other) => centreX(other) < centreX(box)) && others.some((other) => centreX(other) > centreX(box));
}

/** Whether the two share at least half the height of the shorter one. */
export function onOneLine(a: Box, b: Box): boolean {
  return overlapY(a, b) > Math.min(heightOf(a), heightOf(b)) / 2;
}

export function scaleBox([left, top, right, bottom]: Box, x: number, y: number): Box {
  return [left * x, top * y, right * x, bottom * y];
}

/** The matrix that applies `inner`, and then `outer`. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  return [
    outer[0] * inner[0] + outer[2] * inner[1],
    outer[1] * inner[0] + outer[3] * inner[1],
    outer[0] * inner[2] + outer[2] * inner[3],
    outer[1] * inner[2] + outer[3] * inner[3],
    ...transformPoint(outer, inner[4], inner[5]),
  ];
}

export function invert([a, b, c, d, e, f]: Matrix): Matrix {
  const scale = 1 / (a * d - b * c);
  return [d * scale, -b * scale, -c * scale, a * scale, (c * f - d * e) * scale, (b * e - a * f) * scale];
}

/** A rotation about the origin. `angle` is in radians, clockwise on the page. */
export function rotation(angle: number): Matrix {
  return [Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), 0, 0];
}

export function transformPoint(matrix: Matrix, x: number, y: number): Point {
  return [matrix[0] * x + matrix[2] * y + matrix[4], matrix[1] * x + matrix[3] * y + matrix[5]];
}

/** The upright box around the transformed one. */
export function transformBox([a, b, c, d, e, f]: Matrix, box: Box): Box {
  const x = a * centreX(box) + c * centreY(box) + e;
  const y = b * centreX(box) + d * centreY(box) + f;
  const halfWidth = (Math.abs(a * widthOf(box)) + Math.abs(c * heightOf(box))) / 2;
  const halfHeight = (Math.abs(b * widthOf(box)) + Math.abs(d * heightOf(box))) / 2;
  return [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
}

/** Converts a box in pixels to a Region's box, which is on 0..1 and has four decimal places. */
export function toDisplayedBox(matrix: Matrix, box: Box): Box {
  const [left, top, right, bottom] = transformBox(matrix, box).map(
    (side) => Math.round(1e4 * Math.min(1, Math.max(0, side))) / 1e4,
  );
  return [left, top, right, bottom];
}

/** Joins boxes that are within `gap` of one another. A photo has thousands, so each is compared only with the few merged so far. */
export function mergeNear(boxes: readonly Box[], gap: number): Box[] {
  let merged: Box[] = [];
  for (let box of boxes) {
    for (;;) {
      const reach = grow(box, gap);
      const near = merged.filter((other) => intersects(reach, other));
      if (near.length === 0) break;
      box = union([box, ...near]);
      merged = merged.filter((other) => !near.includes(other));
    }
    merged.push(box);
  }
  return merged;
}
