import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seeded } from '../../bench/pages/random';
import { bodyOf } from '../../server/core/style';
import { graphOf, LINK_FEATURES, NODE_FEATURES } from '../../server/layout/graph/graph';
import { linkFeatures } from '../../server/layout/graph/linkFeatures';
import { NONE, SLOT, SLOTS } from '../../server/layout/graph/neighbours';
import { placeFeatures } from '../../server/layout/graph/placeFeatures';
import { textFeatures } from '../../server/layout/graph/textFeatures';
import { denseLayers } from '../../server/layout/network/dense';
import { NODE_KINDS } from '../../server/layout/network/outputs';
import { loadNetwork } from '../../server/layout/shippedDetector';
import { analyseWith, lineAt } from '../support/analysis';
import { ROOT } from '../support/files';

const WEIGHTS = join(ROOT, 'trained/layout/model.safetensors');
const grid = () =>
  analyseWith(
    [0, 1, 2].flatMap((row) =>
      [0, 1].map((column) => lineAt(100 + 300 * column, 100 + 30 * row, `cell ${row}${column}`)),
    ),
  ).primitives;

test.each([1, 3, 64, 131])('the kernel gives the plain product for %i rows, from inputs side by side', (rows) => {
  const random = seeded(rows);
  const numbers = (length) => Float32Array.from({ length }, () => random() - 0.5);
  const [left, right, outputs] = [5, 14, 24];
  const tensors = { 'layer.weight': numbers(outputs * (left + right)), 'layer.bias': numbers(outputs) };
  const dense = denseLayers({ shape: () => [outputs, left + right], floats: (name) => tensors[name] });
  const [a, b] = [numbers(rows * left), numbers(rows * right)];
  const [plain, rectified] = [dense('layer'), dense('layer', 'relu')].map((layer) => layer(a, b));

  expect(plain).toHaveLength(rows * outputs);
  plain.forEach((value, at) => {
    const [row, output] = [Math.floor(at / outputs), at % outputs];
    const inputs = [...a.subarray(row * left, (row + 1) * left), ...b.subarray(row * right, (row + 1) * right)];
    const products = inputs.map((input, column) => input * tensors['layer.weight'][output * inputs.length + column]);
    expect(value).toBeCloseTo(
      products.reduce((total, product) => total + product, tensors['layer.bias'][output]),
      4,
    );
    expect(rectified[at]).toBe(Math.max(0, value));
  });
});

test('the features fit their rows', () => {
  const { page, nodes, neighbours, enclosures } = graphOf(grid());
  const body = bodyOf(page.lines);
  const ofNode = [textFeatures(nodes[0], body), placeFeatures(page, nodes, body)(nodes[0], enclosures[0])];
  expect(ofNode.flatMap(Object.keys).length).toBeLessThanOrEqual(NODE_FEATURES);
  expect(Object.keys(linkFeatures(nodes, neighbours, enclosures)(0, 1))).toHaveLength(LINK_FEATURES);
});

test('a cell has its neighbours in its row and in its column', () => {
  const { neighbours } = graphOf(grid());
  const of = (node, slot) => neighbours[node * SLOTS + SLOT[slot]];
  expect(['left', 'right', 'above', 'below'].map((slot) => of(2, slot))).toEqual([NONE, 3, 0, 4]);
});

test('the shipped network is small, and gives each node probabilities that add up to 1', () => {
  expect(statSync(WEIGHTS).size).toBeLessThan(5e6);
  const graph = graphOf(grid());
  const prediction = loadNetwork(WEIGHTS)(graph);
  for (const node of graph.nodes.keys())
    expect(NODE_KINDS.reduce((total, kind) => total + Math.exp(prediction.kind(node, kind)), 0)).toBeCloseTo(1, 4);
});
