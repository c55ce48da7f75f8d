// What the tasks make of a page's printed words.
import { expect, test } from 'vitest';
import { checkNumbers } from '../../server/tasks/chartNumbers';
import { FieldFinder } from '../../server/tasks/fields/byLabels';
import { pageTextOf } from '../../server/tasks/pageText';
import { lineAt, analyseWith } from '../support/analysis';

const pageOf = (...texts) => pageTextOf(1, analyseWith(texts.map(([x, y, text]) => lineAt(x, y, text))));

async function chartWith(...values) {
  const page = await pageOf([100, 100, '87'], [300, 400, '55'], [500, 250, '81']);
  const { rows, flags } = checkNumbers([['', 'Value'], ...values.map((value) => ['Figs', value])], page);
  return [rows.slice(1).map(([, value]) => value), flags.map(({ message }) => message)];
}

test("a chart's estimates give way to the printed numbers near them, and to no other", async () => {
  expect(await chartWith('87.1', '54.9%', '81')).toEqual([['87', '55%', '81'], []]);
  expect(await chartWith('87', '55', '70')).toEqual([
    ['87', '55', '70'],
    ['Not found in print: "70". The chart also has "81".'],
  ]);
});

test('a printed value that the model leaves out is flagged', async () => {
  expect(await chartWith('87', '55')).toEqual([['87', '55'], ['The chart also has "81".']]);
});

test.each(['… 2,282.68', '. 2,282.68', '..2,282.68', '2,282.68|'])(
  'the end of a leader or a rule is no part of %j',
  async (value) => {
    const finder = new FieldFinder(['Tax']);
    finder.add(await pageOf([100, 100, 'Tax'], [400, 100, value]));
    expect(finder.field('Tax').value).toBe('2,282.68');
  },
);

async function fieldsOn(names, ...texts) {
  const finder = new FieldFinder(names);
  finder.add(await pageOf(...texts));
  return names.map((name) => finder.field(name).value);
}

test('a blank field does not take the unknown label under it for its value', async () => {
  const rows = [
    [100, 100, 'Project ..........'],
    [100, 124, 'Carrier .......... Night post'],
  ];
  expect(await fieldsOn(['Project'], ...rows)).toEqual([null]);
});

test('two rows whose labels make a known label stay two fields', async () => {
  const rows = [
    [100, 100, 'Email'],
    [400, 100, 'None given'],
    [100, 150, 'Address'],
    [400, 150, 'The Old Granary'],
  ];
  expect(await fieldsOn(['Email', 'Address'], ...rows)).toEqual(['None given', 'The Old Granary']);
});
