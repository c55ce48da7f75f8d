import { median, remembered } from '../../document/collections';
import { boxAround, widthOf } from '../../document/geometry';
import { lineText, wordsOf, type Line } from '../../document/lines';
import { joinWords } from '../../document/text';
import { rowsOf } from './rows';
import { isExact } from './style';

/** Lines as one paragraph. `vocabulary` is the page's words, in lower case. */
export function proseOf(lines: readonly Line[], vocabulary: ReadonlySet<string>): string {
  const right = lines.length > 0 ? boxAround(lines)[2] : 0;
  const isJustified = lines.length > 2 && lines.slice(0, -1).every(({ box, size }) => right - box[2] < 0.6 * size);
  return lines.map(lineText).reduce((text, next) => {
    const [head, tail] = [/(\p{L}+)[-‐]$/u.exec(text.slice(-40))?.[1], /^\p{L}+/u.exec(next)?.[0]];
    if (!head || !tail)
      return /\S[-/–—]$/.test(text) && /^[\p{L}\p{N}]/u.test(next) ? text + next : joinWords([text, next]);
    // Typesetters break words mostly in justified text. A hyphen elsewhere is likely to be the word's own.
    const isBroken =
      /^\p{Ll}/u.test(tail) &&
      !vocabulary.has(`${head}-${tail}`.toLowerCase()) &&
      (vocabulary.has((head + tail).toLowerCase()) ||
        (isJustified && !(head.length > 3 && vocabulary.has(head.toLowerCase()) && vocabulary.has(tail))));
    return (isBroken ? text.slice(0, -1) : text) + next;
  }, '');
}

/** Whole words only: not the halves of one that is broken at the end of a line. */
export const vocabularyOf = remembered((lines: readonly Line[]): Set<string> => {
  const inner = lines.flatMap(({ words }) => words.slice(1).filter(({ text }) => !/[-‐]$/.test(text)));
  return new Set(inner.flatMap(({ text }) => text.toLowerCase().match(/\p{L}+(-\p{L}+)*/gu) ?? []));
});

/** Lines that have no order of their own, such as a chart's labels, from the top. */
export function inRowOrder(lines: readonly Line[]): Line[] {
  return rowsOf(lines).flat();
}

/** Monospaced lines, with their indentation, inner spaces and blank lines. */
export function listingOf(lines: readonly Line[]): string {
  if (lines.length === 0) return '';
  const spelt = (word: Line['words'][number]): string => word.glyphs?.map(({ text }) => text).join('') ?? word.text;
  // A word's ink is narrower than its letters' places, so the step to the next word is the better measure.
  const strides = lines.flatMap(({ words }) =>
    words.slice(1).map((next, at) => (next.box[0] - words[at].box[0]) / (spelt(words[at]).length + 1)),
  );
  const widths = wordsOf(lines).map((word) => widthOf(word.box) / (spelt(word).length || 1));
  const pitch = median(isExact(lines[0]) || strides.length === 0 ? widths : strides) || 1;
  const left = boxAround(lines)[0];
  const rows = rowsOf(lines);
  const steps = rows.slice(1).map((row, index) => row[0].baseline - rows[index][0].baseline);
  const leading = Math.min(...steps);
  return rows
    .map((row, index) => {
      const text = wordsOf(row).reduce(
        (line, word) =>
          line.padEnd(Math.max(line === '' ? 0 : line.length + 1, Math.round((word.box[0] - left) / pitch))) +
          spelt(word),
        '',
      );
      return (index > 0 && steps[index - 1] > 1.6 * leading ? '\n' : '') + text;
    })
    .join('\n');
}
