import fc from 'fast-check';
import { expect, test } from 'vitest';
import { putReading, takeOther } from '../../server/markdown/edits/corrections';
import { mergePages } from '../../server/markdown/edits/merge';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { inPageOrder } from '../../server/markdown/edits/anchors';
import { pageText } from '../../server/markdown/edits/write';
import { laidOutPage, doubting, joinablePages, set, tables, written } from '../support/pages';

const merge = (snapshot, fresh, rest) =>
  mergePages(new SourceMap(snapshot), fresh, { pageCount: 9, unread: [], ...rest });
const regionsOf = ({ pages }) => pages.flatMap(({ regions }) => regions);
const typed = (snapshot, from, to) => ({ ...snapshot, text: snapshot.text.replace(from, to) });

const PAGES = [
  laidOutPage(1, [
    set('The keeper¹ read the gauge each morn-', 0.7, 0.8),
    set('¹ Of the mill.', 0.82, 0.84, { kind: 'footnote', size: 9 }),
  ]),
  laidOutPage(2, [
    set('ing at 6 sharp.', 0.15, 0.25, doubting('ing at 6 sharp.', '6', '8')),
    set(tables.pipes('Site | Rain', 'Ridge | 12'), 0.7, 0.8),
  ]),
  laidOutPage(3, [
    set(
      tables.pipes('Site | Rain', 'Mill | 7'),
      0.15,
      0.25,
      doubting(tables.pipes('Site | Rain', 'Mill | 7'), '7', '17'),
    ),
  ]),
];
const JOINED = written(PAGES, { pageMarkers: true });
const again = (snapshot, pages = PAGES) => merge(snapshot, pages, { pageMarkers: true }).text;

test('pages that come in any order, and come again, give what the command line writes', () => {
  const shuffled = joinablePages.chain((pages) =>
    fc.tuple(fc.constant(pages), fc.shuffledSubarray(pages, { minLength: pages.length })),
  );
  fc.assert(
    fc.property(shuffled, fc.boolean(), ([pages, order], pageMarkers) => {
      const rest = { unread: pages.map(({ number }) => number), pageMarkers };
      const last = [...order, order[0]].reduce((snapshot, page) => merge(snapshot, [page], rest), {
        pages: [],
        text: '',
      });
      expect({ pages: last.pages, text: last.text }).toEqual(written(pages, { pageMarkers }));
      const map = new SourceMap(last);
      expect(regionsOf(last).map((region) => map.current(region))).toEqual(regionsOf(last));
      expect(merge(last, [], { pageMarkers: !pageMarkers }).text).toBe(
        written(pages, { pageMarkers: !pageMarkers }).text,
      );
    }),
    { numRuns: 150 },
  );
});

test('what is typed into joined pages outlasts the other pages and a new parse, once', () => {
  const typing = fc.array(fc.tuple(fc.nat(700), fc.constantFrom('@', ' @ ', '\n\n@\n\n', '\n- @\n')), { maxLength: 3 });
  fc.assert(
    fc.property(joinablePages, typing, fc.boolean(), (pages, edits, pageMarkers) => {
      const start = written(pages.slice(0, -1), { pageMarkers });
      const text = edits.reduce((old, [at, typed]) => old.slice(0, at) + typed + old.slice(at), start.text);
      const last = merge(merge({ ...start, text }, pages.slice(-1), { pageMarkers }), pages, { pageMarkers });
      expect(last.text.split('@')).toHaveLength(edits.length + 1);
    }),
    { numRuns: 150 },
  );
});

test('each part has its own place in the text, and so has its flag', () => {
  const map = new SourceMap(typed(JOINED, 'The keeper', 'Our old keeper'));
  expect(regionsOf(map).map((region) => [map.slice(map.extentOf(region)), map.current(region).reader])).toEqual([
    ['Our old keeper[^1] read the gauge each morn', 'user'],
    ['[^1]: Of the mill.', 'model'],
    ['ing at 6 sharp.', 'model'],
    [tables.pipes('Site | Rain', 'Ridge | 12'), 'model'],
    ['| Mill | 7 |', 'model'],
  ]);
  const spans = regionsOf(map).flatMap((region) =>
    region.flags.map(({ span }) => map.slice(map.extentOfSpan(region, span))),
  );
  expect(spans).toEqual(['6', '7']);
});

test.each([
  ['in the first part', 'keeper', 'warden'],
  ['in both parts', /keeper(.*)sharp/, 'warden$1or so'],
  ['of the mended word', /morn(<.*>)ing/, 'day$1'],
  ['that parts the two', /(?=ing at)/, '\n\n'],
  ['of the header', 'Site', 'Place'],
  ['that adds a row', '| Mill', '| Weir | 1 |\n| Mill'],
])('an edit %s stays as it is through a new parse', (_, from, to) => {
  const snapshot = typed(JOINED, from, to);
  expect(again(snapshot, [])).toBe(snapshot.text);
  expect(again(snapshot)).toBe(snapshot.text);
});

test('corrections keep the join and the footnote', () => {
  const map = new SourceMap(JOINED);
  expect(takeOther(map, 'p2r1').text).toBe(JOINED.text.replace('at 6', 'at 8'));
  expect(takeOther(map, 'p3r1').text).toBe(JOINED.text.replace('| 7', '| 17'));
  const reread = (id, markdown, kind) => {
    const { page, region } = map.find(id);
    const [{ content }] = laidOutPage(1, [set(markdown, 0, 1, { kind: kind ?? region.kind })]).regions;
    const read = { id, box: region.box, kind: content.kind, markdown, reader: 'model', flags: [], content };
    return putReading(map, page, [read], region).text;
  };
  expect(reread('p1r1', 'The warden¹ read it each even-')).toBe(
    JOINED.text.replace(/keeper(.{9}) the gauge each morn/, 'warden$1 it each even'),
  );
  expect(reread('p1r2', '¹ Of the weir.')).toBe(JOINED.text.replace('the mill', 'the weir'));
  expect(reread('p3r1', tables.pipes('Site | Rain', 'Mill | 70'))).toBe(JOINED.text.replace('| 7', '| 70'));
  expect(reread('p2r1', '$$x$$', 'formula')).toContain(
    'each morn-\n\n[^1]: Of the mill.\n\n<!-- page 2 -->\n\n$$x$$\n',
  );
});

test("one page's text holds all that is printed on it, and nothing of its neighbours", () => {
  const map = new SourceMap(JOINED);
  const textOf = (number) =>
    pageText(
      map,
      inPageOrder(map).filter(({ page, isMarker }) => page === number && !isMarker),
    );
  expect([1, 3].map(textOf)).toEqual([
    'The keeper[^1] read the gauge each morn-\n\n[^1]: Of the mill.',
    PAGES[2].regions[0].markdown,
  ]);
});
