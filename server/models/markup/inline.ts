// Reads the inside of a model's paragraph or cell. Models escape little, so what is not surely markup stays text.
import MarkdownIt, { type Token } from 'markdown-it';
import { inlineMaths, joinWords, stripMarks } from '../../text/text';

const DELIMITED = /\\\(([^]+?)\\\)|\$\$([^$]+)\$\$/y;
/** Prices such as `$5 to $6` and `$ 5 or $ 6` are no maths. */
const DOLLARS = /\$((?!\s)(?:\\.|[^\\$\n])+(?<!\s)| (?=\D|[^$]*[\\^_=])(?:\\.|[^\\$\n])+ )\$(?!\d)/y;
const SCRIPT = /^[_^]\{[\p{L}\p{N} ,.+−=()/'*†‡-]+\}$/u;
const TAG = /^<(\/?)(\w+)/;
const SCRIPT_MARKS: Record<string, string | undefined> = { sub: '_', sup: '^' };
const BREAKING_TAGS = new Set('br p div li ul ol table caption thead tbody tfoot tr td th html body center'.split(' '));
const STYLE_TAGS = new Set('b i u s em strong del ins mark span font img sub sup'.split(' '));

// A printed `[1]: …` is no link's definition, an indented line no code, and a rule under a line makes no heading.
export const markdownIt = new MarkdownIt({ html: true }).disable([
  'reference',
  'code',
  'lheading',
  'html_block',
  'link',
  'autolink',
]);

markdownIt.inline.ruler.before('escape', 'maths', (state, silent) => {
  DELIMITED.lastIndex = DOLLARS.lastIndex = state.pos;
  const match = DELIMITED.exec(state.src) ?? DOLLARS.exec(state.src);
  if (!match) return false;
  if (!silent) state.push('maths', '', 0).content = (match[1] ?? match[2]).replace(/\s+/g, ' ').trim();
  state.pos += match[0].length;
  return true;
});

/** Turns inline Markdown, HTML and LaTeX into the plain text of a `Content`. */
export function plainText(source: string): string {
  return spellInline(markdownIt.parseInline(stripMarks(source), {})[0]?.children ?? []);
}

export function spellInline(tokens: readonly Token[]): string {
  let text = '';
  const keptMarks: string[] = [];
  let scriptStart: number | undefined;
  for (const { type, content, markup, nesting } of tokens) {
    const [, closes, name] = (type === 'html_inline' && TAG.exec(content.toLowerCase())) || [];
    if (type === 'maths') text += SCRIPT.test(content) ? `$${content}$` : content && inlineMaths(content);
    else if (type.endsWith('break') || BREAKING_TAGS.has(name)) text += '\n';
    // Some marks of emphasis are printed text, as in `2*3*4` and `__init__`.
    else if (nesting > 0) text += keptMarks[keptMarks.push(isPrinted(markup, text) ? markup : '') - 1];
    else if (nesting < 0) text += keptMarks.pop();
    else if (SCRIPT_MARKS[name] && !closes) scriptStart = text.length;
    else if (SCRIPT_MARKS[name] && scriptStart !== undefined) {
      const script = `${SCRIPT_MARKS[name]}{${text.slice(scriptStart)}}`;
      if (SCRIPT.test(script)) text = `${text.slice(0, scriptStart)}$${script}$`;
      scriptStart = undefined;
    } else if (type !== 'image' && !STYLE_TAGS.has(name)) text += stripMarks(content);
  }
  return joinWords(text.split('\n').map((line) => line.replace(/[\s\p{Cc}]+/gu, ' ').trim()));
}

function isPrinted(mark: string, before: string): boolean {
  return mark.startsWith('_') || (mark === '*' && /[\p{L}\p{N}]/u.test(before.slice(-1)));
}
