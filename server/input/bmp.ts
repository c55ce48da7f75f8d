// sharp reads no BMP. The canvas library does, all at once, so it gets a large one in bands that each look like a file.
import type { Sharp } from 'sharp';
import type { Size } from './limits';
import { readBytes } from './readBytes';
import { loadImage } from './sharp';
import type { FileContent, SourceContent } from './source';

const BAND_PIXELS = 2e6;
// These are the byte offsets of the header's fields.
const OFFSET = { pixels: 10, infoSize: 14, width: 18, height: 22, bitsPerPixel: 28, compression: 30 };
// The oldest info header has this size, and 16 bits for each side.
const CORE_INFO_SIZE = 12;
// This holds the longest header with a full palette.
const MAX_HEADER_BYTES = 2048;
const UNCOMPRESSED = [0, 3, 6];

interface BmpHeader extends Size {
  bytes: Buffer;
  isTopDown: boolean;
  /** This is absent where a row can't be found without decoding those before it. */
  rowBytes?: number;
}

async function readHeader(content: FileContent): Promise<BmpHeader> {
  const bytes = await readBytes(content, 0, MAX_HEADER_BYTES);
  if (bytes.readUInt32LE(OFFSET.infoSize) === CORE_INFO_SIZE)
    return {
      bytes,
      width: bytes.readUInt16LE(OFFSET.width),
      height: bytes.readUInt16LE(OFFSET.width + 2),
      isTopDown: false,
    };
  const [width, height] = [bytes.readInt32LE(OFFSET.width), bytes.readInt32LE(OFFSET.height)];
  if (width <= 0 || height === 0) throw new Error('it has no pixels');
  const hasRows =
    UNCOMPRESSED.includes(bytes.readUInt32LE(OFFSET.compression)) &&
    bytes.readUInt32LE(OFFSET.pixels) <= MAX_HEADER_BYTES;
  const rowBytes = hasRows ? 4 * Math.ceil((width * bytes.readUInt16LE(OFFSET.bitsPerPixel)) / 32) : undefined;
  return { bytes, width, height: Math.abs(height), isTopDown: height < 0, rowBytes };
}

export async function bmpSize(content: FileContent): Promise<Size> {
  const { width, height } = await readHeader(content);
  return { width, height };
}

/** The image is shrunk by a whole factor, to no less than `scale`. */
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
    const y = top / factor;
    const shrunk = Math.ceil(rows / factor);
    context.drawImage(await canvas.loadImage(await readBand(file, header, top, rows)), 0, y, width, shrunk);
    // Reading the band back makes the canvas draw it at once, and free it.
    parts.push(Buffer.from(context.getImageData(0, y, width, shrunk).data));
  }
  return loadImage(Buffer.concat(parts), { raw: { width, height, channels: 4 } });
}

async function readBand(file: SourceContent, header: BmpHeader, top: number, rows: number): Promise<Buffer> {
  const { bytes, height, isTopDown, rowBytes } = header;
  if (!rowBytes) return readBytes(file.content, 0, file.bytes);
  const start = bytes.readUInt32LE(OFFSET.pixels);
  if (start + height * rowBytes > file.bytes) throw new Error('it is cut short');
  const pixels = await readBytes(
    file.content,
    start + (isTopDown ? top : height - top - rows) * rowBytes,
    rows * rowBytes,
  );
  const band = Buffer.concat([bytes.subarray(0, start), pixels]);
  band.writeInt32LE(isTopDown ? -rows : rows, OFFSET.height);
  return band;
}
