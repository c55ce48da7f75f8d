// Parses a model's Markdown, with its HTML tables and LaTeX, into plain content. Nothing here throws.
import type { Token } from 'markdown-it';
import { textOf, type Content } from '../../core/block';
import type { Flag, RegionKind } from '../../core/page';
import { PRINTED_BULLET } from '../../text/patterns';
import { inlineMaths, joinWords, stripMarks } from '../../text/text';
import { RAGGED } from '../reading/flags';
import { fullGrid, parseHtmlTable, type HtmlTable } from './htmlTable';
import { markdownIt, plainText, spellInline } from './inline';

/** This is a `Block` without its box and its reader. */
export type Parsed = Content & { flags: Flag[] };

/** Markdown's rules must not cut these up. A fence is matched only so that nothing in it is. Each may be cut short. */
const ISLANDS = new RegExp(
  [
    /^ *(?<fence>`{3,})[^`\n]*\n[^]*?(?:^ *\k<fence>|$(?![^]))/,
    /(?<table><table\b(?:<table\b[^]*?(?:<\/table>|$(?![^]))|(?!<\/?table\b)[^])*(?:<\/table>)?)/,
    /(?<formula>\$\$[^]+?\$\$|^ *\$\$[^$]+$(?![^])|^ *\\\[[^]+?(?:\\\]|$(?![^]))|\\\[.+?\\\] *$)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gim',
);
const DISPLAYS = /\$\$|(?<!\\)\\[[\]]/;
const LIST_MARK = new RegExp(String.raw`${PRINTED_BULLET.source}|^(\d{1,4})[.)] `);
const CHECKBOX = /^(?:\[([ xX])\]|([☐☑☒]))\s*/;

/** The parts come in reading order. A `#` heading is the title. */
export function parseMarkdown(written: string): Parsed[] {
  const source = stripMarks(written);
  const found: Parsed[][] = [];
  let end = 0;
  for (const { 0: match, index, groups } of source.matchAll(ISLANDS)) {
    if (groups!.fence) continue;
    found.push(parseProse(source.slice(end, index)));
    end = index + match.length;
    if (groups!.formula) found.push([{ kind: 'formula', text: bareLatex(match), flags: [] }]);
    else {
      const table = parseHtmlTable(match);
      found.push([{ kind: 'caption', text: table.caption, flags: [] }, tableOf(table)]);
    }
  }
  return [...found.flat(), ...parseProse(source.slice(end))].filter(
    (parsed) => parsed.kind === 'checkbox' || (parsed.kind === 'table' ? parsed.rows.length > 0 : parsed.text !== ''),
  );
}

/** Parses all that a model wrote for a region of a known kind. A table that is written as prose comes back as text. */
export function parseRegion(kind: RegionKind, written: string): Parsed {
  if (kind === 'formula') return { kind, text: bareLatex(written), flags: [] };
  const parts = parseMarkdown(written);
  if (kind === 'code') {
    const text = stripMarks(written).trimEnd();
    return parts.length === 1 && parts[0].kind === kind ? parts[0] : { kind, text, language: '', flags: [] };
  }
  const tables = parts.filter((part) => part.kind === 'table');
  const { rows } = fullGrid(tables.flatMap((table) => table.rows));
  const flags = parts.flatMap((part) => part.flags);
  const spell = (some: readonly Parsed[]): string =>
    joinWords(some.map((part) => (part.kind === 'formula' ? inlineMaths(part.text) : textOf(part))));
  if (kind === 'figure') return { kind, rows, flags, text: spell(parts.filter((part) => part.kind !== 'table')) };
  if (tables.length > 0 && (kind === 'table' || parts.length === 1)) return { kind: 'table', rows, flags };

  // Read as blocks, `2. Method` would lose its number.
  const isProse = parts.every((part) => part.kind !== 'table' && part.kind !== 'formula' && part.kind !== 'code');
  const text = isProse ? plainText(written.replace(/^\s*#{1,6} /gm, '')) : spell(parts);
  if (kind === 'heading') return { kind, text, level: parts[0]?.kind === kind ? parts[0].level : 1, flags };
  if (kind === 'list') {
    const [mark = '', number] = LIST_MARK.exec(text) ?? [];
    return { kind, text: text.slice(mark.length), depth: 0, ...(number && { number: Number(number) }), flags };
  }
  if (kind === 'checkbox') return checkboxOf(text) ?? { kind, text, checked: false, flags };
  return { kind: kind === 'table' ? 'text' : kind, text, flags };
}

/** Takes the delimiters off a formula. Several displays become the lines of one. */
export function bareLatex(written: string): string {
  const lines = stripMarks(written)
    .trim()
    .replace(/^```\w*\n|\n```$/g, '')
    .replace(/^\$([^$]+)\$$|^\\\(((?:(?!\\\()[^])+)\\\)$/, '$1$2')
    .split(DISPLAYS)
    .map((line) => line.replace(/[\s\p{Cc}]+/gu, ' ').trim())
    .filter(Boolean);
  return lines.length > 1 ? `\\begin{gathered} ${lines.join(' \\\\ ')} \\end{gathered}` : lines.join('');
}

function parseProse(source: string): Parsed[] {
  const tokens = markdownIt.parse(source, {});
  const parsed: Parsed[] = [];
  let depth = -1;
  // This is the list item that has had no text yet.
  let item: Token | undefined;
  tokens.forEach((token, at) => {
    const { type, info, content } = token;
    if (/^(bullet|ordered)_list_/.test(type)) depth += token.nesting;
    else if (type === 'list_item_open') item = token;
    // An item with no text is a printed `-` or `7.`.
    else if (type === 'list_item_close' && item)
      parsed.push({ kind: 'text', text: item.info + item.markup, flags: [] });
    else if (type === 'fence') parsed.push({ kind: 'code', text: content.trimEnd(), language: info.trim(), flags: [] });
    else if (type === 'table_open') parsed.push(pipeTable(source.split(/\r\n?|\n/).slice(...token.map!)));
    else if (type === 'inline' && !/^t[dh]$/.test(tokens[at - 1].tag))
      parsed.push(textBlock(tokens[at - 1].tag, spellInline(token.children ?? []), item, depth));
    if (['inline', 'fence', 'list_item_close'].includes(type)) item = undefined;
  });
  return parsed;
}

/** `tag` is a heading's or a paragraph's, and `item` is the list item that this text opens, if any. */
function textBlock(tag: string, text: string, item: Token | undefined, depth: number): Parsed {
  if (tag === 'h1') return { kind: 'title', text, flags: [] };
  if (tag !== 'p') return { kind: 'heading', text, level: Number(tag[1]) - 1, flags: [] };
  if (!item) return { kind: 'text', text, flags: [] };
  return checkboxOf(text) ?? { kind: 'list', text, depth, ...(item.info && { number: Number(item.info) }), flags: [] };
}

/** The table is read from its lines, since the library drops the cells of a row that is longer than the head. */
function pipeTable([head, , ...body]: readonly string[]): Parsed {
  const rows = [head, ...body].map((line, y) =>
    line
      .replace(/^[\s>]*\||\|\s*$/g, '')
      .split(/(?<!\\)\|/)
      .map((cell) => ({ text: plainText(cell), header: y === 0, rowSpan: 1, columnSpan: 1 })),
  );
  return tableOf(fullGrid(rows));
}

export function tableOf({ rows, isRagged }: Omit<HtmlTable, 'caption'>): Parsed {
  return { kind: 'table', rows, flags: isRagged ? [RAGGED] : [] };
}

function checkboxOf(text: string): Parsed | undefined {
  const mark = CHECKBOX.exec(text);
  if (!mark) return undefined;
  return { kind: 'checkbox', text: text.slice(mark[0].length), checked: !' ☐'.includes(mark[1] ?? mark[2]), flags: [] };
}
