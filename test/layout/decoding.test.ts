import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shuffled, seeded } from '../../bench/pages/random';
import { agglomerate } from '../../server/layout/regions/agglomerate';
import { bestOrder } from '../../server/layout/regions/order';
import { placeCells } from '../../server/layout/tables/grid';

const NO_RULES = { across: [], down: [] };
const UNRULED = { drawn: NO_RULES, edges: NO_RULES };
const SIZE = 10;
const cellAt = (box, spans = [0, 0]) => ({ box, spans });
const allPairs = (cells) => cells.flatMap((a, at) => cells.slice(at + 1).map((b) => [a, b]));
const apart = (pairs) => pairs.map((pair) => ({ pair, logit: -3 }));
const place = (cells, drawn = NO_RULES, edges = NO_RULES) =>
  placeCells(cells, [apart(allPairs(cells)), apart(allPairs(cells))], { drawn, edges }, SIZE);
const placeOf = (placed, cell) => placed.find(({ parts }) => parts.includes(cell));

test('votes that agree with a grouping give that grouping', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(4), { minLength: 1, maxLength: 14 }), (groupOf) => {
      const nodes = [...groupOf.keys()];
      const votes = allPairs(nodes).map(([a, b]) => ({ a, b, logit: groupOf[a] === groupOf[b] ? 3 : -3 }));
      const expected = [...new Set(groupOf)].map((group) => nodes.filter((node) => groupOf[node] === group));
      expect(agglomerate(nodes, votes).map((group) => group.nodes)).toEqual(expected);
    }),
  );
});

test('one wrong link does not join two groups, and lowers their margin', () => {
  const logits = { '0,1': 6, '2,3': 6, '1,2': 2, '0,2': -3, '1,3': -2 };
  const votes = Object.entries(logits).map(([pair, logit]) => ({ a: +pair[0], b: +pair[2], logit }));
  expect(agglomerate([0, 1, 2, 3], votes)).toEqual([
    { nodes: [0, 1], margin: 1 },
    { nodes: [2, 3], margin: 1 },
  ]);
});

test('an order survives one pair that is judged wrongly and weakly', () => {
  fc.assert(
    fc.property(fc.integer({ min: 3, max: 20 }), fc.nat(), (count, seed) => {
      const order = shuffled([...Array(count).keys()], seeded(seed));
      const isWrong = (a, b) => [a, b].includes(order[0]) && [a, b].includes(order[2]);
      const before = (a, b) => Math.sign(order.indexOf(b) - order.indexOf(a)) * (isWrong(a, b) ? -1 : 3);
      expect(bestOrder(count, before)).toEqual(order);
    }),
  );
});

test('whatever the boxes and rules, each cell is placed once and the cells tile the grid', () => {
  const box = fc
    .tuple(fc.nat(200), fc.nat(200), fc.integer({ min: 1, max: 90 }), fc.integer({ min: 1, max: 40 }))
    .map(([x, y, width, height]) => [x, y, x + width, y + height]);
  const chance = fc.constantFrom(0, 0.3, 1);
  const cells = fc.array(fc.record({ box, spans: fc.tuple(chance, chance) }), { minLength: 1, maxLength: 14 });
  const ruling = fc.record({
    across: fc.array(
      box.map(([left, y, right]) => [left, y, right, y + 1]),
      { maxLength: 5 },
    ),
    down: fc.array(
      box.map(([x, top, , bottom]) => [x, top, x + 1, bottom]),
      { maxLength: 5 },
    ),
  });
  fc.assert(
    fc.property(cells, ruling, ruling, (given, rules, edges) => {
      const placed = place(given, rules, edges);
      expect(placed.flatMap(({ parts }) => parts.map((part) => given.indexOf(part))).sort()).toEqual(
        [...given.keys()].sort(),
      );
      const [width, height] = ['columns', 'rows'].map((axis) => 1 + Math.max(...placed.map((cell) => cell[axis][1])));
      const areas = placed.map(({ columns, rows }) => (columns[1] - columns[0] + 1) * (rows[1] - rows[0] + 1));
      expect(areas.reduce((a, b) => a + b)).toBe(width * height);
    }),
    { numRuns: 300 },
  );
});

test('a sparse column keeps its place, and a wrapped cell stays in its row', () => {
  const head = [cellAt([0, 0, 40, 10]), cellAt([100, 0, 140, 10]), cellAt([200, 0, 240, 10])];
  const [wrapped, paidOut] = [cellAt([0, 14, 70, 36]), cellAt([120, 26, 140, 36])];
  const [label, paidIn] = [cellAt([0, 40, 50, 50]), cellAt([220, 40, 240, 50])];
  const placed = place([...head, wrapped, paidOut, label, paidIn]);
  expect(placeOf(placed, paidOut)).toMatchObject({ columns: [1, 1], rows: [1, 1] });
  expect(placeOf(placed, paidIn)).toMatchObject({ columns: [2, 2], rows: [2, 2] });
});

test.each([
  [0.9, [1, 3]],
  [0.05, [2, 2]],
])('a centred heading with a chance of %f to span covers the columns %j', (chance, columns) => {
  const heading = cellAt([205, 0, 235, 10], [chance, 0]);
  const row = [0, 100, 200, 300].map((x) => cellAt([x, 14, x + 40, 24]));
  const under = [cellAt([60, 28, 70, 38])];
  expect(
    placeOf(
      placeCells([heading, ...row, ...under], [apart(allPairs(row)), apart([[heading, row[2]]])], UNRULED, SIZE),
      heading,
    ).columns,
  ).toEqual(columns);
});

test('a heading at the left of its columns spans those whose cells say so', () => {
  const heading = cellAt([100, 0, 130, 10], [0.9, 0]);
  const row = [-100, 100, 200, 300].map((x) => cellAt([x, 14, x + 40, 24]));
  const under = row.map((cell, at) => ({ pair: [cell, heading], logit: at === 1 || at === 2 ? 3 : -3 }));
  const votes = [[...apart(allPairs(row)), ...under], apart([[heading, row[1]]])];
  expect(placeOf(placeCells([heading, ...row], votes, UNRULED, SIZE), heading).columns).toEqual([1, 2]);
});

test('two edges of fills in one gap make no blank column, and two rules do', () => {
  const cells = [0, 14].flatMap((y) => [cellAt([0, y, 40, y + 10]), cellAt([100, y, 140, y + 10])]);
  const lines = { across: [], down: [55, 85].map((x) => [x, -2, x + 1, 26]) };
  expect(place(cells, NO_RULES, lines)).toHaveLength(4);
  expect(place(cells, lines)).toHaveLength(6);
});
