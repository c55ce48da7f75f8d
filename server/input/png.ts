// Writes PNG with zlib alone, since loading sharp takes longer than the rest of a short PDF's parse.
import { crc32, deflateSync } from 'node:zlib';
import { CHANNELS, type Raster } from '../image/raster';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
// After the size, the header says: 8 bits, RGB, deflate, the usual filters, and no interlacing.
const FORMAT = Buffer.from([8, 2, 0, 0, 0]);

export function encodePng({ width, height, pixels }: Raster): Buffer {
  const rowBytes = CHANNELS * width;
  // Each row starts with the code of its filter, which is 0 for none.
  const rows = Buffer.alloc((1 + rowBytes) * height);
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(y * rowBytes, (y + 1) * rowBytes), y * (1 + rowBytes) + 1);
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', uint32(width), uint32(height), FORMAT),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND'),
  ]);
}

function chunk(type: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([uint32(body.length - type.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
