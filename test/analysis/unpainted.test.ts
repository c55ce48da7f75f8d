// Text that the operators prove to be visible is left out of the pixels, and must read as if it had been painted.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analysePage } from '../../server/analysis/analysePage';
import { lineText, wordsOf } from '../../server/core/lines';
import { readableWithoutPixels } from '../../server/analysis/withoutPixels';
import { inkOf } from '../../server/extract/deskew';
import { onePage, render, stream } from '../input/support';
import { watching } from '../support/watch';

const TOP = 'The quick brown fox jumps over a lazy dog';
const MIDDLE = 'Pack my box with five dozen liquor jugs';
const text = (y, words, state = '') => `q BT /F 12 Tf ${state} 40 ${y} Td (${words}) Tj ET Q `;
const unicodeMap = (entries) =>
  stream(`begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${entries} endcmap`);
const pageWith = (content, parts) => onePage({ content: text(160, TOP) + content, ...parts });

async function read(bytes, chooseUnpainted) {
  const { raster, drawing } = await render(bytes, { chooseUnpainted });
  const unpainted = drawing.glyphs.flatMap((glyph) => (glyph.unpainted ? glyph.text : [])).join('');
  const options = { readPictures: false, loadOcrEngine: async () => undefined, monitor: watching() };
  const { lines } = (await analysePage(raster, drawing, options)).analysis.primitives;
  return { raster, unpainted, lines, texts: lines.map(lineText), struck: wordsOf(lines).map(({ struck }) => struck) };
}

async function expectSameReading(bytes) {
  const [partly, wholly] = [await read(bytes, readableWithoutPixels), await read(bytes)];
  expect([partly.texts, partly.struck]).toEqual([wholly.texts, wholly.struck]);
  return partly;
}

test('a page of plain text is read with nothing painted', async () => {
  const { raster, unpainted, texts } = await expectSameReading(pageWith(text(100, MIDDLE)));
  expect([unpainted, texts]).toEqual([TOP + MIDDLE, [TOP, MIDDLE]]);
  expect(raster.pixels.every((value) => value === 255)).toBe(true);
});

test.each([
  ['on a white panel', `1 g 20 80 300 50 re f 0 g ${text(100, MIDDLE)}`],
  ['in a frame', `20 80 300 50 re S ${text(100, MIDDLE)}`],
  ['in a clip', `q 20 80 300 50 re W n ${text(100, MIDDLE)} Q`],
])('text %s is not painted either', async (_, content) => {
  expect((await expectSameReading(pageWith(content))).unpainted).toBe(TOP + MIDDLE);
});

describe('text is painted, and judged by its ink, where it is', () => {
  const middle = text(100, MIDDLE);
  test.each([
    ['white', text(100, MIDDLE, '1 g')],
    ['on a black panel', `20 80 300 50 re f ${middle}`],
    ['on a white panel over a black one', `20 80 300 50 re f 1 g 20 80 100 50 re f 0 g ${middle}`],
    ['under a white triangle', `${middle} 1 g 0 90 m 900 90 l 0 130 l f`],
    ['under a thick white line', `${middle} 1 G 30 w 0 104 m 400 104 l S`],
    ['under a black box', `${middle} 95 96 40 14 re f`],
    ['struck out', `${middle} 40 104 m 250 104 l S`],
    ['outside a triangular clip', `q 0 0 m 400 0 l 400 120 l h W n ${middle} Q`],
    ['in an empty clip', `q W n ${middle} Q`],
    ['clipped by earlier text', `q BT /F 12 Tf 7 Tr 300 20 Td (x) Tj ET 0 Tr ${middle} Q`],
    ['under white signs', `${middle} q BT /Z 90 Tf 1 g 30 70 Td (nnnn) Tj ET Q`],
    ['on black signs', `BT /Z 90 Tf 30 70 Td (nnnn) Tj ET ${middle}`],
    ['squeezed to nothing', text(100, 'SECRET words here', '0.1 Tz 7000 Tc')],
    ['blank, and named as digits', 'BT /B 12 Tf 40 100 Td (Pack my box with ~~~~~ jugs) Tj ET'],
    ['drawn, and named as spaces', 'BT /B 12 Tf 40 100 Td (The invoice total is 1234567890 dollars) Tj ET'],
    ['a typed blank', text(100, 'Name: ____________')],
    ['before a painted run that follows on from it', 'BT /F 12 Tf 40 100 Td (Your name: ) Tj (________) Tj ET'],
  ])('%s', async (_, content) => {
    const fonts = `/Z << /Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats >>
      /B << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding << /Differences [126 /space] >> /ToUnicode 5 0 R >>`;
    const digits = [...'0123456789'].map((digit) => `<3${digit}> <0020>`).join(' ');
    const more = [unicodeMap(`11 beginbfchar <7e> <0037> ${digits} endbfchar`)];
    expect((await expectSameReading(pageWith(content, { fonts, more }))).unpainted).toBe(TOP);
  });

  test('followed by a painted run after the pen is restored', async () => {
    const content = 'BT /F 12 Tf 40 100 Td (Your name is ) Tj q 0 -30 Td (other line) Tj Q (a_b c_d) Tj ET';
    expect((await expectSameReading(pageWith(content))).unpainted).toBe(`${TOP}other line`);
  });

  test('in a layer that is turned off', async () => {
    const form = stream(middle, '/Subtype /Form /BBox [0 0 400 200] /OC 6 0 R');
    const catalogue = '/OCProperties << /OCGs [6 0 R] /D << /OFF [6 0 R] >> >>';
    const page = pageWith('/P Do', { catalogue, more: [form, '<< /Type /OCG /Name (Off) >>'] });
    expect(await expectSameReading(page)).toMatchObject({ unpainted: TOP, texts: [TOP] });
  });

  test("outside its group's bounds", async () => {
    const form = stream(middle, '/Subtype /Form /BBox [0 0 400 50] /Group << /S /Transparency >>');
    expect(await expectSameReading(pageWith('/P Do', { more: [form] }))).toMatchObject({
      unpainted: TOP,
      texts: [TOP],
    });
  });
});

