import { expect, test } from 'vitest';
import { withBoxesWhole } from '../../server/layout/tables/ruledBoxes';
import { lineAt } from '../support/analysis';

/** Each ruled box has a list of lines, and each line comes from the network as a cell of its own. */
function cellsOf(rows, margin = 2) {
  const placed = rows.flatMap((row, y) =>
    row.flatMap((texts, x) =>
      texts.map((text, at) => {
        const line = lineAt(200 * x + 10, 100 * y + 10 + 30 * at, text);
        const [left, right] = [x, x + 1].map((edge) => [200 * edge, 0, 200 * edge + 1, 900]);
        const enclosure = { cell: `${x} ${y}`, above: [0, 100 * y, 900, 100 * y + 1], left, right };
        return { text, node: { line, box: line.box, size: line.size }, enclosure };
      }),
    ),
  );
  const graph = { nodes: placed.map(({ node }) => node), enclosures: placed.map(({ enclosure }) => enclosure) };
  const cells = withBoxesWhole(
    placed.map((_, at) => ({ nodes: [at], margin })),
    graph,
  );
  return cells.map(({ nodes }) => nodes.map((at) => placed[at].text).join(' '));
}

const PLAIN_ROWS = ['Mill', 'Weir', 'Ridge', 'Ford'].map((name) => [[name], ['12'], ['3']]);

test('a box that the network splits is one cell, where the grid rules off the others', () => {
  expect(cellsOf([[['Site'], ['Rain in', 'spring'], ['Snow']], ...PLAIN_ROWS])).toContain('Rain in spring');
});

test('numbers above one another stay in rows of their own, with their labels', () => {
  const cells = cellsOf([
    ...PLAIN_ROWS,
    [
      ['Pond', 'Lake'],
      ['41', '42'],
      ['51', '52'],
    ],
  ]);
  expect(cells.slice(-6)).toEqual(['Pond', 'Lake', '41', '42', '51', '52']);
});

test('a row whose boxes are all split stays split only if the network is sure', () => {
  const rows = [...PLAIN_ROWS, ['Pond Lake', 'wet dry', 'east west'].map((pair) => pair.split(' '))];
  expect(cellsOf(rows, 2)).toContain('Pond Lake');
  expect(cellsOf(rows, 6)).toContain('Pond');
});
