import { isLevel, lineOf, lineText, wordsOf, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { median, partition } from '../../util/collections';

// A drop capital is this many times as large as its paragraph's type, and has at most a quotation mark before it.
const DROP_CAPITAL = { minSize: 1.7, maxLength: 2 };

/** Joins a region's segments into whole lines, from the top. A drop capital is the first line. */
export function printedLines(segments: readonly Line[]): Line[] {
  const [level, turned] = partition(segments, isLevel);
  const size = median(wordsOf(level).map((word) => word.size));
  const [capitals, rest] = partition(
    level,
    (line) => line.size > DROP_CAPITAL.minSize * size && lineText(line).length <= DROP_CAPITAL.maxLength,
  );
  return [...capitals, ...rowsOf(rest).map((row) => (row.length > 1 ? lineOf(wordsOf(row)) : row[0])), ...turned];
}
