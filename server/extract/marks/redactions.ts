// Finds boxes that black text out. They are found in the pixels, so it does not matter what in a PDF drew them.
import { heightOf, intersects, shareInside, widthOf, type Box } from '../../core/geometry';
import { wordsOf, type Line } from '../../core/lines';
import type { DeskewedPage } from '../deskew';
import type { Ink } from '../ink/ink';
import { indexByMiddle } from '../rowIndex';
import { isAlphanumeric } from '../words';
import { findLabelledBoxes, findPatches, fitsText, hidesText, isLight, liesUnder } from './coveredText';
import { amongTextTest, BLACK, continuesPassage, isInSentence, LINE_HEIGHT } from './placeInText';
import { backdropOf, findShapes, isSolid } from './shapes';

// In sizes of the usual font: type whose strokes are boxes themselves, and the widest stem of a letter.
const LARGE_TYPE = 1.5;
const MAX_STEM = 6;
// Shares: of a box that lies in a large word, if it is a letter's stroke, and of a dark background that may be of another colour.
const MIN_IN_WORD = 0.9;
const MAX_ODD_SHARE = 0.1;
// A box within this share of the page's side of its edge is no redaction.
const EDGE = 1 / 200;

export interface Redaction {
  box: Box;
  /** What is printed on the box, such as the exemption that it is made under. */
  label?: string;
}

/** `lines` are the level lines that have been found on the page, read or not. `tinted` are the shapes of all colours. */
export function findRedactions(
  page: DeskewedPage,
  lines: readonly Line[],
  tinted: readonly Box[][],
  size: number,
): Redaction[] {
  const found: Redaction[] = findBlackBoxes(page, lines, size).map((box) => ({ box }));
  const others = [
    ...findLabelledBoxes(page, size),
    ...[...findTintedBoxes(page, lines, tinted, size), ...findPatches(page.drawing.glyphs)].map((box) => ({ box })),
  ];
  for (const other of others)
    if (!found.some(({ box }) => shareInside(box, other.box) > 0.5 || shareInside(other.box, box) > 0.5))
      found.push(other);
  return found;
}

/** A black box needs text under it, or a place where text would be. */
function findBlackBoxes(page: DeskewedPage, lines: readonly Line[], size: number): Box[] {
  const shapes = findBlackShapes(page, lines, size);
  if (shapes.length === 0) return [];
  const isAmongText = amongTextTest(shapes.flat(), lines, page.ink, size);
  const found = shapes
    .filter((boxes) => boxes.some((box) => hidesText(box, page.drawing.glyphs) || isAmongText(box)))
    .flat();
  // In a passage that is blacked out line by line, the inner lines have only boxes beside them.
  const isInPassage = (box: Box): boolean => found.some((other) => continuesPassage(box, other, size));
  for (let count = 0; count < found.length;) {
    count = found.length;
    found.push(...shapes.filter((boxes) => !found.includes(boxes[0]) && boxes.some(isInPassage)).flat());
  }
  return found;
}

/** Finds the black shapes that are solid, and no part of a letter or of a dark background. */
function findBlackShapes(page: DeskewedPage, lines: readonly Line[], size: number): Box[][] {
  const { raster, ink, drawing } = page;
  const shapes = findShapes(raster, size, { grey: BLACK, brightest: BLACK });
  if (shapes.length === 0) return [];
  const large = wordsOf(lines).filter((word) => word.size > LARGE_TYPE * size);
  const isOfLetter = (box: Box): boolean =>
    (heightOf(box) > Math.max(widthOf(box), LINE_HEIGHT.most * size) && widthOf(box) < MAX_STEM * size) ||
    large.some((word) => shareInside(word.box, box) > MIN_IN_WORD && heightOf(box) < LINE_HEIGHT.least * word.size);
  const light = drawing.glyphs.filter((glyph) => isLight(glyph) && isAlphanumeric(glyph));
  const isBlank = (box: Box): boolean =>
    !isAtEdge(box, ink) &&
    isSolid(page, box, size) &&
    (!isOfLetter(box) || hidesText(box, drawing.glyphs)) &&
    !light.some((glyph) => liesUnder(box, glyph));
  const solid = shapes.filter((boxes) => boxes.every(isBlank));
  const all = solid.flat();
  // A dark background that thin lines cut up goes on beside each piece.
  const isBackground = ([left, top, right, bottom]: Box): boolean =>
    [left - size, right + size / 2].some((x) => {
      const beside: Box = [x, top, x + size / 2, bottom];
      const { grey, oddShare } = backdropOf(page, beside);
      return grey < BLACK && oddShare < MAX_ODD_SHARE && !all.some((other) => intersects(other, beside));
    });
  return solid.filter((boxes) => !boxes.some(isBackground));
}

/** Boxes of other colours are mostly a chart's or a table's, so one must fit the text that it covers, or stand inside a sentence. */
function findTintedBoxes(page: DeskewedPage, lines: readonly Line[], shapes: readonly Box[][], size: number): Box[] {
  if (shapes.length === 0) return [];
  const covered = page.drawing.glyphs.filter((glyph) => glyph.covered);
  const linesAt = indexByMiddle(lines, ({ box }) => box);
  return shapes
    .filter((boxes) => boxes.some((box) => fitsText(box, covered) || isInSentence(box, linesAt(box), size)))
    .filter((boxes) => boxes.every((box) => isSolid(page, box, size)))
    .flat();
}

/** A box at the edge is a band of the page's design, or the border of a scan. */
function isAtEdge([left, top, right, bottom]: Box, { width, height, side }: Ink): boolean {
  return Math.min(left, top, width - right, height - bottom) < EDGE * side;
}
