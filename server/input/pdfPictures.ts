// Amends pdf.js, so that a large picture shrinks as it is decoded, and one that is left out is known of.
import { Failure } from '../api/failure';
import { limitPixels, type Size } from './limits';
import { rowBytesOf, shrinkSamples, shrunkSize } from './samples';
import { isElongated, MAX_LONG_PIXELS } from './scale';
import { loadImage } from './sharp';

// A page at 400 dots an inch.
const MAX_KEPT_PIXELS = 16e6;
// At 300. A picture that has to shrink goes this far, since pdf.js makes several copies. It keeps at least 4 megapixels.
const MAX_SHRUNK_PIXELS = 9e6;
// Bytes that Flate may look back on.
const WINDOW = 32_768;
// On 0..255. A stencil's square is painted if a third of it is, so that thin strokes last.
const UNPAINTED = 170;
const JPEG_SPACES: Record<number, string | undefined> = { 1: 'b-w', 3: 'srgb', 4: 'cmyk' };

interface Stream {
  dict: { get(...keys: string[]): unknown };
  /** It decodes all of a picture at once. */
  isImageStream?: boolean;
  getBytes(length: number): Uint8Array;
}

interface DecodeStream extends Stream {
  /** What it decodes. */
  stream?: Stream;
  buffer: Uint8Array;
  bufferLength: number;
  pos: number;
}

interface Picture extends Size {
  image: Stream;
  numComps: number;
  bpc: number;
  colorSpace?: { name: string };
  decodeAddends?: number[];
  smask?: Picture;
  /** A stencil, or the ranges of colours that are clear. */
  mask?: Picture | number[];
  getImageBytes(length: number, options: { internal: true }): Promise<Uint8Array>;
}

type Stencil = Size & { data?: Uint8Array };

export interface PictureClasses {
  PDFImage: {
    buildImage: (request: unknown) => Promise<Picture>;
    createMask: (request: { image: Stream }) => Promise<Stencil>;
    prototype: { createImageData: (this: Picture, ...options: unknown[]) => Promise<unknown> };
  };
  ImageResizer: { getReducePowerForJPX: (width: number, height: number) => number };
  Stream: new (bytes: Uint8Array) => Stream;
  DecodeStream: new () => DecodeStream;
  JpegStream: new () => Stream & { bytes: Uint8Array };
}

let loss: string | undefined;

/** Why a picture was left out since the last call, if one was. pdf.js draws the rest, and says nothing. */
export function takeLoss(): string | undefined {
  const taken = loss;
  loss = undefined;
  return taken;
}

async function noteLoss<T>(decode: () => Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (error) {
    loss = error instanceof Failure ? error.message : 'its picture is damaged';
    throw error;
  }
}

export function boundPictures(classes: PictureClasses): void {
  const { PDFImage, ImageResizer } = classes;
  const { buildImage, createMask } = PDFImage;
  const { createImageData } = PDFImage.prototype;

  // Outside a browser, pdf.js would halve JPEG 2000 until it fits in 2048 pixels, which blurs a scan.
  ImageResizer.getReducePowerForJPX = (width, height) =>
    Math.ceil(Math.log2(factorFor({ width, height }, MAX_KEPT_PIXELS)));
  PDFImage.buildImage = (request) =>
    noteLoss(async () => {
      const picture = await buildImage(request);
      const layers = [picture, picture.smask, picture.mask].filter((layer) => layer && 'image' in layer) as Picture[];
      const factors = layers.map((layer) => factorFor(layer));
      for (const [at, layer] of layers.entries()) if (factors[at] > 1) await shrink(layer, factors[at], classes);
      return picture;
    });
  PDFImage.prototype.createImageData = function (...options) {
    return noteLoss(() => createImageData.apply(this, options));
  };
  PDFImage.createMask = (request) =>
    noteLoss(async () => {
      const { dict } = request.image;
      const factor = factorFor({ width: dict.get('W', 'Width') as number, height: dict.get('H', 'Height') as number });
      const stencil = await createMask(request);
      return factor > 1 ? shrinkStencil(stencil, factor, new classes.Stream(stencil.data!)) : stencil;
    });
}

