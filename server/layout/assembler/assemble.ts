// Builds the blocks of regions that are given only as boxes, from the words of the page's first layout.
import type { DraftBlock, PageLayout, PagePrimitives } from '../../core/analysis';
import { wordsOf, type Line } from '../../core/lines';
import { regionOf, type DetectedRegion } from '../detector';
import { buildBlock, isDoubtful } from './blocks';
import { claimLines } from './claimLines';
import { fitRegion, overrules } from './fit';

/**
 * Builds one block for each region, in their order. The regions share out the words of `page.blocks`, each word to at most
 * one of them. withLeftovers makes blocks of the words that none has claimed.
 */
export function assemble(regions: readonly DetectedRegion[], page: PageLayout): DraftBlock[] {
  return claimLines(regions, page).map((lines, at) => assembleRegion(regions[at], lines, page));
}

export function assembleRegion(region: DetectedRegion, lines: Line[], page: PageLayout): DraftBlock {
  const twin = blockWithSameWords(lines, page.blocks);
  // The first layout built its grid or its LaTeX with the whole page in view, so that is not built again.
  if (twin?.kind === region.kind && (twin.kind === 'table' || twin.kind === 'formula'))
    return isDoubtful(region) ? { ...twin, needsModel: true } : twin;
  if (twin && overrules(twin, region, page.blocks)) return twin;
  return buildBlock(fitRegion(region, lines, twin, page), page.primitives);
}

/** Builds a block again from other readings of its lines. */
export function reassemble(block: DraftBlock, lines: Line[], primitives: PagePrimitives): DraftBlock {
  return buildBlock({ ...regionOf(block), lines }, primitives);
}

function blockWithSameWords(lines: readonly Line[], blocks: readonly DraftBlock[]): DraftBlock | undefined {
  const words = new Set(wordsOf(lines));
  const block = blocks.find(
    (other) => words.has(other.lines[0]?.words[0]) && wordsOf(other.lines).length === words.size,
  );
  return block && wordsOf(block.lines).every((word) => words.has(word)) ? block : undefined;
}
