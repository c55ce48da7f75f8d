// A fence keeps text of fixed pitch exactly, so such text is seldom better written as a formula or a table.
import { isFromTextLayer, wordsOf } from '../../core/lines';
import type { PageGraph } from '../graph/graph';
import type { Grouped } from './votes';

// On a page that is all typed, a table with at least this probability stays one.
const MIN_TABLE_CHANCE = 0.8;

/** Adds to the probability of code those of the kinds that only look like it, as a hex dump looks like a table. */
export function withTypedAsCode(
  { nodes: members, chances, extent }: Pick<Grouped, 'nodes' | 'chances' | 'extent'>,
  { nodes, enclosures, body }: PageGraph,
): Grouped['chances'] {
  const words = wordsOf(members.flatMap((at) => nodes[at].line ?? []));
  if (words.length === 0 || !words.every((word) => isFromTextLayer(word) && word.monospace && !word.field))
    return chances;
  const isRuled = members.some((at) => enclosures[at].grid);
  const mayBeTable = isRuled || (body.monospace && chances.table * extent >= MIN_TABLE_CHANCE);
  const table = mayBeTable ? chances.table : 0;
  return { ...chances, formula: 0, table, code: chances.code + chances.formula + chances.table - table };
}
