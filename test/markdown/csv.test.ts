import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvOf, CsvTables } from '../../server/markdown/csv';
import { laidOutPage, set, tables, written } from '../support/pages';

const { pipes, html } = tables;

function filesOf(...regions) {
  const { pages } = written(
    regions.map((own, at) => laidOutPage(at + 1, own)),
    { pageMarkers: true },
  );
  const csv = new CsvTables();
  const files = [...pages.flatMap((page) => csv.add(page)), ...csv.end()];
  return Object.fromEntries(files.map(({ name, content }) => [name, content]));
}

test.each([pipes, html])('a table over three pages is one file with one header, and the next has its own', (form) => {
  const head = 'Site | Rain';
  expect(
    filesOf(
      [set(form(head, 'Ridge | 12'), 0.7, 0.8)],
      [set(form(head, 'Mill | 7', 'Mill | 7'), 0.15, 0.8)],
      [
        set(form('Weir | 9', 'Ford | 3'), 0.15, 0.25),
        set('Then came the autumn.', 0.3, 0.4),
        set(form('Name | Age', 'Ann | 40'), 0.5, 0.6),
      ],
    ),
  ).toEqual({
    'p1r1.csv': '\uFEFFSite,Rain\r\nRidge,12\r\nMill,7\r\nMill,7\r\nWeir,9\r\nFord,3\r\n',
    'p3r3.csv': '\uFEFFName,Age\r\nAnn,40\r\n',
  });
});

test('a pipe stays in its cell, and a cell that spans keeps the columns in line', () => {
  const spanning =
    '<table>\n<tr><th colspan="2">Both</th><th>C</th></tr>\n<tr><td>1</td><td>2</td><td>3</td></tr>\n</table>';
  const regions = ['| a \\| b | "c" |\n| --- | --- |\n| -5 | -x |', spanning].map((markdown, at) => ({
    id: `p1r${at + 1}`,
    kind: 'table',
    markdown,
  }));
  const csv = new CsvTables();
  expect([...csv.add({ number: 1, regions }), ...csv.end()].map(({ content }) => content.slice(1))).toEqual([
    'a | b,"""c"""\r\n-5,\'-x\r\n',
    'Both,,C\r\n1,2,3\r\n',
  ]);
});

test('no cell starts a formula, whether commas or semicolons part them', () =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'=+-@;"A1(') }), (text) => {
      const field = csvOf([[text]]).trimEnd();
      const cell = field.startsWith('"') ? field.slice(1, -1).replaceAll('""', '"') : field;
      expect(cell.replaceAll("'", '')).toBe(text);
      for (const part of cell.split(';')) expect(part).not.toMatch(/^[=@]|^[+-].*[^\d]/);
    }),
  ));

test('a signed amount stays a number, and what could name a cell or work out a sum does not', () => {
  const firstOf = (text) => csvOf([[text]]).replace(/^"/, '')[0];
  const amounts = ['-$12.00', '-€1,200.50', '+£5', '-12,00 €', '-1 234,50', "-1'200.00 CHF", '- $3', '-4.5%'];
  expect(amounts.filter((text) => firstOf(text) === "'")).toEqual([]);
  const formulas = ['-$A$1', '-R$12', '-$12+1', '-$1:$2', '-2+3', '-$12|x', '+44 20 7946 0000', '-$SUM(1)'];
  expect(formulas.filter((text) => firstOf(text) !== "'")).toEqual([]);
});
