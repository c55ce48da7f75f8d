import type { Block } from '../core/block';
import { median, minBy, runsOf, shareOf } from '../util/collections';
import type { Cues } from '../core/cues';
import {
  boxAround,
  centreY,
  holdsCentreOf,
  invert,
  overlapX,
  toDisplayedBox,
  transformBox,
  type Box,
} from '../core/geometry';
import { wordsOf, type Word } from '../core/lines';
import type { PagePrimitives, PageAnalysis } from '../core/analysis';
import { RIGHT_TO_LEFT } from '../text/patterns';

// A lone line with this many words is taken to fill its column, where nothing else shows how wide that is.
const FULL_LINE_WORDS = 9;

/** A block's writing, in pixels of the upright page. */
interface Setting {
  block: Block;
  box: Box;
  words: Word[];
  rows: Box[];
  size: number;
}

const tenths = (value: number): number => Math.round(10 * value) / 10;

export function bodySize({ primitives }: PageAnalysis): number {
  return relativeSize(median(wordsOf(primitives.lines).map(({ size }) => size)), primitives);
}

function relativeSize(size: number, { width, height }: PagePrimitives): number {
  return Math.round((1e5 * size) / Math.max(width, height)) / 100;
}

/** For each block. Their boxes are as displayed. */
export function cuesOf(blocks: readonly Block[], { primitives, toDisplayed }: PageAnalysis): Cues[] {
  const [all, toUpright] = [wordsOf(primitives.lines), invert(toDisplayed)];
  const isTurned = toDisplayed[0] <= Math.abs(toDisplayed[1]);
  const settings = blocks.map((block) => settingOf(block, transformBox(toUpright, block.box), all));
  return settings.map((setting) => ({
    size: relativeSize(setting.size, primitives),
    lines: setting.rows.length,
    ...(setting.words.length > 0 &&
      setting.block.kind !== 'figure' && { ...lookOf(setting), ...edgesOf(setting, settings) }),
    ...(isTurned && { box: toDisplayedBox([1 / primitives.width, 0, 0, 1 / primitives.height, 0, 0], setting.box) }),
  }));
}

function settingOf(block: Block, box: Box, all: readonly Word[]): Setting {
  const words = all.filter((word) => holdsCentreOf(box, word.box));
  const size = median(telling(words).map((word) => word.size));
  const rows = runsOf(
    words.toSorted((a, b) => a.baseline - b.baseline),
    (row, word) => word.baseline - row[row.length - 1].baseline < 0.6 * size,
  );
  return { block, box, words, size, rows: rows.map(boxAround) };
}

/** Numbers and marks are often in another font. */
function telling(words: Word[]): Word[] {
  const lettered = words.filter(({ text }) => /\p{L}{2}/u.test(text));
  return lettered.length > 0 ? lettered : words;
}

function lookOf({ words, rows }: Setting): Partial<Cues> {
  if (shareOf(words, ({ glyphs }) => glyphs !== undefined) < 0.5) return { rough: true };
  const first = minBy(
    words.filter(({ box }) => holdsCentreOf(rows[0], box)),
    ({ box }) => box[0],
  );
  return {
    ...(shareOf(telling(words), ({ bold }) => bold) > 0.8 && { bold: true }),
    ...(shareOf(telling(words), ({ italic }) => italic) > 0.8 && { italic: true }),
    ...(first?.bold && { opensBold: true }),
  };
}

function edgesOf(setting: Setting, settings: readonly Setting[]): Partial<Cues> {
  const { block, words, rows, size } = setting;
  if (!['text', 'list', 'footnote'].includes(block.kind)) return {};
  const [first, last] = [rows[0], rows[rows.length - 1]];
  const column =
    rows.length > 1
      ? setting
      : minBy(
          settings.filter(
            (other) => other.block.kind === 'text' && other.rows.length > 1 && overlapX(other.box, first) > 0,
          ),
          (other) => Math.abs(centreY(other.box) - centreY(first)),
        );
  if (!column) return { room: words.length < FULL_LINE_WORDS ? 99 : 0 };
  const [left, , right] = boxAround(column.words);
  const [indent, room] =
    shareOf(words, ({ text }) => RIGHT_TO_LEFT.test(text)) > 0.5
      ? [right - first[2], last[0] - left]
      : [first[0] - left, right - last[2]];
  return { ...(indent > 0.3 * size && { indent: tenths(indent / size) }), room: Math.max(0, tenths(room / size)) };
}
