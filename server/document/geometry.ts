/** Left, top, right, bottom, on 0..1 of the page as displayed. */
export type Box = readonly [left: number, top: number, right: number, bottom: number];

export const WHOLE_PAGE: Box = [0, 0, 1, 1];

export function union(boxes: readonly Box[]): Box {
  return boxes.reduce((a, b) => [
    Math.min(a[0], b[0]),
    Math.min(a[1], b[1]),
    Math.max(a[2], b[2]),
    Math.max(a[3], b[3]),
  ]);
}

export function holdsCentreOf([left, top, right, bottom]: Box, inner: Box): boolean {
  const [x, y] = [(inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2];
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** Whether the two share at least half the height of the shorter one. */
export function onOneLine(a: Box, b: Box): boolean {
  return Math.min(a[3], b[3]) - Math.max(a[1], b[1]) > Math.min(a[3] - a[1], b[3] - b[1]) / 2;
}

/** Scales about the top left, to four decimals, and keeps the result on the page. */
export function scaleBox([left, top, right, bottom]: Box, x: number, y: number): Box {
  const place = (value: number): number => Math.min(1, Math.max(0, Number(value.toFixed(4))));
  return [place(left * x), place(top * y), place(right * x), place(bottom * y)];
}
