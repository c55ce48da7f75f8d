// The page model leaves boxes out, or guesses at them, and reads a lone dash as it likes.
import { expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { boxAround } from '../../server/core/geometry';
import { blocksAfter, readingOf } from '../support/readings';
import { lineAt, analyseWith } from '../support/analysis';

async function markdownAfter(lines, kind, content) {
  const blocks = await blocksAfter(
    analyseWith(lines),
    [readingOf(kind, content, boxAround(lines))],
    undefined,
    'balanced',
  );
  return composeRegions(blocks, { page: 1, tables: 'auto' }).map(({ markdown }) => markdown);
}

test.each([
  ['text', 'Yes No'],
  ['list', 'Yes ☑ No'],
  ['text', '☑ Yes □ No'],
  ['checkbox', 'Yes No'],
])('a row of boxes outlasts a reading as %s: %s', async (kind, text) => {
  expect(await markdownAfter([lineAt(100, 400, '□ Yes ☑ No')], kind, text)).toEqual(['□ Yes ☑ No']);
});

test.each([
  ['', '1'],
  ['☐', ''],
])('a box and a dash in cells outlast the readings "%s" and "%s"', async (box, dash) => {
  const rows = [
    ['Item', 'Aboard', 'Change'],
    ['Flares', '☑', '-'],
    ['Oars', '☐', '12'],
  ];
  const lines = rows.flatMap((row, y) => row.map((text, x) => lineAt(100 + 200 * x, 400 + 40 * y, text)));
  expect(await markdownAfter(lines, 'table', rows.with(1, ['Flares', box, dash]))).toEqual([
    '| Item | Aboard | Change |\n| --- | --- | --- |\n| Flares | ☑ | - |\n| Oars | ☐ | 12 |',
  ]);
});
