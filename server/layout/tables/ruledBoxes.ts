// Where a grid rules off nearly every cell, the few boxes that the network splits are one cell each too.
import { boxAround, onOneLine, type Box } from '../../core/geometry';
import { plainText } from '../../core/lines';
import { isNumeric } from '../../text/patterns';
import { groupBy, shareOf } from '../../util/collections';
import type { PageGraph } from '../graph/graph';

// A grid is whole if it has this many filled boxes, and this share of them hold one cell.
const WHOLE_GRID = { minBoxes: 6, minShare: 0.7 };
// A column with this many boxes that are split side by side is two columns with no rule between them.
const MIN_SPLIT_IN_COLUMN = 3;
// A rule was missed if the network splits this many boxes of a row, and this share of them, by a logit of this size.
const MISSED_RULE = { minBoxes: 3, minShare: 0.7, minMargin: 4 };

interface Cell {
  nodes: number[];
  margin: number;
}

export function withBoxesWhole(
  cells: readonly Cell[],
  { nodes, enclosures }: Pick<PageGraph, 'nodes' | 'enclosures'>,
): Cell[] {
  const around = (cell: Cell): (typeof enclosures)[number] => enclosures[cell.nodes[0]];
  const boxes = [...groupBy(cells, (cell) => around(cell).cell ?? cell).values()];
  const ruled = boxes.filter(([first]) => around(first).cell !== undefined);
  if (
    ruled.length < WHOLE_GRID.minBoxes ||
    shareOf(boxes, (box) => box.length === 1 && ruled.includes(box)) < WHOLE_GRID.minShare
  )
    return [...cells];

  const isNumber = (cell: Cell): boolean => cell.nodes.every((at) => isNumeric(plainText(nodes[at].line!)));
  const split = ruled.filter(({ length }) => length > 1);
  const boxOf = (cell: Cell): Box => boxAround(cell.nodes.map((at) => nodes[at]));
  const isSideBySide = ([a, b]: Cell[]): boolean => onOneLine(boxOf(a), boxOf(b));
  const topOf = ([first]: Cell[]): number => around(first).above![1];
  // Numbers that stand one above another are rows with no rule between them.
  const rowsOfNumbers = new Set(split.filter((box) => box.filter(isNumber).length > 1).map(topOf));
  const lacksRule = (row: Cell[][]): boolean =>
    row.filter((box) => box.length > 1 && box.every(({ margin }) => margin > MISSED_RULE.minMargin)).length >=
    Math.max(MISSED_RULE.minBoxes, MISSED_RULE.minShare * row.length);
  const unruledRows = new Set([...groupBy(ruled, topOf)].flatMap(([top, row]) => (lacksRule(row) ? top : [])));
  const splitByColumn = groupBy(split.filter(isSideBySide), ([first]) => around(first).left![0]);
  // A header often lacks the rules that part its columns further down.
  const coversColumns = ([first]: Cell[]): boolean =>
    ruled
      .map(([other]) => around(other).left![0])
      .some((x) => x > nodes[first.nodes[0]].box[0] && x < around(first).right![0] - nodes[first.nodes[0]].size);
  const staysSplit = (box: Cell[]): boolean =>
    rowsOfNumbers.has(topOf(box)) ||
    unruledRows.has(topOf(box)) ||
    (isSideBySide(box) &&
      (coversColumns(box) || splitByColumn.get(around(box[0]).left![0])!.length >= MIN_SPLIT_IN_COLUMN));
  return boxes.flatMap((box) =>
    box.length === 1 || staysSplit(box)
      ? box
      : {
          nodes: box.flatMap((cell) => cell.nodes).sort((a, b) => a - b),
          margin: Math.max(...box.map(({ margin }) => margin)),
        },
  );
}
