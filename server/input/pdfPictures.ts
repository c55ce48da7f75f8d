// These hooks shrink a large picture while pdf.js decodes it, and record why a picture was left out.
import { Failure } from '../util/failure';
import { limitPixels, type Size } from './limits';
import type { ParserHooks, PdfImage, PdfParser, PdfStream, Stencil } from './pdfjsInternals';
import { rowBytesOf, shrinkSamples, shrunkSize } from './samples';
import { isElongated, MAX_LONG_PIXELS } from './scale';
import { loadImage } from './sharp';

// This is a page at 400 dots an inch.
const MAX_KEPT_PIXELS = 16e6;
// A larger picture shrinks to a page at 300 dots an inch, since pdf.js makes several copies. It keeps at least 4 megapixels.
const MAX_SHRUNK_PIXELS = 9e6;
// Flate may refer back by this many bytes.
const FLATE_WINDOW_BYTES = 32_768;
// A shrunk stencil is painted below this grey, on 0..255. A third of the square is then painted, so thin strokes survive.
const MIN_UNPAINTED_GREY = 170;
const JPEG_SPACE_BY_CHANNELS: Record<number, string | undefined> = { 1: 'b-w', 3: 'srgb', 4: 'cmyk' };
const ADOBE_MARKER = '\xff\xee\0\x0eAdobe';
const JPEG_HEADER_BYTES = 32_768;

let loss: string | undefined;

/** Says why a picture was left out since the last call, if one was. pdf.js draws the rest of the page without a word. */
export function takeLoss(): string | undefined {
  const taken = loss;
  loss = undefined;
  return taken;
}

function noteLoss(error: unknown): never {
  loss = error instanceof Failure ? error.message : 'its picture is damaged';
  throw error;
}

export function pictureHooks(parser: PdfParser): Omit<ParserHooks, 'getAttachments' | 'inflate'> {
  return {
    noteLoss,
    jpxHalvings: (size) => Math.ceil(Math.log2(shrinkFactor(size, MAX_KEPT_PIXELS))),
    decodeStencil: (request) => decodeStencil(request, parser).catch(noteLoss),
    async shrinkPicture(picture) {
      const layers = [picture, picture.smask, picture.mask].filter((layer) => layer && 'image' in layer) as PdfImage[];
      // Every layer is checked against the limit before any is decoded.
      const factors = layers.map((layer) => shrinkFactor(layer));
      for (const [at, layer] of layers.entries()) if (factors[at] > 1) await shrinkLayer(layer, factors[at], parser);
    },
  };
}

/** Gives the whole number to divide each side by. It throws for a picture that is over the limit. */
function shrinkFactor(size: Size, shrunkPixels = MAX_SHRUNK_PIXELS): number {
  limitPixels(size, 'its picture');
  const pixels = size.width * size.height;
  if (isElongated(size)) return Math.ceil(Math.sqrt(pixels / MAX_LONG_PIXELS));
  return pixels > MAX_KEPT_PIXELS ? Math.ceil(Math.sqrt(pixels / shrunkPixels)) : 1;
}

/** Replaces the samples with fewer, of 8 bits. They keep their meaning, so pdf.js still applies colours and masks. */
async function shrinkLayer(layer: PdfImage, factor: number, parser: PdfParser): Promise<void> {
  const { image, width, height, numComps: channels, bpc: bits } = layer;
  const areCodes = layer.colorSpace?.name === 'Indexed' || Array.isArray(layer.mask);
  const source = { width, height, channels, bits };
  const size = shrunkSize(source, factor);
  let samples: Uint8Array;
  if (image instanceof parser.JpegStream) samples = await shrinkJpeg(image.bytes, size, channels);
  else {
    const rowBytes = rowBytesOf(source);
    const rows = image.isImageStream
      ? new parser.Stream(await layer.getImageBytes(rowBytes * height, { internal: true }))
      : image;
    samples = shrinkSamples(source, factor, () => nextRow(rows, rowBytes, parser), areCodes);
  }
  const decodeAddends = layer.decodeAddends?.map((addend) => (areCodes ? addend : (255 * addend) / (2 ** bits - 1)));
  Object.assign(layer, size, { image: new parser.Stream(samples), bpc: 8, decodeAddends });
}

/** pdf.js's filters keep all that they have decoded, so this first drops the bytes that each can't need again. */
function nextRow(rows: PdfStream, rowBytes: number, { DecodeStream }: PdfParser): Uint8Array {
  for (let filter: PdfStream | undefined = rows; filter instanceof DecodeStream; filter = filter.stream) {
    const spent = filter.pos - Math.max(FLATE_WINDOW_BYTES, rowBytes);
    if (spent < filter.bufferLength / 2) continue;
    filter.buffer.copyWithin(0, spent, filter.bufferLength);
    filter.bufferLength -= spent;
    filter.pos -= spent;
  }
  return rows.getBytes(rowBytes);
}

async function shrinkJpeg(bytes: Uint8Array, { width, height }: Size, channels: number): Promise<Uint8Array> {
  const space = JPEG_SPACE_BY_CHANNELS[channels] ?? 'srgb';
  const jpeg = await loadImage(Buffer.from(bytes), { ignoreIcc: true, failOn: 'none' });
  // libvips would convert CMYK by way of RGB. Naming any other space would only stop it from shrinking as it decodes.
  const samples = await (space === 'cmyk' ? jpeg.pipelineColourspace(space) : jpeg)
    .resize(width, height, { fit: 'fill' })
    .toColourspace(space)
    .raw()
    .toBuffer();
  // libvips inverts Adobe's CMYK. That is undone, because the PDF's /Decode inverts it too.
  const isInverted =
    space === 'cmyk' && Buffer.from(bytes.subarray(0, JPEG_HEADER_BYTES)).includes(ADOBE_MARKER, 'latin1');
  return isInverted ? samples.map((sample) => 255 - sample) : samples;
}

async function decodeStencil(request: { image: PdfStream }, { PDFImage, Stream }: PdfParser): Promise<Stencil> {
  const { dict } = request.image;
  const factor = shrinkFactor({ width: dict.get('W', 'Width') as number, height: dict.get('H', 'Height') as number });
  const stencil = await PDFImage.createMask(request);
  return factor > 1 ? shrinkStencil(stencil, factor, new Stream(stencil.data!)) : stencil;
}

function shrinkStencil(stencil: Stencil, factor: number, rows: PdfStream): Stencil {
  const source = { ...stencil, channels: 1, bits: 1 };
  const greys = shrinkSamples(source, factor, () => rows.getBytes(rowBytesOf(source)));
  const { width, height } = shrunkSize(stencil, factor);
  const rowBytes = Math.ceil(width / 8);
  const data = new Uint8Array(rowBytes * height).fill(0xff);
  greys.forEach((grey, at) => {
    const x = at % width;
    if (grey < MIN_UNPAINTED_GREY) data[((at - x) / width) * rowBytes + (x >> 3)] ^= 0x80 >> (x & 7);
  });
  return { ...stencil, width, height, data };
}
