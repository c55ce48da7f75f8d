// Cuts a page's lines into segments: pieces so small that none crosses from one region or cell into another.
import type { Box } from '../../core/geometry';
import { isLevel, lineOf, type Line, type Word } from '../../core/lines';
import { rowsOf, toFragments } from '../../core/rows';
import { isNumeric } from '../../text/patterns';
import { hasLeader } from '../../text/text';
import { hasBox } from '../../text/ticks';
import { counter, quantile, runsOf } from '../../util/collections';
import { joinAtBoxes } from '../regions/choices';

// In font sizes: the gap that parts two numbers, two words of a short line or of a monospaced one, and any two words.
const CUT_GAP = { numbers: 0.42, least: 0.52, monospace: 0.95, any: 1.15 };
// A gap is a cut only if it is this many times the line's usual space, which is this quantile of its gaps.
const USUAL_SPACE = { ratio: 1.45, quantile: 0.25, minGaps: 4 };
// A narrower gap is a cut too if this many lines start at its end, and it is this many times the line's narrowest.
// The lengths are in font sizes.
const COLUMN = { minLines: 2, maxOffset: 0.06, minGap: 0.33, minRatio: 1.25 };
// One space parts the words of a short monospaced line where this many other rows have a wide gap.
const CHANNEL = { minRows: 4, maxWords: 3 };

/** `rules` run down. */
export function segmentsOf(lines: readonly Line[], rules: readonly Box[]): Line[] {
  const fragments = toFragments(lines, rules);
  const lefts = counter(fragments.map(({ box }) => box[0]));
  const startsColumn = ({ box: [left], size }: Word): boolean =>
    lefts(left - COLUMN.maxOffset * size, left + COLUMN.maxOffset * size) >= COLUMN.minLines;
  const gaps = rowsOf(fragments).flatMap((row) => row.slice(1).map((next, at) => [row[at].box[2], next.box[0]]));
  const [opened, closed] = [0, 1].map((end) => counter(gaps.map((gap) => gap[end])));
  const isChannel = (x: number): boolean => opened(-Infinity, x) - closed(-Infinity, x) >= CHANNEL.minRows;
  return joinAtBoxes(
    fragments.flatMap((line) => cutAtGaps(line, startsColumn, isChannel)),
    rules,
  );
}

function cutAtGaps(line: Line, startsColumn: (word: Word) => boolean, isChannel: (x: number) => boolean): Line[] {
  const { words, size } = line;
  if (!isLevel(line) || words.length === 1 || words.some(({ text }) => hasBox(text))) return [line];
  const gapBetween = (left: Word, right: Word): number => (right.box[0] - left.box[2]) / size;
  const gaps = words.slice(1).map((word, at) => gapBetween(words[at], word));
  const usual = gaps.length >= USUAL_SPACE.minGaps ? quantile(gaps, USUAL_SPACE.quantile) : 0;
  const isCut = (left: Word, right: Word): boolean => {
    const gap = gapBetween(left, right);
    if (gap > CUT_GAP.any || (hasLeader(left.text) && isNumeric(right.text))) return true;
    if (gap > CUT_GAP.numbers && isNumeric(left.text) && isNumeric(right.text)) return true;
    if (left.monospace && right.monospace)
      return (
        gap > CUT_GAP.monospace || (words.length <= CHANNEL.maxWords && isChannel((left.box[2] + right.box[0]) / 2))
      );
    if (gap > COLUMN.minGap && gap > COLUMN.minRatio * Math.min(...gaps) && startsColumn(right)) return true;
    return gap > Math.max(CUT_GAP.least, USUAL_SPACE.ratio * usual);
  };
  const runs = runsOf(words, (run, next) => !isCut(run[run.length - 1], next));
  return runs.length > 1 ? runs.map((run) => lineOf(run)) : [line];
}
