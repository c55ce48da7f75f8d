// Tells a chart from a table, since a chart's gridlines are ruled like rows.
import { sum } from '../../util/collections';
import type { PagePrimitives } from '../../core/analysis';
import {
  areaOf,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  overlapX,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isLevel, type Line } from '../../core/lines';
import { isNumericLine } from './cellText';
import { linesIn, type Table } from './table';

// In sizes of the body's font: the shorter side of a drawing, the height of a bar, and the gap from a gridline to its number.
const MIN_DRAWING_SIDE = 2;
const MIN_BAR_HEIGHT = 1.5;
const AXIS_REACH = 2;
// In font sizes: the offset of an axis number's middle from its gridline.
const LEVEL = 0.25;
// Shares of the box's area: a frame or a backdrop, a drawing or a pie, the bars together, and the text beside bars.
const AREA = { backdrop: 0.8, drawing: 0.2, bars: 0.08, text: 0.07 };
// The share of a bar's area that text may cover. A shaded cell has more.
const MAX_TEXT_ON_BAR = 0.1;
// Counts: numbers on an axis, scraps of ink for each line around a pie, and lines in a table with rotated text.
const MIN_AXIS_NUMBERS = 3;
const PIE_SCRAPS = 3;
const MIN_LINES_WITH_ROTATED = 12;

/** `gridlines` are the page's long horizontal rules, and `size` is that of the body's font, in pixels. */
export function isChart(
  { box, lines }: Table,
  { graphics, fills }: PagePrimitives,
  pageLines: readonly Line[],
  gridlines: readonly Box[],
  size: number,
): boolean {
  const area = areaOf(box);
  const marks = graphics.filter((mark) => holdsCentreOf(box, mark));
  const isFrame = (mark: Box): boolean => areaOf(mark) > AREA.backdrop * area && linesIn(mark, lines).length > 0;
  const drawings = marks.filter(
    (mark) => Math.min(widthOf(mark), heightOf(mark)) > MIN_DRAWING_SIDE * size && !isFrame(mark),
  );
  const bars = fills.filter(
    (fill) =>
      holdsCentreOf(box, fill) &&
      areaOf(fill) < AREA.backdrop * area &&
      heightOf(fill) > MIN_BAR_HEIGHT * size &&
      textArea(linesIn(fill, lines)) < MAX_TEXT_ON_BAR * areaOf(fill),
  );
  // The curved edge of a pie leaves many scraps of ink, and the straight edge of a cell leaves none.
  const isPie = sum(bars, areaOf) > AREA.drawing * area && marks.length > PIE_SCRAPS * lines.length;
  const isBarChart = bars.length > 1 && sum(bars, areaOf) > AREA.bars * area && textArea(lines) < AREA.text * area;
  const hasAxisTitle = !lines.every(isLevel) && lines.length < MIN_LINES_WITH_ROTATED;
  if (isPie || isBarChart || hasAxisTitle || sum(drawings, areaOf) > AREA.drawing * area) return true;

  const crossing = gridlines.filter((rule) => intersects(box, rule));
  const near = pageLines.filter((line) => overlapX(grow(box, AXIS_REACH * size), line.box) > 0);
  return near.filter((line) => isAxisNumber(line, crossing)).length >= MIN_AXIS_NUMBERS;
}

const textArea = (lines: readonly Line[]): number => sum(lines, ({ box }) => areaOf(box));

/** A chart's numbers stand level with its gridlines, and a table's stand between its rules. */
function isAxisNumber(line: Line, gridlines: readonly Box[]): boolean {
  const isBeside = (rule: Box): boolean =>
    Math.abs(centreY(rule) - centreY(line.box)) < LEVEL * line.size && overlapX(rule, line.box) < 0;
  return gridlines.some(isBeside) && isNumericLine(line);
}
