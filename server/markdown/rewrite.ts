// Writes a document with other words in the place of its own. Its structure, its formulas and its listings never leave this file.
import { isEqual, pick } from 'es-toolkit';
import type { Cell, Styled } from '../core/block';
import { isHeading, type Page } from '../core/page';
import { Assembler } from '../structure/assembler';
import { openingOf } from '../structure/lists';
import type { PageNode, RegionNode } from '../structure/nodes';
import { ITEM_LABEL, SECTION_NUMBER } from '../text/patterns';
import { drawnTogether, carriesOn, MarkdownJoiner, writtenRegions } from './markdown';
import { pageNodeOf, RegionWriter } from './regions';

/** A stretch of plain text in one style. */
export interface Piece {
  text: string;
  style?: Omit<Styled, 'start' | 'end'>;
  /** It is the mark of the footnote with this label. */
  note?: string;
}

/** A whole paragraph, heading, item or cell, without its bullet or its number. */
export interface Passage {
  pieces: Piece[];
  /** The page on which it starts. */
  page: number;
  isCell: boolean;
}

export type Rewrite = (passage: Passage) => Promise<Piece[]>;

type References = RegionNode['references'];
type Marked = { text: string; styles?: Styled[] };

/** Gives the Markdown of each page by its number. What runs on over a page's end is whole on the page where it starts. */
export async function rewriteDocument(pages: readonly Page[], rewrite: Rewrite): Promise<Map<number, string>> {
  const assembler = new Assembler();
  const assembled = [...pages.flatMap((page) => assembler.add(pageNodeOf(page))), ...assembler.end()];
  const nodes = assembled.flatMap(({ page }) => page.nodes);
  const rests = new Map(nodes.flatMap((node) => (node.join?.kind === 'paragraph' ? [[node.join.from, node]] : [])));
  /** The id of the first part of each joined paragraph, by the ids of the others. */
  const firstIds = new Map<string, string>();
  for (const [from, { region }] of rests) firstIds.set(region.id, firstIds.get(from) ?? from);

  async function rewritten(node: RegionNode, page: number): Promise<RegionNode> {
    const parts = [node];
    for (let rest; (rest = rests.get(parts.at(-1)!.region.id));) parts.push(rest);
    const join = node.join && { ...node.join, from: firstIds.get(node.join.from) ?? node.join.from };
    return { ...node, join, nextJoin: parts.at(-1)!.nextJoin, ...(await rewriteNode(parts, page, rewrite)) };
  }
  const newPages = await Promise.all(
    assembled.map(async ({ page }): Promise<PageNode> => {
      const kept = page.nodes.filter(({ isLeftOut, region }) => !isLeftOut && !firstIds.has(region.id));
      return { ...page, nodes: await Promise.all(kept.map((node) => rewritten(node, page.number))) };
    }),
  );
  return write(pages, newPages);
}

function write(pages: readonly Page[], nodes: readonly PageNode[]): Map<number, string> {
  const writer = new RegionWriter();
  const written = pages.flatMap((page, at) =>
    writtenRegions({ ...page, regions: writer.write(nodes[at], nodes[at + 1]) }).map((part) => ({
      ...part,
      page: page.number,
    })),
  );
  const parts = drawnTogether(written.filter(({ markdown }) => markdown !== ''));
  const texts = new Map(pages.map(({ number }) => [number, '']));
  const joiner = new MarkdownJoiner();
  let page = 0;
  for (const [at, part] of parts.entries()) {
    if (!carriesOn(parts[at - 1], part)) page = part.page;
    texts.set(page, texts.get(page) + joiner.write(part, parts[at + 1]));
  }
  return new Map([...texts].map(([number, text]) => [number, text.replace(/^\n|\n$/g, '')]));
}

