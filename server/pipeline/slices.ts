// Puts a page together from its slices. Most pages are one slice.
import { omit } from 'es-toolkit';
import { composePage, type Composing, type PagePart } from '../markdown/page';
import type { Block } from '../core/block';
import { displayedBox } from '../core/frame';
import type { PageDraft } from '../core/page';
import type { PageAnalysis } from '../core/analysis';
import type { AnalysedPage } from '../workers/inputProcess';
import { draftOf } from './readPage';
import { closeSeams } from './seams';

/** The finished page. It is one part, unless its slices have no layout in common. */
export function joinReadSlices(slices: readonly AnalysedPage[], read: readonly Block[][]): PagePart[] {
  const [{ joined }] = slices;
  if (!joined) return placeSlices(slices, read);
  return [placed(joined.analysis, closeSeams(joined, read.map(awayFromCuts)))];
}

function placeSlices(slices: readonly AnalysedPage[], read: readonly Block[][]): PagePart[] {
  return read.map(awayFromCuts).map((blocks, at) => placed(slices[at].analysis, blocks));
}

function placed(analysis: PageAnalysis, blocks: readonly Block[]): PagePart {
  return {
    analysis,
    blocks: blocks.map((block) => ({ ...block, box: displayedBox(analysis, block.box) })),
  };
}

/** A cut is no edge of the page, so no furniture, footnote or title stands at one. */
function awayFromCuts(blocks: readonly Block[], slice: number, all: readonly unknown[]): Block[] {
  const isFirst = slice === 0;
  const isLast = slice === all.length - 1;
  return blocks.map((block) => {
    if (block.kind === 'title' && !isFirst) return { ...block, kind: 'heading' };
    if (block.kind === 'header' && !isFirst) return { ...block, kind: 'text' };
    return (block.kind === 'footer' || block.kind === 'footnote') && !isLast ? { ...block, kind: 'text' } : block;
  });
}

/** A draft has no flags yet, since the model may resolve them. */
export function composeDraft(
  slices: readonly AnalysedPage[],
  composing: Composing,
  stated = slices.map(({ analysis }) => draftOf(analysis)),
): PageDraft {
  const [{ width, height }] = slices;
  const states = stated.flat().map(({ state }) => state);
  const { regions } = composePage(placeSlices(slices, stated), {}, composing);
  return {
    number: composing.page,
    width,
    height,
    regions: regions.map((region, at) => ({ ...omit(region, ['content', 'features']), flags: [], state: states[at] })),
  };
}
