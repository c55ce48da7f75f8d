import type { PageAnalysis } from '../core/analysis';
import {
  boxAround,
  centreX,
  holdsCentreOf,
  invert,
  shareInside,
  transformBox,
  union,
  type Box,
  type PageBox,
  type Matrix,
} from '../core/geometry';
import { lineOf, type Line } from '../core/lines';
import { isFurniture, type RegionKind } from '../core/page';
import { inRowOrder } from '../core/rows';
import { DOUBTFUL, SURE, type RegionWithLines } from './detector';

// A block that holds this share of the chosen text's area gives the region its kind.
const MIN_SHARE_IN_BLOCK = 0.7;

/**
 * The region for a box that the user drew, on 0..1 of the page as displayed. Without `kind`, it takes the kind that the
 * page's first layout has there. A blank box has no region.
 */
export function regionInBox(
  analysis: PageAnalysis,
  displayed: PageBox,
  kind?: RegionKind,
): RegionWithLines | undefined {
  const { primitives, blocks, toDisplayed } = analysis;
  const drawn = transformBox(invert(toDisplayed), displayed);
  const lines = blocks.flatMap(({ lines }) => lines).flatMap((line) => partInside(line, drawn, displayed, toDisplayed));
  const hasInk = [...primitives.graphics, ...primitives.pictures].some(
    (mark) => holdsCentreOf(drawn, mark) || holdsCentreOf(mark, drawn),
  );
  if (lines.length === 0 && !hasInk) return undefined;

  const textBox = lines.length > 0 ? boxAround(lines) : drawn;
  const main = blocks.find(({ box }) => shareInside(box, textBox) > MIN_SHARE_IN_BLOCK);
  // Furniture is left out of the Markdown, and nobody draws a box to have it left out.
  kind ??= main && !isFurniture(main) ? main.kind : 'text';
  const box = union([drawn, textBox]);
  if (kind === 'figure') return { kind, box, score: SURE, lines: inRowOrder(lines) };
  if (kind === 'formula' || kind === 'table')
    return { kind, box, score: DOUBTFUL, lines, rows: lines.length === 0 ? [] : undefined };
  const isInRows = main && (main.kind === 'table' || lines.every(({ angle }) => angle === undefined));
  return { kind, box: textBox, score: SURE, lines: isInRows ? inRowOrder(lines) : lines };
}

/** On a skewed page the upright box reaches into the lines above and below, so most of a line must be in the displayed one. */
function partInside(line: Line, [left, , right]: Box, displayed: PageBox, toDisplayed: Matrix): Line[] {
  const words = line.words.filter(({ box }) => centreX(box) > left && centreX(box) < right);
  const inside = words.filter(({ box }) => holdsCentreOf(displayed, transformBox(toDisplayed, box)));
  return inside.length > words.length / 2 ? [lineOf(words, line.angle)] : [];
}
