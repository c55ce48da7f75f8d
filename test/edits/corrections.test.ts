import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { markChecked, putReading, takeOther } from '../../server/markdown/edits/corrections';
import { exportRegion, plainText } from '../../server/markdown/edits/export';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { doubting, pageOf, textOfPages } from '../support/pages';

const mapOf = (...regions) => new SourceMap({ pages: [pageOf(1, regions)], text: textOfPages([pageOf(1, regions)]) });

test.each([
  [doubting('Pay 1,250 now.', '1,250', '1,260'), 'Pay 1,260 now.'],
  [doubting('Pay the the sum.', 'the', ''), 'Pay the sum.'],
  [doubting('Xx # 1 is out', 'Xx', ''), '\\# 1 is out'],
  [doubting('l. Then', 'l', '1'), '1\\. Then'],
  [doubting('- l. Then', 'l', '1'), '- 1\\. Then'],
  [doubting('Use \\<th> or x', 'x', '[a](b)'), 'Use \\<th> or [a\\](b)'],
  [doubting('See Figure below.', 'Figure', 'Figure 3'), 'See Figure 3 below.'],
  [doubting('| a | 1 |\n| --- | --- |', '1', '|'), '| a | \\| |\n| --- | --- |'],
  [doubting('<table>\n  <tr>\n    <td>1</td>', '1', '<b>'), '<table>\n  <tr>\n    <td>&lt;b&gt;</td>'],
  [{ ...doubting('```\nx\n```', 'x', '```'), kind: 'code' }, '````\n```\n````'],
])('the other reading takes the place of the span, and of its flag: %#', (region, expected) => {
  const { text, pages } = takeOther(mapOf(region), 'p1r1', 0);
  expect([text, pages[0].regions[0].flags]).toEqual([`${expected}\n`, []]);
});

test('the other reading never becomes a tag or a link', () => {
  const other = fc
    .array(fc.constantFrom(...'script > < [ ] ( ) a : command:x ! \\ &'.split(' ')), { maxLength: 6 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(
      fc.constantFrom('x <5cript> y', '[a]5cript(b)', '[a]5cript b)', '5cript(b)', '5cript b>'),
      other,
      (markdown, text) => {
        const html = new MarkdownIt({ html: true }).render(
          takeOther(mapOf(doubting(markdown, '5cript', text)), 'p1r1').text,
        );
        expect(html.replace(/<\/?p>/g, '')).not.toContain('<');
      },
    ),
    { numRuns: 2000 },
  );
});

test('a check changes no text', () => {
  const map = mapOf(doubting('Pay 1,250 now.', '1,250', '1,260'));
  expect(markChecked(map, 'p1r1', 0)).toMatchObject({
    text: map.text,
    pages: [{ regions: [{ flags: [], corrected: true, reader: 'model' }] }],
  });
});

test('a reading goes in its place, parted from a list, and takes the regions under it', () => {
  const map = mapOf('- one', '- two', '- three');
  const [page] = map.pages;
  const read = (box, markdown) => [{ ...pageOf(1, [markdown]).regions[0], id: 'p1r9', box }];
  expect(putReading(map, page, read(page.regions[1].box, 'two'), page.regions[1]).text).toBe(
    '- one\n\ntwo\n\n- three\n',
  );
  expect(putReading(map, page, read([0, 0.045, 1, 0.2], 'Both'), undefined, page.regions.slice(1)).text).toBe(
    '- one\n\nBoth\n',
  );
  expect(putReading(map, page, read([0, 0.5, 1, 0.6], 'Below')).text).toBe(`${map.text}\nBelow\n`);
});

test('a table as CSV and LaTeX, with its spans, and with cells that a spreadsheet would run made inert', () => {
  const spanned =
    '<table>\n  <tr>\n    <th colspan="2">A &amp; B</th>\n  </tr>\n  <tr>\n    <td>$x_1$</td>\n    <td>5%</td>\n  </tr>\n</table>';
  expect(exportRegion(spanned, 'csv')).toBe('A & B,\r\n$x_1$,5%\r\n');
  expect(exportRegion(spanned, 'latex')).toBe(
    '\\begin{tabular}{ll}\n\\multicolumn{2}{c}{A \\& B} \\\\\n$x_1$ & 5\\% \\\\\n\\end{tabular}',
  );
  expect(exportRegion('| =SUM(A1) | -1.5 |\n| --- | --- |\n| a, "b" | \\| |', 'csv')).toBe(
    `'=SUM(A1),-1.5\r\n"a, ""b""",|\r\n`,
  );
  expect(() => exportRegion('Prose', 'csv')).toThrow('not a table');
});

test('formulas, prose and code in the other formats', () => {
  expect(exportRegion('$$\\frac{a}{b}$$', 'latex')).toBe('\\frac{a}{b}');
  expect(exportRegion('Costs \\$5 & $a*b*c$', 'latex')).toBe('Costs \\$5 \\& $a*b*c$');
  expect(exportRegion('Pay ~~200~~ 350', 'latex')).toBe('Pay \\sout{200} 350');
  expect(['## A \\<b>', '- item', '```py\n  x = 1\n```'].map(plainText)).toEqual(['A <b>', '- item', '  x = 1']);
});
