import type { Styled } from '../core/block';
import { raised } from '../text/footnotes';
import { INLINE_MATHS, stripMarks } from '../text/text';
import { EDGE, styledHtml, styledMarkdown, stylesOfHead } from './styles';

// Only what could act as markup is escaped, since people and language models also read the source.
const INLINE_MARKUP = new RegExp(
  [
    /`/,
    /\\(?=[!-/:-@[-`{-~\uFDD4]|$)/,
    /<(?=[A-Za-z/!?\uFDD4]|[^\s<>]*@)/,
    /&(?=#?\w+;)/,
    /(?<! )\*|\*(?! )/,
    // Underscores inside a word, or with a space on each side, are plain.
    /(?<![\p{L}\p{N}_ ])_+|(?<= )_+(?![_ ])|(?<=[\p{L}\p{N}])_+(?![\p{L}\p{N}_])/u,
    /\](?=\()|\[(?=\^)/,
    // These would change a link that starts after them or with them.
    /[!\]](?=\uFDD4)|(?<=\uFDD4)\^/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
// These are markup only in pairs.
const PAIRED = [/\$/g, /~/g];
const BLOCK_MARK = /^(?:>|#{1,6}(?= |$)|[-+](?= |$)|-(?=[- ]*$)|\[(?=[ xX]\](?!\()|(?:\\.|[^\]\\])*\]:))/;
// Viewers make a link of a bare address, and take all up to the next space as part of it, marks and backslashes too.
const ADDRESS_WITH_MARKUP = /(?<=https?|ftp):(?=\/\/\S*[\\<\uFDD2\uFDD4])|(?<=www)\.(?=\S*[\\<\uFDD2\uFDD4])/gi;
const LIST_NUMBER = /^(\d{1,9})([.)])(?= |$)/;

// A subscript or a superscript. Nothing inside it can be markup.
const SCRIPT_TEXT = /\{([\p{L}\p{N} ,.+−=()/'-]+)\}/u.source;
const SCRIPT = new RegExp(String.raw`\$([_^])${SCRIPT_TEXT}\$`, 'gu');
const ESCAPED_SCRIPT = new RegExp(String.raw`\\\$(\\_|\^)${SCRIPT_TEXT}\\\$`, 'gu');

// The marks of footnotes look raised as they are.
const RAISED_MARKS = /\$\^\{([*∗†‡§¶][*∗†‡§¶, ]*)\}\$/g;

const HOLE = '\uFDD2';
// Viewers take no dollar for maths that has one of these on its outer side.
const TOUCHES_MATHS = /(?<=[\w$\\\uFDD2])(?=\uFDD2)|(?<=\uFDD2)(?=[\w$])/g;

const backslashEach = (marks: string): string => marks.replace(/./g, '\\$&');

/** Text for the inside of a line, where it can't open a block. */
export function escapeInline(text: string, styles: readonly Styled[] = []): string {
  return styledMarkdown(text, styles, (marked) =>
    withMaths(marked, (prose) => {
      const line = prose.replace(/\s+/g, ' ').trim().replace(INLINE_MARKUP, backslashEach);
      // A formula brings dollars of its own, and a strike brings tildes.
      const isPaired = (mark: RegExp): boolean =>
        (mark.source === '~' ? styles.some(({ struck }) => struck) : line.includes(HOLE)) ||
        (line.match(mark)?.length ?? 0) > 1;
      return PAIRED.reduce((result, mark) => (isPaired(mark) ? result.replace(mark, backslashEach) : result), line)
        .replace(ESCAPED_SCRIPT, scriptTags)
        .replace(ADDRESS_WITH_MARKUP, '\\$&');
    }),
  );
}

/** Escapes the prose with a hole in place of each inline formula, and then fills the holes. */
function withMaths(text: string, escape: (prose: string) => string): string {
  const formulas = [...text.matchAll(INLINE_MATHS)].map(([, latex]) => escapeInlineLatex(latex.replaceAll(EDGE, '')));
  const prose = stripMarks(text.replaceAll(HOLE, '').replace(INLINE_MATHS, HOLE))
    .replace(RAISED_MARKS, '$1')
    .replace(TOUCHES_MATHS, ' ');
  return escape(prose).replaceAll(HOLE, () => {
    const latex = formulas.shift();
    return latex ? `$${latex}$` : '';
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
export function escapeParagraph(text: string, styles?: readonly Styled[]): string {
  return escapeOpening(escapeInline(text, styles));
}

/** For a line whose inline markup is escaped already. */
export function escapeOpening(line: string): string {
  return line.replace(BLOCK_MARK, '\\$&').replace(LIST_NUMBER, '$1\\$2');
}

export function escapeHeading(text: string, styles?: readonly Styled[]): string {
  return escapeInline(text, stylesOfHead(text, styles)).replace(/(?<=^| )#+$/, '\\$&');
}

export function withEntities(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function escapeHtml(text: string, styles: readonly Styled[] = []): string {
  return styledHtml(text, styles, (marked) =>
    withMaths(marked, (prose) => {
      const html = withEntities(prose.replace(/\s+/g, ' ')).replace(SCRIPT, scriptTags);
      // VS Code finds maths in HTML too, between any two dollars of a line.
      return /[$\uFDD2].*[$\uFDD2]/.test(html) ? html.replaceAll('$', '&#36;') : html;
    }),
  );
}

/** Not maths, because viewers don't take a dollar that follows a letter as that. A raised number needs no tag. */
function scriptTags(_: string, mark: string, text: string): string {
  if (mark === '^' && /^\d+$/.test(text)) return raised(text);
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

/** A fence can hold no strike, so a listing that has one is HTML. */
export function struckCode(code: string, styles: readonly Styled[]): string {
  const strikes = styles.map(({ start, end, struck }) => ({ start, end, struck }));
  return `<pre><code>${styledHtml(code, strikes, (marked) => withEntities(marked).replaceAll('$', '&#36;'))}</code></pre>`;
}

/** A relative path, with `/` between its parts, as a link's target. */
export function escapeLink(path: string): string {
  return path.replace(/[^\p{L}\p{N}/._-]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
