// What is done to less than a region, or to more.
import { expect, test } from 'vitest';
import { markChecked } from '../../server/markdown/edits/corrections';
import { exportRegion } from '../../server/markdown/edits/export';
import { joinedText } from '../../server/markdown/edits/joinedText';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { typingPlace } from '../../server/markdown/edits/typingPlace';
import { laidOutPage, doubting, set, tables, written } from '../support/pages';

const threePages = (table) => [
  laidOutPage(1, [set(table('Site | Rain', 'Ridge | 12'), 0.7, 0.9)]),
  laidOutPage(2, [set(table('Site | Rain', 'Mill | 7'), 0.1, 0.9)]),
  laidOutPage(3, [set(table('Site | Rain', 'Weir | 9'), 0.1, 0.2), set(table('Other | Table', 'x | 1'), 0.5, 0.6)]),
];

function copier(pages, { type = (text) => text, ...options } = {}) {
  const snapshot = written(pages, options);
  const map = new SourceMap({ ...snapshot, text: type(snapshot.text) });
  return (id, format) => exportRegion(joinedText(map, map.find(id).region), format);
}

test.each([
  ['pipes', false],
  ['pipes', true],
  ['html', false],
  ['html', true],
])('a joined table of %s is copied whole from each part (page markers: %s)', (style, pageMarkers) => {
  const copy = copier(threePages(tables[style]), { pageMarkers, type: (text) => text.replace('Mill', 'Mull') });
  for (const id of ['p1r1', 'p2r1', 'p3r1']) {
    expect(copy(id, 'csv')).toBe('Site,Rain\r\nRidge,12\r\nMull,7\r\nWeir,9\r\n');
    expect(copy(id, 'markdown')).toBe(tables[style]('Site | Rain', 'Ridge | 12', 'Mull | 7', 'Weir | 9'));
    expect(copy(id, 'latex')).toContain('Site & Rain \\\\\nRidge & 12 \\\\\nMull & 7 \\\\\nWeir & 9 \\\\\n');
  }
  expect(copy('p3r2', 'csv')).toBe('Other,Table\r\nx,1\r\n');
});

test.each([
  ['| Mill | 7 |\n', '', 'Ridge,12\r\nWeir,9'],
  ['| Mill | 7 |\n', '$&| Ford | 3 |\n', 'Ridge,12\r\nMill,7\r\nFord,3\r\nWeir,9'],
  ['| Weir | 9 |\n', '$&| Total | 28 |\n', 'Ridge,12\r\nMill,7\r\nWeir,9\r\nTotal,28'],
])('and with the rows that the user has deleted or added: %#', (from, to, rows) => {
  const copy = copier(threePages(tables.pipes), { type: (text) => text.replace(from, to) });
  expect(copy('p1r1', 'csv')).toBe(`Site,Rain\r\n${rows}\r\n`);
});

test("a joined paragraph is copied whole, and a list's item alone", () => {
  const pages = [
    laidOutPage(1, [set('The keeper read the gauge each morn-', 0.7, 0.8)]),
    laidOutPage(2, [set('ing at 6 sharp.', 0.15, 0.25), set('- One.', 0.78, 0.8, { room: 20 })]),
    laidOutPage(3, [set('- Two.', 0.15, 0.17)]),
  ];
  const copy = copier(pages, { pageMarkers: true });
  expect(['p2r1', 'p3r1'].map((id) => copy(id, 'markdown'))).toEqual([
    'The keeper read the gauge each morning at 6 sharp.',
    '- Two.',
  ]);
});

function doubtfulTable(style) {
  const markdown = tables[style]('Site | Rain', 'A \\| B | 12', 'Mill | 87 mm');
  const flags = ['12', '87'].flatMap((text) => doubting(markdown, text, '0').flags);
  return new SourceMap(written([laidOutPage(1, [set('Before.', 0.1, 0.2), set(markdown, 0.3, 0.5, { flags })])]));
}

test.each(['pipes', 'html'])('typing starts on the flag or the cell that was pointed at, in a table of %s', (style) => {
  const map = doubtfulTable(style);
  const selected = (spot, id = 'p1r2') => map.slice(typingPlace(map, map.find(id).region, spot));
  expect([{ flag: 1 }, { cell: 5 }, { cell: 4 }, { cell: 0 }, {}].map((spot) => selected(spot))).toEqual([
    '87',
    '87',
    'Mill',
    'Site',
    '12',
  ]);
  expect(selected({}, 'p1r1')).toBe('');
});

test("to check one cell leaves the table's other flags", () => {
  const left = (flag) => markChecked(doubtfulTable('pipes'), 'p1r2', flag).pages[0].regions[1].flags;
  expect([0, [1], [0, 1]].map((flag) => left(flag).map(({ span }) => span.text))).toEqual([['87'], ['12'], []]);
});
