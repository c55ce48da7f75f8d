// Finds the line numbers beside a listing. Program output may open with numbers too, so they must look like a gutter.
import { hasProgramSigns } from '../text/patterns';
import { median, minBy, shareOf } from '../util/collections';
import { boxAround } from './geometry';
import { plainText, type Word } from './lines';

// In the code's own type, it takes this many numbers in turn, or else a gap of this many font sizes after the number 1.
const IN_SAME_TYPE = { minRows: 3, minGap: 1 };
// Numbers under this share of the code's font size are set apart from it.
const SMALL_TYPE = 0.9;

export interface Gutter {
  /** The number of each row. A row has none if it is the rest of a wrapped line, or if only every few lines are numbered. */
  numbers: (number | undefined)[];
  /** The words of each row, without its number. */
  code: Word[][];
  /** Each line has a number. */
  countsEveryLine: boolean;
  /** The gutter's right edge, in pixels. */
  right: number;
}

/** NaN for a word that is no line number. */
export const lineNumberOf = ({ text }: Word): number => (/^\d{1,5}[:|]?$/.test(text) ? parseInt(text) : NaN);

/** The rows run from the top, and their words from the left. */
export function gutterOf(rows: readonly Word[][]): Gutter | undefined {
  const leftmost = minBy(rows.flat(), ({ box }) => box[0]);
  const isLabel = (word: Word): boolean => lineNumberOf(word) >= 0 && word.box[0] < leftmost!.box[2];
  if (!leftmost || !isLabel(leftmost)) return undefined;
  const labels = rows.map(([first]) => first).filter(isLabel);
  const code = rows.map((row) => row.slice(Number(isLabel(row[0]))));
  const words = code.flat();
  const right = boxAround(labels)[2];
  const steps = labels.slice(1).map((label, at) => lineNumberOf(label) - lineNumberOf(labels[at]));
  if (words.length === 0 || words.some(({ box }) => box[0] < right) || steps.some((step) => step <= 0))
    return undefined;

  const isInTurn = steps.every((step) => step === 1);
  if (!areInOtherType(labels, words) && !(isInTurn && lookLikeCount(labels, words))) return undefined;
  const numbers = rows.map(([first]) => (isLabel(first) ? lineNumberOf(first) : undefined));
  // A lone number may be the first of every five.
  const countsEveryLine = steps.includes(1);
  return { numbers, code, countsEveryLine, right };
}

function areInOtherType(labels: readonly Word[], code: readonly Word[]): boolean {
  if (!labels.every(({ glyphs }) => glyphs)) return false;
  const size = median(code.map((word) => word.size));
  const isTyped = shareOf(code, ({ monospace }) => monospace) > 0.5;
  return labels.every((label) => label.size < SMALL_TYPE * size || (isTyped && !label.monospace));
}

function lookLikeCount(labels: readonly Word[], code: Word[]): boolean {
  const hasOwnColour = labels[0].face !== undefined && !code.some(({ face }) => face === labels[0].face);
  const gap = (boxAround(code)[0] - boxAround(labels)[2]) / labels[0].size;
  const isCount =
    labels.length >= IN_SAME_TYPE.minRows || (lineNumberOf(labels[0]) === 1 && gap >= IN_SAME_TYPE.minGap);
  return isCount && (hasOwnColour || hasProgramSigns(plainText({ words: code })));
}
