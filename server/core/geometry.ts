export type Space = 'pixels' | 'page';
/**
 * A box in pixels of the upright raster, as every stage has it until a page is composed.
 * `space` exists only for the type checker, which refuses to mix the boxes of two spaces.
 */
export type Box<S extends Space = 'pixels'> = readonly [left: number, top: number, right: number, bottom: number] & {
  readonly space?: S;
};
/** A box on 0..1 of the page, as it is stored and shown. */
export type PageBox = Box<'page'>;
type AnyBox = Box<Space>;
export type Point = readonly [x: number, y: number];
/** As in PDF: x' = a x + c y + e, and y' = b x + d y + f. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export interface Boxed<S extends Space = 'pixels'> {
  box: Box<S>;
}

export const WHOLE_PAGE: PageBox = [0, 0, 1, 1];
export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export const widthOf = (box: AnyBox): number => box[2] - box[0];
export const heightOf = (box: AnyBox): number => box[3] - box[1];
export const areaOf = (box: AnyBox): number => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));
export const shorterSide = (box: AnyBox): number => Math.min(widthOf(box), heightOf(box));
export const longerSide = (box: AnyBox): number => Math.max(widthOf(box), heightOf(box));
export const centreX = (box: AnyBox): number => (box[0] + box[2]) / 2;
export const centreY = (box: AnyBox): number => (box[1] + box[3]) / 2;

/** The width that the two share. Where they share none, it is minus the gap between them. */
export const overlapX = <S extends Space = 'pixels'>(a: Box<S>, b: NoInfer<Box<S>>): number =>
  Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
export const overlapY = <S extends Space = 'pixels'>(a: Box<S>, b: NoInfer<Box<S>>): number =>
  Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
export const intersects = <S extends Space = 'pixels'>(a: Box<S>, b: NoInfer<Box<S>>): boolean =>
  overlapX(a, b) > 0 && overlapY(a, b) > 0;

export const leftToRight = (a: Boxed<Space>, b: Boxed<Space>): number => a.box[0] - b.box[0];
export const topToBottom = (a: Boxed<Space>, b: Boxed<Space>): number => a.box[1] - b.box[1];

export function union<S extends Space = 'pixels'>(boxes: readonly Box<S>[]): Box<S> {
  if (boxes.length === 1) return boxes[0];
  const all: [number, number, number, number] = [boxes[0][0], boxes[0][1], boxes[0][2], boxes[0][3]];
  for (let at = 1; at < boxes.length; at++) {
    const box = boxes[at];
    all[0] = Math.min(all[0], box[0]);
    all[1] = Math.min(all[1], box[1]);
    all[2] = Math.max(all[2], box[2]);
    all[3] = Math.max(all[3], box[3]);
  }
  return all;
}

export function boxAround<S extends Space = 'pixels'>(items: readonly Boxed<S>[]): Box<S> {
  return union(items.map(({ box }) => box));
}

export function intersection<S extends Space = 'pixels'>(a: Box<S>, b: NoInfer<Box<S>>): Box<S> {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

/** The share of `inner`'s area that lies in `outer`. */
export function shareInside<S extends Space = 'pixels'>(outer: Box<S>, inner: NoInfer<Box<S>>): number {
  return (Math.max(0, overlapX(outer, inner)) * Math.max(0, overlapY(outer, inner))) / (areaOf(inner) || 1);
}

export function grow<S extends Space = 'pixels'>(box: Box<S>, x: number, y = x): Box<S> {
  return [box[0] - x, box[1] - y, box[2] + x, box[3] + y];
}

export function holdsCentreOf<S extends Space = 'pixels'>(outer: Box<S>, inner: NoInfer<Box<S>>): boolean {
  const y = (inner[1] + inner[3]) / 2;
  if (!(y >= outer[1] && y <= outer[3])) return false;
  const x = (inner[0] + inner[2]) / 2;
  return x >= outer[0] && x <= outer[2];
}

/** Whether the middle of `inner`'s height lies between the top and the bottom of `outer`. */
export const holdsMiddleOf = (outer: Box, inner: Box): boolean =>
  centreY(inner) > outer[1] && centreY(inner) < outer[3];

/** Whether one of the others lies on the box's left, and one on its right. */
export function isFlanked(box: Box, others: readonly Box[]): boolean {
  return others.some((other) => centreX(other) < centreX(box)) && others.some((other) => centreX(other) > centreX(box));
}

/** Whether the two share at least half the height of the shorter one. */
export function onOneLine<S extends Space = 'pixels'>(a: Box<S>, b: NoInfer<Box<S>>): boolean {
  return overlapY(a, b) > Math.min(heightOf(a), heightOf(b)) / 2;
}

export function scaleBox<To extends Space = 'pixels'>(
  [left, top, right, bottom]: AnyBox,
  x: number,
  y: number,
): Box<To> {
  return [left * x, top * y, right * x, bottom * y];
}

/** The matrix that applies `inner`, and then `outer`. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  return [
    outer[0] * inner[0] + outer[2] * inner[1],
    outer[1] * inner[0] + outer[3] * inner[1],
    outer[0] * inner[2] + outer[2] * inner[3],
    outer[1] * inner[2] + outer[3] * inner[3],
    outer[0] * inner[4] + outer[2] * inner[5] + outer[4],
    outer[1] * inner[4] + outer[3] * inner[5] + outer[5],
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
export function transformBox<To extends Space = 'pixels'>([a, b, c, d, e, f]: Matrix, box: AnyBox): Box<To> {
  const x = a * centreX(box) + c * centreY(box) + e;
  const y = b * centreX(box) + d * centreY(box) + f;
  const halfWidth = (Math.abs(a * widthOf(box)) + Math.abs(c * heightOf(box))) / 2;
  const halfHeight = (Math.abs(b * widthOf(box)) + Math.abs(d * heightOf(box))) / 2;
  return [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
}

/** The result is clipped to the page, and has four decimal places. */
export function toDisplayedBox(matrix: Matrix, box: AnyBox): PageBox {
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
