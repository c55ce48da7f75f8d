import type { Flag } from '../document/page';
import { escapeHtml, escapeInline } from './escape';

/** Moves a flag's span from a block's plain text to its Markdown. A span that can't be found there leaves the whole region flagged. */
export function placeSpan({ span, ...flag }: Flag, plain: string, markdown: string): Flag {
  if (!span) return flag;
  // Tags and links are Pagefork's own, and may hold the same digits.
  const searched = markdown.replace(/<\/?(table|tr|t[dh])\b[^>]*>|^!\[Figure\]\(\S*\)/g, (markup) =>
    '\0'.repeat(markup.length),
  );
  const earlier = placesOf(span.text, plain).filter((place) => place < span.start).length;
  for (const text of [span.text, escapeInline(span.text), escapeHtml(span.text)]) {
    const places = placesOf(text, searched);
    const start = places.at(earlier) ?? places.at(-1);
    if (start !== undefined) return { ...flag, span: { text, start, end: start + text.length } };
  }
  return flag;
}

function placesOf(part: string, text: string): number[] {
  const places: number[] = [];
  for (let at = part === '' ? -1 : text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) places.push(at);
  return places;
}
