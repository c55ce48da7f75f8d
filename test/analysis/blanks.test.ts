import { expect, test } from 'vitest';
import { line, markdownOf, pdfWith, rectangle, rectOf, table, text } from '../support/typed';

const BOILS = text(0, 'Water boils at         degrees at sea level.');
const blank = (row, from, to) => `${rectangle(row, from, to, -2, 0.6)} f`;
const withMarks = async (content) => (await markdownOf(pdfWith(content))).replace(/(\\?_){3,}/g, '<blank>');

test.each([
  ['a thin rectangle', blank(0, 15, 22)],
  ['a line', `${line(0, 15, 22, 0)} S`],
  ['a dotted line', `[1 2] 0 d ${line(0, 15, 22, -1)} S`],
  ['a frame', `0.7 w ${rectangle(0, 15, 22, -4, 16)} S`],
])('a blank that is %s shows in its sentence', async (_, drawn) =>
  expect(await withMarks([BOILS, drawn])).toBe('Water boils at <blank> degrees at sea level.'),
);

test.each([
  ['is empty', '', /^Water boils at _+ degrees at sea level\.$/],
  ['is filled in', '/V (100)', /^Water boils at 100\s+degrees at sea level\.$/],
])('a field in a sentence that %s', async (_, value, expected) => {
  const page = `/Annots [<< /Subtype /Widget /FT /Tx /T (a) ${rectOf(0, 15, 22)} ${value} >>]`;
  expect(await markdownOf(pdfWith([BOILS], { page }))).toMatch(expected);
});

test('a blank may start or end a sentence, or follow a label', async () => {
  const content = [
    [blank(0, 0, 7), text(0, 'is the capital of France.', 8)],
    [text(3, 'The capital of Spain is        .'), blank(3, 24, 31)],
    [text(6, 'Name:'), blank(6, 8, 30)],
  ];
  expect(await withMarks(content)).toBe(
    '<blank> is the capital of France.\n\nThe capital of Spain is <blank>.\n\nName: <blank>',
  );
});

test('drawn and typed blanks keep a paragraph whole', async () => {
  const lines = [
    'The beds were          by hand once a week, and',
    'Rain was ________ each morning in a gauge by an',
    'Irish gardener.',
  ];
  expect(await withMarks([lines.map((words, row) => text(row, words)), blank(0, 14, 22)])).toBe(
    'The beds were <blank> by hand once a week, and Rain was <blank> each morning in a gauge by an Irish gardener.',
  );
});

test('a blank stays in its cell, and an empty cell is none', async () => {
  const rows = [
    ['Verb', 'Sentence'],
    ['go', 'She       to school.'],
    ['be', ''],
  ];
  expect((await withMarks([table(rows, [0, 7, 30]), blank(2, 12, 17)])).split('\n').slice(2)).toEqual([
    '| go | She <blank> to school. |',
    '| be |  |',
  ]);
});

test.each([
  ['an underline', [text(0, 'Water boils at sea level.'), blank(0, 6, 11)]],
  ['a rule under a line', [text(0, 'Water boils'), blank(0, 0, 50)]],
  ['a key of a legend', [text(0, 'Sales     Costs'), `${line(0, 6, 9, 3)} S`]],
  ['a leader', [text(0, 'Methods'), blank(0, 8, 40), text(0, '12', 41)]],
])('%s is no blank', async (_, content) => expect(await withMarks(content)).toMatch(/^[^<_]+$/));
