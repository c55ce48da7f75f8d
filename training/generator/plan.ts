// Chooses all that a page may hold. The browser then decides how much of it fits.
import { textOf } from '../../server/core/block';
import { Dice } from './dice';
import { figure } from './figure';
import { familiesFor, type Font } from './fonts';
import { KINDS, type Kind, type PartName, type Recipe } from './kinds';
import { group, type Part, type Workshop } from './part';
import { table } from './table';
import {
  captioned,
  contents,
  footnotes,
  form,
  formula,
  heading,
  list,
  listing,
  paragraph,
  plain,
  references,
  section,
} from './textParts';
import { Writer, type Corpus } from './writer';

export interface Plan {
  /** The size is in CSS pixels. */
  width: number;
  height: number;
  css: string;
  columns: number;
  /** The share of the last column that may be filled. */
  fill: number;
  header: Part[];
  /** These parts span all the columns. */
  top: Part[];
  flow: Part[];
  notes: Part[];
  footer: Part[];
}

const PAPERS = { a4: [794, 1123], letter: [816, 1056], book: [620, 930], slide: [1123, 632] };
const ACCENTS = ['#000', '#000', '#1f3864', '#2e74b5', '#7b1e1e', '#00695c', '#c55a11'];
const RIGHT_TO_LEFT = ['arb', 'heb'];
const SPARE_PARTS = 40;

export function planPage(kind: Kind, seed: number, corpus: Corpus, fonts: readonly Font[]): Plan {
  const dice = new Dice(seed);
  const recipe: Recipe = KINDS[kind];
  const language = kind === 'scripts' ? dice.pick(Object.keys(corpus.languages)) : undefined;
  const shop = { dice, corpus, writer: new Writer(dice, corpus, language), accent: dice.pick(ACCENTS) };
  const columns = dice.pick(recipe.columns);
  const papers = recipe.isDense ? { a4: 1 } : { a4: 6, letter: 2, book: columns === 1 ? 2 : 0 };
  const paper = kind === 'slides' ? 'slide' : dice.weighted<keyof typeof PAPERS>(papers);
  const [width, height] = PAPERS[paper];
  const hasWords = kind !== 'wordless';
  const parts = {
    header: hasWords && dice.chance(0.5) ? furniture(shop, 'header') : [],
    top: hasWords ? topOf(shop, kind, columns) : [],
    flow: flowOf(shop, kind, columns),
    notes: ['prose', 'report', 'columns', 'figures'].includes(kind) && dice.chance(0.3) ? footnotes(shop) : [],
    footer: hasWords && dice.chance(0.7) ? furniture(shop, 'footer') : [],
  };
  const text = Object.values(parts)
    .flatMap((some) => some.flatMap(({ labels }) => labels.map(textOf)))
    .join('');
  const families = familiesFor(text, fonts);
  if (families.length === 0) throw new Error(`no installed font covers the ${language ?? 'English'} page ${seed}`);
  const [smallest, largest] = kind === 'slides' ? [16, 22] : [recipe.isDense ? 14 : 12.5, 16];
  const size = dice.between(smallest, largest) - 0.8 * (columns - 1);
  const css = styleOf(shop, families, size, RIGHT_TO_LEFT.includes(language ?? ''), recipe);
  return {
    width,
    height,
    css,
    columns,
    fill: !recipe.isDense && dice.chance(0.2) ? dice.between(0.35, 0.9) : 1,
    ...parts,
  };
}

function furniture({ dice, writer }: Workshop, kind: 'header' | 'footer'): Part[] {
  const [page, name] = [String(dice.whole(1, 300)), writer.title(2, 7)];
  const texts = dice.pick([[page], [page], [name, page], [page, name], [`${page} | ${name}`], [name.toUpperCase()]]);
  const place = texts.length > 1 ? 'space-between' : dice.pick(['center', 'end', 'start']);
  return [
    group(
      texts.map((text) => plain(kind, text, '')),
      kind,
      `justify-content: ${place}`,
    ),
  ];
}

function topOf(shop: Workshop, kind: Kind, columns: number): Part[] {
  const { dice, writer } = shop;
  if (kind === 'slides' || kind === 'contents' || dice.chance(0.18)) {
    const title = plain(
      'title',
      kind === 'contents' ? dice.pick(['Contents', 'Table of Contents']) : writer.title(2, 9),
    );
    return kind !== 'contents' && dice.chance(0.4) ? [title, paragraph(shop, 1, 2)] : [title];
  }
  if (columns === 1 || !dice.chance(0.3)) return [];
  return [
    dice.chance(0.5)
      ? captioned(shop, table(shop, 7), 'Table', 0.5)
      : captioned(shop, figure(shop, '60%'), 'Figure', 0.3),
  ];
}

