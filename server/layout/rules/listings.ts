import { boxAround, centreY, leftToRight, onOneLine, overlapX, topToBottom } from '../../core/geometry';
import { isLevel, plainText, wordsOf, type Line, type Word } from '../../core/lines';
import { inRowOrder, rowsOf } from '../../core/rows';
import { isMonospace, type Body } from '../../core/style';
import { clusters, partition, runsOf, shareOf } from '../../util/collections';
import { lineNumberOf, MIN_NUMBERED_ROWS, withoutLineNumbers } from '../assembler/listing';
import { isListing } from './lineRoles';

// In font sizes.
const NEXT_NUMBER = { maxStep: 3, maxShift: 0.5 };
const MAX_GAP = { code: 20, comment: 30 };
const LINE_STEP = { min: 0.5, max: 1.8 };
// A fragment of this many words in a proportional font is the next column's prose.
const MIN_PROSE_WORDS = 3;

const COMMENT = /^(\/[/*]|[#;%]|--)/;

/** Finds programs with a number beside each line. The numbers would pass for a table's column, or for a list's markers. */
export function findNumberedListings(fragments: readonly Line[]): Line[][] {
  let free = fragments.filter(isLevel);
  if (!wordsOf(free).some(({ monospace }) => monospace)) return [];
  const gutters: Line[][] = [];
  for (const line of free.filter(({ words }) => lineNumberOf(words[0]) >= 0).sort(topToBottom)) {
    const gutter = gutters.find((numbered) => isNextNumber(numbered.at(-1)!.words[0], line.words[0]));
    if (gutter) gutter.push(line);
    else gutters.push([line]);
  }
  return gutters.flatMap((gutter) => {
    if (gutter.length < MIN_NUMBERED_ROWS || !gutter.every((line) => free.includes(line))) return [];
    const lines = gutter.flatMap((start) => rowFrom(start, free));
    if (!withoutLineNumbers(rowsOf(lines).map(wordsOf))) return [];
    free = free.filter((line) => !lines.includes(line));
    return [lines];
  });
}

function isNextNumber(above: Word, word: Word): boolean {
  return (
    lineNumberOf(word) === lineNumberOf(above) + 1 &&
    overlapX(above.box, word.box) > -NEXT_NUMBER.maxShift * word.size &&
    centreY(word.box) - centreY(above.box) < NEXT_NUMBER.maxStep * word.size
  );
}

function rowFrom(start: Line, lines: readonly Line[]): Line[] {
  const after = lines.filter(({ box }) => onOneLine(box, start.box) && box[0] > start.box[0]).sort(leftToRight);
  return runsOf(
    [start, ...after],
    (row, next) =>
      next.box[0] - boxAround(row)[2] < MAX_GAP.code * next.size &&
      (isMonospace([next]) || next.words.length < MIN_PROSE_WORDS || COMMENT.test(plainText(next))),
  )[0];
}

/** Puts a column of comments back beside its code, and a line such as a closing brace back under it. */
export function joinComments(paragraphs: readonly Line[][], body: Body): Line[][] {
  const [listings, others] = partition(paragraphs, (lines) => isListing(lines, body));
  const joined = clusters(listings, (a, b) => isBeside(a, b) || isBeside(b, a) || goesOn(a, b) || goesOn(b, a));
  return [...others, ...joined.map((parts) => (parts.length > 1 ? inRowOrder(parts.flat()) : parts[0]))];
}

function isBeside(code: readonly Line[], comments: readonly Line[]): boolean {
  const followsCode = ({ box, size }: Line): boolean =>
    code.some(
      (line) => onOneLine(line.box, box) && box[0] > line.box[2] && box[0] - line.box[2] < MAX_GAP.comment * size,
    );
  return comments.every((line) => COMMENT.test(plainText(line))) && shareOf(comments, followsCode) > 0.5;
}

/** A short line may share no width with the indented line above it. */
function goesOn(above: readonly Line[], below: readonly Line[]): boolean {
  const [{ baseline, size }] = below;
  const step = (baseline - above[above.length - 1].baseline) / size;
  return step > LINE_STEP.min && step < LINE_STEP.max && overlapX(boxAround(above), boxAround(below)) > 0;
}
