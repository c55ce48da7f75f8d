// Finds writing by the shape of its ink alone, without reading it.
import { median, partition, quantile, runsOf, sum } from '../../util/collections';
import {
  areaOf,
  boxAround,
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  leftToRight,
  mergeNear,
  shareInside,
  widthOf,
  type Box,
} from '../../core/geometry';
import { lineOf, MIN_DRAWN_SIZE, wordsOf, type Line } from '../../core/lines';
import { isExact } from '../../core/style';
import type { Component } from '../../image/components';
import { isWithin } from '../limits';
import { indexByExtent } from '../rowIndex';
import { unreadWord, wordBox } from '../words';
import { alignment, chainMarks, couldBeLetter, isRow, type Chain } from './chains';
import type { Ink } from './ink';

/** In font sizes: the height of a capital in most fonts. */
export const CAP_HEIGHT = 0.71;
/** In font sizes: how far a word's ink, such as a large bracket, may reach beyond its box. */
export const INK_OVERHANG = 0.3;
// In heights of a word: how high one of its marks may be, and how much wider than the word.
const MAX_MARK = { height: 2.2, excess: 3 };
// The share of a mark that lies in a tint that it is a part of.
const MIN_IN_TINT = 0.9;
// Pixels by which a tint spreads beyond its lines, and the font sizes by which a table's cell reaches beyond its text.
const TINT_BLUR = 2;
const CELL = { across: 14, down: 1 };
// Shares that are ink: of the boxes of a line's marks, and of the line's box.
const FILL = { least: 0.14, most: 0.85 };
const MIN_DENSITY = 0.07;
// By a chain's length in marks: the share of them that sit on its baseline, and the share of the space around it that may be ink.
const LONG_CHAIN = { marks: 12, alignment: 0.3, clutter: 0.2 };
const SHORT_CHAIN = { alignment: 0.5, clutter: 0.1 };
// In heights of a line: the margin in which clutter is measured, and the length and the stroke width of joined writing.
const CLUTTER_MARGIN = 0.2;
const JOINED = { length: 5, stroke: 0.25 };
// A short word's height in heights of the usual line, its length in its own heights, and its greatest fill and clutter.
const SHORT_WORD = { height: { least: 0.5, most: 1.3 }, length: 8, fill: 0.72, clutter: 0.04 };
// Counts: the lines among which one mark may be a word, and the short words that a page with no lines may have.
const MIN_LINES_FOR_LONE_MARK = 3;
const MAX_LONE_WORDS = 3;
// The least number of marks in a row that only OCR's detector found, and its least length in its own heights.
const DETECTED_ROW = { marks: 6, length: 2.5 };
// The share of a line's marks that rise above its capitals, and the least height of those capitals in pixels.
const TALLER_SHARE = 0.1;
const MIN_CAP_PIXELS = 4;
// In font sizes: the least space between words, and the distance over which a curling baseline is straight.
const WORD_GAP = 0.22;
const BASELINE_REACH = 6;

/** Returns the marks that none of these lines' words account for. */
export function unexplainedMarks(marks: readonly Component[], lines: readonly Line[]): Component[] {
  // A strike joins the letters of several words in one mark.
  const struck = lines.filter(({ words }) => words.some((word) => word.struck));
  const boxes = [...wordsOf(lines), ...struck].map(({ box, size }) => grow(box, INK_OVERHANG * size));
  const wordsAt = indexByExtent(boxes, (box) => box);
  const isInTint = tintTest(lines);
  return marks.filter(({ box }) => !isExplained(box, wordsAt(centreY(box))) && !isInTint(box));
}

function isExplained(mark: Box, words: readonly Box[]): boolean {
  const x = centreX(mark);
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (x < word[0] || x > word[2] || !holdsCentreOf(word, mark)) continue;
    const height = heightOf(word);
    if (heightOf(mark) < MAX_MARK.height * height && widthOf(mark) < widthOf(word) + MAX_MARK.excess * height)
      return true;
  }
  return false;
}

/**
 * Type that is too small for the raster is drawn as a tint, in which letters and rules run together. Where such type is the page's
 * usual one, the tint takes in its tables. Elsewhere it labels a diagram, whose strokes are no part of it.
 */
export function tintTest(lines: readonly Line[]): (box: Box) => boolean {
  const tiny = lines.filter((line) => line.size < MIN_DRAWN_SIZE && isExact(line));
  const reach = tiny.length > lines.length / 2 ? CELL : { across: 0, down: 0 };
  const boxes = tiny.map(({ box, size }) => grow(box, TINT_BLUR + reach.across * size, TINT_BLUR + reach.down * size));
  const tints = mergeNear(boxes, 0);
  return (box) => tints.some((tint) => shareInside(tint, box) > MIN_IN_TINT);
}

