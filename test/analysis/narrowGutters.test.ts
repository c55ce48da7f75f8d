import { expect, test } from 'vitest';
import { narrowGutters } from '../../server/extract/ocr/narrowGutters';
import { lineAt } from '../support/analysis';

const WORDS = 'ferry harbour pier tide gull rope deck mast crew buoy fog anchor cargo'.split(' ');
const wordAt = (at) => WORDS[at % WORDS.length];

/** Two columns, of which the first ends at x = 400 and the second starts half an em after it. */
function columnsOf(count, textOf) {
  return Array.from({ length: count }, (_, row) => {
    const text = textOf(row);
    const width = lineAt(0, 0, text).box[2];
    return [lineAt(400 - width, 100 + 24 * row, text), lineAt(410, 100 + 24 * row, text)];
  }).flat();
}
const prose = (row) => [0, 3, 5, 8].map((step) => wordAt(row + step)).join(' ');

test('a gutter as narrow as a space gets a rule along all its rows', () => {
  const [rule, ...others] = narrowGutters(columnsOf(14, prose));
  expect(others).toEqual([]);
  expect([rule[0] > 400, rule[2] < 410, rule[1] <= 100, rule[3] >= 432]).toEqual([true, true, true, true]);
});

test('the rule stops under a headline that crosses it', () => {
  const headline = lineAt(350, 60, 'Shipbuilding');
  expect(narrowGutters([headline, ...columnsOf(14, prose)])[0][1]).toBe(headline.box[3]);
});

test.each([
  ['a few rows', columnsOf(6, prose)],
  ['rows that repeat their words', columnsOf(14, () => prose(0))],
  ['numbers', columnsOf(14, (row) => `${100 + row} ${200 + row} ${300 + row} ${400 + row}`)],
])('the spaces of %s are no gutter', (_, lines) => expect(narrowGutters(lines)).toEqual([]));
