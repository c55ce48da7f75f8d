import { describe, expect, test } from 'vitest';
import { stream } from '../input/support';
import { line, markdownOf, pdfWith, quadOf, rectangle, rectOf, table, text, xOf, yOf } from '../support/typed';

const PRICE = text(0, 'Pay a deposit of 200 350 crowns on the day.');
const STRUCK = 'Pay a deposit of ~~200~~ 350 crowns on the day.';
const strike = (row, from, to) => `${rectangle(row, from, to, 3, 0.6)} f`;

describe('a strike is written', () => {
  test.each([
    ['a thin rectangle', strike(0, 17, 20)],
    ['a line', `0.5 w ${line(0, 17, 20, 3)} S`],
    ['a hairline in red', `0 w 1 0 0 RG ${line(0, 17, 20, 3)} S`],
    ['a thick line', `2.5 w ${line(0, 17, 20, 3.5)} S`],
    ['a double line in one path', `0.4 w ${line(0, 17, 20, 2.2)} ${line(0, 17, 20, 4.2)} S`],
    ['in pieces', [17, 18, 19].map((at) => strike(0, at, at + 1)).join(' ')],
    ['a mask of one pixel', `q 21.6 0 0 0.6 ${xOf(17)} ${yOf(0) + 3} cm BI /IM true /W 1 /H 1 /BPC 1 ID \0 EI Q`],
  ])('where it is %s', async (_, stroke) => expect(await markdownOf(pdfWith([PRICE, stroke]))).toBe(STRUCK));

  test.each([
    ['a StrikeOut with no appearance', `/Subtype /StrikeOut /C [1 0 0] ${quadOf(0, 17, 20)}`],
    ['a StrikeOut with an appearance', `/Subtype /StrikeOut ${quadOf(0, 17, 20)} /AP << /N 5 0 R >>`],
    ['a Line', `/Subtype /Line /C [0 0 0] ${rectOf(0, 17, 20)} /L [${xOf(17)} ${yOf(0) + 3} ${xOf(20)} ${yOf(0) + 3}]`],
  ])('where it is %s', async (_, annotation) => {
    const more = [stream('1 0 0 RG 0 6.3 m 21.6 6.3 l S', '/Subtype /Form /BBox [0 0 21.6 13]')];
    expect(await markdownOf(pdfWith([PRICE], { page: `/Annots [<< ${annotation} >>]`, more }))).toBe(STRUCK);
  });

  test('on a page that lies on its side', async () =>
    expect(await markdownOf(pdfWith([PRICE, strike(0, 17, 20)], { page: '/Rotate 90' }))).toBe(STRUCK));

  test('through part of a word', async () =>
    expect(await markdownOf(pdfWith([text(0, 'That is unfair to us.'), strike(0, 8, 10)]))).toBe(
      'That is ~~un~~fair to us.',
    ));

  test('once over the ends of lines, which make no table', async () => {
    const lines = [
      'Keep this. Dogs may come into the',
      'kitchen and the hall on all of th',
      'days of the week and at night but',
      'not cats. Keep that.',
    ];
    const strokes = [strike(0, 11, 33), strike(1, 0, 33), strike(2, 0, 33), strike(3, 0, 9)];
    expect(await markdownOf(pdfWith([lines.map((words, row) => text(row, words)), strokes]))).toBe(
      lines.join(' ').replace('Dogs', '~~Dogs').replace('cats.', 'cats.~~'),
    );
  });

  test('in cells, and through a whole row', async () => {
    const rows = [
      ['Item', 'Price'],
      ['Tea', '4.50 3.90'],
      ['Coffee', '7.00'],
      ['Milk', '1.10'],
    ];
    const pdf = pdfWith([table(rows, [0, 9, 21]), strike(2, 10, 14), strike(4, 0.5, 20.5)]);
    expect((await markdownOf(pdf)).split('\n').slice(2)).toEqual([
      '| Tea | ~~4.50~~ 3.90 |',
      '| ~~Coffee~~ | ~~7.00~~ |',
      '| Milk | 1.10 |',
    ]);
    expect(await markdownOf(pdf, { tables: 'html' })).toContain('<td><del>4.50</del> 3.90</td>');
  });
});

test.each([
  ['an underline', `${rectangle(0, 17, 20, -1.5, 0.6)} f`],
  ['an overline', `${rectangle(0, 17, 20, 8.5, 0.6)} f`],
  ['a white line', `1 g ${strike(0, 17, 20)}`],
  ['a line that is clipped away', `q 0 0 10 10 re W n ${strike(0, 17, 20)} Q`],
  ['a grid', [0, 3, 6].map((row) => `0.7 G ${line(row, -5, 70, 3)} S`).join(' ')],
])('%s is no strike', async (_, stroke) => {
  const markdown = await markdownOf(pdfWith([stroke, '0 g', PRICE]));
  expect(markdown).toContain('of 200 350 crowns');
  expect(markdown).not.toContain('~~');
});

test('a rule behind the backdrop of a label is no strike', async () => {
  const content = [`${line(0, -1, 8, 3)} S`, `1 g ${rectangle(0, 0, 7, -3, 13)} f 0 g`, text(0, '120 m/s')];
  expect(await markdownOf(pdfWith(content))).toBe('120 m/s');
});

test('a strike goes on over a superscript', async () => {
  const note = `BT /C 7 Tf ${xOf(8)} ${yOf(0) + 5} Td (2) Tj ET`;
  const pdf = pdfWith([text(0, 'Old rule'), note, text(0, 'here goes', 9.5), strike(0, 0, 13.5)]);
  expect(await markdownOf(pdf)).toBe('~~Old rule² here~~ goes');
});
