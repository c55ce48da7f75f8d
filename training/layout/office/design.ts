// The page and the styles of one text document.
import { pageNumberForm, runningLine } from '../content/furniture';
import type { Genre } from '../labels';
import { FIXED_CODES } from '../typeset/labelCodes';
import type { Rgb } from '../typeset/labelCodes';
import { ACCENTS, element, FONTS, hex, inline, pt } from './odf';
import type { Look, Odf } from './odf';

export interface Traits {
  genre: Genre;
  columns?: number;
  landscape?: boolean;
  /** Whether lines are set far apart, as in a thesis. */
  spaced?: boolean;
  lineNumbers?: boolean;
}

export interface Design {
  master: string;
  /** Of the text area, and of one column of it. */
  width: number;
  columnWidth: number;
  accent: Rgb;
  /** The body's font with no spacing or indent. */
  plain: Look;
  body: Look;
  headings: Look[];
  caption: Look;
}

const PAGE_NUMBER = '<text:page-number text:select-page="current">1</text:page-number>';

function runningLines(
  odf: Odf,
  genre: Genre,
  place: 'head' | 'foot',
  numbered: boolean,
  plain: Look,
  width: number,
): string {
  const { dice, writer } = odf;
  const look: Look = {
    ...plain,
    size: dice.pick([plain.size, 10, 9, 8]),
    italic: dice.chance(0.15),
    bold: dice.chance(0.15),
    colour: dice.chance(0.25) ? [128, 128, 128] : undefined,
    tabs: [
      { at: width / 2, type: 'center' },
      { at: width, type: 'right' },
    ],
  };
  const words = (): string => inline(runningLine(dice, writer, genre, place));
  const short = (): string => inline(dice.pick([writer.date(), writer.title(1, 3)]));
  const number = inline(pageNumberForm(dice)).replace('#', PAGE_NUMBER);
  const align = dice.pick(['start', 'center', 'end'] as const);
  const count = dice.pick(numbered ? [1, 1, 1, 1, 2, 3] : [0, 0, 1, 1, 2, 3]);
  const lines = dice.several(count, count, (at) => {
    const last = at === count - 1;
    const edge = place === 'head' ? last && 'fo:border-bottom' : at === 0 && 'fo:border-top';
    const more = edge && dice.chance(0.3) ? { [edge]: '0.5pt solid #444444', 'fo:padding': '2pt' } : {};
    const end = last && numbered ? number : undefined;
    return dice.chance(0.4)
      ? odf.paragraph(
          FIXED_CODES.furniture,
          { ...look, more },
          [short(), dice.chance(0.3) ? short() : '', end ?? short()].join('<text:tab/>'),
        )
      : odf.paragraph(FIXED_CODES.furniture, { ...look, more, align }, end ?? words());
  });
  return count ? element(`style:${place}er`, {}, ...lines) : '';
}

function masterPage(odf: Odf, { genre, landscape }: Traits, plain: Look): { master: string; width: number } {
  const { dice } = odf;
  const sides = dice.pick([
    [595.3, 841.9],
    [612, 792],
  ]);
  const [pageWidth, pageHeight] = landscape ? sides.reverse() : sides;
  const [margin, vertical] = [dice.pick([36, 54, 57, 71, 72, 72, 72, 90]), dice.pick([45, 57, 72, 72, 85])];
  const width = pageWidth - 2 * margin;
  const numberIn = dice.weighted({ head: 2, foot: 6, neither: 2 });
  const [head, foot] = (['head', 'foot'] as const).map((place) =>
    runningLines(odf, genre, place, numberIn === place, plain, width),
  );
  const edge = dice.pick([22, 35, 36]);
  const band = (name: string, side: string): string =>
    element(
      name,
      {},
      element('style:header-footer-properties', {
        'fo:min-height': pt(vertical - edge),
        [side]: pt(dice.whole(2, 14)),
      }),
    );
  const layout = odf.pageLayout(
    {
      'fo:page-width': pt(pageWidth),
      'fo:page-height': pt(pageHeight),
      'fo:margin-left': pt(margin),
      'fo:margin-right': pt(margin),
      'fo:margin-top': pt(head ? edge : vertical),
      'fo:margin-bottom': pt(foot ? edge : vertical),
    },
    head && band('style:header-style', 'fo:margin-bottom'),
    foot && band('style:footer-style', 'fo:margin-top'),
  );
  const master = odf.newName();
  odf.masters.push(
    element('style:master-page', { 'style:name': master, 'style:page-layout-name': layout }, head, foot),
  );
  return { master, width };
}

export const COLUMN_GAP = 24;

export function design(odf: Odf, traits: Traits): Design {
  const { dice } = odf;
  const { columns = 1, spaced, lineNumbers = false } = traits;
  const plain: Look = {
    font: dice.pick(FONTS),
    size: dice.pick(columns > 1 ? [9, 10, 10, 11] : [10, 10.5, 11, 11, 12, 12]),
  };
  const indented = dice.chance(spaced || columns > 1 ? 0.6 : 0.15);
  const more = { 'text:number-lines': lineNumbers };
  const body: Look = {
    ...plain,
    align: dice.chance(0.4) ? 'justify' : 'start',
    firstLine: indented ? dice.pick([14, 18, 28, 36]) : 0,
    after: dice.pick(indented ? [0, 0, 6] : [6, 8, 8, 10, 12, 14]),
    leading: dice.pick(spaced ? [150, 150, 200] : [100, 100, 108, 115]),
    more: { ...more, 'fo:widows': 2, 'fo:orphans': 2 },
  };
  const accent = dice.pick(ACCENTS);
  // Many writers make a heading by hand, in bold or capitals at the body's size.
  const byHand = dice.chance(0.45);
  const font = byHand || dice.chance(0.5) ? plain.font : dice.pick(FONTS);
  const bold = byHand || dice.chance(0.6);
  const ornament = dice.pick([
    {},
    {},
    {},
    {},
    { 'fo:border-bottom': `0.75pt solid ${hex(accent)}` },
    { 'fo:background-color': '#dddddd' },
  ]);
  const headings = [0, 1, 2].map((level): Look => ({
    font,
    size: plain.size + (byHand ? 0 : [dice.whole(3, 7), 2, 1][level]),
    colour: byHand ? undefined : accent,
    bold: bold && (level < 2 || !byHand),
    italic: level === 2 ? byHand || dice.chance(0.3) : dice.chance(0.08),
    underline: byHand && dice.chance(0.25),
    capitals: level === 0 && dice.chance(0.4),
    align: level === 0 && dice.chance(0.2) ? 'center' : 'start',
    before: dice.whole(2, 18),
    after: dice.pick([0, 3, 6, 12]),
    leading: spaced ? body.leading : 100,
    more: { ...more, 'fo:keep-with-next': 'always', ...(level ? {} : ornament) },
  }));
  const caption: Look = {
    ...plain,
    size: plain.size - dice.whole(0, 2),
    bold: dice.chance(0.45),
    italic: dice.chance(0.35),
    align: dice.pick(['start', 'center']),
    before: dice.whole(0, 8),
    after: dice.whole(3, 10),
  };
  const { master, width } = masterPage(odf, traits, plain);
  return {
    master,
    width,
    columnWidth: (width - COLUMN_GAP * (columns - 1)) / columns,
    accent,
    plain,
    body,
    headings,
    caption,
  };
}