/** It refuses a picture past the limit. */
function factorFor(size: Size, shrunkPixels = MAX_SHRUNK_PIXELS): number {
  limitPixels(size, 'its picture');
  const pixels = size.width * size.height;
  if (isElongated(size)) return Math.ceil(Math.sqrt(pixels / MAX_LONG_PIXELS));
  return pixels > MAX_KEPT_PIXELS ? Math.ceil(Math.sqrt(pixels / shrunkPixels)) : 1;
}

/** The samples keep their meaning, so pdf.js still sees to colours and masks. */
async function shrink(picture: Picture, factor: number, classes: PictureClasses): Promise<void> {
  const { image, width, height, numComps: channels, bpc: bits } = picture;
  const areCodes = picture.colorSpace?.name === 'Indexed' || Array.isArray(picture.mask);
  const source = { width, height, channels, bits };
  const size = shrunkSize(source, factor);
  let samples: Uint8Array;
  if (image instanceof classes.JpegStream) samples = await shrinkJpeg(image.bytes, size, channels);
  else {
    const rowBytes = rowBytesOf(source);
    const rows = image.isImageStream
      ? new classes.Stream(await picture.getImageBytes(rowBytes * height, { internal: true }))
      : image;
    samples = shrinkSamples(source, factor, () => nextRow(rows, rowBytes, classes), areCodes);
  }
  const decodeAddends = picture.decodeAddends?.map((addend) => (areCodes ? addend : (255 * addend) / (2 ** bits - 1)));
  Object.assign(picture, size, { image: new classes.Stream(samples), bpc: 8, decodeAddends });
}

/** pdf.js's filters keep all that they have decoded. Here each forgets what it can't need again. */
function nextRow(rows: Stream, rowBytes: number, { DecodeStream }: PictureClasses): Uint8Array {
  for (let filter: Stream | undefined = rows; filter instanceof DecodeStream; filter = filter.stream) {
    const spent = filter.pos - Math.max(WINDOW, rowBytes);
    if (spent < filter.bufferLength / 2) continue;
    filter.buffer.copyWithin(0, spent, filter.bufferLength);
    filter.bufferLength -= spent;
    filter.pos -= spent;
  }
  return rows.getBytes(rowBytes);
}

async function shrinkJpeg(bytes: Uint8Array, { width, height }: Size, channels: number): Promise<Uint8Array> {
  const space = JPEG_SPACES[channels] ?? 'srgb';
  const jpeg = await loadImage(Buffer.from(bytes), { ignoreIcc: true, failOn: 'none' });
  // CMYK would go by way of RGB. Naming any other space would only stop the decoder from shrinking as it reads.
  const samples = await (space === 'cmyk' ? jpeg.pipelineColourspace(space) : jpeg)
    .resize(width, height, { fit: 'fill' })
    .toColourspace(space)
    .raw()
    .toBuffer();
  // libvips inverts Adobe's CMYK, which a PDF does by its own /Decode.
  return space === 'cmyk' && Buffer.from(bytes.subarray(0, WINDOW)).includes('\xff\xee\0\x0eAdobe', 'latin1')
    ? samples.map((sample) => 255 - sample)
    : samples;
}

function shrinkStencil(stencil: Stencil, factor: number, rows: Stream): Stencil {
  const source = { ...stencil, channels: 1, bits: 1 };
  const greys = shrinkSamples(source, factor, () => rows.getBytes(rowBytesOf(source)));
  const { width, height } = shrunkSize(stencil, factor);
  const rowBytes = Math.ceil(width / 8);
  const data = new Uint8Array(rowBytes * height).fill(0xff);
  greys.forEach((grey, at) => {
    const x = at % width;
    if (grey < UNPAINTED) data[((at - x) / width) * rowBytes + (x >> 3)] ^= 0x80 >> (x & 7);
  });
  return { ...stencil, width, height, data };
}
