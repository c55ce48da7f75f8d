// No word is lost: those that no region has claimed keep the blocks that they had in the page's first layout.
import type { Candidate, DraftBlock, PageLayout } from '../../core/analysis';
import { boxAround, shareInside, union, type Box } from '../../core/geometry';
import { replaceWords, wordsOf, type Word } from '../../core/lines';
import { isFurniture } from '../../core/page';
import { partition } from '../../util/collections';
import { regionOf } from '../detector';
import { footnotesLast } from '../footnotesLast';
import { assembleRegion } from './assemble';

// Shares of a box's area. The first is of a block of the first layout, and the second of a region that lies in it.
const MIN_COVERED = 0.4;
const MIN_INSIDE_FIGURE = 0.6;
// What is left of a table is plain text if it has fewer lines than this.
const MIN_TABLE_LINES = 6;

/** Adds a block for the unclaimed words of each block of `page`, and returns the whole page in reading order. */
export function withLeftovers(assembled: readonly Candidate[], page: PageLayout): Candidate[] {
  const found = withOuterLabels(assembled, page);
  const owners = new Map(found.flatMap((item) => wordsOf(item.draft.lines).map((word) => [word, item])));
  const all = [...found];
  let previous: Candidate | undefined;
  for (const block of page.blocks) {
    const isCovered = found.some(({ draft }) => covers(draft, block.box));
    const draft = leftoverOf(block, (word) => !owners.has(word), isCovered, page);
    const lastOwner = owners.get(wordsOf(block.lines).findLast((word) => owners.has(word))!);
    const opensBlock = !owners.has(block.lines[0]?.words[0]);
    if (draft) {
      // It follows the region that holds the words before it.
      const before = opensBlock ? previous : lastOwner;
      previous = { draft, readings: [] };
      all.splice(draft.kind === 'footer' ? all.length : before ? all.indexOf(before) + 1 : 0, 0, previous);
    }
    if (lastOwner && (opensBlock || !draft) && !isFurniture(lastOwner.draft)) previous = lastOwner;
  }
  const [headers, rest] = partition(
    all.map((item) => ({ ...item.draft, item })),
    ({ kind }) => kind === 'header',
  );
  return [...headers, ...footnotesLast(rest)].map(({ item }) => item);
}

function leftoverOf(
  block: DraftBlock,
  isFree: (word: Word) => boolean,
  isCovered: boolean,
  page: PageLayout,
): DraftBlock | undefined {
  if (block.lines.length === 0) return isCovered ? undefined : block;
  if (wordsOf(block.lines).every(isFree)) return block;
  const lines = replaceWords(block.lines, (word) => (isFree(word) ? word : []));
  if (lines.length === 0) return undefined;
  const isFigure = block.kind === 'figure';
  const isScrap = (isFigure && isCovered) || (block.kind === 'table' && lines.length < MIN_TABLE_LINES);
  const box = isFigure && !isCovered ? union([block.box, boxAround(lines)]) : boxAround(lines);
  return assembleRegion({ ...regionOf(block), kind: isScrap ? 'text' : block.kind, box }, lines, page);
}

/** A figure takes the unclaimed labels of the same figure in the first layout. */
function withOuterLabels(assembled: readonly Candidate[], page: PageLayout): Candidate[] {
  const items = [...assembled];
  const claimed = new Set(items.flatMap(({ draft }) => wordsOf(draft.lines)));
  for (const { box, lines } of page.blocks.filter(({ kind }) => kind === 'figure')) {
    const free = lines.filter(({ words }) => !words.some((word) => claimed.has(word)));
    const at = items.findIndex(({ draft }) => draft.kind === 'figure' && covers(draft, box));
    if (free.length === 0 || at < 0) continue;
    const { draft } = items[at];
    items[at] = { ...items[at], draft: assembleRegion(regionOf(draft), [...draft.lines, ...free], page) };
  }
  return items;
}

function covers({ kind, box }: DraftBlock, other: Box): boolean {
  return shareInside(box, other) > MIN_COVERED || (kind === 'figure' && shareInside(other, box) > MIN_INSIDE_FIGURE);
}
