// What sharp does not tell of a TIFF's pictures: which are pages, and the shape of their pixels.
import { readBytes } from './readBytes';
import type { Content } from './source';

const [KIND_TAG, ORIENTATION_TAG, X_RESOLUTION_TAG, Y_RESOLUTION_TAG] = [254, 274, 282, 283];
const ENTRY_BYTES = 12;
const SHORT_TYPE = 3;
const CLASSIC_VERSION = 42;
// A smaller copy of another picture, or a mask.
const NO_PAGE = 0b101;
// From this orientation on, rows are shown as columns.
const FIRST_TRANSPOSED = 5;
// A fine fax, at 204 by 196 dots an inch, is left as it is. Past the most, the tags are wrong.
const STRETCH = { least: 1.2, most: 4.5 };

export interface Frame {
  /** Among the file's pictures, from 0. */
  index: number;
  /** A pixel's height over its width, as displayed. It is about 2 in a standard fax. */
  pixelShape: number;
}

/** Of its `count` pictures. Where the tags can't be read, each is a page with square pixels. */
export async function tiffPages(content: Content, count: number): Promise<Frame[]> {
  const pages = await readFrames(content, count).catch(() => []);
  return pages.length > 0 ? pages : Array.from({ length: count }, (_, index) => ({ index, pixelShape: 1 }));
}

async function readFrames(content: Content, count: number): Promise<Frame[]> {
  const header = await readBytes(content, 0, 8);
  const numberIn = (bytes: Buffer, at: number, length: number): number =>
    header.toString('latin1', 0, 2) === 'II' ? bytes.readUIntLE(at, length) : bytes.readUIntBE(at, length);
  const fractionAt = async (place: number | undefined): Promise<number> => {
    const bytes = place === undefined ? undefined : await readBytes(content, place, 8);
    return bytes ? numberIn(bytes, 0, 4) / numberIn(bytes, 4, 4) : NaN;
  };
  if (numberIn(header, 2, 2) !== CLASSIC_VERSION) return [];
  const frames: Frame[] = [];
  for (let index = 0, place = numberIn(header, 4, 4); index < count; index++) {
    const length = ENTRY_BYTES * numberIn(await readBytes(content, place, 2), 0, 2);
    const entries = await readBytes(content, place + 2, length + 4);
    const tags = new Map<number, number>();
    for (let at = 0; at < length; at += ENTRY_BYTES)
      tags.set(
        numberIn(entries, at, 2),
        numberIn(entries, at + 8, numberIn(entries, at + 2, 2) === SHORT_TYPE ? 2 : 4),
      );
    place = numberIn(entries, length, 4);
    if ((tags.get(KIND_TAG) ?? 0) & NO_PAGE) continue;
    const stored = (await fractionAt(tags.get(X_RESOLUTION_TAG))) / (await fractionAt(tags.get(Y_RESOLUTION_TAG)));
    const stretch = Math.max(stored, 1 / stored);
    const shown = (tags.get(ORIENTATION_TAG) ?? 1) >= FIRST_TRANSPOSED ? 1 / stored : stored;
    frames.push({ index, pixelShape: stretch >= STRETCH.least && stretch <= STRETCH.most ? shown : 1 });
  }
  return frames;
}
