import { runsOf } from '../../util/collections';
import { holdsCentreOf, type Box } from '../../core/geometry';
import { isLevel, isProse, lineOf, type Line, type Word } from '../../core/lines';
import { isExact } from '../../core/style';
import { isNumeric } from '../../text/patterns';
import { buildGrid, type Grid } from './grid';
import type { Ruling } from './ruling';
// In font sizes: the least gap between two cells of one line, and between two that hold numbers or single signs.
const CELL_GAP = { words: 0.75, numbers: 0.5 };
// In sizes of the body's font. Smaller type in a table, such as a footnote mark, does not set the table's scale.
const MIN_TYPE_SIZE = 0.6;

export interface Table extends Grid {
  box: Box;
  lines: Line[];
}

/** What a search for tables looks at. `size` is that of the body's font, in pixels. */
export interface TableSearch {
  lines: readonly Line[];
  ruling: Ruling;
  size: number;
}

export const linesIn = (box: Box, lines: readonly Line[]): Line[] =>
  lines.filter((line) => holdsCentreOf(box, line.box));

/** Builds the table that the page's lines make inside `box`. */
export function tableIn(box: Box, pageLines: readonly Line[], ruling: Ruling, bodySize: number): Table {
  const lines = linesIn(box, pageLines);
  const size = Math.min(bodySize, ...lines.map((line) => Math.max(MIN_TYPE_SIZE * bodySize, line.size)));
  return { box, lines, ...buildGrid(box, lines.flatMap(splitCells), ruling, size) };
}

/** Columns may be set so close that their cells have become one line. */
function splitCells(line: Line): Line[] {
  if (!isLevel(line) || isProse(line)) return [line];
  const isApart = (last: Word, next: Word): boolean => {
    const areNumbers = [last, next].every(({ text }) => isNumeric(text) || text.length === 1);
    const gap = (next.box[0] - last.box[2]) / line.size;
    return !next.monospace && isExact(line) && gap > (areNumbers ? CELL_GAP.numbers : CELL_GAP.words);
  };
  return runsOf(line.words, (run, next) => !isApart(run.at(-1)!, next)).map((words) => lineOf(words));
}
