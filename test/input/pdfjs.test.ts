// Each private part of pdf.js in server/input/pdfjsInternals.ts, so that an update which removes one fails by name.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { writePatchedPdfjs } from '../../scripts/patchPdfjs';
import { isSharedPicture, outlineId, RGBA_KIND } from '../../server/input/pdfjsInternals';
import { loadPdfLibrary } from '../../server/input/pdfLibrary';
import { takeLoss } from '../../server/input/pdfPictures';
import { pdfWith } from '../support/attachments';
import { folderWith, ROOT } from '../support/files';
import { onePage, pdfOf, render, stream } from './support';

const { pdfjs, parser, assets } = await loadPdfLibrary();
const GREY = '/Subtype /Image /ColorSpace /DeviceGray /BitsPerComponent 8';
const DOT = `${GREY} /Width 1 /Height 1`;

function open(bytes) {
  const options = { standardFontDataUrl: `${assets}/standard_fonts/`, wasmUrl: `${assets}/wasm/`, verbosity: 0 };
  const task = pdfjs.getDocument({ data: new Uint8Array(bytes), ...options });
  onTestFinished(() => task.destroy());
  return task.promise;
}

/** Renders a page. `argumentsOf` gives those of the first use of an operator. */
async function draw(pdf, number = 1) {
  const page = await pdf.getPage(number);
  const task = page.render({
    canvas: pdf.canvasFactory.create(400, 200).canvas,
    viewport: page.getViewport({ scale: 1 }),
  });
  await task.promise;
  const { fnArray, argsArray } = task.operatorList;
  return { page, argumentsOf: (name) => argsArray[fnArray.indexOf(pdfjs.OPS[name])] };
}

/** Shows the codes <0037> or <37> in a font, and gives pdf.js's objects for the font and the glyph. */
async function show(font, code = '37', more = []) {
  const pdf = await open(
    onePage({ content: `BT /S 9 Tf <${code}> Tj ET`, fonts: `/S << /Type /Font ${font} >>`, more }),
  );
  const { page, argumentsOf } = await draw(pdf);
  return { page, font: page.commonObjs.get(argumentsOf('setFont')[0]), glyph: argumentsOf('showText')[0][0] };
}

/** Gives the arguments of a hook's first call, when `use` has run. The hook fails, so pdf.js decodes nothing. */
async function callOf(hook, use) {
  const spy = vi.spyOn(parser.hooks, hook).mockImplementation(() => {
    throw new Error('stopped');
  });
  onTestFinished(() => spy.mockRestore());
  await use();
  return spy.mock.calls[0];
}

const pictureOf = async (...more) =>
  (await callOf('shrinkPicture', async () => draw(await open(onePage({ content: '/P Do', more })))))[0];

test('the build refuses a pdf.js that the patch does not fit, and names the hunk', () => {
  const original = readFileSync(join(ROOT, 'node_modules/pdfjs-dist/legacy/build/pdf.mjs'), 'utf8');
  const from = folderWith({ 'legacy/build/pdf.mjs': '' });
  writeFileSync(join(from, 'legacy/build/pdf.mjs'), original.replace('get separateAnnots()', 'get annotations()'));
  expect(() => writePatchedPdfjs(from, folderWith())).toThrow(/does not apply .* pdf\.mjs; .* lines \d+$/);
});

describe('rendering leaves', () => {
  test('a font and its glyph', async () => {
    const { font, glyph } = await show(`/Subtype /TrueType /BaseFont /Absent-BoldBlackItalic /FirstChar 55 /LastChar 55
      /Widths [556] /FontDescriptor << /FontName /Absent-BoldBlackItalic /Flags 32 >>`);
    const { name, bold, black, italic, missingFile } = font;
    expect({ name, bold, black, italic, missingFile }).toEqual({
      name: 'Absent-BoldBlackItalic',
      bold: true,
      black: true,
      italic: true,
      missingFile: true,
    });
    expect(glyph).toMatchObject({ unicode: '7', originalCharCode: 0x37, width: 556, isSpace: false, isInFont: true });
  });

  test("a glyph's outline, as codes and points", async () => {
    const { page, font, glyph } = await show('/Subtype /Type1 /BaseFont /Helvetica', '49');
    const { path } = page.commonObjs.get(outlineId(font, glyph));
    // The I is a move, lines and a close.
    expect([path[0], path[3], path[6], path.at(-1)]).toEqual([0, 1, 1, 4]);
  });

  test("a vertical font's advances", async () => {
    const descendant =
      '/Subtype /CIDFontType2 /BaseFont /Own /W2 [55 [-800 500 880]] /FontDescriptor << /FontName /Own >>';
    const { font, glyph } = await show(
      `/Subtype /Type0 /Encoding /Identity-V /DescendantFonts [<< ${descendant} >>]`,
      '0037',
    );
    expect([font.composite, font.vertical, glyph.vmetric[0]]).toEqual([true, true, -800]);
  });

  test("a Type 3 glyph's operators", async () => {
    const entries = `/Subtype /Type3 /FontBBox [0 0 1 1] /FontMatrix [1 0 0 1 0 0] /FirstChar 55 /LastChar 55 /Widths [1]
      /Encoding << /Differences [55 /seven] >> /CharProcs << /seven 5 0 R >>`;
    const { font, glyph } = await show(entries, '37', [stream('1 0 d0 0 0 1 1 re f')]);
    expect([font.isType3Font, font.fontMatrix]).toEqual([true, [1, 0, 0, 1, 0, 0]]);
    expect(font.charProcOperatorList[glyph.operatorListId].fnArray).toContain(pdfjs.OPS.constructPath);
  });

  test('a path as its steps, with its paint operator, its bounds and its colour', async () => {
    const { argumentsOf } = await draw(await open(onePage({ content: '1 0 0 rg 1 2 m 5 8 l 5 2 l f' })));
    const [paint, [path], bounds] = argumentsOf('constructPath');
    expect([paint, [...path], [...bounds]]).toEqual([pdfjs.OPS.fill, [0, 1, 2, 1, 5, 8, 1, 5, 2], [1, 2, 5, 8]]);
    expect(argumentsOf('setFillRGBColor')).toEqual(['#ff0000']);
  });

  test("a picture's kind, in the store that its id tells", async () => {
    const page = '<< /Type /Page /Parent 2 0 R /Resources << /XObject << /P 6 0 R >> >> /Contents 5 0 R >>';
    const head = ['<< /Pages 2 0 R >>', '<< /Count 2 /Kids [3 0 R 4 0 R] >>', page, page, stream('/P Do')];
    const pdf = await open(pdfOf([...head, stream('a', `${DOT} /SMask 7 0 R`), stream('a', DOT)]));
    for (const number of [1, 2]) {
      const drawn = await draw(pdf, number);
      const [id] = drawn.argumentsOf('paintImageXObject');
      expect(isSharedPicture(id)).toBe(number === 2);
      expect(drawn.page[number === 2 ? 'commonObjs' : 'objs'].get(id).kind).toBe(RGBA_KIND);
    }
  });
});

