// Labels a page by its structure tree. Tags are often unsound, so each is believed only where the page's look agrees.
import type { StructTreeContent, StructTreeNode } from 'pdfjs-dist/types/src/display/api';
import type { PagePrimitives } from '../../../server/core/analysis';
import { boxAround, overlapY, type Box } from '../../../server/core/geometry';
import { plainText, type Word } from '../../../server/core/lines';
import { rowsOf } from '../../../server/core/rows';
import { BULLET, CAPTION, ITEM_LABEL, SECTION_NUMBER, SENTENCE_END } from '../../../server/text/patterns';
import { groupBy, median, shareOf } from '../../../server/util/collections';
import type { Example, Label, LabelKind } from '../labels';
import type { GlyphState } from '../pages/glyphStates';
import { bodySizeOf } from './runningRows';

type Tag = StructTreeNode | StructTreeContent;
/** A word with its marked content. */
export type MarkedWord = Word & Partial<GlyphState>;

const KINDS: Record<string, LabelKind | undefined> = {
  ...Object.fromEntries(['H', 'H1', 'H2', 'H3', 'H4', 'H5', 'H6'].map((role) => [role, 'heading'])),
  Title: 'title',
  P: 'text',
  TOCI: 'text',
  LI: 'list',
  Caption: 'caption',
  Note: 'footnote',
  FENote: 'footnote',
  Code: 'code',
  Formula: 'formula',
  Figure: 'figure',
  Table: 'table',
};
// These may lie inside a paragraph or an item, and are regions of their own.
const NESTED_ROLES = ['L', 'TOC', 'Note', 'FENote', 'Table', 'Figure'];
const MIN_TAGGED_SHARE = 0.7;
// The share of the page's height, from its top or its foot, in which an artifact is furniture.
const MARGIN = 0.15;
// A paragraph's size is within this share of the body's, and the gaps between its rows, in sizes, are small and even.
const PARAGRAPH = { sizeTolerance: 0.08, maxGap: 1.2, gapTolerance: 0.3 };
// In font sizes: the widest gap between two rows of one paragraph.
const MAX_LEADING = 0.5;
const MAX_HEADING_ROWS = 3;
const MOST = 0.8;
const BODY: Label = { kind: 'body' };

const isElement = (tag: Tag): tag is StructTreeNode => 'role' in tag;

/** The outermost elements under the tag that pass. */
function find(tag: StructTreeNode, passes: (role: string) => boolean): StructTreeNode[] {
  return tag.children.filter(isElement).flatMap((child) => (passes(child.role) ? child : find(child, passes)));
}

function blocksIn(tag: StructTreeNode): StructTreeNode[] {
  if (!KINDS[tag.role]) return tag.children.filter(isElement).flatMap(blocksIn);
  return [tag, ...(tag.role === 'Table' ? [] : find(tag, (role) => NESTED_ROLES.includes(role)).flatMap(blocksIn))];
}

/** `words` are those of `primitives`, in their order. A page whose tags leave out much of its text gives nothing. */
export function labelByTags(
  tree: StructTreeNode,
  primitives: PagePrimitives,
  words: readonly MarkedWord[],
  isFirstPage: boolean,
): Pick<Example, 'labels' | 'order'> | undefined {
  const byId = groupBy(words, ({ mcid, isArtifact }) => (isArtifact ? undefined : mcid));
  const wordsIn = (tag: Tag): Word[] =>
    isElement(tag) ? tag.children.flatMap(wordsIn) : (byId.get(Number(/_mc(\d+)$/.exec(tag.id)?.[1])) ?? []);
  const blocks = blocksIn(tree);
  // A nested block comes after its parent, and so takes its words from it.
  const owners = new Map(blocks.flatMap((block) => wordsIn(block).map((word) => [word, block] as const)));
  if (shareOf(words, (word) => owners.has(word)) < MIN_TAGGED_SHARE) return undefined;

  const bodySize = bodySizeOf([primitives]);
  const members = groupBy(owners.keys(), (word) => owners.get(word));
  const labels = new Map<Word, Label>();
  const boxes: Box[] = [];
  const broken = brokenParagraphs(blocks.filter(({ role }) => role === 'P').map((block) => members.get(block) ?? []));
  blocks.forEach((block, region) => {
    const own = members.get(block);
    if (!own) return;
    // A document's title is often tagged as its first heading.
    const mayBeTitle = isFirstPage && block === blocks.find(({ role }) => KINDS[role] === 'heading');
    const kind = isNumberedHeading(block, own, bodySize) ? 'heading' : KINDS[block.role]!;
    const isSound = !mayBeTitle && !broken.has(own) && looksLike(kind, own, bodySize);
    // Some producers tag each line of a listing by itself.
    const label = isSound ? { kind, region: kind === 'code' ? undefined : region } : BODY;
    const cells = kind === 'table' ? cellLabels(block, wordsIn, region) : undefined;
    for (const word of own) labels.set(word, cells?.get(word) ?? label);
    if (labels.get(own[0])!.region !== undefined) boxes.push(boxAround(own));
  });

  const [, top, , bottom] = boxAround([...owners.keys()]);
  const isInMargin = ({ box }: Word): boolean =>
    box[3] < MARGIN * primitives.height || box[1] > (1 - MARGIN) * primitives.height;
  const labelOf = (word: MarkedWord): Label | null => {
    const isOutside = word.box[3] < top || word.box[1] > bottom;
    if (word.isArtifact) return isInMargin(word) && isOutside ? { kind: 'furniture' } : null;
    // A running head that was typed into the page is tagged as a paragraph.
    return labels.get(word) === BODY && isInMargin(word) ? null : (labels.get(word) ?? null);
  };
  const isInOrder = boxes.slice(1).every((box, at) => box[1] >= boxes[at][1] || box[0] >= boxes[at][2]);
  return { labels: words.map(labelOf), order: isInOrder ? 'regions' : 'unknown' };
}

