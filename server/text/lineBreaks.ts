import { HYPHEN, isBroken, type Vocabulary } from './hyphens';
import { joinWords, UNSPACED } from './text';

export const SOFT_HYPHEN = '\u00AD';

// UTF-16 units of a line's end that can hold its last word.
const REACH = 60;
const HEAD = new RegExp(String.raw`((?:\p{L}+${HYPHEN})*)(\p{L}[\p{L}\p{M}]*)${HYPHEN}$`, 'u');
const TAIL = new RegExp(String.raw`^(\p{L}[\p{L}\p{M}]*)(${HYPHEN}\p{L})?`, 'u');
// A suspended hyphen, as in "pre- and post-war". The conjunctions of the second group are also syllables, so a compound must follow them.
const SUSPENDED = new RegExp(
  String.raw`^((and|or|und|oder|sowie|bzw\.|och|og|eller) \S|(to|et|ou|y|и|или) \p{L}+${HYPHEN}\p{L})`,
  'u',
);
// Portuguese, Polish and Czech print a word's own hyphen on both lines.
const REPEATED = new RegExp(String.raw`\p{L}${HYPHEN}\n${HYPHEN}\p{L}`, 'u');
// A hyphen, a slash, a dash or a Hebrew maqaf that is set close.
const JOINING_MARK = new RegExp(String.raw`\S(${HYPHEN}|[/–—\u05BE])$`);
const ENGLISH_FUNCTION_WORD = /(?<!\S)(the|of|and|for|with)(?!\S)/;
const ADDRESS = /(https?:\/\/|www\.)\S*$/;
// These two are tried on the whole word, across the break.
const MAIL_OR_HOST = /\w@[\w-]|\w\.(com|org|net|edu|gov|io)\b/;
const CODE = /\d\p{L}|\p{L}\d|\d-\p{L}+-|\w_\w|^\W*[/\\]\w|^\W*--|\w\.[a-z]{2,4}\b/u;
// Thai has no spaces between its words, and most lines break inside a phrase.
const THAI = /\p{sc=Thai}/u;
const SPACED_MIXTURE = new RegExp(`${UNSPACED.source} [A-Za-z\\d]|[A-Za-z\\d] ${UNSPACED.source}`, 'u');

/**
 * Joins a line to the next one, also across a column or a page. The result is `before`, perhaps less its hyphen or with a space, and `after`.
 * `breaksWords` says that the typesetter is likely to have broken words, as in justified text.
 */
export function joinLines(before: string, after: string, vocabulary: Vocabulary, breaksWords = true): string {
  if (before.endsWith(SOFT_HYPHEN)) return before.slice(0, -1) + after;
  const end = before.slice(-REACH);
  const lastWord = before.slice(before.lastIndexOf(' ') + 1);
  const [firstWord] = after.split(' ', 1);
  if (ADDRESS.test(lastWord) && goesOnWithAddress(end, after)) return before + after;
  if (lastWord.endsWith('-') && /^\w/.test(after) && MAIL_OR_HOST.test(lastWord + firstWord)) return before + after;
  if (REPEATED.test(`${end}\n${firstWord}`)) return before.slice(0, -1) + after;
  const head = HEAD.exec(end);
  const tail = TAIL.exec(after);
  if (head && tail) {
    const hyphen = {
      head: head[2],
      tail: tail[1],
      isCompound: head[1] !== '' || tail[2] !== undefined,
      isCode: CODE.test(lastWord + firstWord),
      isSuspended: SUSPENDED.test(after),
      isAmidEnglish: ENGLISH_FUNCTION_WORD.test(`${end} ${after.slice(0, REACH)}`),
      breaksWords,
    };
    if (isBroken(hyphen, vocabulary)) return before.slice(0, -1) + after;
    return hyphen.isSuspended ? `${before} ${after}` : before + after;
  }
  if (JOINING_MARK.test(end) && /^[\p{L}\p{N}]/u.test(after)) return before + after;
  if (THAI.test(end.slice(-1)) && THAI.test(after.charAt(0))) return before + after;
  // Some writers set Latin words and numbers off from Chinese by spaces, and the others want none.
  const meetsUnspaced = UNSPACED.test((/.$/u.exec(end)?.[0] ?? '') + (/^./u.exec(after)?.[0] ?? ''));
  return meetsUnspaced && !SPACED_MIXTURE.test(`${before}\n${after}`) ? before + after : joinWords([before, after]);
}

/** A full stop may end the sentence as well, so what follows it must look like an address too. */
function goesOnWithAddress(end: string, after: string): boolean {
  return /[-_=?&#]$|\/\/$/.test(end) || (end.endsWith('.') && /^[a-z\d][\w-]*[./]\S/.test(after));
}
