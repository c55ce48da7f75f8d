import { memoizeWeakly } from '../util/collections';
import { boxAround } from './geometry';
import { HYPHEN, type Vocabulary } from '../text/hyphens';
import { joinLines, SOFT_HYPHEN } from '../text/lineBreaks';
import { lineText, type Line, type Word } from './lines';
import { vocabularyIn } from '../text/vocabulary';
import { isMonospace } from './style';

// In font sizes: how far the lines of justified text may fall short of its right edge.
const MAX_RAGGEDNESS = 0.6;
const ENDS_BROKEN = new RegExp(String.raw`\p{Ll}${HYPHEN}$`, 'u');

/** Joins lines into one paragraph, and takes out the hyphens that only break a word. */
export function proseOf(lines: readonly Line[], vocabulary: Vocabulary): string {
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

/** Whether two words are parts of one printed address, as the target of their link shows. */
function isOneAddress(last: Word, first: Word): boolean {
  const joined = (last.text + first.text).replace(/^[(<[]|[)>\].,;]+$/g, '');
  return first.text !== '' && /[./@]/.test(last.text) && first.link === last.link && !!last.link?.includes(joined);
}

export const vocabularyOf = memoizeWeakly((lines: readonly Line[]) => vocabularyIn(lines.map(lineText).join('\n')));