/** Word tags a heading that it numbers as an item of a list. An entry in a table of contents is no larger than the body. */
function isNumberedHeading({ role }: StructTreeNode, words: readonly Word[], bodySize: number): boolean {
  return (
    role === 'LI' &&
    SECTION_NUMBER.test(plainText({ words: rowsOf(words)[0] })) &&
    words.every(({ bold }) => bold) &&
    median(words.map(({ size }) => size)) > (1 + PARAGRAPH.sizeTolerance) * bodySize
  );
}

/** A typed line break in mid-sentence cuts a paragraph into two tags. Gives both parts of each. */
function brokenParagraphs(paragraphs: readonly Word[][]): Set<Word[]> {
  const filled = paragraphs.filter(({ length }) => length > 0);
  return new Set(
    filled.slice(1).flatMap((after, at) => {
      const last = filled[at].at(-1)!;
      const isNextRow = Math.abs(overlapY(last.box, after[0].box)) < MAX_LEADING * last.size;
      return isNextRow && !SENTENCE_END.test(last.text) && !last.text.endsWith(':') ? [filled[at], after] : [];
    }),
  );
}

function looksLike(kind: LabelKind, words: readonly Word[], bodySize: number): boolean {
  const rows = rowsOf(words).map((row) => ({ words: row, box: boxAround(row) }));
  const size = median(words.map((word) => word.size));
  const isCode = shareOf(words, ({ monospace }) => monospace) > MOST;
  const isBold = shareOf(words, ({ bold }) => bold) > MOST;
  const gaps = rows.slice(1).map(({ box }, at) => -overlapY(rows[at].box, box) / size);
  const isClose = gaps.every((gap) => gap < PARAGRAPH.maxGap && gap - median(gaps) < PARAGRAPH.gapTolerance);
  const opens = (pattern: RegExp, row = rows[0]): boolean => pattern.test(plainText(row));
  switch (kind) {
    case 'title':
    case 'heading':
      return rows.length <= MAX_HEADING_ROWS && (isBold || size > (1 + PARAGRAPH.sizeTolerance) * bodySize);
    case 'code':
      return isCode;
    case 'list':
      // An item may hold listings and further paragraphs, which are regions of their own.
      return (
        (opens(BULLET) || opens(ITEM_LABEL)) &&
        isClose &&
        !rows.some((row) => row.words.every(({ monospace }) => monospace))
      );
    case 'figure':
      return !isCode;
    case 'table':
      return false;
    case 'text':
      return (
        rows.length > 1 &&
        !isCode &&
        !isBold &&
        Math.abs(size / bodySize - 1) < PARAGRAPH.sizeTolerance &&
        isClose &&
        ![CAPTION, SECTION_NUMBER, BULLET, ITEM_LABEL, /^[\d(（]/].some((pattern) => opens(pattern))
      );
    default:
      return true;
  }
}

/** pdf.js gives no spans, so only a full grid is taken, and only if its cells stand in their rows and columns. */
function cellLabels(
  table: StructTreeNode,
  wordsIn: (tag: Tag) => Word[],
  region: number,
): Map<Word, Label> | undefined {
  const grid = find(table, (role) => role === 'TR').map((row) => find(row, (role) => role === 'TD' || role === 'TH'));
  if (grid.length < 2 || grid.some(({ length }) => length < 2 || length !== grid[0].length)) return undefined;
  const cells = grid
    .flatMap((tags, row) =>
      tags.map((tag, column) => ({ row, column, header: tag.role === 'TH', words: wordsIn(tag) })),
    )
    .filter(({ words }) => words.length > 0)
    .map((cell) => ({ ...cell, box: boxAround(cell.words) }));
  const isAligned = cells.every((a) =>
    cells.every((b) => (a.column >= b.column || a.box[2] <= b.box[0]) && (a.row >= b.row || a.box[1] < b.box[1])),
  );
  // A table that only places things on the page leaves many cells empty.
  if (!isAligned || cells.length < MOST * grid.flat().length) return undefined;
  return new Map(
    cells.flatMap(({ row, column, header, words }) => {
      const label: Label = { kind: 'table', region, cell: { row, column, rowSpan: 1, columnSpan: 1, header } };
      return words.map((word) => [word, label] as const);
    }),
  );
}
