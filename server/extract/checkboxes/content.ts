// Tells what a square or a ring holds: nothing, a tick, or the letter of a key cap.
import { areaOf, grow, longerSide, shareInside, shorterSide, widthOf, type Box } from '../../core/geometry';
import { componentsIn, pointsIn, wholePixels, type Mask } from '../../image/mask';
import type { Ink } from '../ink/ink';
import { coreMask, MIN_BLOT_FILL, shapeOf, type MarkShape } from '../ink/markShapes';
import type { Square } from './outlines';

// In sides of the square: the least mark (less is a speck), the thickest flat line, and the rim that the outline takes.
const MIN_MARK = 0.28;
const MAX_FLAT = 0.18;
const RIM = 0.12;
// In widths of a ring: the insets of the largest squares in it, and in its dot.
const INSET = { disc: 0.17, dot: 0.33 };
// Shares of a box that are ink.
const FILL = { specks: 0.1, solid: 0.96 };
// A mark has this share of the outline's contrast. A watermark or show-through is paler.
const MIN_STRENGTH = 0.35;
// Pixels between the outside of the outline and a mark that is free of it.
const FREE_INSET = 2;

/** A `scrawl` has no known shape and runs into the outline, as no key cap's letter does. */
export type BoxContent = MarkShape | 'nothing' | 'solid' | 'scrawl';

export const isTickOrCross = (content: BoxContent): boolean => content === 'tick' || content === 'cross';
/** Whether it is what a checkbox mostly holds, and little else does. */
export const isUsualContent = (content: BoxContent): boolean => content === 'nothing' || isTickOrCross(content);

export function ringContent(box: Box, ink: Ink): BoxContent {
  const inkWithin = (inset: number): number => ink.density(grow(box, -inset * widthOf(box)));
  if (inkWithin(INSET.disc) > FILL.solid) return 'solid';
  if (inkWithin(INSET.dot) > MIN_BLOT_FILL) return 'blot';
  if (inkWithin(INSET.dot) < FILL.specks) return 'nothing';
  // A pen's mark runs into the ring, and a circled letter or number does not.
  return componentsIn(box, ink.mask()).length > 1 ? 'other' : 'scrawl';
}

export function squareContent({ box, inside }: Square, ink: Ink): BoxContent {
  const side = widthOf(box);
  const core = wholePixels(box, -RIM * side);
  const isDark = coreMask(box, ink);
  const filled = pointsIn(core, isDark).length / areaOf(core);
  if (filled > FILL.solid) return 'solid';
  if (filled > MIN_BLOT_FILL || shorterSide(inside) < MIN_MARK * side) {
    // A browser draws a white tick on a dark square.
    const isPaper: Mask = (x, y) => !isDark(x, y);
    const [hole] = componentsIn(core, isPaper);
    return hole && longerSide(hole.box) >= MIN_MARK * side && shapeOf(hole.box, isPaper) === 'tick' ? 'tick' : 'blot';
  }
  const [mark] = componentsIn(inside, ink.mask(MIN_STRENGTH * ink.peak(box)));
  if (!mark || longerSide(mark.box) < MIN_MARK * side) return 'nothing';
  const isCore = coreMask(mark.box, ink);
  const free = componentsIn(box, isCore).find(
    (part) => shareInside(grow(box, -FREE_INSET), part.box) === 1 && shareInside(part.box, mark.box) > 0.5,
  );
  if (free) return shapeOf(free.box, isCore);
  // A line that strikes out the row passes through its box, and so may a wavering side.
  if (shorterSide(mark.box) < MAX_FLAT * side) return 'nothing';
  const shape = shapeOf(mark.box, isCore);
  return shape === 'other' ? 'scrawl' : shape;
}
