import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePageRanges, selectPages } from '../../server/api/pageRanges';

test('a list selects exactly its pages, in order and once', () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: 1, max: 30 }), fc.nat(9)), { minLength: 1 }), (spans) => {
      const text = spans.map(([first, more]) => (more ? `${first}-${first + more}` : first)).join(', ');
      const pages = new Set(spans.flatMap(([first, more]) => Array.from({ length: more + 1 }, (_, at) => first + at)));
      expect(selectPages(parsePageRanges(text), 30)).toEqual(
        [...pages].filter((page) => page <= 30).sort((a, b) => a - b),
      );
    }),
  ));

test('any other text is a wrong call', () =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'0129,- x.') }), (text) => {
      let ranges;
      try {
        ranges = parsePageRanges(text);
      } catch (error) {
        return error.code === 'usage';
      }
      return !/[x.]/.test(text) && ranges.every(([first, last]) => first >= 1 && first <= last);
    }),
  ));

test('a page past the end is named', () => {
  expect(() => selectPages([[4, 4]], 3)).toThrow('there is no page 4; the last is 3');
});

test('any text, with numbers of any size, selects real pages or is refused in words', () => {
  const piece = fc.oneof(
    fc.constantFrom(',', '-', ' ', '1', '9'.repeat(400), '1e9', '٣'),
    fc.nat().map(String),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
      try {
        return selectPages(parsePageRanges(pieces.join('')), 30).every((page) => page >= 1 && page <= 30);
      } catch (error) {
        return error.code === 'usage' || error.code === 'input';
      }
    }),
  );
});