function flowOf(shop: Workshop, kind: Kind, columns: number): Part[] {
  const { dice } = shop;
  if (kind === 'wordless') return dice.several(0, 2, () => figure(shop, '90%', true));
  if (kind === 'contents') return contents(shop);
  if (kind === 'references') return [...(dice.chance(0.5) ? [heading(shop, 1)] : []), ...references(shop)];
  const makers: Record<PartName, () => Part> = {
    long: () => paragraph(shop, 2, columns > 1 ? 5 : 8),
    short: () => paragraph(shop, 1, 2),
    section: () => section(shop),
    list: () => list(shop),
    table: () => captioned(shop, table(shop, columns > 1 ? 4 : 7), 'Table', 0.75),
    figure: () =>
      captioned(
        shop,
        figure(shop, `${dice.whole(columns > 1 ? 85 : 45, 100)}%`),
        dice.pick(['Figure', 'Figure', 'Fig.']),
        0.35,
      ),
    formula: () => formula(shop),
    code: () => listing(shop),
    form: () => form(shop),
    aside: () => group([heading(shop, 2), dice.chance(0.5) ? list(shop) : paragraph(shop, 1, 4)], 'aside'),
  };
  return dice.several(SPARE_PARTS, SPARE_PARTS, () => makers[dice.weighted<PartName>(KINDS[kind].parts)]());
}

function styleOf(
  { dice, accent }: Workshop,
  families: readonly string[],
  size: number,
  isRightToLeft: boolean,
  { isDense }: Recipe,
): string {
  const body = dice.pick(families);
  const isIndented = dice.chance(0.3);
  const gap = isIndented && dice.chance(0.7) ? 0 : dice.between(0.5, isDense ? 0.7 : 1.3);
  const [side, end] = isDense ? [dice.whole(24, 44), 56] : [dice.whole(48, 110), dice.whole(68, 105)];
  return `
    body { margin: 0; box-sizing: border-box; height: 100vh; padding: ${end}px ${side}px; display: flex; flex-direction: column;
      font: ${size}px/${dice.between(1.15, isDense ? 1.3 : 1.55)} '${body}', 'Liberation Sans'; direction: ${isRightToLeft ? 'rtl' : 'ltr'};
      color: ${dice.pick(['#000', '#000', '#333'])} }
    #columns { flex: 1; min-height: 0; display: flex; gap: ${dice.whole(18, 36)}px }
    .column { flex: 1; min-width: 0; overflow-wrap: break-word }
    .header, .footer { position: absolute; inset-inline: ${side}px; display: flex; font-size: 0.8em }
    .header { top: ${end - dice.whole(32, 48)}px; ${dice.chance(0.3) ? 'border-bottom: 1px solid' : ''} }
    .footer { bottom: ${end - dice.whole(32, 52)}px }
    .text, .quote, .hanging { text-align: ${dice.pick(['justify', 'start'])}; margin-bottom: ${gap}em }
    .text { text-indent: ${isIndented ? 1.5 : 0}em }
    .quote { margin: 0.8em 2em; font-size: 0.93em; font-style: ${dice.pick(['italic', 'normal'])} }
    .hanging { padding-left: 1.8em; text-indent: -1.8em; margin-bottom: ${Math.max(0.2, gap)}em }
    .title, .heading1, .heading2 { font-family: '${dice.chance(0.5) ? body : dice.pick(families)}', 'Liberation Sans';
      color: ${accent}; font-weight: ${dice.pick([700, 700, 700, 400])}; line-height: 1.2; margin: 1em 0 ${dice.between(0.3, 0.9)}em }
    .title { font-size: ${dice.between(1.6, 2.4)}em; margin: 0 0 0.8em; text-align: ${dice.pick(['center', 'start'])} }
    .heading1 { font-size: ${dice.between(1.15, 1.5)}em }
    .heading2 { font-size: ${dice.between(1, 1.15)}em; font-style: ${dice.pick(['normal', 'normal', 'italic'])} }
    .group { margin: 0.6em 0 0.9em } .float { margin: 1.1em 0 }
    .aside { margin: 1em 0; padding: 0.1em 1em 0.6em; ${dice.pick(['background: #e8eef6', 'background: #f3f3f3', `border: 1px solid ${accent}`])} }
    .marker { display: inline-block; width: 1.6em; margin-inline-start: -1.6em }
    .caption { margin: 0.6em 0; font-size: 0.9em; text-align: ${dice.pick(['center', 'start', 'start'])};
      ${dice.pick(['', 'font-weight: bold', 'font-style: italic', `color: ${accent}`])} }
    .note { font-size: 0.8em; margin-top: 0.4em }
    .footnote { font-size: 0.78em; line-height: 1.25; margin-top: 0.2em }
    .footnote:first-child { margin-top: 1em; padding-top: 0.5em; background: linear-gradient(#000, #000) 0 0 / 30% 1px no-repeat }
    .field { margin-bottom: 0.7em }
    .tick { display: inline-block; width: 1em; line-height: 1em; border: 1px solid; margin-right: 0.6em; text-align: center }
    .code { white-space: pre; font-size: 0.85em; padding: 0.5em; margin: 0.8em 0 }
    .formula { width: fit-content; margin: auto } .number { position: absolute; right: 0; top: 30% }
    svg[data-label] { display: block; margin: auto } table { border-collapse: collapse; margin: auto; font-size: 0.88em }`;
}
