import { INLINE_MATHS, stripMarks } from '../document/text';

// Only what could act as markup is escaped, since people and language models also read the source.
const INLINE_MARKUP = new RegExp(
  [
    /`/,
    /\\(?=[!-/:-@[-`{-~]|$)/,
    /<(?=[A-Za-z/!?]|[^\s<>]*@)/,
    /&(?=#?\w+;)/,
    /(?<! )\*|\*(?! )/,
    // Underscores inside a word, or with a space on each side, are plain.
    /(?<![\p{L}\p{N}_ ])_+|(?<= )_+(?![_ ])|(?<=[\p{L}\p{N}])_+(?![\p{L}\p{N}_])/u,
    /\](?=[(:])|\[(?=\^)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
// These are markup only in pairs.
const PAIRED = [/\$/g, /~/g];
const BLOCK_MARK = /^(?:>|#{1,6}(?= |$)|[-+](?= |$)|-(?=[- ]*$)|\[(?=[ xX]\]))/;
const LIST_NUMBER = /^(\d{1,9})([.)])(?= |$)/;

// A subscript or a superscript. Nothing inside it can be markup.
const SCRIPT_TEXT = /\{([\p{L}\p{N} ,.+−=()/'-]+)\}/u.source;
const SCRIPT = new RegExp(String.raw`\$([_^])${SCRIPT_TEXT}\$`, 'gu');
const ESCAPED_SCRIPT = new RegExp(String.raw`\\\$(\\_|\^)${SCRIPT_TEXT}\\\$`, 'gu');

// The marks of footnotes look raised as they are.
const RAISED_MARKS = /\$\^\{([*∗†‡§¶][*∗†‡§¶, ]*)\}\$/g;

const HOLE = '\uFDD2';
const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

const backslashEach = (marks: string): string => marks.replace(/./g, '\\$&');

/** Text for the inside of a line, where it can't open a block. */
export function escapeInline(text: string): string {
  return withMaths(text, (prose) => {
    const line = prose.replace(/\s+/g, ' ').trim().replace(INLINE_MARKUP, backslashEach);
    const isPaired = (mark: RegExp): boolean =>
      (line.match(mark)?.length ?? 0) > (line.includes(HOLE) && mark.source === '\\$' ? 0 : 1);
    const escaped = PAIRED.reduce(
      (result, mark) => (isPaired(mark) ? result.replace(mark, backslashEach) : result),
      line,
    );
    return escaped.replace(ESCAPED_SCRIPT, scriptTags);
  });
}

/** Escapes the prose with a hole in place of each inline formula, and then fills the holes. */
function withMaths(text: string, escape: (prose: string) => string): string {
  const formulas = [...text.matchAll(INLINE_MATHS)].map(([, latex]) => escapeInlineLatex(latex));
  const prose = stripMarks(text.replaceAll(HOLE, '').replace(INLINE_MATHS, HOLE)).replace(RAISED_MARKS, '$1');
  return escape(prose).replace(new RegExp(`(\\\\*)${HOLE}`, 'g'), (_, slashes: string) => {
    const latex = formulas.shift();
    return (slashes.length % 2 === 1 ? `${slashes}\\` : slashes) + (latex ? `$${latex}$` : '');
  });
}

/** It also holds nothing that would end a table's cell, or be markup in HTML. */
function escapeInlineLatex(latex: string): string {
  const NAMES: Record<string, string> = {
    '\\|': '\\Vert ',
    '|': '\\vert ',
    '<': '\\lt ',
    '>': '\\gt ',
    '*': '\\ast ',
    '`': "'",
  };
  return escapeLatex(latex.replace(/\\.|[|<>*`]/g, (mark) => NAMES[mark] ?? mark)).replace(/&(?=\S)/g, '& ');
}

/** Text that starts a line or a list item. */
export function escapeParagraph(text: string): string {
  return escapeOpening(escapeInline(text));
}

/** For a line whose inline markup is escaped already. */
export function escapeOpening(line: string): string {
  return line.replace(BLOCK_MARK, '\\$&').replace(LIST_NUMBER, '$1\\$2');
}

export function escapeHeading(text: string): string {
  return escapeInline(text).replace(/(?<=^| )#+$/, '\\$&');
}

export function escapeHtml(text: string): string {
  return withMaths(text, (prose) =>
    prose
      .replace(/\s+/g, ' ')
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;')
      .replace(SCRIPT, scriptTags),
  );
}

/** Not maths, because viewers don't take a dollar that follows a letter as that. A raised number needs no tag. */
function scriptTags(_: string, mark: string, text: string): string {
  if (mark === '^' && /^\d+$/.test(text)) return text.replace(/\d/g, (digit) => RAISED_DIGITS[Number(digit)]);
  return mark === '^' ? `<sup>${text}</sup>` : `<sub>${text}</sub>`;
}

/** LaTeX that can't close its `$$`, or become a tag or a link in a viewer without maths. Maths ignores the added spaces. */
export function escapeLatex(latex: string): string {
  return latex
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\\.|\$|\\$/g, (mark) => (mark.length === 1 ? `\\${mark}` : mark))
    .replace(/<(?=\S)|\](?=\()/g, '$& ');
}

export function fenceCode(code: string, language: string): string {
  const longestRun = Math.max(0, ...(code.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(Math.max(3, longestRun + 1));
  return `${fence}${language.replace(/[^\w+#-]/g, '')}\n${code}\n${fence}`;
}

/** A relative path, with `/` between its parts, as a link's target. */
export function escapeLink(path: string): string {
  return path.replace(/[^\p{L}\p{N}/._-]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
