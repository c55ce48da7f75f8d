// Escapes a document's text for each place in the Markdown. The results are traced, so that flags can be found in them.
import type { Styled } from '../core/block';
import { raised } from '../text/footnotes';
import { INLINE_MATHS, ODD_SPACE } from '../text/text';
import { traced, TracedText, type TextLike } from '../text/tracedText';
import { withoutLeaders } from './leaders';
import { styledHtml, styledMarkdown, stylesOfHead } from './styles';

// While a text is escaped, U+FDD2 stands for a formula, and U+FDD4 for each end of a styled stretch. Both are noncharacters.
const FORMULA = '\uFDD2';

// Only what could act as markup is escaped, since people and language models also read the source.
// Each pattern starts with its mark and looks behind only then, which lets the search skip all other characters.
const INLINE_MARKUP = new RegExp(
  [
    /`/,
    /\\(?=[!-/:-@[-`{-~\uFDD4]|$)/,
    /<(?=[A-Za-z/!?\uFDD4]|[^\s<>]*@)/,
    /&(?=#?\w+;)/,
    /\*(?<! \*)|\*(?! )/,
    // Underscores inside a word, or with a space on each side, are plain.
    /_(?<![\p{L}\p{N}_ ]_)_*|_(?<= _)_*(?![_ ])|_(?<=[\p{L}\p{N}]_)_*(?![\p{L}\p{N}_])/u,
    /\](?=\()|\[(?=\^)/,
    // These would change a link that starts after them or with them.
    /[!\]](?=\uFDD4)|\^(?<=\uFDD4\^)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
const BLOCK_MARK = /^(?:>|#{1,6}(?= |$)|[-+](?= |$)|-(?=[- ]*$)|\[(?=[ xX]\](?!\()|(?:\\.|[^\]\\])*\]:))/g;
const LIST_DELIMITER = /[.)](?<=^\d{1,9}.)(?= |$)/g;
// Viewers make a link of a bare address, and take all up to the next space as part of it, marks and backslashes too.
const ADDRESS_WITH_MARKUP = /(?::(?<=https?:|ftp:)(?=\/\/)|\.(?<=www\.))(?=\S*[\\<\uFDD2\uFDD4])/gi;
// Most lines have none of these, and so nothing to escape. Every rule of `escapeInline` needs one of them.
const MAY_NEED_ESCAPING = /[`\\<&*_[\]$~\uFDD0-\uFDEF]|\s\s|[^\S ]/;

// Nothing that a subscript or a superscript may hold can be markup.
const SCRIPT_TEXT = /\{[\p{L}\p{N} ,.+−=()/'-]+\}/u.source;
const SCRIPT = new RegExp(String.raw`\$[_^]${SCRIPT_TEXT}\$`, 'gu');
const ESCAPED_SCRIPT = new RegExp(String.raw`\\\$(\\_|\^)${SCRIPT_TEXT}\\\$`, 'gu');
// The symbols that mark footnotes look raised as they are.
const RAISED_SYMBOLS = /\$\^\{[*∗†‡§¶][*∗†‡§¶, ]*\}\$/g;
// Viewers take no dollar for maths that has one of these on its outer side.
const TOUCHES_MATHS = /(?<=[\w$\\\uFDD2])(?=\uFDD2)|(?<=\uFDD2)(?=[\w$])/g;

const SAFE_LATEX: Record<string, string | undefined> = {
  '\\|': '\\Vert ',
  '|': '\\vert ',
  '<': '\\lt ',
  '>': '\\gt ',
  '*': '\\ast ',
  '`': "'",
};
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export const backslashed = ({ text }: TracedText): string => text.replace(/./g, '\\$&');

/**
 * Escapes text for the inside of a line, where it can't open a block. `isPart` says that another text shares the
 * paragraph, so that even a lone dollar or tilde might find its pair.
 */
export function escapeInline(text: TextLike, styles: readonly Styled[] = [], isPart = false): TracedText {
  const source = TracedText.from(text);
  if (styles.length === 0 && !MAY_NEED_ESCAPING.test(source.text)) return withoutLeaders(source).trim();
  return styledMarkdown(source, styles, (marked) =>
    withMaths(marked, (prose) => {
      let line = withoutLeaders(prose.replace(ODD_SPACE, ' ')).trim().replace(INLINE_MARKUP, backslashed);
      const isPaired = (mark: string): boolean => isPart || line.text.indexOf(mark) < line.text.lastIndexOf(mark);
      // A formula brings dollars of its own, and a strike brings tildes.
      if (isPaired('$') || line.text.includes(FORMULA)) line = line.replace(/\$/g, backslashed);
      if (isPaired('~') || styles.some(({ struck }) => struck)) line = line.replace(/~/g, backslashed);
      return line.replace(ESCAPED_SCRIPT, scriptTags).replace(ADDRESS_WITH_MARKUP, backslashed);
    }),
  );
}

/** Whether a viewer's link of a bare address in this Markdown would take in an escape or a backtick, and so set free what follows. */
export function hasMarkupInAddress(markdown: string): boolean {
  return /(?:(?:https?|ftp):\/\/|www\.)\S*[\\`]/i.test(markdown);
}

/** Escapes what would open a block at the start of a line whose inline markup is escaped already. */
export function escapeOpening(line: TextLike): TracedText {
  return TracedText.from(line)
    .replace(BLOCK_MARK, ({ text }) => `\\${text}`)
    .replace(LIST_DELIMITER, backslashed);
}

export function escapeHeading(text: TextLike, styles?: readonly Styled[]): TracedText {
  const line = escapeInline(text, stylesOfHead(TracedText.from(text).text, styles));
  return line.replace(/(?<=^| )#(?=#*$)/g, backslashed);
}

export function escapeHtml(text: TextLike, styles: readonly Styled[] = []): TracedText {
  return styledHtml(TracedText.from(text), styles, (marked) =>
    withMaths(marked, (prose) => {
      const html = withEntities(withoutLeaders(prose.replace(ODD_SPACE, ' '))).replace(SCRIPT, scriptTags);
      // VS Code finds maths in HTML too, between any two dollars of a line.
      return /[$\uFDD2].*[$\uFDD2]/.test(html.text) ? html.replace(/\$/g, '&#36;') : html;
    }),
  );
}

function withEntities(text: TracedText): TracedText {
  return text.replace(/[&<>]/g, (mark) => ENTITIES[mark.text]);
}

/** Escapes the prose with a placeholder for each inline formula, and then puts the formulas in. */
function withMaths(text: TracedText, escape: (prose: TracedText) => TracedText): TracedText {
  const formulas: TracedText[] = [];
  const prose = text
    .replace(/\uFDD2/g, '')
    .replace(INLINE_MATHS, (formula) => {
      formulas.push(inlineFormula(formula));
      return FORMULA;
    })
    .replace(/[\uFDD0\uFDD1]/g, '')
    .replace(RAISED_SYMBOLS, (script) => script.slice('$^{'.length, -'}$'.length));
  if (formulas.length === 0) return escape(prose);
  return escape(prose.replace(TOUCHES_MATHS, ' ')).replace(/\uFDD2/g, () => formulas.shift() ?? '');
}

/** An inline formula also holds nothing that would end a table's cell, or be markup in HTML. */
function inlineFormula(marked: TracedText): TracedText {
  const safe = marked
    .slice(1, -1)
    .replace(/\uFDD4/g, '')
    .replace(/\\.|[|<>*`]/g, (mark) => SAFE_LATEX[mark.text] ?? mark);
  const latex = escapeLatex(safe).replace(/&(?=\S)/g, '& ');
  return latex.text ? traced`${marked.slice(0, 1).spelt('$')}${latex}${marked.slice(-1).spelt('$')}` : latex;
}

/** Viewers take no dollar after a letter for maths, so scripts are tags. A raised number needs none. */
function scriptTags(script: TracedText): TracedText {
  const [start, end] = [script.text.indexOf('{') + 1, script.text.indexOf('}')];
  const inner = script.slice(start, end);
  const tag = script.text.includes('^') ? 'sup' : 'sub';
  if (tag === 'sup' && /^\d+$/.test(inner.text)) return inner.spelt(raised(inner.text));
  return traced`${script.slice(0, start).spelt(`<${tag}>`)}${inner}${script.slice(end).spelt(`</${tag}>`)}`;
}

/** The result can't close its `$$`, or become a tag or a link in a viewer without maths. Maths ignores the added spaces. */
export function escapeLatex(latex: TextLike): TracedText {
  return TracedText.from(latex)
    .replace(ODD_SPACE, ' ')
    .trim()
    .replace(/\\.|\$|\\$/g, (mark) => (mark.text.length === 1 ? backslashed(mark) : mark))
    .replace(/(?<=<)(?=\S)|(?<=\])(?=\()/g, ' ');
}

export function fenceCode(code: TextLike, language: string): TracedText {
  const runs = TracedText.from(code).text.match(/`+/g) ?? [];
  const fence = '`'.repeat(Math.max(3, ...runs.map((run) => run.length + 1)));
  return traced`${fence}${language.replace(/[^\w+#-]/g, '')}\n${code}\n${fence}`;
}

/** A fence can hold no strike, so a listing that has one is HTML. */
export function struckCode(code: TracedText, styles: readonly Styled[]): TracedText {
  const strikes = styles.map(({ start, end, struck }) => ({ start, end, struck }));
  return traced`<pre><code>${styledHtml(code, strikes, (marked) => withEntities(marked).replace(/\$/g, '&#36;'))}</code></pre>`;
}

/** Escapes a relative path, with `/` between its parts, as a link's target. */
export function escapeLink(path: string): string {
  return path.replace(/[^\p{L}\p{N}/._-]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
