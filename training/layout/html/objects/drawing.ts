// What charts and diagrams draw with. All lengths are CSS pixels.
import type { Dice } from '../../../generator/dice';
import { escape } from '../../../generator/part';
import type { Writer } from '../../../generator/writer';

/** One panel of a figure. Its origin is its top left corner. */
export interface Panel {
  dice: Dice;
  writer: Writer;
  width: number;
  height: number;
  /** The size of the lettering. */
  size: number;
  colours: string[];
}

/** The width of an average letter, in ems. */
export const LETTER_WIDTH = 0.56;

export const times = (count: number, draw: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => draw(index)).join('');

/** `y` is the middle of the letters. */
export const label = (x: number, y: number, text: string | number, anchor = 'middle', more = ''): string =>
  `<text x="${x}" y="${y}" dy="0.35em" text-anchor="${anchor}" ${more}>${escape(String(text))}</text>`;

export const rect = (x: number, y: number, width: number, height: number, fill: string, more = ''): string =>
  `<rect x="${x}" y="${y}" width="${Math.max(0, width)}" height="${Math.max(0, height)}" fill="${fill}" ${more}/>`;

export const stroke = (path: string, colour: string, width = 0.8): string =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}"/>`;

/** A phrase that is no wider than `room`. */
export function fitting({ writer, size }: Panel, room: number, mostWords = 4): string {
  const letters = Math.max(2, Math.floor(room / size / LETTER_WIDTH));
  const text = writer.phrase(1, mostWords);
  return text.length > letters ? text.slice(0, letters).replace(/ \S*$/, '') : text;
}

const BITMAP_SIDE = 24;
const BMP_HEADER_BYTES = 54;

/** A photograph is a tiny bitmap of waves and grain, which is stretched. Its levels are on 0..255. */
export function bitmapUrl(dice: Dice, darkest = 40, lightest = 210): string {
  const file = Buffer.alloc(BMP_HEADER_BYTES + 3 * BITMAP_SIDE ** 2);
  file.write('BM');
  // These are the file's size, a reserved word, the pixels' offset, the info header's size, the sides, and one plane of 24 bits.
  const fields = [file.length, 0, BMP_HEADER_BYTES, 40, BITMAP_SIDE, BITMAP_SIDE, 1 | (24 << 16)];
  fields.forEach((value, at) => file.writeUInt32LE(value, 2 + 4 * at));
  const [across, down, phase, cast] = dice.several(4, 4, () => dice.between(-0.4, 0.4));
  for (let at = 0; at < 3 * BITMAP_SIDE ** 2; at++) {
    const [x, y] = [(at / 3) % BITMAP_SIDE, at / 3 / BITMAP_SIDE];
    const wave = Math.sin(across * x + 8 * phase + Math.sin(down * y)) * Math.cos(down * y + cast * (at % 3));
    file[BMP_HEADER_BYTES + at] = darkest + (lightest - darkest) * (0.42 * (1 + wave) + 0.16 * dice.next());
  }
  return `data:image/bmp;base64,${file.toString('base64')}`;
}

export function photograph({ dice, width, height }: Panel): string {
  return `<image href="${bitmapUrl(dice)}" width="${width}" height="${height}" preserveAspectRatio="none"/>`;
}
