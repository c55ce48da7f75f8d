// Measures the typographic features of a page's blocks from the words in their boxes.
import type { PageBlock } from '../core/block';
import { median, minBy, runsOf, shareOf } from '../util/collections';
import type { RegionFeatures } from '../core/features';
import { uprightBox } from '../core/frame';
import {
  boxAround,
  centreY,
  holdsCentreOf,
  leftToRight,
  onOneLine,
  overlapX,
  toDisplayedBox,
  widthOf,
  type Box,
} from '../core/geometry';
import { gutterOf } from '../core/gutter';
import { isHeading } from '../core/page';
import { wordsOf, type Word } from '../core/lines';
import type { PagePrimitives, PageAnalysis } from '../core/analysis';
import { RIGHT_TO_LEFT } from '../text/patterns';

/** Where nothing shows how wide the column is, a lone line with this many words is taken to fill it. */
const FULL_LINE_WORDS = 9;
// These are in font sizes.
const AMPLE_ROOM = 99;
const MAX_BASELINE_SHIFT = 0.6;
const MIN_INDENT = 0.3;
/** A block is bold or italic if more than this share of its words are. */
const WHOLE_STYLE = 0.8;

/** A block's words and lines, in pixels of the upright page. */
interface Typesetting {
  block: PageBlock;
  box: Box;
  words: Word[];
  rows: Box[];
  rowWords: Word[][];
  size: number;
}

const tenths = (value: number): number => Math.round(10 * value) / 10;

export function bodySize({ primitives }: PageAnalysis): number {
  return relativeSize(median(wordsOf(primitives.lines).map(({ size }) => size)), primitives);
}

/** Converts pixels to thousandths of the page's longer side. */
function relativeSize(size: number, { width, height }: PagePrimitives): number {
  return Math.round((1e5 * size) / Math.max(width, height)) / 100;
}

/** Gives the features of each block. The blocks' boxes are on 0..1 of the page as displayed. */
export function featuresOf(blocks: readonly PageBlock[], analysis: PageAnalysis): RegionFeatures[] {
  const { primitives, toDisplayed } = analysis;
  const all = wordsOf(primitives.lines);
  const isTurned = toDisplayed[0] <= Math.abs(toDisplayed[1]);
  const settings = blocks.map((block) => typesettingOf(block, uprightBox(analysis, block.box), all));
  return settings.map((setting, at) => ({
    size: relativeSize(setting.size, primitives),
    lines: setting.rows.length,
    ...(setting.words.length > 0 &&
      setting.block.kind !== 'figure' && { ...fontOf(setting), ...edgesOf(setting, settings) }),
    ...(setting.words.length > 0 && setting.block.kind === 'code' && listingFeaturesOf(setting, settings)),
    ...(runsInto(setting, settings.at(at + 1)) && { runsIn: true }),
    ...(isTurned && { box: toDisplayedBox([1 / primitives.width, 0, 0, 1 / primitives.height, 0, 0], setting.box) }),
  }));
}

function typesettingOf(block: PageBlock, box: Box, all: readonly Word[]): Typesetting {
  const words = all.filter((word) => holdsCentreOf(box, word.box));
  const size = median(letteredWords(words).map((word) => word.size));
  const rows = runsOf(
    words.toSorted((a, b) => a.baseline - b.baseline),
    (row, word) => word.baseline - row[row.length - 1].baseline < MAX_BASELINE_SHIFT * size,
  );
  return { block, box, words, size, rows: rows.map(boxAround), rowWords: rows };
}

/** Numbers and marks are often in another font, so they count only where there is nothing else. */
function letteredWords(words: Word[]): Word[] {
  const lettered = words.filter(({ text }) => /\p{L}{2}/u.test(text));
  return lettered.length > 0 ? lettered : words;
}

function fontOf({ words, rows }: Typesetting): Partial<RegionFeatures> {
  if (shareOf(words, ({ glyphs }) => glyphs !== undefined) < 0.5) return { rough: true };
  const first = minBy(
    words.filter(({ box }) => holdsCentreOf(rows[0], box)),
    ({ box }) => box[0],
  );
  return {
    ...(shareOf(letteredWords(words), ({ bold }) => bold) > WHOLE_STYLE && { bold: true }),
    ...(shareOf(letteredWords(words), ({ italic }) => italic) > WHOLE_STYLE && { italic: true }),
    ...(first?.bold && { opensBold: true }),
  };
}

function nearestParagraph(box: Box, settings: readonly Typesetting[]): Typesetting | undefined {
  return minBy(
    settings.filter((other) => other.block.kind === 'text' && other.rows.length > 1 && overlapX(other.box, box) > 0),
    (other) => Math.abs(centreY(other.box) - centreY(box)),
  );
}

function runsInto({ block, rows }: Typesetting, next: Typesetting | undefined): boolean {
  if (!isHeading(block) || rows.length !== 1 || next?.block.kind !== 'text' || next.rows.length === 0) return false;
  return onOneLine(rows[0], next.rows[0]) && next.rows[0][2] > rows[0][2];
}

function listingFeaturesOf(setting: Typesetting, settings: readonly Typesetting[]): Partial<RegionFeatures> {
  const gutter = gutterOf(setting.rowWords.map((row) => row.toSorted(leftToRight)));
  const code = gutter?.code.flat() ?? setting.words;
  const edge = gutter?.right ?? nearestParagraph(setting.box, settings)?.box[0];
  const pitch = median(code.map(({ box, text }) => widthOf(box) / (text.length || 1))) || 1;
  const numbers = gutter?.numbers.filter((number) => number !== undefined) ?? [];
  // Where only every few lines have a number, the first and the last are not known.
  const isCounted = gutter && (gutter.countsEveryLine || numbers.length === gutter.numbers.length);
  return {
    ...(edge !== undefined && { inset: tenths((boxAround(code)[0] - edge) / pitch) }),
    ...(isCounted && { lineNumbers: [numbers[0], numbers[numbers.length - 1]] }),
  };
}

/** A lone line is measured against the column of the nearest paragraph. */
function edgesOf(setting: Typesetting, settings: readonly Typesetting[]): Partial<RegionFeatures> {
  const { block, words, rows, size } = setting;
  if (!['text', 'list', 'footnote'].includes(block.kind)) return {};
  const [first, last] = [rows[0], rows[rows.length - 1]];
  const column = rows.length > 1 ? setting : nearestParagraph(first, settings);
  if (!column) return { room: words.length < FULL_LINE_WORDS ? AMPLE_ROOM : 0 };
  const [left, , right] = boxAround(column.words);
  const [indent, room] =
    shareOf(words, ({ text }) => RIGHT_TO_LEFT.test(text)) > 0.5
      ? [right - first[2], last[0] - left]
      : [first[0] - left, right - last[2]];
  return {
    ...(indent > MIN_INDENT * size && { indent: tenths(indent / size) }),
    room: Math.max(0, tenths(room / size)),
  };
}
