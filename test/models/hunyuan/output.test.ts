import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleaned, parseItems, parseLines } from '../../../server/models/hunyuan/output';
import { toBlocks } from '../../../server/models/hunyuan/toBlocks';

const tag = (number) => `<｜hy_place▁holder▁no▁${number}｜>`;
const [QUAD, BOX] = ['(100,200),(500,200),(500,300),(100,300)', [0.1, 0.2, 0.5, 0.3]];
const raster = { width: 1000, height: 1000 };
const lineAt = (top, text, right = 500) => [{ text, box: [100, top, right, top + 20], size: 20 }];
const blocksOf = (written, lines = []) => toBlocks(parseItems(written), { raster, hints: { lines } });

test('both layout forms give the same items', () => {
  const expected = [
    { label: 'para_title', box: BOX, text: 'Rain' },
    { label: 'figure', box: BOX, text: '' },
  ];
  const json = JSON.stringify(
    [
      { layout_type: 'para_title', bbox: QUAD, text: 'Rain' },
      { layout_type: 'figure', bbox: QUAD },
    ],
    undefined,
    2,
  );
  expect(parseItems(`\`\`\`json\n${json}\n\`\`\``)).toEqual(expected);
  const meta = (label, corners) => `<hy-meta><layout>${label}</layout>${corners}</hy-meta>`;
  const poly = '<poly>[[100,200],[500,200],[500,300],[300,250],[100,300]]</poly>';
  expect(parseItems(`Rain${meta('para_title', `<quad>${QUAD}</quad>`)}\n\n${meta('figure', poly)}`)).toEqual(expected);
});

test('JSON with bare quotes and backslashes loses nothing', () => {
  const texts = ['<table><tr><td colspan="2">a "b", c</td></tr></table>', '$\\frac{a}{b} \\times \\nu$', '$\\theta$'];
  const written = `[${texts.map((text) => `{"layout_type":"table","bbox":"${QUAD}","text":"${text}"}`).join()}]`;
  expect(parseItems(written).map(({ text }) => text)).toEqual(texts);
});

test('any JSON comes back whole, and wherever it is cut, its closed items and the start of the next', () => {
  const text = fc
    .array(fc.constantFrom(...'ab雨"\\{}[],:\n '), { maxLength: 12 })
    .map((marks) => `x${marks.join('')}x`);
  fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 3 }), fc.nat(), (texts, cut) => {
      const items = texts.map((own) => JSON.stringify({ layout_type: 'paragraph', bbox: QUAD, text: own }));
      expect(parseItems(`[${items.join()}]`)).toEqual(
        texts.map((own) => ({ label: 'paragraph', box: BOX, text: own })),
      );
      const found = parseItems(`[${items.join()},${items[0].slice(0, cut % items[0].length)}`).map((item) => item.text);
      expect(found.slice(0, texts.length)).toEqual(texts);
      expect(texts[0].startsWith(found[texts.length] ?? '')).toBe(true);
    }),
  );
});

test('spotted lines are read in all three forms, and a line with no box yet is left out', () => {
  const lines = [
    { text: 'f(1,2),(3,4)', box: BOX },
    { text: 'b', box: BOX },
  ];
  const tagged = lines.map(({ text }) => `${tag(112)}${text}${tag(113)}${tag(110)}(100,200),(500,300)${tag(111)}`);
  expect(parseLines(`${tagged.join('')}${tag(112)}cut`)).toEqual(lines);
  expect(parseLines(JSON.stringify(lines.map(({ text }) => ({ box: [100, 200, 500, 300], text }))))).toEqual(lines);
  expect(parseLines('b(100,200),(500,300)')).toEqual([lines[1]]);
  expect([parseLines('图片中没有文字。'), cleaned('<dir>0</dir>图片中没有文字。')]).toEqual([[], '']);
});

test("labels become kinds, and a region's several blocks each get their own lines", () => {
  const item = (label, text, bbox = QUAD) => ({ layout_type: label, bbox, text });
  const items = [
    item('title', '# Rain'),
    item('table_title', 'Table 1'),
    item('equation', '$$a$$'),
    item('page_number', '7', '(1,950),(20,990)'),
    item('unheard_of', '1. First one\n2. Second', '(90,490),(510,560)'),
  ];
  expect(blocksOf(JSON.stringify(items), [lineAt(500, '1. First one'), lineAt(530, '2. Second')])).toMatchObject([
    { kind: 'title', text: 'Rain', box: [100, 200, 500, 300] },
    { kind: 'caption' },
    { kind: 'formula', text: 'a' },
    { kind: 'footer' },
    { kind: 'list', text: 'First one', number: 1, box: [100, 500, 500, 520] },
    { kind: 'list', text: 'Second', number: 2, box: [100, 530, 500, 550] },
  ]);
});

test('Markdown with no boxes is placed by the text of the lines, or else by their lengths', () => {
  const written = '## Rain\n\n(100,700),(500,900)\n\nThe gauges are read each day.';
  const places = [
    [100, 100, 200, 120],
    [100, 700, 500, 900],
    [100, 200, 500, 250],
  ];
  const lines = [lineAt(100, 'Rain', 200), lineAt(200, 'The gauges are'), lineAt(230, 'read each day.')];
  expect(blocksOf(written, [lineAt(10, 'Weekly bulletin'), ...lines]).map(({ box }) => box)).toEqual(places);
  expect(
    blocksOf(
      written,
      lines.map(([word]) => [{ ...word, text: '' }]),
    ).map(({ box }) => box),
  ).toEqual(places);
  expect(blocksOf('Lost')).toMatchObject([{ text: 'Lost', flags: [{ code: 'malformed' }] }]);
});

test('any jumble gives blocks with boxes on the page', () => {
  const marks = [
    '[',
    ']',
    '{"layout_type":"',
    '","bbox":"',
    '","text":"',
    '"}',
    ',',
    '"box":[',
    QUAD,
    '(9999,0)',
    '5',
    'table',
    '\\',
    '\\u12',
    '\n',
    '- a\n',
    '<hy-meta>',
    '</hy-meta>',
    '<quad>',
    '</quad>',
    '<table><td>',
    tag(110),
    tag(111),
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...marks), { maxLength: 30, size: 'max' }), (pieces) => {
      const written = pieces.join('');
      for (const { box } of [...blocksOf(written, [lineAt(210, 'a'), lineAt(240, '')]), ...parseLines(written)])
        expect(box.every((side) => side >= 0 && side <= 1000)).toBe(true);
    }),
  );
});