/** Returns the rows of marks that look like writing, as lines of unread words. */
export function inkLines(marks: readonly Component[], ink: Ink): Line[] {
  const chains = chainMarks(marks.filter((mark) => couldBeLetter(mark, ink.side)));
  const [rows, others] = partition(chains, (chain) => looksWritten(chain, ink));
  // A number or a short word is too little to judge by its shape. It counts if it is like the rest, and stands clear.
  const usual = median(rows.map(({ box }) => heightOf(box)));
  const isShortWord = ({ box, marks: letters }: Chain): boolean =>
    (letters.length > 1 || rows.length >= MIN_LINES_FOR_LONE_MARK) &&
    (rows.length > 0 ? isWithin(heightOf(box), SHORT_WORD.height, usual) : chains.length <= MAX_LONE_WORDS) &&
    widthOf(box) < SHORT_WORD.length * heightOf(box) &&
    fillOf(letters) < SHORT_WORD.fill &&
    clutterAround(box, ink) < SHORT_WORD.clutter &&
    !rows.some((row) => holdsCentreOf(row.box, box));
  const bySize = rows.toSorted((a, b) => areaOf(b.box) - areaOf(a.box));
  // The parts of Chinese characters make further chains inside their line.
  const outer = bySize.filter(
    (row, at) => !bySize.slice(0, at).some(({ box }) => holdsCentreOf(box, row.box) && box[2] >= row.box[2] - 1),
  );
  return [...outer, ...others.filter(isShortWord)].map((chain) => toLine(chain, ink));
}

/**
 * Returns an unread line for each of OCR's line boxes that still holds a row of these marks. Hangul stacks its letters,
 * so its marks share no baseline, and neither the recogniser nor `inkLines` gives a line for it.
 */
export function unreadLinesIn(lineBoxes: readonly Box[], marks: readonly Component[], ink: Ink): Line[] {
  let unclaimed = marks.filter((mark) => couldBeLetter(mark, ink.side));
  return lineBoxes.flatMap((lineBox) => {
    const [inside, outside] = partition(unclaimed, ({ box }) => holdsCentreOf(lineBox, box));
    if (inside.length < DETECTED_ROW.marks) return [];
    const box = boxAround(inside);
    const isRowOfWriting =
      widthOf(box) > DETECTED_ROW.length * heightOf(box) &&
      ink.density(box) >= MIN_DENSITY &&
      clutterAround(box, ink) < SHORT_WORD.clutter;
    if (!isRowOfWriting) return [];
    unclaimed = outside;
    return toLine({ box, marks: inside.toSorted(leftToRight) }, ink);
  });
}

function fillOf(marks: readonly Component[]): number {
  return sum(marks, ({ area }) => area) / sum(marks, ({ box }) => areaOf(box));
}

/** Returns the share of the space just above and below the box that is ink. It is high in a photo. */
export function clutterAround([left, top, right, bottom]: Box, ink: Ink): number {
  const margin = Math.max(2, CLUTTER_MARGIN * (bottom - top));
  const above = ink.density([left, top - 1 - margin, right, top - 1]);
  return (above + ink.density([left, bottom + 1, right, bottom + 1 + margin])) / 2;
}

function looksWritten(chain: Chain, ink: Ink): boolean {
  const { box, marks } = chain;
  const fill = fillOf(marks);
  if (fill < FILL.least || fill > FILL.most || ink.density(box) < MIN_DENSITY) return false;
  // Letters may all touch, in small or joined writing.
  const height = heightOf(box);
  const isJoined =
    widthOf(box) > JOINED.length * height && marks.length > 1 && ink.strokes(box).width < JOINED.stroke * height;
  const limits = marks.length >= LONG_CHAIN.marks ? LONG_CHAIN : SHORT_CHAIN;
  const isAligned = alignment(chain, 'bottom') >= limits.alignment;
  return (isRow(chain) || isJoined) && isAligned && clutterAround(box, ink) < limits.clutter;
}

function toLine({ marks }: Chain, ink: Ink): Line {
  const baselineOf = (some: readonly Component[]): number => median(some.map(({ box }) => box[3]));
  const baseline = baselineOf(marks);
  const tops = marks.map(({ box }) => box[1]);
  const size = Math.max(MIN_CAP_PIXELS, baseline - quantile(tops, TALLER_SHARE)) / CAP_HEIGHT;
  const words = runsOf(marks, (run, next) => next.box[0] - boxAround(run)[2] < WORD_GAP * size).map((run) => {
    const inked = boxAround(run);
    const near = marks.filter(({ box }) => Math.abs(centreX(box) - centreX(inked)) < BASELINE_REACH * size);
    const box = wordBox(inked[0], inked[2], baselineOf(near) || baseline, size);
    return unreadWord(box, { baseline, size, weight: ink.strokes(inked).width / size });
  });
  return lineOf(words);
}
