// Compares the length that a text would have in print with the length of the ink that it is said to spell.
import type { Cell } from '../core/block';
import { heightOf, widthOf } from '../core/geometry';
import { wordsOf, type Line } from '../core/lines';
import { rowsOf } from '../core/rows';
import { flattenScripts, UNSPACED } from '../text/text';
import { sum } from '../util/collections';

/** These are the usual widths of characters, in font sizes. */
const WIDTHS = { unspaced: 0.85, wide: 0.68, narrow: 0.3, other: 0.5 };
/** A text and its ink differ by chance by up to this many font sizes. */
const MIN_MISFIT = 3;
/** A text fits its ink where `fitOf` lies in this range. */
export const FIT = { least: 0.8, most: 1.45 };
/** A mark that makes no line, such as an underlined letter, may stand for this many characters. */
const MARK_CHARACTERS = 2;
/** A row is known by this many of its first characters when it comes again. */
const ROW_START = 12;

/** The text's width in font sizes, without its spaces and leaders. */
export function printedWidth(text: string): number {
  return sum([...flattenScripts(text).replace(/\s|[.·…]{2,}|( \.){2,}/g, '')], (letter) => {
    if (UNSPACED.test(letter)) return WIDTHS.unspaced;
    if (/[\p{Lu}mw]/u.test(letter)) return WIDTHS.wide;
    return /[\p{P}ijltfr]/u.test(letter) ? WIDTHS.narrow : WIDTHS.other;
  });
}

/** The text's width over the ink's. Where the two are close, it is 1. */
export function fitOf(text: string, lines: readonly Line[]): number {
  const inked = sum(wordsOf(lines), ({ box, size }) => Math.max(widthOf(box), heightOf(box) - size) / size);
  const written = printedWidth(text);
  return Math.abs(written - inked) < MIN_MISFIT ? 1 : written / (inked || 1);
}

export function fitsInk(text: string, lines: readonly Line[], looseMarks = 0): boolean {
  const fit = fitOf(text, lines);
  return fit >= FIT.least && fit * Math.max(0, 1 - (MARK_CHARACTERS * looseMarks) / (text.length || 1)) <= FIT.most;
}

/** A model loses count of equal rows. Where its text is one row over and over that fits every line, the lines tell. */
export function countRows(text: string, lines: readonly Line[]): string {
  const length = `${text} `.indexOf(text.slice(0, ROW_START), 1);
  if (length <= 0 || text.length <= 2 * length || lines.length < 2) return text;
  const row = text.slice(0, length);
  const isRepeated = row.repeat(Math.ceil(text.length / length)).startsWith(text);
  return isRepeated && lines.every((line) => fitsInk(row, [line])) ? row.repeat(lines.length).trimEnd() : text;
}

/** The same holds for a table whose rows are all alike. */
export function countTableRows(rows: Cell[][], lines: readonly Line[]): Cell[][] {
  const [row, ...others] = rows.map((cells) => cells.map(({ text }) => text).join(' '));
  const printed = rowsOf(lines);
  const isRepeated = others.length > 1 && others.every((other) => other === row);
  if (!isRepeated || printed.length < 2 || !printed.every((inRow) => fitsInk(row, inRow))) return rows;
  return printed.map((_, at) => rows[Math.min(at, rows.length - 1)]);
}
