// Analyses a part of a page that the user has chosen.
import type { PageAnalysis } from '../core/analysis';
import type { Cell } from '../core/block';
import type { PageBox } from '../core/geometry';
import { blockInBox, layOutBox } from '../layout/drawnBox';

/** Returns the analysis of a box alone. It passes for digital, so that the model reads only the regions in doubt. */
export function analysisOfBox(analysis: PageAnalysis, box: PageBox): PageAnalysis {
  return { ...analysis, blocks: layOutBox(analysis, box), stamps: [], sort: 'digital' };
}

/** Returns the cells that layout finds when it takes a box for a table. */
export function cellsInBox(analysis: PageAnalysis, box: PageBox): Cell[][] {
  const block = blockInBox(analysis, box, 'table');
  return block?.kind === 'table' ? block.rows : [];
}
