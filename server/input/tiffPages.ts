// Reads what sharp does not tell of a TIFF's frames: which are pages, and the aspect ratio of their pixels.
import { readBytes } from './readBytes';
import type { FileContent } from './source';

const TAG = { subfileType: 254, orientation: 274, xResolution: 282, yResolution: 283 };
const ENTRY_BYTES = 12;
const SHORT_TYPE = 3;
const CLASSIC_VERSION = 42;
// These bits of the subfile type mark a thumbnail and a mask.
const NOT_A_PAGE = 0b101;
// From this orientation on, rows are shown as columns.
const FIRST_TRANSPOSED = 5;
// A fine fax, at 204 by 196 dots an inch, is left as it is. Over the maximum, the tags are wrong.
const STRETCH = { min: 1.2, max: 4.5 };

export interface TiffFrame {
  /** This counts among all the file's frames, from 0. */
  index: number;
  /** A pixel's height over its width, as displayed. It is about 2 in a standard fax. */
  pixelAspect: number;
}

/** Picks the pages from a file's `count` frames. Where the tags can't be read, each frame is a page with square pixels. */
export async function tiffPages(content: FileContent, count: number): Promise<TiffFrame[]> {
  const pages = await readFrames(content, count).catch(() => []);
  return pages.length > 0 ? pages : Array.from({ length: count }, (_, index) => ({ index, pixelAspect: 1 }));
}

async function readFrames(content: FileContent, count: number): Promise<TiffFrame[]> {
  const header = await readBytes(content, 0, 8);
  const numberIn = (bytes: Buffer, at: number, length: number): number =>
    header.toString('latin1', 0, 2) === 'II' ? bytes.readUIntLE(at, length) : bytes.readUIntBE(at, length);
  const fractionAt = async (offset: number | undefined): Promise<number> => {
    const bytes = offset === undefined ? undefined : await readBytes(content, offset, 8);
    return bytes ? numberIn(bytes, 0, 4) / numberIn(bytes, 4, 4) : NaN;
  };
  if (numberIn(header, 2, 2) !== CLASSIC_VERSION) return [];
  const frames: TiffFrame[] = [];
  for (let index = 0, offset = numberIn(header, 4, 4); index < count; index++) {
    const length = ENTRY_BYTES * numberIn(await readBytes(content, offset, 2), 0, 2);
    const entries = await readBytes(content, offset + 2, length + 4);
    const tags = new Map<number, number>();
    for (let at = 0; at < length; at += ENTRY_BYTES)
      tags.set(
        numberIn(entries, at, 2),
        numberIn(entries, at + 8, numberIn(entries, at + 2, 2) === SHORT_TYPE ? 2 : 4),
      );
    offset = numberIn(entries, length, 4);
    if ((tags.get(TAG.subfileType) ?? 0) & NOT_A_PAGE) continue;
    const stored = (await fractionAt(tags.get(TAG.xResolution))) / (await fractionAt(tags.get(TAG.yResolution)));
    const stretch = Math.max(stored, 1 / stored);
    const shown = (tags.get(TAG.orientation) ?? 1) >= FIRST_TRANSPOSED ? 1 / stored : stored;
    frames.push({ index, pixelAspect: stretch >= STRETCH.min && stretch <= STRETCH.max ? shown : 1 });
  }
  return frames;
}
