import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filesOf } from '../../bench/documents';
import { scoreTables } from '../../bench/score/icdar';
import { passes } from '../../bench/score/olmocr';
import { indelSimilarity } from '../../bench/score/overlap';
import { scoreDocument } from '../../bench/score/readoc';
import { folderWith } from '../support/files';

const PAGE = 'Journal of Rain\n\nThe **gauges** are “read” daily.\n\nThen $\\dfrac{a}{b} \\le c$ holds.';

test.each([
  [{ type: 'present', text: 'gauges are "read"' }, true],
  [{ type: 'present', text: 'gouges are', max_diffs: 0 }, false],
  [{ type: 'present', text: 'gouges are', max_diffs: 2 }, true],
  [{ type: 'absent', text: 'journal of rain', case_sensitive: false }, false],
  [{ type: 'absent', text: 'Journal', last_n: 20 }, true],
  [{ type: 'order', before: 'The gauges', after: 'holds' }, true],
  [{ type: 'order', before: 'holds', after: 'The gauges' }, false],
  [{ type: 'order', before: 'The gauges', after: 'The gauges', max_diffs: 2 }, false],
  [{ type: 'math', text: '\\frac ab \\leq c.' }, true],
  [{ type: 'math', text: '\\frac ba' }, false],
])('the test %j gives %s', (own, result) => expect(passes(own, PAGE)).toBe(result));

test('passing over windows by their letters misses no match', () => {
  const letters = (minLength, maxLength) => fc.string({ unit: fc.constantFrom(...'abc'), minLength, maxLength });
  fc.assert(
    fc.property(letters(4, 8), letters(8, 20), fc.nat(2), (text, page, slack) => {
      const ends = Array.from({ length: page.length + text.length - 1 }, (_, at) => at + 1);
      const best = Math.max(
        ...ends.map((end) => indelSimilarity(text, page.slice(Math.max(0, end - text.length), end))),
      );
      const isFound = (100 * best) / 100 >= 1 - slack / text.length;
      expect(passes({ type: 'present', text, max_diffs: slack }, page)).toBe(isFound);
    }),
  );
});

test("a table scores by its cells' neighbours, and a span is related to each cell under it", () => {
  const cell = (row, column, text, more = '') =>
    `<cell start-row="${row}" start-col="${column}" ${more}><content>${text}</content></cell>`;
  const label = `<table><region>${cell(0, 0, 'R &amp; D', 'end-col="1"')}${cell(1, 0, '1')}${cell(1, 1, '2')}</region></table>`;
  const spanning = '<table><tr><th colspan="2">R & D</th></tr><tr><td>1</td><td>2</td></tr></table>';
  expect(scoreTables(label, spanning)).toEqual({ cells: 1 });
  expect(scoreTables(label, '| R & D | |\n| --- | --- |\n| 1 | 2 |')).toEqual({ cells: (2 * 2) / (3 + 2) });
});

test('a document scores by its words, its outline and its code', () => {
  const label = '## 1 Rain\n\n### Gauges\n\n```\nread all\nsum up\n```';
  expect(scoreDocument(label, '## Rain\n\n## Gauges\n\n```\nread  all\n```')).toEqual({
    text: expect.closeTo((2 * 4) / (6 + 4)),
    outline: 0.5,
    code: 2 / 3,
  });
});

test('the pages of one document are in one part', () => {
  const names = ['1_pg10', '1_pg19', '2a_pg1', '2b_pg1', 'us-002', 'us-004'];
  const folder = folderWith(Object.fromEntries(names.map((name) => [join('pdfs', `${name}.pdf`), ''])));
  expect(filesOf(folder).map(({ index }) => index)).toEqual([0, 0, 1, 1, 2, 3]);
});
