import { shareOf } from '../util/collections';
import { boxAround, overlapY, widthOf, type Box } from '../core/geometry';
import { countWords, isCutOff, lineOf, plainText, wordsOf, type Line } from '../core/lines';
import { isNumeric } from '../text/patterns';
import { rowsOf } from '../core/rows';
import { isExact } from '../core/style';

// In font sizes.
const EDGE = 0.3;
const INDENT = 2;
const MAX_GAP = 5;
const MIN_WIDTH = 12;
const REACH = 4;
const EVEN = 0.05;

/** Joins the words of a loosely justified line, which would look like a row of a table. They fill the width of the line next to them. */
export function joinJustified(fragments: readonly Line[]): Line[] {
  let lines = [...fragments];
  const full = lines.filter(
    (line) => line.angle === undefined && countWords(line) >= 4 && widthOf(line.box) > MIN_WIDTH * line.size,
  );
  for (const { box, size } of full) {
    const isNext = (other: Box): boolean => overlapY(other, box) > -0.7 * size;
    const near = lines.filter(
      (line) =>
        line.angle === undefined &&
        line.box[0] > box[0] - INDENT * size &&
        line.box[2] < box[2] + EDGE * size &&
        overlapY(line.box, box) > -REACH * size &&
        Math.abs(line.size - size) < 0.15 * size,
    );
    for (const row of rowsOf(near)) {
      const [left, , right] = boxAround(row);
      const isFull = Math.abs(left - box[0]) < INDENT * size && box[2] - right < EDGE * size;
      const gaps = row.slice(1).map((line, at) => (line.box[0] - row[at].box[2]) / size);
      // Equal gaps tell it from a table's row even where the lines next to it are short.
      const isEven = gaps.length > 1 && Math.max(...gaps) - Math.min(...gaps) < EVEN && row.every(isExact);
      const isLoose =
        gaps.length > 0 && gaps.every((gap) => gap > 0 && (isEven || (gap < MAX_GAP && isNext(boxAround(row)))));
      if (wordsOf(row).slice(0, -1).some(isCutOff)) continue;
      if (!isFull || !isLoose || shareOf(row, (line) => isNumeric(plainText(line))) > 0.5) continue;
      const joined = lineOf(wordsOf(row));
      lines = [...lines.filter((line) => !row.includes(line)), joined];
      full.push(joined);
    }
  }
  return lines;
}
