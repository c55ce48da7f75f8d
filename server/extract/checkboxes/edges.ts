// Finds the straight edges of the ink in a small area. This runs around many of a scan's letters, so each pixel is fetched only once.
import type { Box } from '../../core/geometry';
import { pixelRange, type Mask } from '../../image/mask';

// Pixels. An edge is compared with the one that is a pixel further out, and that with the paper before it.
const BORDER = 2;

/** The area as seen from one side: where its first pixel is in the bitmap, and the strides along the side and inwards. */
interface View {
  origin: number;
  along: number;
  inwards: number;
  length: number;
  depths: number;
}

/** For the left, top, right and bottom side of an area in whole pixels, returns the x or y at which ink starts along a straight stretch. */
export function edgesIn(area: Box, isInk: Mask, minLength: number): number[][] {
  const [left, top, right, bottom] = area;
  const [width, height] = [right - left, bottom - top];
  const stride = width + 2 * BORDER;
  const bitmap = new Uint8Array(stride * (height + 2 * BORDER));
  for (let y = top - BORDER, at = 0; y < bottom + BORDER; y++)
    for (let x = left - BORDER; x < right + BORDER; x++) bitmap[at++] = isInk(x, y) ? 1 : 0;
  const origin = BORDER * stride + BORDER;
  const views: View[] = [
    { origin, along: stride, inwards: 1, length: height, depths: width },
    { origin, along: 1, inwards: stride, length: width, depths: height },
    { origin: origin + width - 1, along: stride, inwards: -1, length: height, depths: width },
    { origin: origin + (height - 1) * stride, along: 1, inwards: -stride, length: width, depths: height },
  ];
  return views.map((view, side) => {
    const lengths = pixelRange(0, view.depths).map((depth) => longestEdge(bitmap, view, depth));
    return pixelRange(1, view.depths - 1)
      .filter((depth) => lengths[depth] >= Math.max(minLength, lengths[depth - 1], lengths[depth + 1]))
      .map((depth) => (side < 2 ? area[side] + depth : area[side] - depth));
  });
}

/** A stretch goes on where the edge wavers, and only its pixels at this very depth count. */
function longestEdge(bitmap: Uint8Array, { origin, along, inwards, length }: View, depth: number): number {
  let run = 0;
  let longest = 0;
  for (let left = length, at = origin + depth * inwards; left > 0; left--, at += along) {
    const outer = bitmap[at - inwards];
    if (bitmap[at] > outer) longest = Math.max(longest, ++run);
    else if (run > 0 && outer <= bitmap[at - 2 * inwards] && bitmap[at + inwards] <= bitmap[at]) run = 0;
  }
  return longest;
}
