// Puts untrusted text into Markdown that is already written, with the escaping that its place needs.
import type { Region, Span } from '../core/page';
import { escapeHtml, escapeInline, escapeLatex, escapeOpening, fenceCode } from './escape';

/** The marks of a heading, a list item or a figure's lettering, which stay unescaped. */
const LINE_LEAD = /^\s*(#+ |> |([-+]|\d+[.)]) (\[[ x]\] )?)?/;
const FENCED_CODE = /^`{3,}(.*)\n([^]*)\n`{3,}$/;
const OPEN_HTML_CELL = /(?<!\\)<t[dh][^>]*>[^\n]*$/;

/** Returns the region's Markdown with plain `text` in place of the span. Without a span, `text` is a whole formula. */
export function spliceText({ kind, markdown }: Region, span: Span | undefined, text: string): string {
  if (!span) return `$$${escapeLatex(text).text}$$`;
  const before = markdown.slice(0, span.start);
  let after = markdown.slice(span.end);
  if (text === '' && /(^|\s)$/.test(before)) after = after.replace(/^ /, '');
  if (kind === 'formula') return `$$${escapeLatex(`${before} ${text} ${after}`.replace(/^\$\$|\$\$$/g, '')).text}$$`;
  const fenced = kind === 'code' && FENCED_CODE.exec(before + text + after);
  if (fenced) return fenceCode(fenced[2], fenced[1]).text;
  return OPEN_HTML_CELL.test(before) ? before + escapeHtml(text).text + after : spliceProse(before, text, after);
}

function spliceProse(before: string, text: string, after: string): string {
  const escaped = escapeInline(text).text.replace(/(?<!\\)[|$~]/g, '\\$&');
  const head = escapeBoundary(before, escaped + after);
  const whole = escapeBoundary(head + escaped, after) + after;
  // The line may start with something that opens a block.
  const lineStart = head.lastIndexOf('\n') + 1;
  const start = lineStart + LINE_LEAD.exec(head.slice(lineStart))![0].length;
  return whole.slice(0, start) + whole.slice(start).replace(/.*/, (line) => escapeOpening(line).text);
}

/** Escapes the last character of `left` if it would form a tag, an entity or a link with `right`. */
function escapeBoundary(left: string, right: string): string {
  const formsMarkup = /^(<[A-Za-z/!?]|&[#\w]|\][(:])/.test(left.slice(-1) + right) && !/\\.$/.test(left);
  return formsMarkup ? `${left.slice(0, -1)}\\${left.slice(-1)}` : left;
}