describe('the hooks get', () => {
  afterEach(takeLoss);

  test('a picture, with its layers and its filter', async () => {
    const entries = `${GREY} /Width 2 /Height 1 /Decode [1 0] /SMask 6 0 R /Filter /FlateDecode`;
    const picture = await pictureOf(stream(deflateSync('ab'), entries), stream('a', DOT));
    const layout = { width: 2, height: 1, numComps: 1, bpc: 8, decodeAddends: [255], smask: { width: 1 } };
    expect(picture).toMatchObject({ ...layout, colorSpace: { name: 'DeviceGray' } });
    expect(picture.image).toBeInstanceOf(parser.DecodeStream);
    expect(picture.image.stream).toBeInstanceOf(parser.Stream);
    picture.image.getBytes(2);
    const { buffer, bufferLength, pos } = picture.image;
    expect([buffer[1], bufferLength, pos]).toEqual([98, 2, 2]);
    expect(picture.image.ensureBuffer(4096).length).toBeGreaterThanOrEqual(4096);
    expect([...(await picture.smask.getImageBytes(1, { internal: true }))]).toEqual([97]);
  });

  test("a JPEG's bytes, and a colour key", async () => {
    const jpeg = await sharp(Buffer.alloc(1), { raw: { width: 1, height: 1, channels: 1 } })
      .jpeg()
      .toBuffer();
    const { image, mask } = await pictureOf(stream(jpeg, `${DOT} /Filter /DCTDecode /Mask [0 9]`));
    expect(image).toBeInstanceOf(parser.JpegStream);
    expect([image.isImageStream, Buffer.from(image.bytes), mask]).toEqual([true, jpeg, [0, 9]]);
  });

  test('the size of a JPEG 2000 picture', async () => {
    // This is a codestream's SIZ segment, for 3000 by 4000 pixels.
    const header = Buffer.from(`ff4fff510029000000000bb800000fa0${'00'.repeat(24)}0001070101`, 'hex');
    const pdf = await open(onePage({ content: '/P Do', more: [stream(header, `${DOT} /Filter /JPXDecode`)] }));
    const halvings = [3000, 6000].map((width) => parser.hooks.jpxHalvings({ width, height: 4000 }));
    expect(halvings).toEqual([0, 1]);
    expect((await callOf('jpxHalvings', () => draw(pdf)))[0]).toMatchObject({ width: 3000, height: 4000 });
  });

  test('the error of a small inline picture', async () => {
    const content = 'BI /W 2 /H 2 /BPC 8 /CS /G /F /DCT ID damaged EI';
    expect((await render(onePage({ content }))).lostPicture).toBe('its picture is damaged');
  });

  test("the file's objects, and the index of an attachment", async () => {
    const pdf = await open(pdfWith({ files: [{ name: 'tidé.txt', content: 'high' }] }));
    const [xref, index] = await callOf('getAttachments', () =>
      expect(pdf.getAttachments(0)).rejects.toThrow('stopped'),
    );
    const tree = xref.getCatalogObj().get('Names').getRaw('EmbeddedFiles');
    const [[key, reference]] = new parser.NameTree(tree, xref).getAll(true);
    const { filename } = new parser.FileSpec(xref.fetchIfRef(reference));
    expect([index, parser.stringToPDFString(key), filename]).toEqual([0, 'tidé.txt', 'tidé.txt']);
  });
});

test('a file that is pinned to a page is not decoded', async () => {
  const pdf = await open(pdfWith({ files: [{ name: 'tide.txt', content: 'high', page: 1 }] }));
  const [{ file }] = await (await pdf.getPage(1)).getAnnotations();
  expect(file).toMatchObject({ filename: 'tide.txt', content: null });
});
