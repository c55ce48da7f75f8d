import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergePages } from '../../server/markdown/edits/merge';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { pageOf, somePages, textOfPages } from '../support/pages';

const merge = (snapshot, fresh, rest) =>
  mergePages(new SourceMap(snapshot), fresh, { pageCount: 9, unread: [], ...rest });
const edited = (pages, edit) => ({ pages, text: edit(textOfPages(pages)) });

test('pages that come one by one, in any order, give the file of an unbroken parse', () => {
  const shuffled = somePages.chain((pages) =>
    fc.tuple(fc.constant(pages), fc.shuffledSubarray(pages, { minLength: pages.length })),
  );
  fc.assert(
    fc.property(shuffled, ([pages, order]) => {
      const unread = pages.map(({ number }) => number);
      const last = order.reduce((snapshot, page) => merge(snapshot, [page], { unread }), { pages: [], text: '' });
      expect(last).toMatchObject({ pages, text: textOfPages(pages), kept: [] });
    }),
  );
});

test('whatever a new parse reads, everything that was typed is still there, once', () => {
  const typing = fc.array(fc.tuple(fc.nat(300), fc.constantFrom(' @ ', '\n\n@\n\n', '\n- @\n')), { maxLength: 4 });
  fc.assert(
    fc.property(somePages, typing, somePages, somePages, (pages, edits, second, third) => {
      const snapshot = edited(pages, (text) =>
        edits.reduce((old, [at, typed]) => old.slice(0, at) + typed + old.slice(at), text),
      );
      const last = merge(merge(snapshot, second), third, { pageCount: third.length });
      expect(last.text.split('@')).toHaveLength(edits.length + 1);
      const ids = last.pages.flatMap(({ regions }) => regions.map(({ id }) => id));
      expect(new Set(ids).size).toBe(ids.length);
    }),
    { numRuns: 400 },
  );
});

test('edits, deletions and notes are kept and named, and the rest is new', () => {
  const old = [pageOf(1, ['Frist', 'Secnod', 'Noise', 'Fuorth'])];
  const result = merge(
    edited(old, () => '---\nby: me\n---\n\nFrist\n\nA note\n\nSecnod, fixed\n\nFuorth\n'),
    [pageOf(1, ['First', 'Second', 'Noise', 'Fourth'])],
  );
  expect(result.text).toBe('---\nby: me\n---\n\nFirst\n\nA note\n\nSecnod, fixed\n\nFourth\n');
  expect(result.kept).toEqual(['p1r2', 'p1r3']);
  expect(result.pages[0].regions[1]).toMatchObject({ reader: 'user', original: 'Secnod' });
});

test('where a new parse joins an edited region to its neighbour, no text is repeated or lost', () => {
  const joined = pageOf(1, [{ markdown: 'Top half bottom half', box: [0.1, 0, 0.9, 0.09] }]);
  expect(
    merge(
      edited([pageOf(1, ['Top half', 'bottom half'])], (text) => text.replace('Top', 'Upper')),
      [joined],
    ).text,
  ).toBe('Upper half\n\nbottom half\n');
});

test('an edit never hides what a changed source now says', () => {
  const result = merge(
    edited([pageOf(1, ['Due 100'])], () => 'Due 100 euros\n'),
    [pageOf(1, ['Due 900'], 'second')],
  );
  expect(result.text).toBe('Due 100 euros\n\nDue 900\n');
  expect(result.pages[0].regions.map(({ flags }) => flags.length)).toEqual([1, 0]);
});

test('a page whose regions were put in another order stays in it', () => {
  expect(merge({ pages: [pageOf(1, ['A a', 'B b'])], text: 'B b\n\nA a\n' }, [pageOf(1, ['A c', 'B c'])]).text).toBe(
    'B b\n\nA a\n',
  );
});

test('other pages stay byte for byte, and unread pages stay noted', () => {
  const snapshot = {
    pages: [pageOf(1, ['One', 'Uno'])],
    text: 'One\n\n\n\nUno\n\n<!-- Not read yet: pages 2-4. -->\n',
  };
  expect(merge(snapshot, [pageOf(3, ['Three'])]).text).toBe(
    'One\n\n\n\nUno\n\nThree\n\n<!-- Not read yet: pages 2,4. -->\n',
  );
});

test('a changed source shows in its signs too, and on a page that was put in another order', () => {
  const signed = edited([pageOf(1, ['Due 1.5'])], () => 'Due 1.5 euros\n');
  expect(merge(signed, [pageOf(1, ['Due -15'], 'second')]).text).toContain('Due -15');
  const moved = { pages: [pageOf(1, ['Due 100', 'Thanks'])], text: 'Thanks\n\nDue 100\n' };
  const result = merge(moved, [pageOf(1, ['Due 900', 'Thanks'], 'second')]);
  expect(result.text).toBe('Thanks\n\nDue 900\n');
  expect(result.pages[0].regions.map(({ flags }) => flags.length)).toEqual([0, 0]);
});

test('a page that failed gets its text later, whatever was done to its placeholder', () => {
  const unread = { markdown: '', box: [0, 0, 1, 1], flags: [{ code: 'omitted', message: 'Not read.' }] };
  const failed = (region) => [{ ...pageOf(1, [region]), failure: 'it crashed' }];
  const [note, fresh] = ['<!-- Page 1 could not be read. -->\n', [pageOf(1, ['One', 'Two'])]];
  expect(merge({ pages: failed({ ...unread, flags: [], corrected: true }), text: note }, fresh).text).toBe(
    'One\n\nTwo\n',
  );
  const typed = merge({ pages: failed(unread), text: `${note}\nLook at this later\n` }, fresh);
  expect(typed.text.trim().split('\n\n').sort()).toEqual(['Look at this later', 'One', 'Two']);
});

test('a page whose text was all deleted comes back only when it is asked for by number', () => {
  const snapshot = { pages: [pageOf(1, ['One']), pageOf(2, ['Two'])], text: 'One\n' };
  expect([false, true].map((isChosen) => merge(snapshot, [pageOf(2, ['Two'])], { isChosen }).text)).toEqual([
    'One\n',
    'One\n\nTwo\n',
  ]);
});

test('a failure note that was deleted comes back only when its page fails again', () => {
  const failed = { ...pageOf(1, []), failure: 'it crashed' };
  const snapshot = { pages: [failed, pageOf(2, ['Two'])], text: 'Two\n' };
  expect(merge(snapshot, [pageOf(2, ['Two'])]).text).toBe('Two\n');
  expect(merge(snapshot, [failed]).text).toBe('<!-- Page 1 could not be read. -->\n\nTwo\n');
});

test("a note under a blank page's marker stays there", () => {
  const text = '<!-- page 1 -->\n\nMy note\n\n<!-- page 2 -->\n\nTwo\n';
  const pages = [pageOf(1, []), pageOf(2, ['Two'])];
  const marked = pages.map((page) => ({ ...page, marker: `<!-- page ${page.number} -->` }));
  expect(merge({ pages: marked, text }, pages, { pageMarkers: true }).text).toBe(text);
});

test('a page that was moved whole is renewed where it stands, with any region that it gains', () => {
  const snapshot = { pages: [pageOf(1, ['One', 'Uno']), pageOf(2, ['Two'])], text: 'Two\n\nOne\n\nUno\n' };
  expect(merge(snapshot, [pageOf(2, ['Second', 'More'])]).text).toBe('Second\n\nMore\n\nOne\n\nUno\n');
});
