import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { toDisplayedBox } from '../../server/core/geometry';
import { lineText, wordsOf } from '../../server/core/lines';
import { makePdf, sample } from '../support/files';
import { lineAt, analysisOf, analyseWith } from '../support/analysis';

const SENTENCE = 'The quick brown fox jumps over the lazy dog';
const shown = (text, y, before = '') => `q ${before} BT /F 9 Tf 40 ${y} Td (${text}) Tj ET Q `;
const textsOf = async (content) => (await analysisOf(makePdf([{ content }]))).blocks.map(textOf);

describe("a PDF's own text", () => {
  test.each([
    ['with no paint', shown('Secret order', 30, '3 Tr')],
    ['in the colour of the paper', shown('Secret order', 30, '1 g')],
    ['under a patch', `${shown('Secret order', 30)} 1 g 30 20 200 25 re f`],
    ['clipped away', shown('Secret order', 30, '0 0 10 10 re W n')],
    ['off the page', shown('Secret order', -40)],
  ])('is left out where it is %s', async (_, hidden) =>
    expect(await textsOf(shown(SENTENCE, 70) + hidden)).toEqual([SENTENCE]),
  );

  test('is distrusted font by font', async () => {
    const { blocks } = await analysisOf(
      makePdf([{ content: shown(SENTENCE, 70) + shown(SENTENCE, 30).replace('/F', '/Shifted') }]),
    );
    expect(blocks).toMatchObject([
      { text: SENTENCE, needsModel: false },
      { text: '', needsModel: true },
    ]);
  });

  test('parts cells on one line', async () => {
    const { primitives } = await analysisOf(
      makePdf([{ content: 'BT /F 9 Tf 40 60 Td (Ridge) Tj 90 0 Td (112) Tj ET' }]),
    );
    expect(primitives.lines.map(lineText)).toEqual(['Ridge', '112']);
  });

  test('has its look and its links', async () => {
    const extra = '/Annots [<< /Subtype /Link /Rect [38 65 56 80] /A << /S /URI /URI (https://example.org/) >> >>]';
    const [first, second] = wordsOf(
      (await analysisOf(makePdf([{ content: shown(SENTENCE, 70), extra }]))).primitives.lines,
    );
    expect([first, second]).toMatchObject([
      { text: 'The', link: 'https://example.org/', size: expect.closeTo(31.5, 0), bold: false },
      { link: undefined },
    ]);
  });

  test('gives the sample its kinds, its table and its code', async () => {
    const { blocks, sort } = await analysisOf(readFileSync(sample('report.pdf')));
    expect(sort).toBe('digital');
    expect(blocks.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(['header', 'title', 'heading', 'list', 'formula', 'table', 'caption', 'figure', 'code']),
    );
    expect(blocks.filter(({ kind }) => kind === 'heading').map(textOf)).toEqual(['1. Method', '2. Results']);
    expect(blocks.find(({ kind }) => kind === 'table').rows[2].map(({ text }) => text)).toEqual([
      'Orchard',
      '87',
      '71',
      '58',
    ]);
    expect(blocks.find(({ kind }) => kind === 'code').text).toMatch(/^def total.*\n {4}\S/);
  });
});

describe('ink', () => {
  const page = () => sharp(sample('report.png')).removeAlpha();
  const firstBox = ({ blocks, toDisplayed }) =>
    toDisplayedBox(toDisplayed, blocks.find(({ kind }) => kind === 'title').box);

  test.each([0, 90, 180, 270, 3, -4])('a page turned by %i degrees is set upright', async (degrees) => {
    const { toDisplayed, primitives } = await analysisOf(
      await page().rotate(degrees, { background: 'white' }).png().toBuffer(),
    );
    const { width, height } = await page()
      .rotate(degrees)
      .toBuffer({ resolveWithObject: true })
      .then(({ info }) => info);
    const found = (Math.atan2(toDisplayed[1] * height, toDisplayed[0] * width) * 180) / Math.PI;
    expect(Math.abs(((found - degrees + 540) % 360) - 180)).toBeLessThan(0.3);
    expect(primitives.lines.length).toBeGreaterThan(20);
  });

  test('in a small screenshot, the stems of letters are no rules', async () => {
    const { primitives } = await analysisOf(
      makePdf([{ content: shown('Error 404: file not found in lib', 60), extra: '/CropBox [35 54 180 72]' }]),
      { withText: false, longestSide: 260 },
    );
    expect([primitives.rules, primitives.lines.length]).toEqual([{ across: [], down: [] }, 1]);
  });

  test('light text on dark has the same lines', async () => {
    const [dark, light] = [
      await analysisOf(await page().negate().png().toBuffer()),
      await analysisOf(await page().png().toBuffer()),
    ];
    expect(firstBox(dark)).toEqual(firstBox(light).map((side) => expect.closeTo(side, 2)));
  });
});

