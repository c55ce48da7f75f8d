// The parts of a flat OpenDocument file that text and slides share. Lengths are in points.
import { escape } from 'es-toolkit';
import type { Dice } from '../../generator/dice';
import { Writer } from '../../generator/writer';
import type { Corpus } from '../../generator/writer';
import type { LabelKind } from '../labels';
import { BLACK, LabelBook, withCode } from '../typeset/labelCodes';
import type { Rgb } from '../typeset/labelCodes';

type Attributes = Record<string, string | number | boolean | undefined>;

/** How a paragraph is set. */
export interface Look {
  font: string;
  size: number;
  colour?: Rgb;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  capitals?: boolean;
  align?: 'start' | 'center' | 'end' | 'justify';
  before?: number;
  after?: number;
  left?: number;
  right?: number;
  firstLine?: number;
  /** In percent of the font's own spacing. */
  leading?: number;
  tabs?: { at: number; type?: 'center' | 'right'; leader?: string }[];
  /** Further paragraph properties, by their names in the format. */
  more?: Attributes;
  /** Starts a page with this master page. */
  master?: string;
}

export const FONTS =
  'Carlito,Carlito,Carlito,Liberation Serif,Liberation Serif,Liberation Serif,Liberation Sans,Liberation Sans,Caladea,DejaVu Sans,DejaVu Serif,Open Sans,Liberation Sans Narrow'.split(
    ',',
  );
export const WHITE: Rgb = [255, 255, 255];
export const ACCENTS: Rgb[] = [BLACK, BLACK, [47, 84, 150], [79, 129, 189], [31, 56, 100], [160, 0, 0], [0, 112, 96]];

/** Regions are read in the order of their numbers, and this puts a footnote's after all others. */
const AFTER_BODY = 100_000;
const OASIS = 'office style text table draw:drawing fo:xsl-fo-compatible svg:svg-compatible presentation script'.split(
  ' ',
);
// It is one grey pixel, which a frame stretches.
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==';

export const pt = (length = 0): string => `${length.toFixed(1)}pt`;
export const hex = (colour: Rgb): string => `#${Buffer.from(colour).toString('hex')}`;

export function element(name: string, attributes: Attributes = {}, ...children: string[]): string {
  const set = Object.entries(attributes).map(([key, value]) => (value === undefined ? '' : ` ${key}="${value}"`));
  return `<${name}${set.join('')}>${children.join('')}</${name}>`;
}

export const PICTURE = element('draw:image', {}, element('office:binary-data', {}, PIXEL));

const NOTE_RULE = element('style:footnote-sep', {
  'style:width': '0.5pt',
  'style:rel-width': '30%',
  'style:line-style': 'solid',
  'style:color': '#000000',
  'style:distance-before-sep': '8pt',
  'style:distance-after-sep': '4pt',
});

/** Keeps tabs, line breaks and runs of spaces. */
export function inline(text: string): string {
  return escape(text)
    .replace(/ {2,}/g, (spaces) => element('text:s', { 'text:c': spaces.length }))
    .replaceAll('\t', '<text:tab/>')
    .replaceAll('\n', '<text:line-break/>')
    .replace(/\p{Cc}/gu, '');
}

/** Collects the styles and the labels of one file. */
export class Odf {
  readonly book = new LabelBook();
  readonly writer: Writer;
  /** The contents of `office:styles`, `office:automatic-styles` and `office:master-styles`. */
  readonly common: string[] = [];
  readonly automatic: string[] = [];
  readonly masters: string[] = [];
  readonly #styles = new Map<string, string>();
  #names = 0;

  constructor(
    readonly dice: Dice,
    readonly corpus: Corpus,
  ) {
    this.writer = new Writer(dice, corpus);
  }

  newName(): string {
    return `n${this.#names++}`;
  }

  /** Starts a region, and gives its code. */
  code(kind: LabelKind): number {
    return this.book.add({ kind, region: this.book.newRegion() + (kind === 'footnote' ? AFTER_BODY : 0) });
  }

  /** Gives the name of an automatic style with these property elements. */
  style(family: string, properties: string, attributes: Attributes = {}): string {
    const key = family + properties + JSON.stringify(attributes);
    let name = this.#styles.get(key);
    if (!name) {
      this.#styles.set(key, (name = this.newName()));
      this.automatic.push(
        element('style:style', { 'style:name': name, 'style:family': family, ...attributes }, properties),
      );
    }
    return name;
  }

  /** `content` is XML. */
  paragraph(code: number, look: Look, content: string): string {
    const stops = (look.tabs ?? []).map(({ at, type, leader }) =>
      element('style:tab-stop', {
        'style:position': pt(at),
        'style:type': type,
        'style:leader-style': leader && 'dotted',
        'style:leader-text': leader,
      }),
    );
    const layout = {
      'fo:text-align': look.align ?? 'start',
      'fo:margin-top': pt(look.before),
      'fo:margin-bottom': pt(look.after),
      'fo:margin-left': pt(look.left),
      'fo:margin-right': pt(look.right),
      'fo:text-indent': pt(look.firstLine),
      'fo:line-height': `${look.leading ?? 100}%`,
      'text:number-lines': false,
      ...look.more,
    };
    const letters = element('style:text-properties', {
      'fo:font-family': `'${look.font}'`,
      'fo:font-size': pt(look.size),
      'fo:color': hex(withCode(look.colour ?? BLACK, code)),
      'fo:font-weight': look.bold ? 'bold' : undefined,
      'fo:font-style': look.italic ? 'italic' : undefined,
      'fo:text-transform': look.capitals ? 'uppercase' : undefined,
      'style:text-underline-style': look.underline ? 'solid' : undefined,
    });
    const properties =
      element('style:paragraph-properties', layout, element('style:tab-stops', {}, ...stops)) + letters;
    return element(
      'text:p',
      { 'text:style-name': this.style('paragraph', properties, { 'style:master-page-name': look.master }) },
      content,
    );
  }

  /** A paragraph of plain text that is a region of its own. */
  region(kind: LabelKind, look: Look, text: string): string {
    return this.paragraph(this.code(kind), look, inline(text));
  }

  bold(text: string): string {
    const style = this.style('text', element('style:text-properties', { 'fo:font-weight': 'bold' }));
    return element('text:span', { 'text:style-name': style }, inline(text));
  }

  /** Gives the name of a page layout. */
  pageLayout(properties: Attributes, ...rest: string[]): string {
    const name = this.newName();
    this.automatic.push(
      element(
        'style:page-layout',
        { 'style:name': name },
        element('style:page-layout-properties', properties, NOTE_RULE),
        ...rest,
      ),
    );
    return name;
  }

  file(sort: 'text' | 'presentation', body: string): string {
    const namespaces = OASIS.map((entry): [string, string] => {
      const [prefix, name = prefix] = entry.split(':');
      return [`xmlns:${prefix}`, `urn:oasis:names:tc:opendocument:xmlns:${name}:1.0`];
    });
    const root = {
      ...Object.fromEntries(namespaces),
      'xmlns:xlink': 'http://www.w3.org/1999/xlink',
      'xmlns:dom': 'http://www.w3.org/2001/xml-events',
      'office:version': '1.3',
      'office:mimetype': `application/vnd.oasis.opendocument.${sort}`,
    };
    return `<?xml version="1.0" encoding="UTF-8"?>\n${element(
      'office:document',
      root,
      element('office:styles', {}, ...this.common),
      element('office:automatic-styles', {}, ...this.automatic),
      element('office:master-styles', {}, ...this.masters),
      element('office:body', {}, element(`office:${sort}`, {}, body)),
    )}`;
  }
}
