// What a file costs that is just under a limit, or past it.
import { existsSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import sharp, { type Sharp } from 'sharp';
import { stopwatch } from '../server/util/stopwatch';
import { blankPages, onePage, stream } from './pages/rawPdf';
import { runCli } from './runCli';

// These are the sides of square pictures of 400 and 240 megapixels.
const PAST = 20_000;
const UNDER = 15_500;
// A refusal is over so soon that the usual sampling would miss its peak.
const SAMPLE_MS = 20;

const flat = (side: number): Sharp =>
  sharp({ create: { width: side, height: side, channels: 3, background: 'teal' }, limitInputPixels: false });

const pageWith = (side: number, data: Buffer, entries: string): Buffer =>
  onePage({
    size: '600 800',
    content: 'q 500 0 0 500 50 100 cm /P Do Q BT /F 14 Tf 50 700 Td (The survey of the valley) Tj ET',
    more: [stream(data, `/Subtype /Image /Width ${side} /Height ${side} ${entries}`)],
  });

const inFlate = (side: number, space: 'Gray' | 'RGB', bits: number): Buffer =>
  pageWith(
    side,
    deflateSync(Buffer.alloc(side * Math.ceil((side * (space === 'RGB' ? 3 : 1) * bits) / 8), 0x55)),
    `/Filter /FlateDecode /ColorSpace /Device${space} /BitsPerComponent ${bits}`,
  );

const inJpeg = async (side: number, progressive: boolean): Promise<Buffer> =>
  pageWith(
    side,
    await flat(side).jpeg({ progressive, optimiseCoding: false }).toBuffer(),
    '/Filter /DCTDecode /ColorSpace /DeviceRGB /BitsPerComponent 8',
  );

const FILES: Record<string, { make: () => Buffer | Promise<Buffer>; paddedTo?: number }> = {
  'ordinary.pdf': { make: () => inFlate(1000, 'RGB', 8) },
  'past-pages.pdf': { make: () => blankPages(10_001) },
  'past-bytes.pdf': { make: () => onePage({}), paddedTo: 2 ** 31 + 1 },
  'past-image.png': { make: () => flat(PAST).png().toBuffer() },
  'past-picture.pdf': { make: () => inFlate(PAST, 'Gray', 8) },
  'under-1-bit.pdf': { make: () => inFlate(UNDER, 'Gray', 1) },
  'under-grey.pdf': { make: () => inFlate(UNDER, 'Gray', 8) },
  'under-rgb.pdf': { make: () => inFlate(UNDER, 'RGB', 8) },
  'under-jpeg.pdf': { make: () => inJpeg(UNDER, false) },
  'under-progressive-jpeg.pdf': { make: () => inJpeg(UNDER, true) },
};

/** Each is a run of its own, with its start. No model and no OCR engine are loaded. */
export async function reportLimits(out: string): Promise<void> {
  const rows: Record<string, unknown> = {};
  for (const [name, { make, paddedTo }] of Object.entries(FILES)) {
    const path = join(out, name);
    if (!existsSync(path)) writeFileSync(path, await make());
    if (paddedTo) truncateSync(path, paddedTo);
    const args = ['parse', path, '--out', out, ...'--effort fast --line-reader none --no-cache --overwrite'.split(' ')];
    let mostBytes = 0;
    const time = stopwatch();
    const { status } = await runCli(args, (bytes) => (mostBytes = Math.max(mostBytes, bytes)), SAMPLE_MS);
    rows[name] = { status, seconds: Number(time().toFixed(1)), 'MB held at once': Math.round(mostBytes / 1e6) };
  }
  console.table(rows);
}
