import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { lineOf } from '../../server/core/lines';
import { proseOf } from '../../server/core/prose';
import { rebuildLatex } from '../../server/extract/maths/rebuild';
import { cleanGlyphs } from '../../server/extract/textLayer/clean';
import { splitLines, splitWords } from '../../server/extract/textLayer/splitLines';
import { spelling } from '../../server/extract/words';
import { openSource } from '../../server/input/openSource';
import { symbolOf } from '../../server/input/symbolFonts';
import { vocabularyIn } from '../../server/text/vocabulary';
import { onePage } from '../input/support';
import { analysisOf, lineAt } from '../support/analysis';
import { folderWith } from '../support/files';

/** Sets letters of half an em, and spaces of 0.3, with `spacing` ems after each. */
function set(text, { spacing = 0, name = 'Serif', ...rest } = {}) {
  const font = { id: name, name };
  let x = 0;
  return [...text].map((one) => {
    const glyph = { text: one, font, x, y: 50, angle: 0, size: 20, advance: one === ' ' ? 6 : 10, ...rest };
    x += glyph.advance + 20 * spacing;
    return glyph;
  });
}
const linesOf = (glyphs) =>
  splitLines(cleanGlyphs(glyphs, {})).map((line) => splitWords(line, 20).map(spelling).join(' '));

test.each([0, 0.2, 0.3, 0.5])('words whose letters are %s ems apart stay words', (spacing) => {
  expect(linesOf(set('A WALK TO THE SEA', { spacing }))).toEqual(['A WALK TO THE SEA']);
});

test('typed spaces between letters go only where the letters spell words', () => {
  expect(linesOf(set('A N N U A L  R E P O R T'))).toEqual(['ANNUAL REPORT']);
  expect(linesOf(set('M T W T F S S'))).toEqual(['M T W T F S S']);
});

test('a ligature with no meaning, or a wrong one, is told by its words', () => {
  expect(linesOf(set('the \frst \\e\vect" of 5{7'))).toEqual(['the first “effect” of 5–7']);
  expect(linesOf(set('con®rmed'))).toEqual(['confirmed']);
  expect(linesOf(set('Zorbex® and Quellin®'))).toEqual(['Zorbex® and Quellin®']);
});

test('signs at the codes of digits and commas are not taken for those', () => {
  const shape = (...points) => ({
    path: points.flatMap((point, at) => [Math.min(at, 1), ...point]),
    toUpright: [1, 0, 0, 1],
  });
  expect(linesOf(set('1', { outline: shape([0, 0], [9, 0], [9, 9], [0, 9]) }))).toEqual(['•']);
  expect(linesOf(set('l', { outline: shape([0, 0], [2, 0], [2, 9], [0, 9]) }))).toEqual(['l']);
  expect(linesOf(set('L', { outline: shape([0, 0], [9, 0], [9, 2], [2, 2], [2, 9], [0, 9]) }))).toEqual(['L']);
  expect(linesOf(set(',$5', { name: 'MathematicalPi-One' }))).toEqual(['<≥=']);
  expect(linesOf(set(',', { advance: 16 }))).toEqual(['\uFFFD']);
  expect([...'\uF0B3\uF06D'].map((unicode) => symbolOf({ name: 'ABCDEF+SymbolMT' }, { unicode }))).toEqual(['≥', 'μ']);
});

test("a glyph's name in a Pi font tells its sign", async () => {
  const fonts = '/H << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [1 /H11350] >> >>';
  const source = await openSource(
    join(folderWith({ page: onePage({ content: 'BT /H 12 Tf 40 100 Td (\\00118) Tj ET', fonts }) }), 'page'),
  );
  const { drawing } = await source.render({ page: 1, longestSide: 200, withText: true }).finally(source.close);
  expect(spelling(drawing.glyphs)).toBe('≥18');
});

test('a formula that is drawn from the right is written from the left', () => {
  const [f, equals, m, a] = set('F=ma', { name: 'CMMI10' });
  expect(rebuildLatex([a, m, f, equals], []).latex).toBe('F=ma');
});

test.each([
  ['T', 'he river rose', 'The river rose'],
  ['A', 'nother river rose', 'Another river rose'],
  ['A', 'river rose', 'A river rose'],
])('the drop capital %s goes before "%s"', (letter, rest, whole) => {
  const capital = lineOf(lineAt(40, 100, letter).words.map((word) => ({ ...word, size: 60 })));
  expect(proseOf([capital, lineAt(100, 100, rest), lineAt(100, 124, 'at night.')], vocabularyIn(''))).toBe(
    `${whole} at night.`,
  );
});

test('bold words that a wide space sets off from their paragraph are its heading', async () => {
  const fonts = ['Helvetica', 'Helvetica-Bold']
    .map((name, at) => `/F${at} << /Type /Font /Subtype /Type1 /BaseFont /${name} >>`)
    .join(' ');
  const blocksWith = async (lead, gap) => {
    const content = `BT 12 TL 20 120 Td /F1 10 Tf [(${lead}) -${gap}] TJ /F0 10 Tf (The gauge on the ridge is read) Tj T* (each morning by the keeper of the mill.) Tj ET`;
    return (await analysisOf(onePage({ content, fonts }), { longestSide: 600 })).blocks;
  };
  const blocks = await blocksWith('Gauges', 1000);
  expect(blocks.map(({ kind }) => kind)).toEqual(['heading', 'text']);
  expect(textOf(blocks[0])).toBe('Gauges');
  expect(await blocksWith('Gauges', 300)).toHaveLength(1);
});

test('short rules on the baseline of a word are underscores, and the bar of a fraction is none', async () => {
  const fonts = '/F0 << /Type /Font /Subtype /Type1 /BaseFont /Courier >>';
  const write = (x, y, text, size = 10) => `BT /F0 ${size} Tf ${x} ${y} Td (${text}) Tj ET`;
  const rule = (x) => `${x} 100 3 0.4 re f`;
  const textWith = async (...parts) => {
    const content = [write(20, 100, 'call query'), ...parts].join(' ');
    return (await analysisOf(onePage({ content, fonts }), { longestSide: 600 })).blocks.map(textOf).join(' ');
  };
  expect(await textWith(rule(80.6), write(83.6, 100, 'set now'))).toBe('call query_set now');
  expect(await textWith(rule(80.6), rule(84.2), write(87.2, 100, 'set now'))).toBe('call query__set now');
  expect(await textWith(rule(80.6), write(80.6, 101.5, '1', 5), write(80.6, 96, '2', 5))).not.toContain('query_');
});
