// The blocks of a text document, each written as people write it in a word processor.
import { listing } from '../content/listings';
import { placeCells, tableContent } from '../content/tables';
import { officialTable } from '../content/tablesOfficial';
import * as wording from '../content/wording';
import type { Genre } from '../labels';
import { FIGURE_LINK } from '../typeset/labelCodes';
import type { Design } from './design';
import { element, inline, PICTURE, pt } from './odf';
import type { Look, Odf } from './odf';
import { table } from './table';

export type BlockName =
  | 'paragraph'
  | 'runIn'
  | 'list'
  | 'clauses'
  | 'table'
  | 'figure'
  | 'fields'
  | 'form'
  | 'quote'
  | 'code'
  | 'speech'
  | 'entry';

const KEEP_WITH_NEXT = { 'fo:keep-with-next': 'always' };

export class Blocks {
  readonly #number: (level: number) => string;
  readonly #label: (kind: 'figure' | 'table') => string;
  readonly #notes: number;
  readonly #tabbed: boolean;
  #clause = 0;

  constructor(
    readonly odf: Odf,
    readonly design: Design,
    readonly genre: Genre,
    notes: number,
  ) {
    this.#number = wording.headingNumbers(odf.dice);
    this.#label = wording.captionLabels(odf.dice);
    this.#notes = notes * odf.dice.between(0, 2);
    this.#tabbed = odf.dice.chance(0.6);
  }

  heading(level: number, words?: string): string {
    const { odf } = this;
    const number = words ? '' : this.#number(level);
    const text = words ?? wording.headingText(odf.dice, odf.writer, this.genre);
    const look = this.design.headings[level];
    return number && this.#tabbed && look.align === 'start' && number.length < 6
      ? odf.region('heading', { ...look, left: 36, firstLine: -36 }, `${number}\t${text}`)
      : odf.region('heading', look, `${number} ${text}`.trim());
  }

