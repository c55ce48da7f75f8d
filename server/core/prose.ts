import { memoizeWeakly } from '../util/collections';
import { boxAround } from './geometry';
import { HYPHEN, isWord, type Vocabulary } from '../text/hyphens';
import { joinLines, SOFT_HYPHEN } from '../text/lineBreaks';
import { lineText, type Line, type Word } from './lines';
import { vocabularyIn } from '../text/vocabulary';
import { isMonospace } from './style';

// In font sizes: how far the lines of justified text may fall short of its right edge.
const MAX_RAGGEDNESS = 0.6;
// A drop capital is at least this many times the size of its paragraph's type, and is among this many of its first lines.
const DROP_CAPITAL = { minSize: 1.7, maxLines: 5 };
const CAPITAL = /^[“‘"«]?\p{Lu}['’]?$/u;
const ONE_LETTER_WORD = /^[aioeyàé]$/;
const ENDS_BROKEN = new RegExp(String.raw`\p{Ll}${HYPHEN}$`, 'u');

/** Joins lines into one paragraph, and takes out the hyphens that only break a word. */
export function proseOf(printed: readonly Line[], vocabulary: Vocabulary): string {
  const lines = withDropCapital(printed, vocabulary);
  const right = lines.length > 0 ? boxAround(lines)[2] : 0;
  const isJustified =
    lines.length > 2 && lines.slice(0, -1).every(({ box, size }) => right - box[2] < MAX_RAGGEDNESS * size);
  const texts = lines.map(lineText);
  const breaksWords =
    isJustified || vocabulary.hasBrokenWords() || texts.filter((text) => ENDS_BROKEN.test(text)).length > 1;
  return texts.reduce((text, next, at) => {
    const last = lines[at - 1]?.words.at(-1);
    const [first] = lines[at].words;
    if (last && isOneAddress(last, first)) return text + next;
    // Typesetters don't hyphenate a name that is set as code.
    if (last?.text.endsWith('-') && last.monospace && first.monospace && !isMonospace(lines)) return text + next;
    const isSoft = last?.text.endsWith('-') && last.glyphs?.at(-1)?.text === SOFT_HYPHEN && next !== '';
    return joinLines(isSoft ? text.slice(0, -1) + SOFT_HYPHEN : text, next, vocabulary, breaksWords);
  }, '');
}

/** Puts a drop capital, which is a line of its own among the first few, at the start of the first line. */
function withDropCapital(lines: readonly Line[], vocabulary: Vocabulary): readonly Line[] {
  const capital = lines
    .slice(0, DROP_CAPITAL.maxLines)
    .find((line) => line.words.length === 1 && CAPITAL.test(lineText(line)));
  const [first, ...later] = lines.filter((line) => line !== capital);
  if (!capital || !first || capital.size < DROP_CAPITAL.minSize * first.size || capital.box[0] >= first.box[0])
    return lines;
  const [[initial], [word, ...rest]] = [capital.words, first.words];
  const [letter, tail] = [initial, word].map(({ text }) => /\p{L}+/u.exec(text)?.[0].toLowerCase() ?? '');
  const standsAlone = ONE_LETTER_WORD.test(letter) && isWord(tail, vocabulary) && !isWord(letter + tail, vocabulary);
  const opening = standsAlone ? [initial, word] : [{ ...word, text: initial.text + word.text }];
  return [{ ...first, words: [...opening, ...rest] }, ...later];
}

/** Whether two words are parts of one printed address, as the target of their link shows. */
function isOneAddress(last: Word, first: Word): boolean {
  const joined = (last.text + first.text).replace(/^[(<[]|[)>\].,;]+$/g, '');
  return first.text !== '' && /[./@]/.test(last.text) && first.link === last.link && !!last.link?.includes(joined);
}

export const vocabularyOf = memoizeWeakly((lines: readonly Line[]) => vocabularyIn(lines.map(lineText).join('\n')));
