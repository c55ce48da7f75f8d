// Turns the network's probabilities into a region's score, and into flags that name what is in doubt.
import type { Cell } from '../../core/block';
import type { Flag } from '../../core/page';
import { sum } from '../../util/collections';
import type { NodeKind } from '../network/outputs';
import type { Table } from '../tables/table';
import type { Ordered } from './order';
import type { Grouped } from './votes';

/** A decision with a lower probability than this is flagged. docs/benchmarks.md gives what that catches. */
const FLAGGED = { cell: 0.75, extent: 0.75, kind: 0.7, order: 0.7 };
// A region with fewer segments is a label, whose place in the order changes little.
const MIN_ORDERED_SEGMENTS = 2;

/** Taking one of these for anything else changes how its words are written. */
const NAMES: Partial<Record<NodeKind, string>> = { table: 'a table', code: 'code', formula: 'a formula' };

const doubt = (message: string, span?: Flag['span']): Flag => ({ code: 'structure', message, ...(span && { span }) });

/** The probability that the region has the right kind, words and cells. */
export function scoreOf({ kind, chances, extent }: Grouped, table?: Table): number {
  return chances[kind] * extent * (table?.weakest.confidence ?? 1);
}

export function doubtsOf(group: Ordered<Grouped>, table?: Table): Flag[] {
  const { kind, chances, extent, follows = 1, nodes } = group;
  if (kind === 'furniture' || kind === 'lineNumber') return [];
  const flags: Flag[] = [];
  for (const [other, name] of Object.entries(NAMES) as [NodeKind, string][]) {
    if (other === kind && chances[kind] < FLAGGED.kind) flags.push(doubt(`This may not be ${name}.`));
    if (other !== kind && chances[other] > 1 - FLAGGED.kind) flags.push(doubt(`This may be ${name}, or part of one.`));
  }
  if (table && extent < FLAGGED.extent) flags.push(doubt('This table may start or end at another row or column.'));
  if (table && table.weakest.confidence < FLAGGED.cell)
    flags.push(doubt('This cell may have the wrong words, row or column.', spanOf(table.weakest.cell, table.rows)));
  if (follows < FLAGGED.order && kind !== 'figure' && nodes.length >= MIN_ORDERED_SEGMENTS)
    flags.push(doubt('This may come earlier in the reading order.'));
  return flags.slice(0, 1);
}

function spanOf(cell: Cell, rows: readonly Cell[][]): Flag['span'] {
  const cells = rows.flat();
  const start = sum(cells.slice(0, cells.indexOf(cell)), ({ text }) => text.length + 1);
  return cell.text === '' ? undefined : { text: cell.text, start, end: start + cell.text.length };
}
