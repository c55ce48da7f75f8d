// A model's Markdown, with HTML tables and LaTeX, as plain content. Nothing here throws.
import type { Token } from 'markdown-it';
import { textOf, type Content } from '../../core/block';
import type { Flag, RegionKind } from '../../core/page';
import { inlineMaths, joinWords, stripMarks } from '../../text/text';
import { RAGGED } from '../reading/flags';
import { fullGrid, parseHtmlTable, type HtmlTable } from './htmlTable';
import { markdownIt, plainText, spellInline } from './inline';

/** A Block, but for its box and its reader. */
export type Parsed = Content & { flags: Flag[] };

/** What Markdown's rules must not cut up. A fence is matched only so that nothing in it is. Each may be cut short. */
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
const LIST_MARK = /^(?:[-*•·▪◦–]|(\d{1,4})[.)]) /;
const CHECKBOX = /^(?:\[([ xX])\]|([☐☑☒]))\s*/;

/** In reading order. `#` is the title. */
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

/** All that a model wrote for one region, whose kind is known. A table that is written as prose comes back as text. */
export function parseRegion(kind: RegionKind, written: string): Parsed {
  if (kind === 'formula') return { kind, text: bareLatex(written), flags: [] };
  const parts = parseMarkdown(written);
  if (kind === 'code') {
    const text = stripMarks(written).trimEnd();
    return parts.length === 1 && parts[0].kind === kind ? parts[0] : { kind, text, language: '', flags: [] };
  }
  const tables = parts.filter((part) => part.kind === 'table');
  const [{ rows }, flags] = [fullGrid(tables.flatMap((table) => table.rows)), parts.flatMap((part) => part.flags)];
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

/** Without its delimiters. Several displays become the lines of one. */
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
  /** The list item that has had no text yet. */
  let item: Token | undefined;
  tokens.forEach((token, at) => {
    const { type, info, content } = token;
    if (/^(bullet|ordered)_list_/.test(type)) depth += token.nesting;
    else if (type === 'list_item_open') item = token;
    else if (type === 'list_item_close' && item) {
      // A lone `-` or `7.` is printed.
      parsed.push({ kind: 'text', text: item.info + item.markup, flags: [] });
      item = undefined;
    } else if (type === 'fence')
      parsed.push({ kind: 'code', text: content.trimEnd(), language: info.trim(), flags: [] });
    else if (type === 'table_open') parsed.push(pipeTable(source.split(/\r\n?|\n/).slice(...token.map!)));
    else if (type === 'inline' && !/^t[dh]$/.test(tokens[at - 1].tag)) {
      const [{ tag }, text] = [tokens[at - 1], spellInline(token.children ?? [])];
      if (tag === 'h1') parsed.push({ kind: 'title', text, flags: [] });
      else if (tag !== 'p') parsed.push({ kind: 'heading', text, level: Number(tag[1]) - 1, flags: [] });
      else if (!item) parsed.push({ kind: 'text', text, flags: [] });
      else
        parsed.push(
          checkboxOf(text) ?? { kind: 'list', text, depth, ...(item.info && { number: Number(item.info) }), flags: [] },
        );
    }
    if (type === 'inline' || type === 'fence') item = undefined;
  });
  return parsed;
}

/** From its lines, since the library drops the cells of a row that is longer than the head. */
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