describe('tables', () => {
  const cellsAt = (rows, step) =>
    rows.flatMap((row, y) => row.map((text, x) => lineAt(100 + step * x, 300 + 34 * y, text)));
  const across = (...heights) => ({ rules: { across: heights.map((y) => [90, y, 100 + 2 * 200, y + 1]), down: [] } });
  const tablesOf = ({ blocks }) => blocks.map(({ rows }) => rows?.map((row) => row.map(({ text }) => text)));

  test('words under a ruled head are a table', () => {
    const rows = [
      ['Name', 'Role'],
      ['Anna Berg', 'Chair of the board'],
      ['Tom Lund', 'Treasurer'],
    ];
    expect(tablesOf(analyseWith(cellsAt(rows, 200), across(327)))).toEqual([rows]);
  });

  test('two of one width, one above the other, stay two', () => {
    const [upper, lower] = [
      [
        ['Site', 'Rain'],
        ['Ridge', '112'],
      ],
      [
        ['Month', 'Snow'],
        ['May', '14'],
      ],
    ];
    expect(tablesOf(analyseWith(cellsAt([...upper, [], ...lower], 200), across(292, 327, 362, 394, 429, 464)))).toEqual(
      [upper, lower],
    );
  });
});

test('the layout puts every word in exactly one block', () => {
  const line = fc.tuple(
    fc.nat(800),
    fc.nat(48),
    fc.array(fc.constantFrom('Word', 'longer', 'text.', '12', '3.5', '•', '1.', 'Table'), {
      minLength: 1,
      maxLength: 9,
    }),
  );
  const rule = fc.tuple(fc.nat(4), fc.nat(48)).map(([x, y]) => [100 * x, 20 * y - 1, 900, 20 * y + 1]);
  fc.assert(
    fc.property(fc.array(line, { maxLength: 40 }), fc.array(rule, { maxLength: 6 }), (lines, across) => {
      const { primitives, blocks } = analyseWith(
        lines.map(([x, y, words]) => lineAt(x, 20 * y, words.join(' '))),
        { rules: { across, down: [] } },
      );
      const letters = (texts) => [...texts.join('').replace(/\s/g, '')].sort().join('');
      const textsOf = (own) => wordsOf(own).map(({ text }) => text);
      expect(letters(blocks.flatMap((block) => textsOf(block.lines)))).toBe(letters(textsOf(primitives.lines)));
      // A formula from OCR has no text until it is verified, and a listing leaves out its line numbers.
      for (const block of blocks.filter(({ kind }) => kind !== 'formula' && kind !== 'code'))
        expect(letters([textOf(block)])).toBe(letters(textsOf(block.lines)));
    }),
  );
});

test('a number that is smudged past reading is still known to be there', async () => {
  const { width, height } = await sharp(sample('report.png')).metadata();
  const [left, top] = [Math.round(0.432 * width), Math.round(0.503 * height)];
  const cell = sharp(sample('report.png')).extract({
    left,
    top,
    width: Math.round(width / 25),
    height: Math.round(height / 62),
  });
  const input = await cell.blur(width / 480).toBuffer();
  const { primitives } = await analysisOf(
    await sharp(sample('report.png')).composite([{ input, left, top }]).toBuffer(),
    {
      longestSide: 2048,
    },
  );
  const [x, y] = [0.447 * primitives.width, 0.511 * primitives.height];
  expect(
    wordsOf(primitives.lines).filter(({ box }) => box[0] < x && x < box[2] && box[1] < y && y < box[3]),
  ).toHaveLength(1);
});