test('a font whose map is wrong is found out by its outlines', async () => {
  const map = unicodeMap('1 beginbfrange <61> <79> <0062> endbfrange');
  const fonts = '/S << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /ToUnicode 5 0 R >>';
  const page = pageWith(text(100, MIDDLE).replace('/F', '/S'), { fonts, more: [map] });
  const { unpainted, texts } = await expectSameReading(page);
  expect([unpainted.length, texts.map((line) => line.trim())]).toEqual([TOP.length + MIDDLE.length, [TOP, '']]);
});

test('an answer that is typed well above its line leaves no blank', async () => {
  const content = `${text(100, 'Name:')} 80 99 m 250 99 l S BT /F 12 Tf 90 106 Td (John Smith) Tj ET`;
  expect((await expectSameReading(pageWith(content))).texts.join()).not.toContain('_');
});

test('a small page is measured by its letters, painted or not', async () => {
  const page = pageWith(`${text(100, MIDDLE)} 300 20 40 40 re f`);
  const sideOf = async (chooseUnpainted) => {
    const { raster, drawing } = await render(page, { chooseUnpainted });
    return inkOf(raster, drawing).side;
  };
  expect((await sideOf(readableWithoutPixels)) / (await sideOf())).toBeCloseTo(1, 1);
});

test('bold type has heavier strokes, though it is not painted', async () => {
  const fonts = '/B << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>';
  const { lines } = await read(pageWith(text(100, TOP).replace('/F', '/B'), { fonts }), readableWithoutPixels);
  const [plain, bold] = lines.map(({ words }) => words.map(({ weight }) => weight));
  expect(Math.min(...bold)).toBeGreaterThan(1.2 * Math.max(...plain));
});

test(
  'whatever is drawn before and after it, text reads as it would if it were painted',
  { timeout: 60_000 },
  async () => {
    const place = fc.tuple(fc.nat(380), fc.nat(180), fc.integer({ min: 2, max: 300 }), fc.integer({ min: 1, max: 60 }));
    const shape = fc
      .tuple(place, fc.constantFrom(0, 0.6, 1), fc.constantFrom('f', 'S'))
      .map(([box, grey, paint]) => `q ${grey} g ${grey} G ${box.join(' ')} re ${paint} Q `);
    const shapes = fc.array(shape, { maxLength: 3 }).map((some) => some.join(''));
    let unpainted = 0;
    await fc.assert(
      fc.asyncProperty(shapes, shapes, async (before, after) => {
        const content = before + text(160, TOP) + text(100, MIDDLE) + text(40, TOP) + after;
        unpainted += (await expectSameReading(onePage({ content }))).unpainted.length;
      }),
      { seed: 1, numRuns: 40 },
    );
    expect(unpainted).toBeGreaterThan(40 * TOP.length);
  },
);
