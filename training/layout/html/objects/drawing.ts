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

/** A photograph is a bitmap of 4 by 4 pixels, since the detector sees only its box. */
export function bitmapUrl(dice: Dice, darkest = 40, lightest = 210): string {
  const header = Buffer.from('424d660000000000000036000000280000000400000004000000010018', 'hex');
  const pixels = dice.several(48, 48, () => dice.whole(darkest, lightest));
  return `data:image/bmp;base64,${Buffer.concat([header, Buffer.alloc(54 - header.length), Buffer.from(pixels)]).toString('base64')}`;
}

export function photograph({ dice, width, height }: Panel): string {
  return `<image href="${bitmapUrl(dice)}" width="${width}" height="${height}" preserveAspectRatio="none"/>`;
}
