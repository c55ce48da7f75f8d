import type { Effort } from '../api/options';
import type { PageAnalysis } from '../core/analysis';

/** Whether the page model reads the whole page, and not only the blocks that need it. */
export function readsWholePage({ sort }: PageAnalysis, effort: Effort): boolean {
  return effort === 'thorough' || sort === 'scan';
}

export function mayUseModel(analysis: PageAnalysis, effort: Effort): boolean {
  if (effort === 'fast') return false;
  // The model invents text on a page that has no writing.
  const hasWriting = analysis.primitives.lines.length > 0;
  return analysis.blocks.some(({ needsModel }) => needsModel) || (hasWriting && readsWholePage(analysis, effort));
}
