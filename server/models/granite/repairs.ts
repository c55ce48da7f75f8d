// Granite-Docling's known habits, and how each is undone. The check calls these through the model's profile.
import type { Cell } from '../../core/block';
import type { ModelProfile } from '../../core/modelProfile';
import { symbolsOf } from '../../text/latex';

/** These may be words in their own right, even where the evidence lacks them. */
const SHORT_WORD = /^(a|I|of|to|in|the|and|is|on|at|by|as|or|an|it|be)$/;
/** A table of contents has at most `columns`, and a page number in at least `rows` rows and `share` of all rows. */
const CONTENTS = { columns: 3, rows: 4, share: 0.7 };

export const GRANITE_REPAIRS: ModelProfile['repairs'] = {
  text: (read, printed) => joinSplitWords(partJoinedWords(dropExtraMarks(read, printed), printed), printed),
  textOfInk: joinLigatures,
  formula: (latex) => withAlignment(withoutEcho(compact(latex))),
  isFalseTable: isContents,
};

const wordsIn = (text: string): Set<string> => new Set(text.match(/\p{L}+/gu));

/**
 * The model writes a rule as underscores, and a space before a note's mark, or before punctuation where the font changes.
 * Beside a Greek letter it may write the Symbol font's private code for it.
 */
function dropExtraMarks(read: string, printed: string): string {
  return read
    .replace(/^_{4,} ?/, (rule) => (printed.startsWith('_') ? rule : ''))
    .replace(/ ?\p{Co}/gu, '')
    .replace(/(\p{L}{2}\p{P}+) (\d{1,3})(?= |$)/gu, (spaced, word: string, mark: string) =>
      printed.includes(word + mark) && !printed.includes(spaced) ? word + mark : spaced,
    )
    .replace(/(?<=[\p{L})]) ([,.;)](?= |$))/gu, (spaced, mark: string) => (printed.includes(spaced) ? spaced : mark));
}

/** The model runs two or three words together. */
function partJoinedWords(read: string, printed: string): string {
  const words = wordsIn(printed);
  const phrases = new Map(
    [...printed.matchAll(/(?<!\p{L})(?=(\p{L}{2,} \p{L}{2,}(?!\p{L}))( \p{L}{2,})?)/gu)]
      .flatMap(([, two, third = '']) => [two, two + third])
      .map((phrase) => [phrase.replaceAll(' ', ''), phrase]),
  );
  return read.replace(/\p{L}{7,}/gu, (word) => (words.has(word) ? word : (phrases.get(word) ?? word)));
}

/** The model puts spaces inside words. They are taken out where the evidence has the whole word, and not its parts. */
function joinSplitWords(read: string, printed: string): string {
  const words = wordsIn(printed);
  const isOneWord = (parts: readonly string[]): boolean =>
    words.has(parts.join('')) &&
    parts.slice(1).every((part) => /^\p{Ll}/u.test(part)) &&
    parts.filter((part) => !words.has(part) && !SHORT_WORD.test(part)).length >= 2;
  return read.replace(/\p{sc=Latin}+(?: \p{sc=Latin}+)+/gu, (run) => {
    const parts = run.split(' ');
    for (let at = 0; at < parts.length; at++) {
      const split = [parts.slice(at, at + 3), parts.slice(at, at + 2)].find(isOneWord);
      if (split) parts.splice(at, split.length, split.join(''));
    }
    return parts.join(' ');
  });
}

/** With no text to go by, only the space after a ligature is taken out, and only while the ink shows fewer words. */
function joinLigatures(read: string, wordCount: number): string {
  let surplus = read.split(/\s+/).length - wordCount;
  return read.replace(/(?<!-)(f[il]|(?<!\p{L})fil) (?=\p{Ll}{2})/gu, (split, ligature: string) =>
    surplus-- > 0 ? ligature : split,
  );
}

/** The model puts a space after every token of a formula, which also parts the digits of a number. */
function compact(latex: string): string {
  return latex.replace(
    /(\\(?:text|mbox)\w*) *(\{[^{}]*\})|\\[A-Za-z]+ (?=[A-Za-z])|\\.| /g,
    (match, command?: string, text?: string) => (command ? command + text : match === ' ' ? '' : match),
  );
}

/** The model may write one equation twice, as the two rows of an array. */
function withoutEcho(latex: string): string {
  return /^\\begin\{array\}\{[lcr]\}\{(.*=.*)\}\\\\\{\1\}\\end\{array\}$/.exec(latex)?.[1] ?? latex;
}

/** The model writes the rows of an aligned formula without their environment. */
function withAlignment(latex: string): string {
  const wrapped = `\\begin{aligned} ${latex} \\end{aligned}`;
  return !symbolsOf(latex) && symbolsOf(wrapped) ? wrapped : latex;
}

/** The model takes a table of contents for a table. Its last column holds page numbers that never fall. */
function isContents(rows: readonly Cell[][]): boolean {
  const pages = rows.map((row) => Number(/^\d{1,4}$/.exec(row.at(-1)?.text ?? '')?.[0])).filter((page) => page > 0);
  return (
    rows.every((row) => row.length <= CONTENTS.columns) &&
    pages.length >= Math.max(CONTENTS.rows, CONTENTS.share * rows.length) &&
    pages.every((page, at) => at === 0 || page >= pages[at - 1])
  );
}
