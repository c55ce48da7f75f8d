import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gridOf } from '../../server/core/block';
import { tableMarkdown } from '../../server/markdown/table';
import { textOf } from '../../server/core/block';
import { inlineMaths } from '../../server/text/text';
import { plainText } from '../../server/models/markup/inline';
import { bareLatex, parseMarkdown, parseRegion } from '../../server/models/markup/markdown';

const texts = ({ rows }) => rows.map((row) => row.map(({ text }) => text));

test.each([
  ['**Bold** and *slanted*, R&amp;D<br>next', 'Bold and slanted, R&D next'],
  ['$a_1 * b_2$, $ x $ and \\(y<z\\)', `${inlineMaths('a_1 * b_2')}, ${inlineMaths('x')} and ${inlineMaths('y<z')}`],
  ['H<sub>2</sub>O and Smith$^{1,2}$', 'H$_{2}$O and Smith$^{1,2}$'],
  ['第一\n第二 ![](a.png)', '第一第二'],
  ['a \uFDD0forged\uFDD1 formula', 'a forged formula'],
])('inline markup is read: %s', (source, text) => expect(plainText(source)).toBe(text));

test.each([
  '$5 to $6, or $7-$8',
  '$ 5 or $ 6',
  '2*3*4 and __init__',
  'List<String> and <script>alert(1)</script> <a@b.org>',
  '[1]: Smith [2](b)',
])('what is printed stays: %s', (text) => expect(parseMarkdown(text)).toEqual([{ kind: 'text', text, flags: [] }]));

test('a page gives each kind of block, in order', () => {
  const page = [
    '# Rain',
    '### Gauges',
    'So\n$$\na = b\n\n- c\n$$\nholds.',
    '3. three\n   - inner\n- [x] done',
    '```sh\necho $$ <table> $$\n```',
    '| a | b |\n|---|---|\n| 1 | 2 |',
    '\\[ x^2',
  ];
  expect(parseMarkdown(page.join('\n\n'))).toMatchObject([
    { kind: 'title', text: 'Rain' },
    { kind: 'heading', text: 'Gauges', level: 2 },
    { kind: 'text', text: 'So' },
    { kind: 'formula', text: 'a = b - c' },
    { kind: 'text', text: 'holds.' },
    { kind: 'list', text: 'three', depth: 0, number: 3 },
    { kind: 'list', text: 'inner', depth: 1 },
    { kind: 'checkbox', text: 'done', checked: true },
    { kind: 'code', text: 'echo $$ <table> $$', language: 'sh' },
    {
      kind: 'table',
      rows: [
        [{ text: 'a', header: true }, {}],
        [{ text: '1', header: false }, {}],
      ],
    },
    { kind: 'formula', text: 'x^2' },
  ]);
});

test('an HTML table keeps its spans, its caption, and the brackets and tables in its cells', () => {
  const [caption, table, after] = parseMarkdown(
    '<table><caption>Sums</caption><tr><th rowspan="2">a<b</th><td colspan=2>$x<y$ &lt;i&gt;</td></tr>\n\n' +
      '<tr><td><table><tr><td>in</td><td>ner</td></tr></table></td><td>d</td></tr></table>After',
  );
  expect([caption.text, after.text]).toEqual(['Sums', 'After']);
  expect(texts(table)).toEqual([
    ['a<b', `${inlineMaths('x<y')} <i>`],
    ['in ner', 'd'],
  ]);
  expect(table).toMatchObject({
    rows: [
      [{ rowSpan: 2, header: true }, { columnSpan: 2 }],
      [{}, {}],
    ],
    flags: [],
  });
});

test('a table that is cut short keeps its text, and is padded and flagged', () => {
  const table = parseRegion('table', '<table><tr><td>a</td><td>b</td></tr><tr><td>c</t');
  expect(texts(table)).toEqual([
    ['a', 'b'],
    ['c', ''],
  ]);
  expect(table.flags).toMatchObject([{ code: 'malformed' }]);
  expect(texts(parseRegion('table', '| a |\n|---|\n| 1 | 2 |'))).toEqual([
    ['a', ''],
    ['1', '2'],
  ]);
});

test('a region of a known kind is one block', () => {
  expect(parseRegion('heading', '## 2. Method')).toMatchObject({ kind: 'heading', text: '2. Method', level: 1 });
  expect(parseRegion('text', '1999. It rained.')).toMatchObject({ kind: 'text', text: '1999. It rained.' });
  expect(parseRegion('table', 'No grid')).toMatchObject({ kind: 'text', text: 'No grid' });
  expect(['$$a$$', '\\[ a \\]', '$a$', '\\(a\\)', 'a'].map(bareLatex)).toEqual(Array(5).fill('a'));
  expect(bareLatex('\\[a \\\\[2pt] b\\] \\[c\\]')).toBe('\\begin{gathered} a \\\\[2pt] b \\\\ c \\end{gathered}');
});

test('any table comes back from its HTML', () => {
  const text = fc.stringMatching(/^[a-z<>&]{0,5}$/);
  const row = fc.array(fc.record({ text, header: fc.boolean() }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 3 }), (cells) => {
      const rows = cells.map((own) => own.map((cell) => ({ ...cell, rowSpan: 1, columnSpan: 1 })));
      expect(parseRegion('table', tableMarkdown(rows, true).text)).toEqual({ kind: 'table', rows, flags: [] });
    }),
  );
});

test('any jumble of markup gives full grids, and loses no word', () => {
  const marks =
    '<table>,</table>,<tr>,</tr>,<td>,</td>,<td rowspan=2>,<th colspan="3">,<caption>,<thead>,<sup>,</sup>,$,$$,\\[,\\],\\(,\\),**,*,_,`,# ,- ,1. ,> ,\n,\n\n,\n```\n,&,|,\n|-|\n, ';
  const piece = fc.oneof(fc.constantFrom(...marks.split(',')), fc.constant(' Qz '));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      const parsed = parseMarkdown(pieces.join(''));
      const count = (text) => text.split('Qz').length;
      expect(count(parsed.map((part) => textOf(part) + (part.language ?? '')).join())).toBe(count(pieces.join('')));
      for (const { rows } of parsed) if (rows) expect(gridOf(rows).flat()).not.toContain(undefined);
      for (const kind of ['table', 'figure', 'list', 'code', 'formula']) parseRegion(kind, pieces.join(''));
    }),
  );
});