/** `parts` are a node, and those that carry on its paragraph. */
async function rewriteNode(
  parts: readonly RegionNode[],
  page: number,
  rewrite: Rewrite,
): Promise<Pick<RegionNode, 'content' | 'references'>> {
  const [node] = parts;
  const { content } = node;
  if (content.kind === 'code' || content.kind === 'formula') return pick(node, ['content', 'references']);
  const inCell = (pieces: Piece[]): Promise<Piece[]> => rewrite({ pieces, page, isCell: true });
  if (content.kind === 'table') {
    const { rows, references } = await rewriteCells(content.rows, node.references, inCell);
    return { content: { ...content, rows }, references };
  }
  const start = labelLength(node);
  const label = piecesOf(content, node.references, 0, start);
  const pieces = parts.slice(1).reduce(joinedWith, piecesOf(content, node.references, start));
  const [words, table] = await Promise.all([
    rewrite({ pieces, page, isCell: false }),
    content.kind === 'figure' && rewriteCells(content.rows, [], inCell),
  ]);
  const { references, ...text } = marked([...label, ...words]);
  return { content: { ...content, ...text, ...(table && { rows: table.rows }) }, references };
}

/** Counts the units of the bullet, the number or the footnote's mark that the text starts with. */
function labelLength(node: RegionNode): number {
  const { content, definition } = node;
  const lengthOf = (label: RegExp, text: string): number => label.exec(text)?.[0].length ?? 0;
  if (definition) return definition.textStart;
  if (content.kind === 'table') return 0;
  if (content.kind !== 'list') return isHeading(node) ? lengthOf(SECTION_NUMBER, content.text) : 0;
  return openingOf(content).textStart || lengthOf(ITEM_LABEL, content.text);
}

function joinedWith(pieces: Piece[], { content, references, join }: RegionNode): Piece[] {
  if (content.kind === 'table' || join?.kind !== 'paragraph') return pieces;
  const last = pieces.at(-1);
  const before = last && join.dropsHyphen ? pieces.with(-1, { ...last, text: last.text.slice(0, -1) }) : pieces;
  return [...before, ...(join.hasSpace ? [{ text: ' ' }] : []), ...piecesOf(content, references)];
}

/** The references count units of the cells' texts, with one space after each. */
async function rewriteCells(
  rows: readonly Cell[][],
  references: References,
  rewrite: (pieces: Piece[]) => Promise<Piece[]>,
): Promise<{ rows: Cell[][]; references: References }> {
  const shifted = (some: References, by: number): References =>
    some.map(({ start, end, label }) => ({ start: start + by, end: end + by, label }));
  let offset = 0;
  const texts = await Promise.all(
    rows.flat().map((cell) => {
      const pieces = piecesOf(cell, shifted(references, -offset));
      offset += cell.text.length + 1;
      return rewrite(pieces).then(marked);
    }),
  );
  const moved: References = [];
  let [index, newOffset] = [0, 0];
  const newRows = rows.map((cells) =>
    cells.map((cell) => {
      const { references: own, ...text } = texts[index++];
      moved.push(...shifted(own, newOffset));
      newOffset += text.text.length + 1;
      return { ...cell, ...text };
    }),
  );
  return { rows: newRows, references: moved };
}

function piecesOf({ text, styles = [] }: Marked, references: References, from = 0, to = text.length): Piece[] {
  const edges = [...styles, ...references].flatMap(({ start, end }) => [start, end]);
  const isInMark = (edge: number): boolean => references.some(({ start, end }) => start < edge && edge < end);
  const end = Math.min(to, text.length);
  const inner = edges.filter((edge) => from < edge && edge < end && !isInMark(edge));
  const cuts = from < end ? [...new Set([from, ...inner, end])].sort((a, b) => a - b) : [];
  return cuts.slice(1).map((stop, at) => {
    const holds = ({ start, end }: Pick<Styled, 'start' | 'end'>): boolean => start <= cuts[at] && stop <= end;
    const style = styles.find(holds);
    return {
      text: text.slice(cuts[at], stop),
      style: style && pick(style, ['look', 'struck', 'link']),
      note: references.find(holds)?.label,
    };
  });
}

function marked(pieces: readonly Piece[]): Required<Marked> & { references: References } {
  const all = { text: '', styles: [] as Styled[], references: [] as References };
  for (const [at, { text, style, note }] of pieces.entries()) {
    const place = { start: all.text.length, end: (all.text += text).length };
    if (style && isEqual(style, pieces[at - 1]?.style)) all.styles.at(-1)!.end = place.end;
    else if (style) all.styles.push({ ...style, ...place });
    if (note) all.references.push({ ...place, label: note });
  }
  return all;
}
