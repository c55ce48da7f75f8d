// Tells a formula from a sentence, a label or a step of pseudocode.
import { centreY, grow, overlapX, widthOf, type Box } from '../../core/geometry';
import { isFromOcr, isUnread, wordsOf, type Line, type Word } from '../../core/lines';
import { INLINE_MATHS, stripMarks, UNSPACED } from '../../text/text';
import { runsOf, shareOf, sum } from '../../util/collections';
import { OCR_CONFIDENCE } from '../evidence';

const RELATION = /[=<>≤≥≈≠≡∝∈⊂⊆∑∏∫√]|\\(le|ge|leq|geq|approx|neq?|equiv|propto|in|subset|sum|prod|int|sqrt|frac)\b/;
// An arrow that is typed with two signs is no relation.
const TYPED_ARROW = /<-|->|=>/g;
const FUNCTION =
  /^(arc)?(sin|cos|tan|cot|sec|csc)h?$|^(arg)?(min|max)$|^(log|exp|lim|sup|inf|det|dim|deg|mod|var|cov)$/i;
const PLAIN_WORD = /^\p{P}?\p{L}{2,}\p{P}?$/u;
// A sentence has a run of `words` words, `longWords` of them sayable, or else `unspacedLetters` letters. Plain words
// make up more than `share` of its characters.
const SENTENCE = { words: 3, longWords: 2, unspacedLetters: 8, share: 0.5 };
// The OCR engine is unsure of most symbols and of few words, so a larger share of weak words shows a formula.
const MIN_WEAK_SHARE = 0.3;
// The centres of a numerator and a denominator lie within this many font sizes of their bar.
const FRACTION_REACH = 1.2;

/** `latex` is the model's reading of the lines. */
export function looksLikeFormula(lines: readonly Line[], bars: readonly Box[], latex: string): boolean {
  const words = wordsOf(lines);
  if (hasFraction(lines, bars)) return true;
  if (isSentence(words)) return false;
  const text = words.map((word) => word.text).join(' ');
  if (RELATION.test(text.replace(TYPED_ARROW, ''))) return true;
  if (shareOf(words, (word) => !isUnread(word) && word.confidence < OCR_CONFIDENCE.sure) > MIN_WEAK_SHARE) return true;
  // The OCR engine runs a symbol and its subscript together as one word.
  if (words.length === 1 && isFromOcr(words[0]) && /^\p{L}+$/u.test(text) && /[_^]/.test(latex)) return true;
  const isBareNumber = /^[\d\p{P}\p{Sc}\s]*$/u.test(text) && lines.length === 1 && !words.some(isUnread);
  return !isBareNumber && !hasWord(text);
}

/** A word is a run of letters that can be said, and is not a product of variables or the name of a function. */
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

/** A fraction's bar has a whole line just over it and another just under it. An underline is shorter than its lines. */
function hasFraction(lines: readonly Line[], bars: readonly Box[]): boolean {
  return bars.some((bar) =>
    [-1, 1].every((side) =>
      lines.some(({ box, size }) => {
        const distance = side * (centreY(box) - centreY(bar));
        return distance > 0 && distance < FRACTION_REACH * size && overlapX(grow(bar, size / 2), box) >= widthOf(box);
      }),
    ),
  );
}
