import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { lineText } from '../../server/core/lines';
import { render, stream } from '../input/support';
import { analysisOf } from '../support/analysis';
import {
  line,
  markdownOf,
  pdfWith,
  quadOf,
  rectangle,
  rectOf,
  regionsOf,
  table,
  text,
  xOf,
  yOf,
} from '../support/typed';

const PAID = text(0, 'It was paid to Mrs Holloway, on the first day.');
const REMOVED = [text(0, 'It was paid to'), text(0, ', on the first day.', 27)];
const REDACTED = 'It was paid to █, on the first day.';
const box = (row, from, to, paint = '0 g') => `q ${paint} ${rectangle(row, from, to, -3, 13)} f Q`;
const picture = `q ${xOf(27) - xOf(15)} 0 0 13 ${xOf(15)} ${yOf(0) - 3} cm /P Do Q`;
const BLACK_PIXEL = stream('\0', '/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8');
const annotation = (entries) => ({ page: `/Annots [<< ${entries} >>]` });

describe('a redaction', () => {
  test.each([
    ['a box over its text', [PAID, box(0, 15, 27)]],
    ['a box under black text', [box(0, 15, 27), PAID]],
    ['a box with no text', [REMOVED, box(0, 15, 27)]],
    ['a box with round ends', [PAID, `q 13 w 1 J ${line(0, 15.6, 26.4, 3.5)} S Q`]],
    ['a grey box', [PAID, box(0, 15, 27, '0.6 g')]],
    ['a grey box with no text', [REMOVED, box(0, 15, 27, '0.6 g')]],
    ['a white patch', [PAID, box(0, 15, 27, '1 g')]],
    ['a picture', [PAID, picture], { more: [BLACK_PIXEL] }],
    ['a Square', [PAID], annotation(`/Subtype /Square /IC [0 0 0] /C [0 0 0] ${rectOf(0, 15, 27)}`)],
    ['a black Highlight', [PAID], annotation(`/Subtype /Highlight /C [0 0 0] ${quadOf(0, 15, 27)}`)],
    ['on a page that lies on its side', [PAID, box(0, 15, 27)], { page: '/Rotate 90' }],
  ])('that is %s shows in its sentence', async (_, content, parts?) => {
    const regions = await regionsOf(pdfWith(content, parts));
    expect(regions).toMatchObject([{ markdown: REDACTED, flags: [] }]);
  });

  test('leaves nothing of its text in the survey', async () => {
    const analysis = await analysisOf(pdfWith([box(0, 15, 27), PAID]));
    expect(JSON.stringify(analysis)).not.toMatch(/Holloway|"text":"[MH]"/);
  });

  test('keeps the label on it', async () =>
    expect(await markdownOf(pdfWith([PAID, box(0, 15, 27), text(0, 'Exempt', 18, '1 g')]))).toBe(
      'It was paid to █ Exempt, on the first day.',
    ));

  test('may end a line, fill the next and start the third', async () => {
    const lines = [
      'It was paid to the very secret',
      'person whose name is not to be',
      'printed here on the first day.',
    ];
    const boxes = [
      [15, 30],
      [0, 30],
      [0, 12],
    ].map(([from, to], row) => `${rectangle(row, from, to, -4, 15.5)} f`);
    expect(await markdownOf(pdfWith([lines.map((words, row) => text(row, words)), boxes]))).toBe(
      'It was paid to █ █ █ on the first day.',
    );
  });

  test('stays in its cell', async () => {
    const rows = [
      ['Name', 'Town'],
      ['Ann Holloway', 'Oban'],
      ['Bob Marsh', ''],
      ['Cy', 'Ayr'],
    ];
    const pdf = pdfWith([table(rows, [0, 15, 25]), box(2, 5, 13), `${rectangle(4, 15, 25, -12, 30)} f`]);
    expect((await markdownOf(pdf)).split('\n').slice(2)).toEqual([
      '| Ann █ | Oban |',
      '| Bob Marsh | █ |',
      '| Cy | Ayr |',
    ]);
  });

  test('is found in a scan', async () => {
    const content = [
      text(0, 'It was paid to Mrs Holloway on the first day'),
      text(1, 'of the month, as it had been agreed before.'),
      box(0, 15, 27),
    ];
    const { width, height, pixels } = (await render(pdfWith(content), { longestSide: 1600 })).raster;
    const scan = await sharp(pixels, { raw: { width, height, channels: 3 } })
      .blur(0.6)
      .jpeg({ quality: 60 })
      .toBuffer();
    expect((await analysisOf(scan)).blocks.map(({ lines }) => lines.map((own) => lineText(own).includes('█')))).toEqual(
      [[true, false]],
    );
  });
});

test.each([
  ['a band with white text', [box(2, 0, 40), text(2, 'Part A', 1, '1 g')], 'Part A'],
  ['a thick rule', [`${rectangle(1, 0, 40, 0, 5)} f`], ''],
  ['a key of a legend', [`${rectangle(2, 0, 1.3, 0, 9)} f`, text(2, 'Sales', 2)], 'Sales'],
  ['large bold letters', ['q 2 Tr 4 w BT /F 60 Tf 60 700 Td (HIT 2024) Tj ET Q'], 'HIT 2024'],
  [
    'a bar chart',
    [12, 20, 7].flatMap((value, at) => [
      text(2 + 2 * at, 'Figs'),
      box(2 + 2 * at, 6, 6 + value),
      text(2 + 2 * at, value, 7 + value),
    ]),
    'Figs',
  ],
])('%s is no redaction', async (_, content, kept) => {
  const markdown = await markdownOf(pdfWith([PAID, content]));
  expect(markdown).not.toContain('█');
  expect(markdown).toContain(kept);
});

describe('a highlight', () => {
  const YELLOW = '1 1 0 rg';
  const LINES = [
    'The hirer shall pay a deposit of 350 crowns no',
    'later than fourteen days before the event, and',
    'must leave the hall clean on the next morning.',
  ];
  const typed = LINES.map((words, row) => text(row, words));

  test.each([
    ['boxes', [box(0, 20, 46, YELLOW), box(1, 0, 24, YELLOW), box(2, 11, 25, YELLOW), typed]],
    ['an annotation', [typed], annotation(`/Subtype /Highlight /C [1 1 0] ${quadOf(1, 11, 24)}`)],
  ])('of %s keeps its paragraph whole', async (_, content, parts?) => {
    for (const longestSide of [1280, 2048])
      expect(await regionsOf(pdfWith(content, parts), { longestSide })).toMatchObject([
        { markdown: LINES.join(' '), flags: [] },
      ]);
  });

  test('adds no column', async () => {
    const rows = [
      ['Item', 'Note'],
      ['Tea', 'paid in full by card'],
      ['Milk', 'paid in part by cash'],
    ];
    const pdf = pdfWith([box(2, 13, 20, YELLOW), box(4, 13, 20, YELLOW), table(rows, [0, 7, 30])]);
    expect((await markdownOf(pdf)).split('\n').slice(2)).toEqual(rows.slice(1).map((row) => `| ${row.join(' | ')} |`));
  });
});
