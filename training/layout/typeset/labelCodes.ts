// A typesetter hides each word's label in the low bits of its colour, and marks each figure's box with a link.
// Both survive line and page breaking in every typesetter, and are taken out before the detector sees the page.
import type { Dice } from '../../generator/dice';
import type { Corpus } from '../../generator/writer';
import type { Genre, Label, OrderSource } from '../labels';

/** Red, green and blue, on 0..255. */
export type Rgb = readonly [number, number, number];

export const BLACK: Rgb = [0, 0, 0];
/** A link to this address, with a region's number after it, has the box of that figure. */
export const FIGURE_LINK = 'https://figure.invalid/';
/** These codes are the same in every document. A word whose code is `unknown` teaches nothing. */
export const FIXED_CODES = { unknown: 0, furniture: 1, lineNumber: 2 };

// Each channel gives its low four bits to the code.
const BITS = 4;
const LOW = 2 ** BITS - 1;
export const CODE_COUNT = 2 ** (3 * BITS);

export function withCode([red, green, blue]: Rgb, code: number): Rgb {
  return [(red & ~LOW) | (code >> (2 * BITS)), (green & ~LOW) | ((code >> BITS) & LOW), (blue & ~LOW) | (code & LOW)];
}

export function codeOf([red, green, blue]: Rgb): number {
  return ((red & LOW) << (2 * BITS)) | ((green & LOW) << BITS) | (blue & LOW);
}

/** A document's labels, indexed by their codes. */
export class LabelBook {
  readonly labels: (Label | null)[] = [null, { kind: 'furniture' }, { kind: 'lineNumber' }];
  #regions = 0;

  newRegion(): number {
    return this.#regions++;
  }

  /** Returns the label's code. Once the codes are used up, the rest of the document is unlabelled. */
  add(label: Label): number {
    return this.labels.length < CODE_COUNT ? this.labels.push(label) - 1 : FIXED_CODES.unknown;
  }
}

export interface TypesetDocument {
  pdf: Uint8Array;
  labels: (Label | null)[];
  order: OrderSource;
}

/** A family of documents. Each seed gives another design and another text. */
export interface Template {
  /** Unique, and usable as a file name. */
  name: string;
  genre: Genre;
  /** Gives about this many pages. */
  typeset(dice: Dice, corpus: Corpus, pages: number): Promise<TypesetDocument>;
}

export interface Typesetter {
  templates: Template[];
  close(): Promise<void>;
}
