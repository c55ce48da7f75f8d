// Puts a page together from its strips. Most pages are one strip.
import { composeRegions, type Composing } from '../markdown/regions';
import type { Block } from '../core/block';
import { toDisplayedBox } from '../core/geometry';
import type { PageDraft } from '../core/page';
import type { PageAnalysis } from '../core/analysis';
import type { AnalysedPage } from '../workers/inputProcess';
import { draftOf } from './readPage';
import { closeSeams } from './seams';

interface Placed {
  /** With boxes on the whole page as displayed. */
  blocks: Block[];
  analysis: PageAnalysis;
}

/** The finished page. It is one part, unless its strips have no layout in common. */
export function joinReadStrips(strips: readonly AnalysedPage[], read: readonly Block[][]): Placed[] {
  const [{ joined }] = strips;
  if (!joined) return placeStrips(strips, read);
  return [placed(joined.analysis, closeSeams(joined, read.map(awayFromCuts)))];
}

function placeStrips(strips: readonly AnalysedPage[], read: readonly Block[][]): Placed[] {
  return read.map(awayFromCuts).map((blocks, at) => placed(strips[at].analysis, blocks));
}

function placed(analysis: PageAnalysis, blocks: readonly Block[]): Placed {
  return {
    analysis,
    blocks: blocks.map((block) => ({ ...block, box: toDisplayedBox(analysis.toDisplayed, block.box) })),
  };
}

/** A cut is no edge of the page, so what stands at one is no furniture, which would be left out. */
function awayFromCuts(blocks: readonly Block[], strip: number, all: readonly unknown[]): Block[] {
  const [isFirst, isLast] = [strip === 0, strip === all.length - 1];
  return blocks.map((block) => {
    if (block.kind === 'title' && !isFirst) return { ...block, kind: 'heading', level: 1 };
    if (block.kind === 'header' && !isFirst) return { ...block, kind: 'text' };
    return (block.kind === 'footer' || block.kind === 'footnote') && !isLast ? { ...block, kind: 'text' } : block;
  });
}

/** A draft has no flags yet, since the model may settle them. */
export function composeDraft(
  strips: readonly AnalysedPage[],
  composing: Composing,
  stated = strips.map(({ analysis }) => draftOf(analysis)),
): PageDraft {
  const [{ width, height }] = strips;
  const states = stated.flat().map(({ state }) => state);
  const regions = composeRegions(
    placeStrips(strips, stated).flatMap(({ blocks }) => blocks),
    composing,
  );
  return {
    number: composing.page,
    width,
    height,
    regions: regions.map((region, at) => ({ ...region, flags: [], state: states[at] })),
  };
}
