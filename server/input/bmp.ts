// sharp reads no BMP. The canvas library does, all at once, so it gets a large one in bands that each look like a file.
import type { Sharp } from 'sharp';
import type { Size } from './limits';
import { readBytes } from './readBytes';
import { loadImage } from './sharp';
import type { Content, SourceContent } from './source';

const BAND_PIXELS = 2e6;
// Places in the header, and the length of its oldest form.
const [PIXELS_AT, FORM_AT, WIDTH_AT, HEIGHT_AT, DEPTH_AT, PACKING_AT] = [10, 14, 18, 22, 28, 30];
const OLDEST_FORM = 12;
// Bytes: the longest header, with a full palette.
const MAX_HEADER = 2048;
const UNCOMPRESSED = [0, 3, 6];

interface Header extends Size {
  bytes: Buffer;
  isTopDown: boolean;
  /** Only where rows can be found without decoding those before them. */
  rowBytes?: number;
}

async function readHeader(content: Content): Promise<Header> {
  const bytes = await readBytes(content, 0, MAX_HEADER);
  if (bytes.readUInt32LE(FORM_AT) === OLDEST_FORM)
    return { bytes, width: bytes.readUInt16LE(WIDTH_AT), height: bytes.readUInt16LE(WIDTH_AT + 2), isTopDown: false };
  const [width, height] = [bytes.readInt32LE(WIDTH_AT), bytes.readInt32LE(HEIGHT_AT)];
  if (width <= 0 || height === 0) throw new Error('it has no pixels');
  const hasRows = UNCOMPRESSED.includes(bytes.readUInt32LE(PACKING_AT)) && bytes.readUInt32LE(PIXELS_AT) <= MAX_HEADER;
  const rowBytes = hasRows ? 4 * Math.ceil((width * bytes.readUInt16LE(DEPTH_AT)) / 32) : undefined;
  return { bytes, width, height: Math.abs(height), isTopDown: height < 0, rowBytes };
}

export async function bmpSize(content: Content): Promise<Size> {
  const { width, height } = await readHeader(content);
  return { width, height };
}

/** Shrunk by a whole factor, to no less than `scale`. */
export async function decodeBmp(file: SourceContent, scale: number): Promise<Sharp> {
  const canvas = await import('@napi-rs/canvas');
  const header = await readHeader(file.content);
  const factor = Math.max(1, Math.floor(1 / scale));
  const [width, height] = [header.width, header.height].map((side) => Math.ceil(side / factor));
  const context = canvas.createCanvas(width, height).getContext('2d');
  context.imageSmoothingQuality = 'high';
  const step = header.rowBytes ? factor * Math.ceil(BAND_PIXELS / header.width / factor) : header.height;
  const parts: Buffer[] = [];
  for (let top = 0; top < header.height; top += step) {
    const rows = Math.min(step, header.height - top);
    const [y, shrunk] = [top / factor, Math.ceil(rows / factor)];
    context.drawImage(await canvas.loadImage(await readBand(file, header, top, rows)), 0, y, width, shrunk);
    // Reading it back makes the canvas draw now, and let the band go.
    parts.push(Buffer.from(context.getImageData(0, y, width, shrunk).data));
  }
  return loadImage(Buffer.concat(parts), { raw: { width, height, channels: 4 } });
}

async function readBand(file: SourceContent, header: Header, top: number, rows: number): Promise<Buffer> {
  const { bytes, height, isTopDown, rowBytes } = header;
  if (!rowBytes) return readBytes(file.content, 0, file.bytes);
  const start = bytes.readUInt32LE(PIXELS_AT);
  if (start + height * rowBytes > file.bytes) throw new Error('it is cut short');
  const pixels = await readBytes(
    file.content,
    start + (isTopDown ? top : height - top - rows) * rowBytes,
    rows * rowBytes,
  );
  const band = Buffer.concat([bytes.subarray(0, start), pixels]);
  band.writeInt32LE(isTopDown ? -rows : rows, HEIGHT_AT);
  return band;
}
