import { expect, test } from 'vitest';
import { DuplicateFilter } from '../../training/flywheel/duplicates';
import { weightsFrom } from '../../training/flywheel/weights';
import { familiesFor } from '../../training/generator/fonts';

const words = (from, count) => Array.from({ length: count }, (_, at) => `word${from + at}`).join(' ');
const pageOf = (text, box = [0, 0, 1, 1]) => [{ kind: text ? 'text' : 'figure', text, box }];

test('a page that mostly repeats an earlier one is dropped, even if its text is shifted', () => {
  const filter = new DuplicateFilter();
  const texts = [words(0, 100), `A new start. ${words(20, 100)}`, words(90, 100), '', ''];
  expect(texts.map((text) => filter.admit(pageOf(text)))).toEqual([true, false, true, true, false]);
  expect(filter.admit(pageOf('', [0, 0, 0.5, 0.5]))).toBe(true);
});

test.each([
  ['text', { scores: { nid: 0.5 } }],
  ['table structure', { scores: { nid: 1, teds: 0.5 } }],
  ['a loop', { scores: { nid: 1 }, looped: true }],
])('a kind that fails on %s gets twice its share', (_, failure) => {
  const [even, raised] = [weightsFrom([]), weightsFrom([{ kind: 'tables', ...failure }])];
  expect(raised.tables / raised.prose).toBeCloseTo((2 * even.tables) / even.prose);
  expect(Object.values(raised).reduce((a, b) => a + b)).toBeCloseTo(1);
});

test('text is only set in a font that has all its glyphs', () => {
  const fonts = [
    { family: 'Lato', ranges: [[0x20, 0x17f]] },
    { family: 'DejaVu Sans', ranges: [[0x20, 0x4ff]] },
    { family: 'Noto Sans Hebrew', ranges: [[0x590, 0x5ff]] },
  ];
  expect(['Zażółć', 'Привет', 'שלום 12', '你好'].map((text) => familiesFor(text, fonts))).toEqual([
    ['Lato', 'DejaVu Sans'],
    ['DejaVu Sans'],
    ['Noto Sans Hebrew'],
    [],
  ]);
});
