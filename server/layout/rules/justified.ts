import { boxAround, overlapY, widthOf } from '../../core/geometry';
import { countWords, isCutOff, isLevel, lineOf, plainText, wordsOf, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { isExact } from '../../core/style';
import { isNumeric } from '../../text/patterns';
import { shareOf } from '../../util/collections';

// A full line shows the width of its column. The width is in font sizes.
const FULL_LINE = { minWords: 4, minWidth: 12 };
// In font sizes: how far a row's edges and its font size may be from those of the full line.
const MAX_SHIFT = { left: 2, right: 0.3, size: 0.15 };
// In font sizes: the gap to the full line for a row to be next to it, and to be looked at.
const LINE_GAP = { next: 0.7, max: 4 };
// In font sizes: the widest stretched space, and how much the spaces of one line may differ.
const SPACE = { max: 5, maxSpread: 0.05 };

/** Joins the words of each loosely justified line, which would otherwise look like a row of a table. */
export function joinJustified(fragments: readonly Line[]): Line[] {
  let lines = [...fragments];
  const fullLines = lines.filter(
    (line) =>
      isLevel(line) && countWords(line) >= FULL_LINE.minWords && widthOf(line.box) > FULL_LINE.minWidth * line.size,
  );
  for (const full of fullLines) {
    const rows = rowsOf(lines.filter((line) => isInColumnOf(full, line)));
    for (const row of rows.filter((parts) => isStretchedLike(full, parts))) {
      const joined = lineOf(wordsOf(row));
      lines = [...lines.filter((line) => !row.includes(line)), joined];
      fullLines.push(joined);
    }
  }
  return lines;
}

function isInColumnOf({ box, size }: Line, line: Line): boolean {
  return (
    isLevel(line) &&
    line.box[0] > box[0] - MAX_SHIFT.left * size &&
    line.box[2] < box[2] + MAX_SHIFT.right * size &&
    overlapY(line.box, box) > -LINE_GAP.max * size &&
    Math.abs(line.size - size) < MAX_SHIFT.size * size
  );
}

/** Whether the parts of a row are one line of text that fills the same width as the full line. */
function isStretchedLike({ box, size }: Line, row: readonly Line[]): boolean {
  const rowBox = boxAround(row);
  const [left, , right] = rowBox;
  if (row.length < 2 || Math.abs(left - box[0]) >= MAX_SHIFT.left * size || box[2] - right >= MAX_SHIFT.right * size)
    return false;
  if (wordsOf(row).slice(0, -1).some(isCutOff) || shareOf(row, (line) => isNumeric(plainText(line))) > 0.5)
    return false;
  const gaps = row.slice(1).map((line, at) => (line.box[0] - row[at].box[2]) / size);
  // Equal gaps tell it from a table's row even where the lines next to it are short.
  const isEven = gaps.length > 1 && Math.max(...gaps) - Math.min(...gaps) < SPACE.maxSpread && row.every(isExact);
  const isNext = overlapY(rowBox, box) > -LINE_GAP.next * size;
  return Math.min(...gaps) > 0 && (isEven || (isNext && Math.max(...gaps) < SPACE.max));
}
