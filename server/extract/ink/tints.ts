// Type that is too small for the raster is drawn as a tint, in which its letters, lines and rules run together.
import { grow, mergeNear, type Box } from '../../core/geometry';
import { MIN_DRAWN_SIZE, type Line } from '../../core/lines';

// Pixels by which a tint spreads beyond its lines.
const BLUR = 2;
// In font sizes: how far a table's cell reaches beyond its text.
const CELL = { across: 14, down: 1 };

/** Where such type is the page's usual one, a tint takes in its tables. Elsewhere it is a diagram's, whose strokes are no part of it. */
export function tintsOf(lines: readonly Line[]): Box[] {
  const tiny = lines.filter(({ size, words }) => size < MIN_DRAWN_SIZE && words[0].glyphs);
  const reach = tiny.length > lines.length / 2 ? CELL : { across: 0, down: 0 };
  return mergeNear(
    tiny.map(({ box, size }) => grow(box, BLUR + reach.across * size, BLUR + reach.down * size)),
    0,
  );
}
