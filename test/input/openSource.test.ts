import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { glyphBox } from '../../server/core/drawing';
import { scaleBox, union } from '../../server/core/geometry';
import { makePdf, pageSaying, ROOT } from '../support/files';
import { bmpOf, inkBox, near, onePage, open, render, stream } from './support';

const picture = () =>
  sharp(
    Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><rect width="20" height="20"/></svg>'),
  );

describe('PDFs', () => {
  test.each([
    ['', [400, 100]],
    ['/Rotate 90', [100, 400]],
    ['/CropBox [20 30 220 90]', [200, 60]],
    ['/Rotate 270 /CropBox [20 30 220 90]', [60, 200]],
    ['/UserUnit 2', [800, 200]],
  ])('text lies on its ink, with "%s"', async (extra, size) => {
    const { width, height, raster, drawing } = await render(makePdf([{}, { ...pageSaying('Harbour Ferry'), extra }]), {
      page: 2,
    });
    expect([width, height]).toEqual(size);
    expect(Math.max(raster.width, raster.height)).toBe(800);
    expect(drawing.glyphs.map(({ text }) => text).join('')).toBe('Harbour Ferry');
    expect(scaleBox(union(drawing.glyphs.map(glyphBox)), 1 / raster.width, 1 / raster.height)).toEqual(
      near(inkBox(raster)),
    );
  });

  test('Japanese in a font that is not embedded has its text', async () => {
    const descendant = `<< /Type /Font /Subtype /CIDFontType2 /BaseFont /MS-Gothic /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> /FontDescriptor << /FontName /MS-Gothic /Flags 4 >> >>`;
    const fonts = `/J << /Type /Font /Subtype /Type0 /BaseFont /MS-Gothic /Encoding /90ms-RKSJ-H /DescendantFonts [${descendant}] >>`;
    const { drawing } = await render(onePage({ fonts, content: 'BT /J 12 Tf 40 60 Td <93FA967B> Tj ET' }));
    expect(drawing.glyphs.map(({ text }) => text)).toEqual(['日', '本']);
  });

  test("a glyph's number in a composite symbol font is not taken for the code of a ticked box", async () => {
    const font = `/Subtype /CIDFontType2 /BaseFont /Wingdings /FontDescriptor << /FontName /Wingdings /Flags 4 >>
      /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>`;
    const map = stream('1 begincodespacerange <0000> <ffff> endcodespacerange 1 beginbfchar <0078> <f0a8> endbfchar');
    const textWith = async (entries) => {
      const fonts = `/S << /Type /Font /Subtype /Type0 /Encoding /Identity-H /DescendantFonts [<< ${font} >>] ${entries} >>`;
      return (await render(onePage({ content: 'BT /S 9 Tf <0078> Tj ET', fonts, more: [map] }))).drawing.glyphs[0].text;
    };
    expect(await textWith('')).not.toBe('☒');
    expect(await textWith('/ToUnicode 5 0 R')).toBe('☐');
  });

  test('a dynamic XFA form is refused with advice', async () => {
    const form = onePage({ catalogue: '/NeedsRendering true /AcroForm << /XFA 5 0 R >>', more: [stream('<xdp/>')] });
    await expect(open(form)).rejects.toThrow('XFA form; print it to a new PDF');
  });

  test('a picture that cannot be decoded is reported', async () => {
    const picture =
      '<< /Subtype /Image /Width 9 /Height 9 /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /DCTDecode /Length 4 >>\nstream\njunk\nendstream';
    const pdf = makePdf([{ content: '400 0 0 100 0 0 cm /P Do' }, pageSaying('Whole')], picture);
    expect([(await render(pdf)).lostPicture, (await render(pdf, { page: 2 })).lostPicture]).toEqual([
      'its picture is damaged',
      undefined,
    ]);
  });
});

