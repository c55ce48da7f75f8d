import { deserialize, serialize } from 'node:v8';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packGlyphs, unpackGlyphs } from '../../server/workers/packedGlyphs';

const FONTS = [{ id: 'a' }, { id: 'b' }];
const PLAIN = { font: FONTS[0], size: 12, angle: 0, grey: 0, hidden: false };
// Each differs from a plain glyph in one field.
const ODDITIES = [
  {},
  { font: FONTS[1] },
  { size: 9.5 },
  { angle: 1 },
  { grey: undefined },
  { link: 'https://example.com/' },
  { drawnAs: 'x' },
  ...['hidden', 'covered', 'cutOff', 'struck', 'misnamed', 'madeBold', 'madeItalic', 'isSizeGuessed'].map((name) => ({
    [name]: true,
  })),
];

const glyph = fc
  .tuple(
    fc.record({
      text: fc.string({ maxLength: 2 }),
      x: fc.double(),
      y: fc.double(),
      advance: fc.double(),
      order: fc.option(fc.nat(), { nil: undefined }),
    }),
    fc.constantFrom(...ODDITIES),
  )
  .map(([own, oddity]) => ({ ...PLAIN, ...own, ...oddity }));

test('glyphs arrive as they were, also in copies of their words', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.array(glyph), { nil: undefined })), (lists) => {
      const words = lists.map((glyphs) => ({ glyphs: glyphs && [...glyphs] }));
      const copies = words.map((word) => ({ ...word }));
      const packed = packGlyphs([{ words }, { words: words.slice(0, 1) }]);
      const sent = deserialize(serialize({ words, copies, packed }));
      unpackGlyphs(sent.packed);
      for (const arrived of [sent.words, sent.copies]) expect(arrived.map(({ glyphs }) => glyphs)).toEqual(lists);
    }),
    { numRuns: 50 },
  );
});
