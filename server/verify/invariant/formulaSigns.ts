// What tells a formula from a sentence, a label or a step of pseudocode.
import { runsOf, shareOf, sum } from '../../util/collections';
import { centreY, grow, overlapX, widthOf, type Box } from '../../core/geometry';
import { isUnread, wordsOf, type Line, type Word } from '../../core/lines';
import { INLINE_MATHS, stripMarks, UNSPACED } from '../../text/text';
import { READER } from '../judge';

const RELATION = /[=<>≤≥≈≠≡∝∈⊂⊆∑∏∫√]|\\(le|ge|leq|geq|approx|neq?|equiv|propto|in|subset|sum|prod|int|sqrt|frac)\b/;
// An arrow that is typed with two signs is no relation.
const TYPED_ARROW = /<-|->|=>/g;
const FUNCTION =
  /^(arc)?(sin|cos|tan|cot|sec|csc)h?$|^(arg)?(min|max)$|^(log|exp|lim|sup|inf|det|dim|deg|mod|var|cov)$/i;
const PLAIN_WORD = /^\p{P}?\p{L}{2,}\p{P}?$/u;
const SENTENCE = { words: 3, longWords: 2, unspacedLetters: 8, share: 0.5 };
// The OCR engine is unsure of most symbols, and of few words.
const MIN_WEAK_SHARE = 0.3;

/** `latex` is the model's reading of the lines. */
export function looksLikeFormula(lines: readonly Line[], bars: readonly Box[], latex: string): boolean {
  const words = wordsOf(lines);
  if (hasFraction(lines, bars)) return true;
  if (isSentence(words)) return false;
  const text = words.map((word) => word.text).join(' ');
  if (RELATION.test(text.replace(TYPED_ARROW, ''))) return true;
  if (shareOf(words, (word) => !isUnread(word) && word.confidence < READER.sure) > MIN_WEAK_SHARE) return true;
  // The OCR engine runs a symbol and its subscript together as one word.
  if (words.length === 1 && words[0].source === 'line-reader' && /^\p{L}+$/u.test(text) && /[_^]/.test(latex))
    return true;
  const isBareNumber = /^[\d\p{P}\p{Sc}\s]*$/u.test(text) && lines.length === 1 && !words.some(isUnread);
  return !isBareNumber && !hasWord(text);
}

/** A run of letters that can be said, and is not a product of variables or the name of a function. */
function hasWord(text: string): boolean {
  const runs = text.replace(INLINE_MATHS, ' ').match(/\p{L}{3,}/gu) ?? [];
  return runs.some((run) => /[aeiou]|[^\p{ASCII}\p{sc=Greek}\p{sc=Common}]/iu.test(run) && !FUNCTION.test(run));
}

function isSentence(words: readonly Word[]): boolean {
  const isPlain = ({ text }: Word): boolean => PLAIN_WORD.test(text);
  const lengthOf = (some: readonly Word[]): number => sum(some, ({ text }) => stripMarks(text).length || 1);
  const hasPhrase = runsOf(words, (run, next) => isPlain(run[0]) && isPlain(next)).some(
    (run) => run.length >= SENTENCE.words && run.filter(({ text }) => hasWord(text)).length >= SENTENCE.longWords,
  );
  const unspaced = sum(words, ({ text }) => [...text].filter((letter) => UNSPACED.test(letter)).length);
  const written = hasPhrase ? lengthOf(words.filter(isPlain)) : unspaced >= SENTENCE.unspacedLetters ? unspaced : 0;
  return written > SENTENCE.share * lengthOf(words);
}

/** A bar with a whole line just over it and another just under it. An underline is shorter than its lines. */
function hasFraction(lines: readonly Line[], bars: readonly Box[]): boolean {
  return bars.some((bar) =>
    [-1, 1].every((side) =>
      lines.some(({ box, size }) => {
        const distance = side * (centreY(box) - centreY(bar));
        return distance > 0 && distance < 1.2 * size && overlapX(grow(bar, size / 2), box) >= widthOf(box);
      }),
    ),
  );
}
