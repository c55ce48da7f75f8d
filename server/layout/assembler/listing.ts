import { boxAround, widthOf } from '../../core/geometry';
import { plainText, wordsOf, type Line, type Word } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { isExact } from '../../core/style';
import { SOFT_HYPHEN } from '../../text/lineBreaks';
import { hasProgramSigns } from '../../text/patterns';
import { median, shareOf } from '../../util/collections';

export const MIN_NUMBERED_ROWS = 3;
// The share of a numbered listing's words that must be monospaced.
const MIN_MONOSPACE = 0.6;
// A step between two rows that is this many times the least one holds a blank line.
const BLANK_LINE_STEP = 1.6;

/** NaN for a word that is no line number. */
export const lineNumberOf = ({ text }: Word): number => (/^\d{1,4}:?$/.test(text) ? parseInt(text) : NaN);

const spellingOf = (word: Word): string =>
  word.glyphs?.map(({ text }) => text.replace(SOFT_HYPHEN, '-')).join('') ?? word.text;

/** The text of monospaced lines, with their indentation, inner spaces and blank lines, and without line numbers. */
export function listingOf(lines: readonly Line[]): string {
  if (lines.length === 0) return '';
  const printed = rowsOf(lines);
  const rows = withoutLineNumbers(printed.map(wordsOf)) ?? printed.map(wordsOf);
  const pitch = pitchOf(rows, isExact(lines[0]));
  const [left] = boxAround(rows.flat());
  const append = (text: string, word: Word): string => {
    const column = Math.round((word.box[0] - left) / pitch);
    return (text === '' ? '' : `${text} `).padEnd(column) + spellingOf(word);
  };
  const steps = printed.slice(1).map((row, at) => row[0].baseline - printed[at][0].baseline);
  const blankStep = BLANK_LINE_STEP * Math.min(...steps);
  return rows
    .map((words, at) => (at > 0 && steps[at - 1] > blankStep ? '\n' : '') + words.reduce(append, ''))
    .join('\n')
    .trimEnd();
}

/** The rows without their first words, if those count the rows and the rest is a program. */
export function withoutLineNumbers(rows: readonly Word[][]): Word[][] | undefined {
  const isCounted = rows.every((row, at) => lineNumberOf(row[0]) === lineNumberOf(rows[0][0]) + at);
  const code = rows.map((row) => row.slice(1));
  const words = code.flat();
  const isProgram =
    shareOf(words, ({ monospace }) => monospace) > MIN_MONOSPACE && hasProgramSigns(plainText({ words }));
  return rows.length >= MIN_NUMBERED_ROWS && isCounted && isProgram ? code : undefined;
}

/** The width of one character, in pixels. */
function pitchOf(rows: readonly Word[][], hasExactBoxes: boolean): number {
  // OCR's boxes hug the ink, which is narrower than the characters, so the step to the next word is the better measure.
  const strides = rows.flatMap((words) =>
    words.slice(1).map((next, at) => (next.box[0] - words[at].box[0]) / (spellingOf(words[at]).length + 1)),
  );
  const widths = rows.flat().map((word) => widthOf(word.box) / (spellingOf(word).length || 1));
  return median(hasExactBoxes || strides.length === 0 ? widths : strides) || 1;
}
