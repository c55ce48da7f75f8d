// Finds the formulas that are set on lines of their own.
import { clusters, sum } from '../../util/collections';
import { boxAround, centreX, overlapX, overlapY, union, widthOf, type Box } from '../../core/geometry';
import { countWords, isLevel, isProse, plainText, wordsOf, type Line } from '../../core/lines';
import { isExact } from '../../core/style';
import { CAPTION, EQUATION_NUMBER } from '../../text/patterns';
import { isInlineMaths } from '../../text/text';
import { SCRIPT_SIZE } from './inline';
import { isMathsGlyph } from './symbols';

// Counts of words: the most in a line of maths and in any other part of a formula. An indented part has fewer than the third.
const MAX_WORDS = { maths: 3, part: 2, indented: 9 };
// Shares: of a line's width and of a formula's that is maths, and of the narrower part's width that a fraction's bar spans.
const MIN_SHARE = { line: 0.5, formula: 0.4, bar: 0.9 };
// The rest are in sizes of the body's font. A formula stands this far inside a line of prose, and this near to it and its middle.
const IN_COLUMN = { left: 1.8, right: 1, gap: 8, offCentre: 0.6 };
// Two parts of a formula that share this height are side by side. They may be this far apart across, or else down.
const PARTS = { level: 0.1, across: 2.2, down: 0.75 };
// A formula that only its font shows is this wide, and this far from the lines above and below it.
const WORDLESS = { width: 3, gap: 0.3 };
// Running text that shares this height with a formula is beside it. It is this near across, or else down.
const PROSE = { level: 0.4, across: 0.9, down: 0.45 };
// Two edges are flush within the first of these, and a paragraph is indented by up to the second.
const FLUSH = 0.3;
const MAX_INDENT = 1.7;

interface FormulaSearch {
  lines: readonly Line[];
  /** The boxes of the lines of prose, which show where the columns are. */
  columns: readonly Box[];
  size: number;
}

const mathsWidth = ({ words }: Line): number =>
  sum(words, (word) => (isInlineMaths(word.text) || word.glyphs?.some(isMathsGlyph) ? widthOf(word.box) : 0));
const isMathsLine = (line: Line): boolean =>
  mathsWidth(line) > MIN_SHARE.line * widthOf(line.box) && countWords(line) <= MAX_WORDS.maths;

/** Groups the lines of each formula. A group keeps the order of `lines`, which is the file's. `bars` are the page's flat strokes. */
export function findDisplayFormulas(lines: readonly Line[], size: number, bars: readonly Box[]): Line[][] {
  const search = { lines, size, columns: lines.filter(isProse).map(({ box }) => box) };
  const text = lines.filter((line) => !isMathsLine(line) && countWords(line) >= 2);
  const parts = lines.filter((line) => mayBePart(line, search));
  return clusters(parts, (a, b) => areOneFormula(a, b, size, bars)).filter((group) => {
    if (!isFormula(group, search)) return false;
    const box = boxAround(group);
    return !text.some((line) => !group.includes(line) && runsInto(line, box, size));
  });
}

function columnsAround(box: Box, { columns, size }: FormulaSearch): Box[] {
  return columns.filter(
    (column) =>
      box[0] > column[0] + IN_COLUMN.left * size &&
      box[2] < column[2] - IN_COLUMN.right * size &&
      overlapY(column, box) > -IN_COLUMN.gap * size,
  );
}

function mayBePart(line: Line, search: FormulaSearch): boolean {
  if (!isLevel(line) || !isExact(line) || EQUATION_NUMBER.test(plainText(line))) return false;
  const words = countWords(line);
  if (words <= MAX_WORDS.part || isMathsLine(line)) return true;
  return words < MAX_WORDS.indented && columnsAround(line.box, search).length > 0 && !CAPTION.test(plainText(line));
}

function areOneFormula(
  { box: a, size: sizeA }: Line,
  { box: b, size: sizeB }: Line,
  size: number,
  bars: readonly Box[],
): boolean {
  if (overlapY(a, b) > PARTS.level * size) return overlapX(a, b) > -PARTS.across * size;
  if (overlapX(a, b) <= 0 || overlapY(a, b) <= -PARTS.down * size) return false;
  const [, top, , bottom] = union([a, b]);
  const isBetween = (bar: Box): boolean =>
    Math.min(overlapX(bar, a), overlapX(bar, b)) > 0 &&
    bar[1] > top &&
    bar[3] < bottom &&
    widthOf(bar) > MIN_SHARE.bar * Math.min(widthOf(a), widthOf(b));
  // A small part above or below another is a limit.
  return Math.min(sizeA, sizeB) < SCRIPT_SIZE * size || bars.some(isBetween);
}

function isFormula(group: Line[], search: FormulaSearch): boolean {
  const { lines, size } = search;
  const box = boxAround(group);
  const text = group.map(plainText).join('');
  const width = sum(group, mathsWidth);
  const hasMaths =
    wordsOf(group).some((word) => isInlineMaths(word.text)) || (group.some(isMathsLine) && /[=<>≤≥≈]/.test(text));
  if (hasMaths && width >= MIN_SHARE.formula * sum(group, (line) => widthOf(line.box))) return true;
  // The terms of a centred equation may be words.
  const isCentred = (column: Box): boolean => Math.abs(centreX(column) - centreX(box)) < IN_COLUMN.offCentre * size;
  if ((hasMaths || /[=≤≥≈]/.test(text)) && columnsAround(box, search).some(isCentred)) return true;
  // Digits and brackets come from the text's own font, so a formula may have little of a maths font.
  const isWordless = sum(group, countWords) === 0 && width > 0 && widthOf(box) > WORDLESS.width * size;
  const isNear = (line: Line): boolean => overlapY(line.box, box) > -WORDLESS.gap * size && overlapX(line.box, box) > 0;
  return isWordless && !lines.some((line) => isNear(line) && !group.includes(line));
}

/** Whether the formula in `box` is a part of this line's paragraph. Inline maths may be all that a line holds. */
function runsInto(line: Line, box: Box, size: number): boolean {
  if (overlapY(line.box, box) > PROSE.level * size) return overlapX(line.box, box) > -PROSE.across * size;
  if (overlapY(line.box, box) <= -PROSE.down * size || overlapX(line.box, box) <= 0) return false;
  const indent = (box[0] - line.box[0]) / size;
  const endsFlush = Math.abs(box[2] - line.box[2]) < FLUSH * size;
  const isFlush = Math.abs(indent) < FLUSH || (indent < MAX_INDENT && (endsFlush || (indent < 0 && isProse(line))));
  return isFlush && line.size > SCRIPT_SIZE * size;
}
