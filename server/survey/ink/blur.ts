import { median } from '../../document/collections';
import { widthOf } from '../../document/geometry';
import { wordsOf, type Line, type Word } from '../../document/lines';
import type { Ink } from './ink';

// Of the sharpness of the page's usual word.
const BLURRED = 0.5;
const MIN_WORDS = 6;

/** Marks the words from pixels that are smudged on an otherwise sharp page. */
export function markBlurred(lines: Line[], ink: Ink): Line[] {
  const words = wordsOf(lines.filter(({ angle }) => angle === undefined)).filter(
    ({ witness, box, size }) => witness !== 'text-layer' && widthOf(box) > size,
  );
  const sharpness = new Map(words.map((word) => [word, ink.strokes(word.box).sharpness]));
  const usual = median([...sharpness.values()]);
  const blurred = new Set(words.filter((word) => sharpness.get(word)! < BLURRED * usual));
  // Many soft words are a picture of a lower resolution.
  if (words.length < MIN_WORDS || blurred.size === 0 || blurred.size > Math.max(3, words.length / 50)) return lines;
  const mark = (word: Word): Word => (blurred.has(word) ? { ...word, blurred: true } : word);
  return lines.map((line) => ({ ...line, words: line.words.map(mark) }));
}
