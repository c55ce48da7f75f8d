import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { glyphBox } from '../../server/document/drawing';
import { scaleBox, union } from '../../server/document/geometry';
import { openSource } from '../../server/input/openSource';
import { folderWith, makePdf, pageSaying } from '../support/files';

async function render(bytes, page = 1) {
  // No extension: the type comes from the content.
  const source = await openSource(join(folderWith({ page: bytes }), 'page'));
  const rendered = await source.render({ page, longestSide: 800, withText: true });
  await source.close();
  return { ...rendered, pageCount: source.pageCount };
}

/** The box around all dark pixels, on 0..1. */
function inkBox({ width, height, pixels }) {
  const dark = [...Array(width * height).keys()].filter((at) => pixels[3 * at] < 128);
  const [xs, ys] = [dark.map((at) => (at % width) / width), dark.map((at) => Math.floor(at / width) / height)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

const near = (box) => box.map((side) => expect.closeTo(side, 1));
const picture = () =>
  sharp(
    Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><rect width="20" height="20"/></svg>'),
  );

describe('PDFs', () => {
  test.each([
    ['', [400, 100]],
    ['/Rotate 90', [100, 400]],
    ['/CropBox [20 30 220 90]', [200, 60]],
  ])('text lies on its ink, with "%s"', async (extra, size) => {
    const { width, height, raster, drawing } = await render(
      makePdf([{}, { ...pageSaying('Harbour Ferry'), extra }]),
      2,
    );
    expect([width, height]).toEqual(size);
    expect(Math.max(raster.width, raster.height)).toBe(800);
    expect(drawing.glyphs.map(({ text }) => text).join('')).toBe('Harbour Ferry');
    expect(scaleBox(union(drawing.glyphs.map(glyphBox)), 1 / raster.width, 1 / raster.height)).toEqual(
      near(inkBox(raster)),
    );
  });

  test('a picture that cannot be decoded is reported', async () => {
    const picture =
      '<< /Subtype /Image /Width 9 /Height 9 /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /DCTDecode /Length 4 >>\nstream\njunk\nendstream';
    const pdf = makePdf([{ content: '400 0 0 100 0 0 cm /P Do' }, pageSaying('Whole')], picture);
    expect([(await render(pdf, 1)).lostPicture, (await render(pdf, 2)).lostPicture]).toEqual([true, false]);
  });
});

describe('images', () => {
  test.each(['png', 'jpeg', 'webp', 'tiff'])('%s', async (format) => {
    const { width, height, raster } = await render(
      await picture().flatten({ background: 'white' }).toFormat(format).toBuffer(),
    );
    expect([width, height, inkBox(raster)]).toEqual([80, 40, near([0, 0, 0.25, 0.5])]);
  });

  test.each([
    ['transparency', (image) => image.png()],
    ['16 bits', (image) => image.toColourspace('rgb16').png()],
    ['grey', (image) => image.toColourspace('b-w').png()],
    ['CMYK', (image) => image.flatten({ background: 'white' }).toColourspace('cmyk').jpeg()],
  ])('%s becomes RGB on white', async (_, encode) => {
    const { raster } = await render(await encode(picture()).toBuffer());
    expect([raster.pixels.length, inkBox(raster)]).toEqual([80 * 40 * 3, near([0, 0, 0.25, 0.5])]);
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

  test('a TIFF has pages', async () => {
    const frames = [await picture().png().toBuffer(), await picture().flop().png().toBuffer()];
    const { pageCount, raster } = await render(
      await sharp(frames, { join: { animated: true } })
        .tiff({ compression: 'lzw' })
        .toBuffer(),
      2,
    );
    expect([pageCount, inkBox(raster)]).toEqual([2, near([0.75, 0, 1, 0.5])]);
  });
});
