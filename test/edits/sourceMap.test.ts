import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { doubting, pageOf, somePages, textOfPages } from '../support/pages';

const current = (pages, text) => {
  const map = new SourceMap({ pages, text });
  return pages.flatMap(({ regions }) => regions.map((region) => map.current(region)));
};
const textsAfter = (regions, edit) => {
  const pages = [pageOf(1, regions)];
  return current(pages, edit(textOfPages(pages))).map(({ markdown }) => markdown);
};

test('in an unchanged file, every region is itself', () => {
  fc.assert(
    fc.property(somePages, (pages) => {
      expect(current(pages, textOfPages(pages))).toEqual(pages.flatMap(({ regions }) => regions));
    }),
  );
});

test('whatever is typed, the segments hold all of the text, each character once', () => {
  const edit = fc.tuple(fc.nat(400), fc.nat(40), fc.constantFrom('', '\n', '\n\n', 'x', '\n- new\n', '\n\nrain\n\n'));
  fc.assert(
    fc.property(somePages, fc.array(edit, { maxLength: 5 }), (pages, edits) => {
      const text = edits.reduce(
        (old, [at, cut, typed]) => old.slice(0, at) + typed + old.slice(at + cut),
        textOfPages(pages),
      );
      const map = new SourceMap({ pages, text });
      expect(
        map.segments
          .map((segment) => map.slice(segment))
          .join('')
          .replace(/\s/g, ''),
      ).toBe(text.replace(/\s/g, ''));
    }),
  );
});

test.each([
  ['a word is changed', (text) => text.replace('second', '2nd'), ['One here.', 'The 2nd paragraph.', 'Last of all.']],
  [
    'it is rewritten',
    (text) => text.replace('The second paragraph.', 'Wholly new'),
    ['One here.', 'Wholly new', 'Last of all.'],
  ],
  ['it is deleted', (text) => text.replace('The second paragraph.\n\n', ''), ['One here.', '', 'Last of all.']],
  [
    'it is wrapped',
    (text) => text.replace('second ', 'second\n'),
    ['One here.', 'The second\nparagraph.', 'Last of all.'],
  ],
  [
    'it is moved',
    () => 'Last of all.\n\nOne here.\n\nThe second paragraph.\n',
    ['One here.', 'The second paragraph.', 'Last of all.'],
  ],
  [
    'a note stands before an edit',
    (text) => text.replace('The second', 'My own note\n\nThe 2nd'),
    ['One here.', 'The 2nd paragraph.', 'Last of all.'],
  ],
])('a region keeps its link when %s', (_, edit, expected) => {
  expect(textsAfter(['One here.', 'The second paragraph.', 'Last of all.'], edit)).toEqual(expected);
});

test('a new row belongs to its table, and one of two equal regions can be edited', () => {
  expect(textsAfter(['| a |\n| --- |', 'End'], (text) => text.replace('- |', '- |\n| b |'))).toEqual([
    '| a |\n| --- |\n| b |',
    'End',
  ]);
  expect(textsAfter(['Same line', 'Middle', 'Same line'], (text) => text.replace(/line\n$/, 'row\n'))).toEqual([
    'Same line',
    'Middle',
    'Same row',
  ]);
});

test('a flag moves with its span, and goes when the span is changed', () => {
  const pages = [pageOf(1, [doubting('Pay 1,250 by May.', '1,250', '1,260')])];
  expect(current(pages, 'Please pay 1,250 by May.')[0]).toMatchObject({
    reader: 'user',
    flags: [{ span: { start: 11, end: 16 } }],
  });
  for (const text of ['Pay 1,260 by May.', 'Pay 11,250 by May.']) expect(current(pages, text)[0].flags).toEqual([]);
});

test('text that is typed where nothing was read settles that flag', () => {
  const pages = [pageOf(1, ['Above', { markdown: '', flags: [{ code: 'omitted', message: 'Not read.' }] }, 'Below'])];
  expect(current(pages, 'Above\n\nBelow\n')[1].flags).toHaveLength(1);
  expect(current(pages, 'Above\n\nTyped\n\nBelow\n')[1]).toMatchObject({ markdown: 'Typed', flags: [] });
});

test('furniture is a deletion only where the file was written with it', () => {
  const pages = [
    pageOf(1, [{ kind: 'header', markdown: 'Head', leftOut: true }, 'Body', { kind: 'footer', markdown: '7' }]),
  ];
  expect(current(pages, 'Body\n').map(({ markdown }) => markdown)).toEqual(['Head', 'Body', '']);
});

test("a formatter's padding of a table is no edit", () => {
  const pages = [pageOf(1, [{ ...doubting('| a | long |\n| --- | --- |\n| 12 | b |', '12', '13'), kind: 'table' }])];
  expect(current(pages, '| a   | long |\n| --- | ---- |\n| 12  | b    |\n')[0]).toMatchObject({
    reader: 'model',
    flags: [{ span: { start: 32 } }],
  });
});

test('every region of a long file keeps its link when all of them change, and some go', () => {
  const texts = Array.from({ length: 2000 }, (_, at) => `Gauge ${at} at mill ${7 * at} read ${13 * at} today.`);
  const expected = texts.map((text, at) => (at % 100 === 50 ? '' : text.replace('today', 'then')));
  expect(textsAfter(texts, () => expected.filter(Boolean).join('\n\n'))).toEqual(expected);
});
