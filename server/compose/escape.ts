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

const backslashEach = (marks: string): string => marks.replace(/./g, '\\$&');

/** Text for the inside of a line, where it can't open a block. */
export function escapeInline(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim().replace(INLINE_MARKUP, backslashEach);
  const escaped = PAIRED.reduce(
    (result, mark) => ((result.match(mark)?.length ?? 0) > 1 ? result.replace(mark, backslashEach) : result),
    line,
  );
  return escaped.replace(ESCAPED_SCRIPT, scriptTags);
}

/** Text that starts a line or a list item. */
export function escapeParagraph(text: string): string {
  return escapeInline(text).replace(BLOCK_MARK, '\\$&').replace(LIST_NUMBER, '$1\\$2');
}

export function escapeHeading(text: string): string {
  return escapeInline(text).replace(/(?<=^| )#+$/, '\\$&');
}

export function escapeHtml(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(SCRIPT, scriptTags);
}

/** Tags, because viewers don't take a dollar that follows a letter as maths. */
function scriptTags(_: string, mark: string, text: string): string {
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
