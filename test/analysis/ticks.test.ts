import { describe, expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { onePage, stream } from '../input/support';
import { analysisOf } from '../support/analysis';

const show = (font, x, y, text) => `BT /${font} 11 Tf ${x} ${y} Td (${text}) Tj ET`;
const label = (x, y, text) => show('F', x, y, text);
const code = (value) => `\\${value.toString(8).padStart(3, '0')}`;

// Paths in a square of 10 points whose lower left corner is the origin.
const SQUARE = '0 0 10 10 re S';
const BROKEN = '3 10 m 0 10 l 0 0 l 10 0 l 10 4 l S 10 6 m 10 10 l 5 10 l S';
const TICK = '2.5 5 m 4.2 2.6 l 7.6 7.6 l S';
const LONG_TICK = '1 6 m 4.5 2 l 13 14 l S';
const CROSS = '0 0 m 10 10 l 0 10 m 10 0 l S';
const SPECK = '4 5 0.9 0.9 re f';
const SOLID = '0 0 10 10 re f';
const draw = (x, y, ...paths) => `q 0.7 w 1 0 0 1 ${x} ${y - 1} cm ${paths.join(' ')} Q`;

/** Object 5 is the font /S, whose glyphs are these paths, from code 97 on. It says that they mean `meanings`, if any. */
function drawnFont(paths, meanings = '') {
  const names = paths.map((_, at) => `/g${at}`);
  const pairs = [...meanings].map(
    (sign, at) => `<${(97 + at).toString(16)}> <${sign.charCodeAt(0).toString(16).padStart(4, '0')}>`,
  );
  const map = `1 begincodespacerange <00> <ff> endcodespacerange ${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar`;
  return [
    `<< /Type /Font /Subtype /Type3 /FontBBox [0 -1 12 11] /FontMatrix [0.08 0 0 0.08 0 0] /FirstChar 97 /LastChar ${96 + paths.length}
      /Widths [${paths.map(() => 12).join(' ')}] /Encoding << /Differences [97 ${names.join(' ')}] >> ${meanings && '/ToUnicode 6 0 R'}
      /CharProcs << ${names.map((name, at) => `${name} ${7 + at} 0 R`).join(' ')} >> >>`,
    stream(map),
    ...paths.map((path) => stream(`12 0 d0 0.8 w 1 0 0 1 1 -0.5 cm ${path}`)),
  ];
}
const UNICODE = drawnFont([SQUARE, `${SQUARE} ${TICK}`, SOLID, SQUARE, TICK], '□☑■❑✓');
const namedFont = (name) => [
  `<< /Type /Font /Subtype /TrueType /BaseFont /${name} /FirstChar 32 /LastChar 255 /Widths [${'890 '.repeat(224)}]
    /FontDescriptor << /Type /FontDescriptor /FontName /${name} /Flags 4 >> >>`,
];

async function read(content, more = UNICODE) {
  const fonts = '/S 5 0 R /Z << /Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats >>';
  const { blocks } = await analysisOf(onePage({ size: '400 500', content: content.join('\n'), fonts, more }), {
    longestSide: 900,
  });
  return composeRegions(blocks, { page: 1, tables: 'auto' }).map(({ markdown }) => markdown);
}

const yesNo = (y, yes, no) => [show('S', 60, y, yes), label(75, y, 'Yes'), show('S', 100, y, no), label(115, y, 'No')];
const column = (signs, top = 400) =>
  [...signs].flatMap((sign, at) => [show('S', 60, top - 15 * at, sign), label(76, top - 15 * at, `Item ${at + 1}`)]);

describe('typed boxes', () => {
  test('keep their places and states in a row', async () => {
    expect(await read([...yesNo(400, 'a', 'b'), ...yesNo(385, 'b', 'a')])).toEqual(['□ Yes ☑ No', '☑ Yes □ No']);
  });

  test('stay after their labels, however far apart', async () => {
    const row = [label(40, 400, 'Insured?'), label(130, 400, 'Yes'), label(230, 400, 'No')];
    expect(await read([...row, show('S', 180, 400, 'a'), show('S', 270, 400, 'b')])).toEqual(['Insured? Yes □ No ☑']);
  });

  test.each([
    ['Wingdings', 0xa8, 0xfe, '☑'],
    ['Wingdings-Regular', 0x6f, 0xfd, '☒'],
    ['Wingdings2', 0xa3, 0x52, '☑'],
    ['Wingdings#202', 0x2a, 0x54, '☒'],
  ])('are known by their codes in %s', async (name, empty, ticked, sign) => {
    expect(await read(yesNo(400, code(empty), code(ticked)), namedFont(name))).toEqual([`☐ Yes ${sign} No`]);
  });

  test.each([
    ['no map', ''],
    ['private codes', '\uE001\uE002'],
    ['a map to letters', 'qR'],
  ])('are known by their shapes in a font with %s', async (_, meanings) => {
    const font = drawnFont([SQUARE, `${SQUARE} ${TICK}`], meanings);
    expect(await read(yesNo(400, 'a', 'b'), font)).toEqual(['☐ Yes ☑ No']);
  });

  test.each([
    ['a dingbat', show('Z', 101, 400, '4')],
    ['a letter', label(102, 400, 'X')],
    ['a stroke', draw(100, 400, LONG_TICK)],
  ])('are ticked by %s laid over them', async (_, mark) => {
    expect(await read([...yesNo(400, 'a', 'a'), mark])).toEqual(['□ Yes ☑ No']);
  });

  test('may be filled in, or have shadows', async () => {
    expect(await read([...column('cad'), ...column('db', 300)])).toEqual([
      '- [x] Item 1',
      '- [ ] Item 2',
      '- [ ] Item 3',
      '- [ ] Item 1',
      '- [x] Item 2',
    ]);
  });

  test.each(['cc', 'dd'])('are bullets where a list has only the squares %s', async (signs) => {
    expect(await read([...column(signs), ...yesNo(300, 'a', 'b')])).toEqual(['- Item 1', '- Item 2', '□ Yes ☑ No']);
  });

  test('are bullets on the second level of a list', async () => {
    const inner = [show('S', 80, 385, 'a'), label(96, 385, 'Inner')];
    expect(await read([...column('c'), ...inner])).toEqual(['- Item 1', '  - Inner']);
  });
});

describe('drawn boxes', () => {
  const options = (boxes) =>
    boxes.flatMap((paths, at) => [draw(60, 400 - 22 * at, ...paths), label(78, 400 - 22 * at, 'Option')]);

  test('keep their states where the outline is broken or crossed, and a speck is no tick', async () => {
    const boxes = [[SQUARE, LONG_TICK], [BROKEN], [BROKEN, TICK], [SQUARE, SPECK], [SQUARE, CROSS], [SQUARE]];
    expect(await read(options(boxes))).toEqual([...'x x x '].map((state) => `- [${state}] Option`));
  });

  test.each([show('Z', 60.5, 400, '4'), label(61.5, 400, 'X')])('are ticked by %s', async (mark) => {
    expect(await read([...options([[SQUARE], [SQUARE]]), mark])).toEqual(['- [x] Option', '- [ ] Option']);
  });

  test('stay in their sentence', async () => {
    const words = [label(40, 400, 'We'), label(75, 400, 'do'), label(106, 400, 'do not agree.')];
    expect(await read([...words, draw(61, 400, SQUARE), draw(92, 400, SQUARE, TICK)])).toEqual([
      'We ☐ do ☑ do not agree.',
    ]);
  });

  test('may be alone in a cell', async () => {
    const grid = [0, 1, 2].flatMap((row) => [0, 1].map((at) => `${60 + 120 * at} ${392 - 24 * row} 120 24 re S`));
    const words = [label(64, 400, 'Item'), label(184, 400, 'Aboard'), label(64, 376, 'Flares'), label(64, 352, 'Oars')];
    expect(await read([...grid, ...words, draw(230, 376, SQUARE, LONG_TICK), draw(230, 352, SQUARE)])).toEqual([
      '| Item | Aboard |\n| --- | --- |\n| Flares | ☑ |\n| Oars | ☐ |',
    ]);
  });

  test('are not key caps, a stray tick, or the square that ends a proof', async () => {
    const key = (x, letter) => [`${x} 396 15 15 re S`, label(x + 4, 400, letter)];
    const page = [
      ...[
        label(40, 400, 'Press'),
        ...key(72, 'A'),
        label(91, 400, 'or'),
        ...key(105, 'X'),
        label(124, 400, 'to go on.'),
      ],
      ...[draw(40, 350, LONG_TICK), label(58, 350, 'The tide was high.')],
      ...[label(40, 300, 'This proves the claim.'), draw(340, 300, SQUARE)],
    ];
    expect(await read(page)).toEqual(['Press A or X to go on.', 'The tide was high.', 'This proves the claim.']);
  });
});
