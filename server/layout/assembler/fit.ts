// A region that is given only as a box is weighed against the page's first layout. Its twin is the block there with the same words.
import { isMoreThanText, type DraftBlock, type PageLayout } from '../../core/analysis';
import { boxAround, union } from '../../core/geometry';
import { countWords, isLevel, textSourceOf, wordsOf, type Line } from '../../core/lines';
import { isFurniture, type RegionKind } from '../../core/page';
import { inRowOrder } from '../../core/rows';
import { DOUBTFUL, type DetectedRegion, type RegionWithLines } from '../detector';
import { marginOf } from '../margins';

// Furniture is left out of the Markdown, so the page model's label alone is not enough. `margin` is a share of the page's height.
const FURNITURE = { margin: 0.13, maxWords: 25, minBlocksOnPage: 3 };

/** Whether the twin's kind is likelier to be right than the region's. */
export function overrules(twin: DraftBlock, { kind }: DetectedRegion, blocks: readonly DraftBlock[]): boolean {
  // The page model misses more furniture, headings and footnotes than the first layout invents.
  if (isFurniture(twin)) return !isFurniture({ kind }) && blocks.length >= FURNITURE.minBlocksOnPage;
  if (twin.kind === 'title' || twin.kind === 'heading' || twin.kind === 'footnote')
    return kind === 'text' || kind === 'list';
  if (twin.kind !== 'list' || (kind !== 'heading' && kind !== 'text')) return false;
  // It takes an item with nested ones for their heading, and any item of a list for prose.
  const at = blocks.indexOf(twin);
  return [blocks[at - 1], blocks[at + 1]].some(
    (other) => other?.kind === 'list' && (other.depth > 0 || kind === 'text'),
  );
}

/** Fits the region's box, kind and depth to the lines that it has claimed, and puts those in order. */
export function fitRegion(
  region: DetectedRegion,
  lines: Line[],
  twin: DraftBlock | undefined,
  page: PageLayout,
): RegionWithLines {
  const { kind } = region;
  const keepsBox = isMoreThanText(region) || textSourceOf(lines) === 'ink';
  const textBox = lines.length > 0 ? boxAround(lines) : region.box;
  const fitted = { ...region, lines, box: keepsBox ? union([region.box, textBox]) : textBox };
  if (kind === 'table') return fitted;
  if (kind === 'formula') return { ...fitted, score: DOUBTFUL };
  if (kind === 'figure') return { ...fitted, lines: inRowOrder(lines) };

  // The first layout may have cut the lines into several blocks, and ordered those as columns.
  const isOrdered = twin !== undefined || !lines.every(isLevel);
  return {
    ...fitted,
    kind: isFurniture(fitted) ? furnitureOrText(fitted, twin, page) : kind,
    lines: isOrdered ? lines : inRowOrder(lines),
    depth: kind === 'list' ? Math.max(region.depth ?? 0, firstDepthOf(lines, page.blocks)) : undefined,
  };
}

function furnitureOrText(
  { kind, box, lines }: RegionWithLines,
  twin: DraftBlock | undefined,
  { primitives, blocks }: PageLayout,
): RegionKind {
  if (twin?.kind === kind || twin?.kind === 'footnote') return twin.kind;
  if (twin?.kind === 'title' || twin?.kind === 'caption' || blocks.length < FURNITURE.minBlocksOnPage) return 'text';
  const isInMargin = marginOf(box, primitives.height, FURNITURE.margin) !== undefined || !lines.some(isLevel);
  return isInMargin && countWords({ words: wordsOf(lines) }) <= FURNITURE.maxWords ? kind : 'text';
}

/** The depth of the item that starts with these lines in the first layout. The page model sets every item at the top level. */
function firstDepthOf(lines: readonly Line[], blocks: readonly DraftBlock[]): number {
  const words = new Set(wordsOf(lines));
  const item = blocks.find((block) => block.lines[0]?.words.some((word) => words.has(word)));
  return item?.kind === 'list' ? item.depth : 0;
}
