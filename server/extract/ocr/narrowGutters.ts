// A newspaper's gutter may be no wider than a space. Layout would read across it, unless it is given a rule there.
import { centreX, centreY, onOneLine, overlapX, topToBottom, type Box } from '../../core/geometry';
import { isFromOcr, type Line, type Word } from '../../core/lines';
import { indexByOverlap } from '../../core/rowIndex';
import { median, minBy, shareOf } from '../../util/collections';
import { isWithin } from '../limits';
import { levelWords, usualSize } from '../words';

// In font sizes: a narrow gutter's width, the part of it that two rows share, and the most from one flush row to the next.
const WIDTH = { least: 0.3, most: 0.8 };
const MIN_SHARED = 0.2;
const MAX_STEP = 5;
// In font sizes: how far the rule reaches beyond the last flush row, at most, and how far the columns reach on each side.
const MAX_EXTENSION = 5;
const MIN_COLUMN = 6;
// The spaces of justified text never line up over this many rows.
const MIN_ROWS = 10;
// Those of a list whose items start alike do, so this share of the words on each side must differ.
const MIN_VARIETY = 0.5;

/** The space between two words of one row. */
interface Gap {
  box: Box;
  words: [left: Word, right: Word];
}

/** Returns a thin rule for each gutter that is as narrow as a space. */
export function narrowGutters(lines: readonly Line[]): Box[] {
  const words = levelWords(lines).filter((word) => isFromOcr(word) && !word.monospace);
  const size = usualSize(words);
  const near = indexByOverlap(words);
  const crossing = (x: number, top: number, bottom: number): Word[] =>
    near([x, top, x, bottom]).filter(
      ({ box }) => box[0] < x && box[2] > x && centreY(box) > top && centreY(box) < bottom,
    );

  const gaps = words.flatMap((left): Gap[] => {
    const row = near(left.box).filter(({ box }) => onOneLine(box, left.box));
    const right = minBy(
      row.filter(({ box }) => box[0] > left.box[2]),
      ({ box }) => box[0],
    );
    if (!right || !isWithin(right.box[0] - left.box[2], WIDTH, size)) return [];
    const hasColumns =
      row.some(({ box }) => box[0] < left.box[2] - MIN_COLUMN * size) &&
      row.some(({ box }) => box[2] > right.box[0] + MIN_COLUMN * size);
    return hasColumns ? [{ box: [left.box[2], left.box[1], right.box[0], left.box[3]], words: [left, right] }] : [];
  });

  const runs: Gap[][] = [];
  let open: Gap[][] = [];
  for (const gap of gaps.sort(topToBottom)) {
    const y = centreY(gap.box);
    open = open.filter((run) => y - centreY(run.at(-1)!.box) < MAX_STEP * size);
    const own = open.find((run) => {
      const { box } = run.at(-1)!;
      return overlapX(box, gap.box) > MIN_SHARED * size && crossing(centreX(gap.box), centreY(box), y).length === 0;
    });
    if (own) own.push(gap);
    else {
      const run = [gap];
      runs.push(run);
      open.push(run);
    }
  }

  return runs.filter(isGutter).map((run) => {
    const x = median(run.map(({ box }) => centreX(box)));
    const [top, bottom] = [run[0].box[1], run.at(-1)!.box[3]];
    const [highest, lowest] = [top - MAX_EXTENSION * size, bottom + MAX_EXTENSION * size];
    const from = Math.max(highest, ...crossing(x, highest, top).map(({ box }) => box[3]));
    const to = Math.min(lowest, ...crossing(x, bottom, lowest).map(({ box }) => box[1]));
    return [x - 0.5, from, x + 0.5, to];
  });
}

function isGutter(run: readonly Gap[]): boolean {
  const isProse = (side: number): boolean => {
    const texts = run.map(({ words }) => words[side].text);
    return new Set(texts).size > MIN_VARIETY * run.length && shareOf(texts, (text) => /\p{L}/u.test(text)) > 0.5;
  };
  return run.length >= MIN_ROWS && isProse(0) && isProse(1);
}
