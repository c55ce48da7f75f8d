import type { Flag } from '../core/page';
import { longestCommonSubsequence } from '../text/similarity';
import { flattenScripts, stripMarks } from '../text/text';

// Pagefork's own, which may hold the same digits as the text: tags, entities, addresses, a figure's link, and a fence's language.
const MARKUP =
  /(?<!\\)<\/?(table|tr|t[dh]|su[bp]|a|em|strong|code|del|pre)(?: [^>]*)?>|&(lt|gt|amp|#36);|(?<!\\)\]\([^\s)]*\)|^!\[(\\.|[^\\\]])*\]\(\S*\)|^`{3,}.*/g;

/** Moves the flags' spans from a block's plain text to its Markdown. A span that has no place there leaves the whole region flagged. */
export function placeSpans(flags: readonly Flag[], plain: string, markdown: string): Flag[] {
  if (!flags.some(({ span }) => span)) return [...flags];
  // From the end, so that the number of a list's item is not taken for one in its text.
  const backwards = (text: string): string[] =>
    text
      .split('')
      .map((unit) => unit.normalize('NFKC'))
      .reverse();
  const masked = markdown.replace(MARKUP, (markup) => '\0'.repeat(markup.length));
  const places = new Map(
    longestCommonSubsequence(backwards(plain), backwards(masked)).map(([from, to]) => [
      plain.length - 1 - from,
      markdown.length - 1 - to,
    ]),
  );
  return flags.map(({ span, ...flag }) => {
    if (!span) return flag;
    const found = Array.from(span.text.split(''), (_, at) => places.get(span.start + at) ?? []).flat();
    const [start, end] = [found[0], found[found.length - 1] + 1];
    // A span that lies apart was not found, but matched by chance.
    const isWhole =
      found.length > 0 &&
      masked.slice(start, end).replace(/[\0\s]/g, '').length <= 2 * stripMarks(flattenScripts(span.text)).length + 8;
    return isWhole ? { ...flag, span: { text: markdown.slice(start, end), start, end } } : flag;
  });
}
