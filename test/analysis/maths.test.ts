import fc from 'fast-check';
import { expect, test } from 'vitest';
import { symbolsOf } from '../../server/text/latex';
import { rebuildLatex } from '../../server/extract/maths/rebuild';
import { mendSymbol } from '../../server/extract/maths/symbols';
import { cleanGlyphs } from '../../server/extract/textLayer/clean';

const glyph = (text, x, y, size = 20) => ({
  text,
  x,
  y,
  size,
  advance: size / 2,
  angle: 0,
  font: { name: 'CMMI10', italic: true },
});

test.each([
  [
    'x_{i}^{2}+\\alpha',
    [glyph('x', 0, 50), glyph('2', 10, 42, 14), glyph('i', 10, 55, 14), glyph('+', 22, 50), glyph('α', 36, 50)],
    [],
  ],
  [
    'y=\\frac{a}{b}',
    [glyph('y', 0, 50), glyph('=', 14, 50), glyph('a', 32, 37), glyph('b', 32, 64)],
    [[30, 44, 44, 46]],
  ],
  ['\\sqrt{ab}', [glyph('√', 0, 50), glyph('a', 11, 50), glyph('b', 21, 50)], [[10, 32, 32, 34]]],
  ['\\sum_{k}^{n}k', [glyph('n', 2, 28, 14), glyph('∑', 0, 50), glyph('k', 2, 72, 14), glyph('k', 16, 50)], []],
])('%s', (latex, glyphs, bars) => expect(rebuildLatex(glyphs, bars)).toEqual({ latex, sure: true }));

test("TeX's large symbols are known by their codes", () => {
  expect([...'PXYZp'].map((text) => mendSymbol({ text, font: { name: 'CMEX10' } })).join('')).toBe('∑∑∏∫√');
});

test("a journal's copies of TeX's fonts give symbols in place of letters, and other fonts keep those letters", () => {
  const mend = (codes, name) => [...codes].map((text) => mendSymbol({ text, font: { name } })).join('');
  expect(mend('ðþÞ¼A', 'TeX_CM_Maths_Symbols')).toBe('(+)=A');
  expect(mend('0:5=x;', 'TeXCMMathsItalic')).toBe('0.5/x,');
  expect(mend('ðþ¼:', 'Times-Roman')).toBe('ðþ¼:');
});

test('brackets that are drawn after what they hold go around it', () => {
  const drawn = [glyph('f', 0, 50), glyph('x', 20, 50), glyph('y', 30, 50), glyph('(', 10, 50), glyph(')', 40, 50)];
  expect(rebuildLatex(cleanGlyphs(drawn, {}), []).latex).toBe('f(xy)');
});

test('glyphs in any arrangement give LaTeX that renders, with every one of them', () => {
  const placed = fc.tuple(fc.constantFrom(...'xy2+=(α∑{%'), fc.nat(80), fc.nat(60), fc.constantFrom(20, 14, 10));
  const bar = fc.tuple(fc.nat(60), fc.nat(60), fc.nat(40)).map(([x, y, width]) => [x, y, x + width + 5, y + 1]);
  fc.assert(
    fc.property(fc.array(placed, { minLength: 1, maxLength: 10 }), fc.array(bar, { maxLength: 3 }), (glyphs, bars) => {
      const { latex } = rebuildLatex(
        glyphs.map((own) => glyph(...own)),
        bars,
      );
      expect(symbolsOf(latex)?.sort(), latex).toEqual(glyphs.map(([text]) => text).sort());
    }),
  );
});
