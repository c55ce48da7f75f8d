import type { Component } from '../../image/components';
import { median, quantile, runsOf, sum } from '../../util/collections';
import { ASCENT, DESCENT } from '../../core/drawing';
import {
  areaOf,
  boxAround,
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  shareInside,
  widthOf,
  type Box,
} from '../../core/geometry';
import { lineOf, PLAIN, wordsOf, type Line } from '../../core/lines';
import { alignment, chainMarks, couldBeLetter, isRow, type Chain } from './chains';
import type { Ink } from './ink';
import { tintsOf } from './tints';

// Pixels.
const BAND = 32;
// The share of the space above and below a line that may hold other ink. In a photo, there is more.
const MAX_CLUTTER = 0.2;

/** The marks that none of these lines' words account for. */
export function unexplainedMarks(marks: readonly Component[], lines: readonly Line[]): Component[] {
  const bands: Box[][] = [];
  // A strike joins the letters of several words in one mark.
  const joined = lines.filter(({ words }) => words.some(({ struck }) => struck));
  for (const own of [...wordsOf(lines), ...joined]) {
    // A large bracket or operator reaches far beyond its word.
    const box = grow(own.box, 0.3 * own.size);
    for (let band = Math.max(0, Math.floor(box[1] / BAND)); band <= box[3] / BAND; band++)
      (bands[band] ??= []).push(box);
  }
  const explains = (word: Box, mark: Box): boolean =>
    holdsCentreOf(word, mark) &&
    heightOf(mark) < 2.2 * heightOf(word) &&
    widthOf(mark) < widthOf(word) + 3 * heightOf(word);
  const tints = tintsOf(lines);
  return marks.filter(
    ({ box }) =>
      !bands[Math.floor(centreY(box) / BAND)]?.some((word) => explains(word, box)) &&
      !tints.some((tint) => shareInside(tint, box) > 0.9),
  );
}

/** Rows of marks that look like writing, as lines of unread words. */
export function inkLines(marks: readonly Component[], ink: Ink): Line[] {
  const chains = chainMarks(marks.filter((mark) => couldBeLetter(mark, ink.side)));
  const rows = chains.filter((chain) => looksWritten(chain, ink));
  // A number or a short word is too little to judge by its shape. It counts if it is like the rest, and stands clear.
  const usual = median(rows.map(({ box }) => heightOf(box)));
  const isShortWord = ({ box, marks: own }: Chain): boolean =>
    (own.length > 1 || rows.length > 2) &&
    (rows.length > 0 ? heightOf(box) > 0.5 * usual && heightOf(box) < 1.3 * usual : chains.length <= 3) &&
    widthOf(box) < 8 * heightOf(box) &&
    fillOf(own) < 0.72 &&
    clutterAround(box, ink) < 0.04 &&
    !rows.some((row) => holdsCentreOf(row.box, box));
  const big = rows.toSorted((a, b) => areaOf(b.box) - areaOf(a.box));
  // The parts of Chinese characters make chains of their own, inside the line.
  const outer = big.filter(
    (row, index) =>
      !big.slice(0, index).some((other) => holdsCentreOf(other.box, row.box) && other.box[2] >= row.box[2] - 1),
  );
  return [...outer, ...chains.filter((chain) => !rows.includes(chain) && isShortWord(chain))].map((chain) =>
    toLine(chain, ink),
  );
}

function fillOf(marks: readonly Component[]): number {
  return sum(marks, ({ area }) => area) / sum(marks, ({ box }) => areaOf(box));
}

export function clutterAround(box: Box, ink: Ink): number {
  const reach = Math.max(2, 0.2 * heightOf(box));
  const [above, below] = [
    ink.density([box[0], box[1] - 1 - reach, box[2], box[1] - 1]),
    ink.density([box[0], box[3] + 1, box[2], box[3] + 1 + reach]),
  ];
  return (above + below) / 2;
}

function looksWritten(chain: Chain, ink: Ink): boolean {
  const { box, marks } = chain;
  const fill = fillOf(marks);
  if (fill < 0.14 || fill > 0.85 || ink.density(box) < 0.07) return false;
  // Letters may all touch, in small or joined writing.
  const isJoined =
    widthOf(box) > 5 * heightOf(box) && marks.length >= 2 && ink.strokes(box).width < 0.25 * heightOf(box);
  const isLevel = alignment(chain, 3) >= (marks.length >= 12 ? 0.3 : 0.5);
  return (
    (isRow(chain) || isJoined) &&
    isLevel &&
    clutterAround(box, ink) < (marks.length >= 12 ? MAX_CLUTTER : MAX_CLUTTER / 2)
  );
}

function toLine({ marks }: Chain, ink: Ink): Line {
  const baseline = median(marks.map(({ box }) => box[3]));
  const size =
    Math.max(
      4,
      baseline -
        quantile(
          marks.map(({ box }) => box[1]),
          0.1,
        ),
    ) / 0.71;
  const words = runsOf(marks, (run, next) => next.box[0] - boxAround(run)[2] < 0.22 * size).map((run) => {
    const inked = boxAround(run);
    const own =
      median(marks.filter(({ box }) => Math.abs(centreX(box) - centreX(inked)) < 6 * size).map(({ box }) => box[3])) ||
      baseline;
    const box: Box = [inked[0], own - ASCENT * size, inked[2], own + DESCENT * size];
    return {
      ...PLAIN,
      text: '',
      box,
      baseline,
      size,
      source: 'ink' as const,
      confidence: 0,
      weight: ink.strokes(inked).width / size,
    };
  });
  return lineOf(words);
}
