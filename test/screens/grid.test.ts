import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scoreLines } from '../../bench/screens/score';
import { gridText } from '../../server/core/gridWords';
import { columnOf, columnsOf } from '../../server/extract/screens/columns';
import { looksLikeCode } from '../../server/extract/screens/signs';
import { codeIn } from '../../server/session/readImage';

test('the columns of a run are found from glyphs that are rounded to pixels', () => {
  const cell = fc.record({ width: fc.constantFrom(0.4, 0.6, 0.7, 0.8), isSpaced: fc.boolean() });
  const pitches = fc.integer({ min: 700, max: 2000 }).map((hundredths) => hundredths / 100);
  fc.assert(
    fc.property(pitches, fc.nat(500), fc.array(cell, { minLength: 20, maxLength: 90 }), (pitch, left, cells) => {
      let column = 0;
      const places = cells.map(({ isSpaced }, at) => (column += isSpaced && at % 4 === 0 ? 2 : 1));
      const glyphs = cells.map(({ width }, at) => {
        const [from, to] = [-width, width].map((side) => Math.round(left + (places[at] + 0.5 + side / 2) * pitch));
        return [from, 0, to, Math.round(pitch)];
      });
      const columns = columnsOf({ glyphs, box: [0, 0, 0, 0], baseline: pitch });
      const found = glyphs.map((glyph) => Math.round(columnOf(glyph, columns)));
      expect(found.map((one) => one - found[0])).toEqual(places.map((one) => one - places[0]));
    }),
  );
});

test("a listing's text comes back from the places of its words", () => {
  const lines = fc.array(fc.stringMatching(/^[ ab_]{0,12}$/).map((line) => line.trimEnd()));
  fc.assert(
    fc.property(lines, (middle) => {
      const all = ['first', ...middle, '  last'];
      const words = all.flatMap((text, line) =>
        [...text.matchAll(/\S+/g)].map((word) => ({ text: word[0], place: { line, column: word.index } })),
      );
      const { text, starts } = gridText(words);
      expect(text).toBe(all.join('\n'));
      expect(words.every((word, at) => text.startsWith(word.text, starts[at]))).toBe(true);
    }),
  );
});

test.each([
  ['dev@box:~/src$ make\nDone', true],
  ['total = price(items[0]);', true],
  ['INFO started\nWARN low memory', true],
  ['Milk (2 pints)   1.20\n==========\nOrder #1042', false],
  ['[x] Married  [ ] Single', false],
  ['Dear Sir, we write to you (again) about the fence.', false],
])('%j looks like code: %s', (text, expected) => expect(looksLikeCode(text)).toBe(expected));

test('a source file gets the code without the window or the terminal', () => {
  const region = (kind, text) => ({ kind, content: { kind, text } });
  const [tabs, code, terminal] = [region('text', 'main.py'), region('code', 'print(1)'), region('code', '1\n$ ls')];
  expect(codeIn([tabs, code, terminal])).toEqual([code]);
  expect(codeIn([tabs, terminal])).toEqual([terminal]);
  expect(codeIn([tabs])).toEqual([tabs]);
});

test('the benchmark excuses a wrong line only by a flag in it, and counts lost and added lines', () => {
  const flags = [{ span: { start: 4, end: 5 } }];
  expect(scoreLines(['a', '', 'b0', 'c', 'd', 'e'], 'a\n\nbO\nc\ne\nf', flags)).toEqual({
    lines: 6,
    exact: 3,
    unflagged: 2,
    needless: 0,
  });
});