  paragraph(): string {
    const { odf } = this;
    return odf.paragraph(odf.code('text'), this.design.body, this.#prose(odf.dice.pick([1, 3, 5, 7])));
  }

  runIn(): string {
    const { odf } = this;
    const lead = odf.bold(odf.writer.phrase(1, 4) + odf.dice.pick([': ', '. ', ' – ']));
    return odf.paragraph(odf.code('text'), this.design.body, lead + this.#prose(4));
  }

  quote(): string {
    const { odf, design } = this;
    return odf.region(
      'text',
      { ...design.plain, left: 36, right: 36, before: 4, after: 10, italic: odf.dice.chance(0.5) },
      odf.writer.paragraph(1, 3),
    );
  }

  list(depth = 0): string {
    const { odf } = this;
    const { dice, writer } = odf;
    const marker = wording.listMarkers(dice);
    const [hang, short] = [dice.pick([18, 18, 22, 36]), dice.chance(0.5)];
    const look = {
      ...this.design.body,
      left: hang + dice.pick([0, 18]) + 40 * depth,
      firstLine: -hang,
      after: dice.pick([0, 0, 3, 8]),
    };
    const items = dice.several(2, 6, (at) => {
      const item = odf.region(
        'list',
        look,
        `${marker(at + 1)}\t${short ? writer.phrase(2, 10) : writer.paragraph(1, 2)}`,
      );
      return item + (depth === 0 && dice.chance(0.1) ? this.list(1) : '');
    });
    return items.join('') + (depth === 0 && dice.chance(0.6) ? this.gap(6) : '');
  }

  clauses(): string {
    const { odf } = this;
    const { dice } = odf;
    const look = { ...this.design.body, left: 36, firstLine: -36, after: dice.pick([6, 10]) };
    const section = ++this.#clause;
    const clauses = dice.several(2, 5, (at) => {
      const lead = dice.chance(0.2) ? odf.bold(`${odf.writer.title(1, 3)}. `) : '';
      const clause = odf.paragraph(odf.code('list'), look, `${section}.${at + 1}<text:tab/>${lead}${this.#prose(3)}`);
      return clause + (dice.chance(0.25) ? this.list(1) : '');
    });
    return clauses.join('');
  }

  table(): string {
    const { odf, design } = this;
    const { dice, writer } = odf;
    const place = dice.weighted({ above: 5, below: 1, none: 4 });
    const caption = this.#caption.bind(this, 'table', place === 'above');
    const make = dice.pick([tableContent, officialTable]);
    const content = make(dice, writer, Math.floor(design.columnWidth / 62), dice.pick([5, 9, 18]));
    return [
      place === 'above' ? caption() : this.gap(4),
      table(odf, content, design.plain, design.accent, design.columnWidth),
      place === 'below' ? caption() : '',
      dice.chance(0.2)
        ? odf.region(
            'text',
            { ...design.plain, size: 8.5, after: 10 },
            `${wording.oneOf(dice, 'Source:|Note:|*')} ${writer.phrase(3, 14)}`,
          )
        : '',
    ].join('');
  }

  figure(): string {
    const { odf, design } = this;
    const { dice } = odf;
    const place = dice.weighted({ above: 2, below: 6, none: 2 });
    const above = place === 'above' ? this.#caption('figure', true) : '';
    const width = design.columnWidth * dice.between(0.4, 1);
    const look = { ...design.caption, more: place === 'below' ? KEEP_WITH_NEXT : {} };
    const picture = this.picture(width, Math.min(260, width * dice.between(0.4, 0.8)), look);
    return above + picture + (place === 'below' ? this.#caption('figure', false) : '');
  }

  picture(width: number, height: number, look: Look): string {
    const { odf } = this;
    const style = odf.style(
      'graphic',
      element('style:graphic-properties', { 'style:vertical-pos': 'top', 'style:vertical-rel': 'baseline' }),
      // Without a parent style the frame becomes a drawing, whose link is not exported.
      { 'style:parent-style-name': 'Graphics' },
    );
    const frame = element(
      'draw:frame',
      { 'draw:style-name': style, 'text:anchor-type': 'as-char', 'svg:width': pt(width), 'svg:height': pt(height) },
      PICTURE,
    );
    return odf.paragraph(0, look, element('draw:a', { 'xlink:href': FIGURE_LINK + odf.book.newRegion() }, frame));
  }

  /** Lines of "label: value", aligned with a tab. */
  fields(labels?: string[]): string {
    const { odf, design } = this;
    const { dice, writer } = odf;
    const [indent, bold] = [dice.pick([72, 108, 126]), dice.chance(0.6)];
    const look = { ...design.plain, left: indent, firstLine: -indent, after: dice.pick([0, 3, 10]) };
    const lines = (labels ?? dice.several(2, 5, () => writer.title(1, 1))).map((label) => {
      const value =
        label === 'Date'
          ? writer.date()
          : dice.pick([wording.person(dice, writer), writer.phrase(2, 12), wording.telephone(dice)]);
      return odf.paragraph(
        odf.code('text'),
        look,
        (bold ? odf.bold(`${label}:`) : inline(`${label}:`)) + inline(`\t${value}`),
      );
    });
    return lines.join('') + this.gap(8);
  }

  form(): string {
    const { odf, design } = this;
    const { dice, writer } = odf;
    if (dice.chance(0.5)) {
      const look: Look = {
        ...design.plain,
        before: 4,
        after: 8,
        tabs: [{ at: design.columnWidth, type: 'right', leader: dice.pick(['_', '.']) }],
      };
      return dice.several(2, 5, () => odf.region('text', look, `${writer.phrase(1, 5)}: \t`)).join('');
    }
    const [pairs, bold] = [dice.pick([1, 1, 2]), dice.chance(0.6)];
    const pair = (): { text: string; bold?: boolean }[] => [
      { text: writer.phrase(1, 3), bold },
      { text: dice.pick([writer.phrase(1, 9), writer.date(), wording.telephone(dice), '']) },
    ];
    const rows = dice.several(3, 8, () => dice.several(pairs, pairs, pair).flat());
    return (
      this.gap(4) +
      table(
        odf,
        placeCells(
          rows,
          rows[0].map(() => true),
        ),
        design.plain,
        design.accent,
        design.columnWidth,
      )
    );
  }

  code(): string {
    const { odf, design } = this;
    const { dice } = odf;
    const more = dice.pick([
      {},
      { 'fo:background-color': '#f2f2f2' },
      { 'fo:border': '0.5pt solid #888888', 'fo:padding': '4pt' },
    ]);
    const look = {
      font: 'Liberation Mono',
      size: dice.whole(8, 10),
      left: dice.pick([0, 18, 36]),
      before: 4,
      after: 10,
      more,
    };
    return odf.region('code', look, listing(dice, odf.writer, odf.corpus, 14, Math.floor(design.columnWidth / 7)));
  }

  speech(): string {
    const { odf } = this;
    const speaker = odf.dice.pick(['Q.', 'A.', `MR. ${odf.writer.name().toUpperCase()}:`, 'THE CHAIR:']);
    return odf.region('text', this.design.body, `${speaker}  ${odf.writer.paragraph(1, odf.dice.pick([1, 3]))}`);
  }

  /** A post in a curriculum vitae, with its dates at the right margin. */
  entry(): string {
    const { odf, design } = this;
    const { dice, writer } = odf;
    const look: Look = { ...design.plain, before: 6, tabs: [{ at: design.columnWidth, type: 'right' }] };
    const post = odf.paragraph(
      odf.code('text'),
      look,
      odf.bold(writer.title(2, 4)) + inline(`, ${writer.name()}\t${writer.year()} – Present`),
    );
    return post + (dice.chance(0.7) ? this.list() : this.paragraph());
  }

  /** An empty paragraph of this size. */
  gap(size: number, master?: string): string {
    return this.odf.paragraph(0, { font: this.design.plain.font, size, master }, '');
  }

  #caption(kind: 'figure' | 'table', above: boolean): string {
    const { odf } = this;
    const look = { ...this.design.caption, more: above ? KEEP_WITH_NEXT : {} };
    return odf.region('caption', look, `${this.#label(kind)} ${wording.captionText(odf.dice, odf.writer)}`);
  }

  #prose(most: number): string {
    const { odf } = this;
    const { dice, writer } = odf;
    const note = (): string => {
      const text = odf.region(
        'footnote',
        { font: this.design.plain.font, size: this.design.plain.size - 2 },
        ` ${wording.footnoteText(dice, writer)}`,
      );
      return element(
        'text:note',
        { 'text:note-class': 'footnote' },
        element('text:note-citation'),
        element('text:note-body', {}, text.replace('> ', '><text:s/>')),
      );
    };
    return dice
      .several(1, most, () => inline(writer.paragraph(1, 1)) + (dice.chance(this.#notes) ? note() : ''))
      .join(' ');
  }
}