describe('images', () => {
  test.each(['png', 'jpeg', 'webp', 'tiff', 'gif', 'avif'])('%s', async (format) => {
    const { width, height, raster } = await render(
      await picture().flatten({ background: 'white' }).toFormat(format).toBuffer(),
    );
    expect([width, height, inkBox(raster)]).toEqual([80, 40, near([0, 0, 0.25, 0.5])]);
  });

  test.each([
    ['transparency', (image) => image.png()],
    ['16 bits', (image) => image.toColourspace('rgb16').png()],
    ['grey', (image) => image.toColourspace('b-w').png()],
    ['a palette', (image) => image.png({ palette: true })],
    [
      'a fax',
      (image) =>
        image.flatten({ background: 'white' }).toColourspace('b-w').tiff({ compression: 'ccittfax4', bitdepth: 1 }),
    ],
    ['CMYK', (image) => image.flatten({ background: 'white' }).toColourspace('cmyk').jpeg()],
  ])('%s becomes RGB on white', async (_, encode) => {
    const { raster } = await render(await encode(picture()).toBuffer());
    expect([raster.pixels.length, inkBox(raster)]).toEqual([80 * 40 * 3, near([0, 0, 0.25, 0.5])]);
  });

  test.each([
    ['small', 80, 1],
    ['in bands', 4002, 1],
    ['in bands from the top', 4002, -1],
  ])('BMP, %s', async (_, width, direction) => {
    const { raster } = await render(bmpOf(width, direction * (width / 2)), { longestSide: 100 });
    expect(inkBox(raster)).toEqual(near([0, 0, 0.25, 0.5]));
  });

  test('a BMP that is cut short is damaged', async () => {
    await expect(open(bmpOf(80, 40).subarray(0, 200))).rejects.toThrow('the BMP image is damaged (it is cut short)');
  });

  test('HEIC is turned as it is displayed, and is damaged if it is cut short', async () => {
    const photo = readFileSync(join(ROOT, 'test/fixtures/turned.heic'));
    const { width, height, raster } = await render(photo);
    expect([width, height, inkBox(raster)]).toEqual([80, 160, near([0.5, 0, 1, 0.25])]);
    for (const end of [24, -40])
      await expect(open(photo.subarray(0, end))).rejects.toThrow('the HEIC image is damaged');
  });

  test("a photo's orientation tag is applied", async () => {
    const photo = await picture().flatten({ background: 'white' }).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const { width, height, raster } = await render(photo);
    expect([width, height, inkBox(raster)]).toEqual([40, 80, near([0.5, 0, 1, 0.25])]);
  });

  test('light marks on a clear background are drawn on black', async () => {
    const light = await sharp(await picture().png().toBuffer())
      .negate({ alpha: false })
      .toBuffer();
    const { pixels } = (await render(light)).raster;
    expect([pixels[0], pixels.at(-1)]).toEqual([255, 0]);
  });

  test("a standard fax's flat pixels are stretched", async () => {
    const fax = picture().flatten({ background: 'white' }).tiff({ compression: 'lzw', xres: 8, yres: 4 });
    const { width, height, raster } = await render(await fax.toBuffer());
    expect([width, height, inkBox(raster)]).toEqual([80, 80, near([0, 0, 0.25, 0.5])]);
  });

  test('a scan that fills 12 of its 16 bits is brightened', async () => {
    const samples = Uint16Array.from({ length: 80 * 40 }, (_, at) => (at % 80 < 20 && at < 80 * 20 ? 0 : 4095));
    const scan = sharp(samples, { raw: { width: 80, height: 40, channels: 1 } });
    const { raster } = await render(await scan.toColourspace('grey16').png().toBuffer());
    expect(inkBox(raster)).toEqual(near([0, 0, 0.25, 0.5]));
  });

  test('a JPEG with no end mark is read, and one that lacks pixels is damaged', async () => {
    const whole = await picture().flatten({ background: 'white' }).resize(800).jpeg().toBuffer();
    expect(inkBox((await render(whole.subarray(0, -2))).raster)).toEqual(near([0, 0, 0.25, 0.5]));
    await expect(open(whole.subarray(0, whole.length / 2))).rejects.toThrow('the JPEG image is damaged');
  });

  test('a TIFF has pages', async () => {
    const frames = [await picture().png().toBuffer(), await picture().flop().png().toBuffer()];
    const { pageCount, raster } = await render(
      await sharp(frames, { join: { animated: true } })
        .tiff({ compression: 'lzw' })
        .toBuffer(),
      { page: 2 },
    );
    expect([pageCount, inkBox(raster)]).toEqual([2, near([0.75, 0, 1, 0.5])]);
  });
});
