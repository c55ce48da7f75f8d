// A font's Unicode map says one thing, and its glyphs draw another.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { describe, expect, test } from 'vitest';
import { onePage, stream } from '../../bench/pages/rawPdf';
import { isUnread, wordsOf } from '../../server/core/lines';
import { edgeHistogram } from '../../server/extract/textLayer/edgeHistogram';
import { blocksAfter } from '../support/readings';
import { analysisOf } from '../support/analysis';

const DIGITS = '0123456789';
const SENTENCE = 'Please pay the sum of 7,250 within 30 days';
const fileOf = createRequire(import.meta.url).resolve;
const hex = (character, length) => character.charCodeAt(0).toString(16).padStart(length, '0');

/** A map that calls each character of `drawn` by the one at its place in `stated`. */
function mapOf(drawn, stated) {
  const pairs = [...drawn].map((character, at) => `<${hex(character, 2)}> <${hex(stated[at], 4)}>`);
  return stream(`1 begincodespacerange <00> <ff> endcodespacerange
    1 beginbfrange <20> <7e> <0020> endbfrange ${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar`);
}

// Each of these gives a font, which is object 6, and the objects after it. Its map is object 5.
const named = (name) => [`<< /Type /Font /Subtype /Type1 /BaseFont /${name} /ToUnicode 5 0 R >>`];

const absent = (name) => [
  `<< /Type /Font /Subtype /TrueType /BaseFont /${name} /Encoding /WinAnsiEncoding /ToUnicode 5 0 R
    /FirstChar 32 /LastChar 126 /Widths [${'520 '.repeat(95)}] /FontDescriptor << /FontName /${name} /Flags 32 >> >>`,
];

const embedded = (name) => [
  `<< /Type /Font /Subtype /TrueType /BaseFont /Own /Encoding /WinAnsiEncoding /ToUnicode 5 0 R /FirstChar 32 /LastChar 126
    /Widths [${'600 '.repeat(95)}] /FontDescriptor << /FontName /Own /Flags 32 /FontFile2 7 0 R >> >>`,
  stream(readFileSync(fileOf(`katex/dist/fonts/KaTeX_${name}.ttf`))),
];

/** A Type 3 font of digits in bitmaps, as dvips makes. With a `direction` of -1 its glyphs are upside down. */
function bitmaps(direction) {
  const SIDE = 64;
  GlobalFonts.registerFromPath(fileOf('katex/dist/fonts/KaTeX_Main-Regular.ttf'), 'Bitmaps');
  const glyphs = [...DIGITS].map((digit) => {
    const context = createCanvas(SIDE, SIDE).getContext('2d');
    context.font = `${SIDE}px Bitmaps`;
    context.fillText(digit, 0, SIDE - 2);
    const alphas = context.getImageData(0, 0, SIDE, SIDE).data.filter((_, at) => at % 4 === 3);
    const bits = Array.from(alphas, (alpha) => Number(alpha > 127)).join('');
    const mask = bits.replace(/.{4}/g, (nibble) => parseInt(nibble, 2).toString(16));
    return stream(`32 0 0 0 ${SIDE} ${SIDE} d1 q ${SIDE} 0 0 ${SIDE} 0 0 cm
      BI /IM true /W ${SIDE} /H ${SIDE} /BPC 1 /D [1 0] /F /AHx ID ${mask}> EI Q`);
  });
  const names = glyphs.map((_, at) => `/g${at}`);
  return [
    `<< /Type /Font /Subtype /Type3 /FontBBox [0 0 ${SIDE} ${SIDE}] /FontMatrix [${1 / SIDE} 0 0 ${direction / SIDE} 0 0]
      /FirstChar 48 /LastChar 57 /Widths [${'32 '.repeat(10)}] /Encoding << /Differences [48 ${names.join(' ')}] >>
      /ToUnicode 5 0 R /CharProcs << ${names.map((name, at) => `${name} ${7 + at} 0 R`).join(' ')} >> >>`,
    ...glyphs,
  ];
}

async function analyseIn(font, text, drawn = '', stated = '', matrix = '1 0 0 1') {
  const content = `BT /F 11 Tf 20 150 Td (This line is in another font, which tells the truth about 1234567890.) Tj ET
    BT /S 11 Tf ${matrix} 20 100 Tm (${text}) Tj ET`;
  const pdf = onePage({ content, fonts: '/S 6 0 R', more: [mapOf(drawn, stated), ...font] });
  return analysisOf(pdf, { longestSide: 800 });
}

