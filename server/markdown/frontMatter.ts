// The YAML block at the top of the Markdown. Notes apps add keys of their own to it, so Pagefork renews only the lines that it wrote.
import { parse } from 'node:path';
import { formatPages } from '../api/pageRanges';
import type { Page, Region } from '../core/page';
import { PLAIN, spellAll } from './readBack';

const FENCE = '---';
/** It must open with a key and have no blank line, so that two rules with text between them are not taken for it. */
const BLOCK = /^---\n[^\s:#][^\n:]*:(?: .*)?\n(?:.+\n)*?---(?:\n+|$)/;
const MAX_TITLE_CHARACTERS = 200;

/** What the front matter tells. It is gathered a page at a time. */
export class DocumentFacts {
  readonly #read: number[] = [];
  #title: string | undefined;

  add({ number, failure }: Page, regions: readonly Region[]): void {
    if (!failure) this.#read.push(number);
    this.#title ??= titleAmong(regions);
  }

  /** `source` is a file's name, which stands in for a title that the pages lack. */
  lines(source: string, pageCount: number, pages = formatPages(this.#read)): string[] {
    return [
      `title: ${quoted(this.#title ?? parse(source).name)}`,
      `source: ${quoted(source)}`,
      `pages: ${quoted(pages)}`,
      `page_count: ${pageCount}`,
    ];
  }
}

function titleAmong(regions: readonly Region[]): string | undefined {
  const title = regions.find(({ kind, markdown }) => kind === 'title' && markdown !== '');
  return title && [...spellAll(title.markdown, PLAIN).replace(/\s+/g, ' ')].slice(0, MAX_TITLE_CHARACTERS).join('');
}

/** A JSON string is a YAML one. The further escapes are for what YAML forbids, and for viewers that take the block for Markdown. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[<\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]|(?<=\])\(/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** `lines` are those between the fences, and are empty for a text without front matter. */
export function splitFrontMatter(text: string): { lines: string[]; body: string } {
  const block = BLOCK.exec(text)?.[0] ?? '';
  return { lines: block.trimEnd().split('\n').slice(1, -1), body: text.slice(block.length) };
}

export function withFrontMatter(lines: readonly string[], body: string): string {
  return lines.length === 0 ? body : `${[FENCE, ...lines, FENCE].join('\n')}\n${body && `\n${body}`}`;
}

/** Puts the `fresh` lines in the place of those that Pagefork `wrote`. A line that the user has changed or added stays. */
export function renewedLines(lines: readonly string[], wrote: readonly string[], fresh: readonly string[]): string[] {
  const keyOf = (line: string): string => line.split(':', 1)[0];
  // A formatter may change or drop the quotes.
  const unquoted = (line: string): string => line.replace(/^(\w+: )(["'])(.*)\2$/, '$1$3');
  const own = new Set(wrote.map(unquoted));
  const kept = lines.flatMap((line) =>
    own.has(unquoted(line)) ? fresh.filter((one) => keyOf(one) === keyOf(line)) : line,
  );
  const known = new Set((lines.length > 0 ? [...lines, ...wrote] : []).map(keyOf));
  return [...kept, ...fresh.filter((line) => !known.has(keyOf(line)))];
}
