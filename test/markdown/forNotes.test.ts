// What is left out of the Markdown or marked in it, so that it reads well in notes and for language models.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { csvNameOf } from '../../server/markdown/csvNames';
import { composeRegions } from '../../server/markdown/page';
import { withoutNeedlessSpans } from '../../server/markdown/spans';
import { spliceText } from '../../server/markdown/splice';
import { isAssetName, pageOfAsset } from '../../server/results/outputPaths';
import { cell, hostile, markdownOf } from '../support/markdown';

const block = (content, top = 0, bottom = top + 0.1) => ({ flags: [], box: [0.1, top, 0.9, bottom], ...content });
const composed = (blocks, options) => composeRegions(blocks, { page: 2, tables: 'auto', ...options });
const flagOn = (whole, text) => ({
  span: { text, start: whole.indexOf(text), end: whole.indexOf(text) + text.length },
});

describe('dot leaders', () => {
  test.each([
    ['Method ............ 12', 'Method 12'],
    ['Method . . . . . . . iv', 'Method iv'],
    ['Method.......12 Results……………………A-3', 'Method 12 Results A-3'],
    ['Tea ........ $3.50', 'Tea $3.50'],
    ['Name: ..............', 'Name: ..............'],
    ['I, ............ agree', 'I, ............ agree'],
    ['Wait... 12 more', 'Wait... 12 more'],
  ])('%s', (text, markdown) => expect(markdownOf({ kind: 'text', text })).toBe(markdown));

  test('are dropped around styles and at the end of a cell, and stay in code', () => {
    const text = 'Method ........ 12';
    expect(markdownOf({ kind: 'text', text, styles: [{ start: 0, end: 10, look: 'bold' }] })).toBe('**Method** 12');
    expect(markdownOf({ kind: 'code', text, language: '' })).toContain(text);
    const table = { kind: 'table', rows: [[cell('Rent .........'), cell('950'), cell('Sign .......')]] };
    const [{ markdown, flags }] = composed([block({ ...table, flags: [flagOn(textOf(table), '950')] })]);
    expect(markdown).toBe('| Rent | 950 | Sign ....... |\n| --- | --- | --- |');
    expect(flags[0].span).toEqual({ text: '950', start: 9, end: 12 });
  });
});

describe('a figure', () => {
  const figure = block({ kind: 'figure', text: '300 0 Ridge', rows: [], flags: [flagOn('300 0 Ridge', '300')] });
  const caption = block({ kind: 'caption', text: 'Figure 2.1: Rain at each site.' }, 0.11, 0.13);
  const figurePath = (id) => `a.assets/${id}.png`;

  test('has its caption once, and its lettering as a quotation', () => {
    expect(composed([figure, caption], { figurePath }).map(({ markdown }) => markdown)).toEqual([
      '![Figure 2.1](a.assets/p2r1.png)\n\n> 300 0 Ridge',
      'Figure 2.1: Rain at each site.',
    ]);
    expect(composed([figure])[0].markdown).toBe('> Figure: 300 0 Ridge');
  });

  test('loses its lettering and the doubts about that on request', () => {
    const [region] = composed([figure], { figurePath, figureText: 'none' });
    expect(region).toMatchObject({ markdown: '![Figure](a.assets/p2r1.png)', flags: [] });
  });

  test('stays a quotation when another reading is taken', () => {
    const [region] = composed([figure], { figurePath });
    expect(spliceText(region, region.flags[0].span, '# 8')).toMatch(/\n\n> \\# 8 0 Ridge$/);
  });
});

describe('spans', () => {
  const wide = (text, columnSpan, rowSpan = 1) => ({ ...cell(text), columnSpan, rowSpan });

  test('that say nothing give pipes, and a flag stays on its cell', () => {
    const rows = [
      [wide('', 3), cell('May')],
      [wide('Mill', 2), cell('7'), cell('41')],
    ];
    const table = { kind: 'table', rows };
    const [{ markdown, flags }] = composed([block({ ...table, flags: [flagOn(textOf(table), '41')] })]);
    expect(markdown).toBe('|  |  | May |\n| --- | --- | --- |\n| Mill | 7 | 41 |');
    expect(markdown.slice(flags[0].span.start)).toBe('41 |');
  });

  test('that head several columns stay', () => {
    expect(markdownOf({ kind: 'table', rows: [[wide('Both', 2)], [cell('1'), cell('2')]] })).toContain('colspan="2"');
  });

  test('never cost a text or its order', () => {
    const anyCell = fc.tuple(
      fc.constantFrom('', '', 'a', 'bb'),
      fc.integer({ min: 1, max: 2 }),
      fc.constantFrom(1, 1, 2),
    );
    const anyRows = fc.array(fc.array(anyCell, { maxLength: 3 }), { minLength: 1, maxLength: 3 });
    const texts = (rows) => rows.flat().flatMap(({ text }) => text || []);
    fc.assert(
      fc.property(anyRows, (plan) => {
        const before = plan.map((row) => row.map((one) => wide(...one)));
        const { rows, moved } = withoutNeedlessSpans(before);
        expect(texts(rows)).toEqual(texts(before));
        const [old, now] = [before, rows].map((some) => textOf({ kind: 'table', rows: some }));
        for (const { 0: text, index } of old.matchAll(/\w+/g)) expect(now.startsWith(text, moved(index))).toBe(true);
      }),
      { numRuns: 300 },
    );
  });
});

describe('a CSV file', () => {
  const table = (top) => block({ kind: 'table', rows: [[cell('a')]] }, top);
  const caption = (text, top) => block({ kind: 'caption', text }, top, top + 0.02);
  function namesOf(...blocks) {
    const regions = composed(blocks);
    return regions.filter(({ kind }) => kind === 'table').map((one) => csvNameOf(one, regions));
  }

  test('is named from the nearer caption, above or below', () => {
    expect(namesOf(caption('Table 1: Rain (mm).', 0.07), table(0.1), table(0.3), caption('表2 票价', 0.41))).toEqual([
      'table-1-rain-mm.p2r2.csv',
      '表2-票价.p2r3.csv',
    ]);
    expect(namesOf(table(0.1), caption('Table 2. Snow', 0.27), table(0.3))).toEqual([
      'p2r1.csv',
      'table-2-snow.p2r3.csv',
    ]);
    expect(namesOf(caption('Figure 1. A weir', 0.07), table(0.1), caption('Source: us', 0.21))).toEqual(['p2r2.csv']);
  });

  test('has a safe name, whatever the caption', () => {
    const text = fc.oneof(hostile, fc.constantFrom('../../p9r9', 'NUL', '𠀀'.repeat(99), 'İ'.repeat(99)));
    fc.assert(
      fc.property(text, (words) => {
        const [name] = namesOf(caption(words, 0.07), table(0.1));
        expect([isAssetName(name), pageOfAsset(name), Buffer.byteLength(name) < 230]).toEqual([true, 2, true]);
        expect(name).not.toMatch(/[/\\]|^nul\./);
      }),
    );
  });
});