/** The second line, with a ? for each word that is left to be read from its pixels. */
async function read(...page: Parameters<typeof analyseIn>) {
  const [first, ...rest] = (await analyseIn(...page)).primitives.lines;
  expect(first.words.filter(isUnread)).toEqual([]);
  return wordsOf(rest)
    .map((word) => (isUnread(word) ? '?' : word.text))
    .join(' ');
}

describe.each([
  ['Helvetica', named('Helvetica')],
  ['Times in bold italics', named('Times-BoldItalic')],
  ['Courier', named('Courier')],
  ['a font that the file lacks', absent('Aptos')],
  ['an embedded font', embedded('Main-Regular')],
  ['old-style figures', embedded('Fraktur-Regular')],
])('%s', (_, font) => {
  test('is believed where its map is right', async () => {
    expect(await read(font, `${SENTENCE} ${DIGITS}`)).toBe(`${SENTENCE} ${DIGITS}`);
  });

  test('has none of its numbers believed where digits are swapped', async () => {
    expect(await read(font, SENTENCE, '72', '19')).toBe('Please pay the sum of ? within ? days');
  });
});

test.each(['38', '83', '08', '56', '69', '96', '17', '49'])('one digit named as another is seen: %s', async (pair) => {
  expect(await read(named('Times-Roman'), `Pay ${pair[0]} now`, pair[0], pair[1])).toBe('Pay ? now');
});

test('a number that is not believed is flagged, and is not written', async () => {
  const blocks = await blocksAfter(await analyseIn(named('Helvetica'), SENTENCE, '72', '19'), [], undefined, 'fast');
  expect(blocks.flatMap(({ flags }) => flags.map(({ code }) => code))).toContain('untrusted-text-layer');
  expect(blocks.map(({ text }) => text).join(' ')).not.toMatch(/1,950/);
});

test('one wrong letter costs only its words', async () => {
  expect(await read(named('Helvetica'), 'It is now due in 30 days', 'w', 'r')).toBe('It is ? due in 30 days');
});

test('letters of one height that are swapped cost all the words of their font', async () => {
  expect(await read(named('Helvetica'), 'Pay one sum by 30', 'nu', 'un')).toMatch(/^[? ]+$/);
});

test('small capitals and lookalikes are no contradiction', async () => {
  expect(await read(named('Helvetica'), 'AGREED I2O', 'AGREDIO', 'agred10')).toBe('agreed 120');
});

test.each([1, -1])('the bitmaps of a Type 3 font are checked, with y in direction %d', async (direction) => {
  const matrix = `1 0 0 ${direction}`;
  expect(await read(bitmaps(direction), DIGITS, '', '', matrix)).toBe(DIGITS);
  expect(await read(bitmaps(direction), DIGITS, '25', '52', matrix)).toBe('?');
});

test.each([
  ['a private code', '\uE001\uE002'],
  ['the codes of other characters', '¼þ'],
])('signs that have %s are named by their outlines', async (_, stated) => {
  expect(await read(embedded('Main-Regular'), 'n = 12 + 3', '=+', stated)).toBe('n = 12 + 3');
});

test('a glyph of no meaning that draws a letter is left to be read from its pixels', async () => {
  expect(await read(embedded('Main-Regular'), 'Please pay the sum in a week', 'w', '\uE001')).toBe(
    'Please pay the sum in a ?',
  );
});

test('mirrored digits are not taken for others', async () => {
  const { primitives } = await analyseIn(named('Helvetica'), DIGITS, '', '', '1 0 0 -1');
  expect(wordsOf(primitives.lines).filter(({ untrusted }) => untrusted)).toEqual([]);
});

test.each([
  ['nothing', []],
  ['a point', [0, 0, 0, 4]],
  ['a level line', [0, 0, 0, 1, 9, 0, 4]],
  ['an endless sliver', [0, 0, 0, 1, 1e30, 1, 1, 0, 1, 4]],
  ['a path through no number', [0, 0, 0, 1, NaN, 1, 1, 1, 1, 4]],
])('%s is no letter', (_, path) => {
  expect(edgeHistogram({ path, toUpright: [1, 0, 0, 1, 0, 0] })).toBeUndefined();
});
