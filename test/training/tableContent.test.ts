import { expect, test } from 'vitest';
import { Dice } from '../../training/generator/dice';
import { Writer } from '../../training/generator/writer';
import { tableContent } from '../../training/layout/content/tables';
import { boxTable, fieldTable, ledgerTable } from '../../training/layout/content/tablesBusiness';
import { officialTable, withTypedRules } from '../../training/layout/content/tablesOfficial';
import type { TableContent } from '../../training/layout/typeset/tableContent';

const ARTICLES = [['The river Rhine rises in the Alps and flows north past Basel to the sea.']];
const CORPUS = { encyclopedia: ARTICLES, addresses: ARTICLES, languages: {}, listings: [] };

/** How many cells cover each slot of the grid. */
function coverage({ rows, wraps }: TableContent): number[] {
  const counts = rows.map(() => wraps.map(() => 0));
  for (const { row, column, rowSpan, columnSpan } of rows.flat())
    for (let down = 0; down < rowSpan; down++)
      for (let across = 0; across < columnSpan; across++) counts[row + down][column + across]++;
  return counts.flat();
}

test('the cells of a made-up table cover its grid exactly once', () => {
  for (let seed = 0; seed < 300; seed++) {
    const dice = new Dice(seed);
    const writer = new Writer(dice, CORPUS);
    const tables = [
      tableContent(dice, writer, dice.whole(2, 12), dice.whole(2, 16)),
      officialTable(dice, writer, dice.whole(2, 12), dice.whole(2, 16)),
      withTypedRules(dice, officialTable(dice, writer, 8, 12, 'digest')),
      ledgerTable(dice, writer, dice.pick(['invoice', 'bank', 'receipt'] as const), 3, dice.chance(0.5)),
      fieldTable(dice, writer, 3, dice.whole(1, 2)),
      boxTable(dice, writer, 3),
    ];
    expect(new Set(tables.flatMap(coverage)), `seed ${seed}`).toEqual(new Set([1]));
  }
});
