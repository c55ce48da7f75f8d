import { clusters, median, partition, runsOf, shareOf } from '../util/collections';
import { boxAround, centreY, leftToRight, onOneLine, overlapX, topToBottom, widthOf } from '../core/geometry';
import { SOFT_HYPHEN } from '../text/lineBreaks';
import { plainText, wordsOf, type Line, type Word } from '../core/lines';
import { isListing } from './paragraphs';
import { hasProgramSigns } from '../text/patterns';
import { rowsOf } from '../core/rows';
import { isExact, isMonospace, type Body } from '../core/style';

const MIN_NUMBERED_ROWS = 3;
// In font sizes.
const MAX_ROW_STEP = 3;
const MAX_INDENT = 20;
const LINE_STEP = { least: 0.5, most: 1.8 };

const COMMENT = /^(\/[/*]|[#;%]|--)/;

const numberOf = (word: Word): number => (/^\d{1,4}:?$/.test(word.text) ? parseInt(word.text) : NaN);

/** Programs with a number beside each line. The numbers would pass for a table's column, or for a list's markers. */
export function findNumberedListings(fragments: readonly Line[]): Line[][] {
  const level = fragments.filter(({ angle }) => angle === undefined);
  if (!wordsOf(level).some(({ monospace }) => monospace)) return [];
  const gutters: Line[][] = [];
  for (const line of level.filter(({ words }) => numberOf(words[0]) >= 0).sort(topToBottom)) {
    const gutter = gutters.find((own) => follows(own[own.length - 1].words[0], line.words[0]));
    if (gutter) gutter.push(line);
    else gutters.push([line]);
  }
  const taken = new Set<Line>();
  return gutters.flatMap((gutter) => {
    if (gutter.length < MIN_NUMBERED_ROWS || gutter.some((line) => taken.has(line))) return [];
    const free = level.filter((line) => !taken.has(line));
    const lines = gutter.flatMap((start) => rowFrom(start, free));
    if (withoutGutter(rowsOf(lines).map(wordsOf)) === undefined) return [];
    for (const line of lines) taken.add(line);
    return [lines];
  });
}

/** Puts a column of comments back beside its code, and a line such as a closing brace back under it. */
export function joinComments(paragraphs: readonly Line[][], body: Body): Line[][] {
  const [listings, others] = partition(paragraphs, (lines) => lines[0].angle === undefined && isListing(lines, body));
  const isBeside = (code: Line[], comments: Line[]): boolean =>
    comments.every((line) => COMMENT.test(plainText(line))) &&
    shareOf(comments, ({ box, size }) =>
      code.some((line) => onOneLine(line.box, box) && box[0] > line.box[2] && box[0] - line.box[2] < 30 * size),
    ) > 0.5;
  const joined = clusters(listings, (a, b) => isBeside(a, b) || isBeside(b, a) || goesOn(a, b) || goesOn(b, a));
  return [...others, ...joined.map((parts) => (parts.length > 1 ? rowsOf(parts.flat()).flat() : parts[0]))];
}

/** A short line may share no width with the indented line above it. */
function goesOn(above: readonly Line[], below: readonly Line[]): boolean {
  const [{ baseline, size }] = below;
  const step = (baseline - above[above.length - 1].baseline) / size;
  return step > LINE_STEP.least && step < LINE_STEP.most && overlapX(boxAround(above), boxAround(below)) > 0;
}

function follows(above: Word, word: Word): boolean {
  return (
    numberOf(word) === numberOf(above) + 1 &&
    overlapX(above.box, word.box) > -0.5 * word.size &&
    centreY(word.box) - centreY(above.box) < MAX_ROW_STEP * word.size
  );
}

/** A row ends before the next column's prose. */
function rowFrom(start: Line, lines: readonly Line[]): Line[] {
  const after = lines.filter(({ box }) => onOneLine(box, start.box) && box[0] > start.box[0]).sort(leftToRight);
  return runsOf(
    [start, ...after],
    (row, next) =>
      next.box[0] - boxAround(row)[2] < MAX_INDENT * next.size &&
      (isMonospace([next]) || next.words.length < 3 || COMMENT.test(plainText(next))),
  )[0];
}

/** The rows without their numbers, if they are a program's and the numbers count them. */
function withoutGutter(rows: readonly Word[][]): Word[][] | undefined {
  const counts = rows.every((row, at) => numberOf(row[0]) === numberOf(rows[0][0]) + at);
  const code = rows.map((row) => row.slice(1));
  const isProgram =
    shareOf(code.flat(), ({ monospace }) => monospace) > 0.6 && hasProgramSigns(plainText({ words: code.flat() }));
  return rows.length >= MIN_NUMBERED_ROWS && counts && isProgram ? code : undefined;
}

/** Monospaced lines, with their indentation, inner spaces and blank lines, and without line numbers. */
export function listingOf(lines: readonly Line[]): string {
  if (lines.length === 0) return '';
  const spelt = (word: Word): string =>
    word.glyphs?.map(({ text }) => text.replace(SOFT_HYPHEN, '-')).join('') ?? word.text;
  const printed = rowsOf(lines);
  const rows = withoutGutter(printed.map(wordsOf)) ?? printed.map(wordsOf);
  // A word's ink is narrower than its letters' places, so the step to the next word is the better measure.
  const strides = rows.flatMap((words) =>
    words.slice(1).map((next, at) => (next.box[0] - words[at].box[0]) / (spelt(words[at]).length + 1)),
  );
  const widths = rows.flat().map((word) => widthOf(word.box) / (spelt(word).length || 1));
  const pitch = median(isExact(lines[0]) || strides.length === 0 ? widths : strides) || 1;
  const left = boxAround(rows.flat())[0];
  const steps = printed.slice(1).map((row, index) => row[0].baseline - printed[index][0].baseline);
  const leading = Math.min(...steps);
  return rows
    .map((words, index) => {
      const text = words.reduce(
        (line, word) =>
          line.padEnd(Math.max(line === '' ? 0 : line.length + 1, Math.round((word.box[0] - left) / pitch))) +
          spelt(word),
        '',
      );
      return (index > 0 && steps[index - 1] > 1.6 * leading ? '\n' : '') + text;
    })
    .join('\n')
    .trimEnd();
}
