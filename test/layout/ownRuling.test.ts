import { expect, test } from 'vitest';
import { clearOf, rulingIn, typedRulesAmong } from '../../server/layout/tables/ownRuling';
import { lineAt } from '../support/analysis';

const SIZE = 10;

test('a rule keeps its own place where the edge of a fill has thickened it', () => {
  const [rule, thickened, edge] = [
    [50, 0, 51, 90],
    [50, 0, 57, 90],
    [120, 0, 122, 90],
  ];
  const graph = {
    ruling: { across: [], down: [thickened, edge] },
    page: { rules: { across: [], down: [rule] } },
    body: { size: SIZE },
  };
  const { drawn, edges } = rulingIn([0, 0, 200, 90], graph);
  expect([drawn.down, edges.down]).toEqual([[rule], [edge]]);
});

test('the edge of a fill that cuts through text is left out', () => {
  const [through, under] = [15, 21].map((y) => [0, y - 1, 100, y + 1]);
  const ruling = { drawn: { across: [], down: [] }, edges: { across: [through, under], down: [] } };
  expect(clearOf([{ box: [10, 10, 60, 20] }], ruling, SIZE).edges.across).toEqual([under]);
});

test('a row of dashes is a rule, and dashes beside a label are a missing value', () => {
  const lines = [lineAt(0, 0, '-----'), lineAt(300, 0, '====='), lineAt(0, 60, 'Mill'), lineAt(300, 60, '---')];
  const nodes = lines.map((line) => ({ line, box: line.box }));
  expect(typedRulesAmong([0, 1, 2, 3], { nodes })).toEqual([0, 1]);
  expect(typedRulesAmong([0, 1], { nodes })).toEqual([]);
});

test('a row of lone signs is a row of values', () => {
  const nodes = [lineAt(0, 0, 'Mill'), lineAt(0, 60, '– – –'), lineAt(0, 120, '+ + +')].map((line) => ({
    line,
    box: line.box,
  }));
  expect(typedRulesAmong([0, 1, 2], { nodes })).toEqual([]);
});
