// The random look of a few pages. Lengths are in CSS pixels, 96 to the inch, unless they are said to be in ems.
import type { Dice } from '../../generator/dice';
import { maybe } from './markup';

// Chromium embeds a font with PostScript outlines as a nameless Type 3 font, which is slow and shows no bold. So most are TrueType.
const SERIFS = {
  'Liberation Serif': 8,
  Caladea: 5,
  'Noto Serif': 3,
  'DejaVu Serif': 1,
  'TeX Gyre Pagella': 0.7,
  'EB Garamond': 0.7,
};
const SANS = {
  'Liberation Sans': 6,
  Carlito: 5,
  Lato: 2,
  'Open Sans': 2,
  Roboto: 2,
  'Noto Sans': 1,
  'DejaVu Sans': 1,
  'Liberation Sans Narrow': 1,
};
const MONOS = { 'Liberation Mono': 5, 'DejaVu Sans Mono': 4, 'Latin Modern Mono': 0.7 };

export type Paper = readonly [width: number, height: number];
export const PAPERS = {
  a4: [794, 1122],
  letter: [816, 1056],
  journal: [794, 1054],
  royal: [642, 922],
  trade: [576, 864],
  a5: [560, 794],
  landscape: [1122, 794],
  tabloid: [1056, 1500],
} satisfies Record<string, Paper>;

/** Values for `font-family`. A document keeps one set, because each face that a PDF embeds costs time. */
export interface Fonts {
  serif: string;
  sans: string;
  mono: string;
}

export function randomFonts(dice: Dice): Fonts {
  const stack = (families: Record<string, number>): string =>
    `'${dice.weighted(families)}','WenQuanYi Micro Hei','DejaVu Sans'`;
  return { serif: stack(SERIFS), sans: stack(SANS), mono: stack(MONOS) };
}

/** `browser` is a browser's print header and footer, `number` is a page number alone, and `house` is from `houseStyle.ts`. */
export type FurnitureStyle = 'none' | 'number' | 'running' | 'browser' | 'house';

export interface Design {
  fonts: Fonts;
  bodyFont: string;
  headFont: string;
  size: number;
  leading: number;
  margins: { top: number; right: number; bottom: number; left: number };
  ink: string;
  /** It is dark enough for text on white, and for white text on it. */
  accent: string;
  /** A pale fill. */
  tint: string;
  justified: boolean;
  /** A paragraph's first-line indent, in ems. */
  indent: number;
  /** The space after a paragraph, in ems. */
  gap: number;
  /** The CSS of headings, for levels 0 to 2. */
  headings: string[];
  furniture: FurnitureStyle;
  /** The space between columns, in ems, where it is not left to chance. */
  gutter?: number;
  /** How far the trimmed page lies inside the paper, across and down. The margins include it. */
  trim?: readonly [x: number, y: number];
}

export function randomDesign(dice: Dice, [width]: Paper, fonts: Fonts, given: Partial<Design> = {}): Design {
  const hue = dice.pick([dice.whole(190, 240), dice.whole(0, 360)]);
  const isColoured = dice.chance(0.55);
  const accent =
    given.accent ??
    (isColoured ? `hsl(${hue},${dice.whole(40, 90)}%,${dice.whole(22, 40)}%)` : dice.pick(['#000', '#000', '#444']));
  const tint = given.tint ?? `hsl(${hue},${isColoured ? dice.whole(20, 70) : 0}%,${dice.whole(86, 96)}%)`;
  const bodyFont = given.bodyFont ?? (dice.chance(0.55) ? fonts.serif : fonts.sans);
  const headFont = given.headFont ?? dice.pick([bodyFont, bodyFont, fonts.sans, fonts.sans, fonts.serif]);
  const side = Math.min(width, 900) * dice.between(0.05, 0.14);
  const parting = dice.weighted({ indent: 4, gap: 5, both: 1 });
  const gap = given.gap ?? (parting === 'indent' ? 0 : dice.between(0.35, 1.3));
  return {
    fonts,
    size: dice.pick([dice.between(11.5, 16), dice.between(13, 16)]),
    leading: dice.chance(0.8) ? dice.between(1.12, 1.42) : dice.between(1.42, 1.75),
    margins: {
      top: dice.between(28, 105),
      right: side * dice.pick([1, 1, dice.between(0.7, 1.3)]),
      bottom: dice.between(28, 105),
      left: side,
    },
    ink: dice.pick(['#000', '#000', '#000', '#221f20', '#333', '#444']),
    justified: dice.chance(0.5),
    indent: parting === 'gap' && gap > 0 ? 0 : dice.between(0.8, 3),
    headings: headingStyles(dice, headFont, accent, tint, gap),
    furniture: dice.weighted({ none: 1.8, number: 2, running: 9, browser: 0.2 }),
    ...given,
    bodyFont,
    headFont,
    accent,
    tint,
    gap,
  };
}

/** Headings that were formatted by hand: in the body's font and about its size, with a blank line or no space around them. */
export function typedHeadings(dice: Dice): string[] {
  const [bold, capitals, italic, underlined] = [
    'font-weight:700;',
    'text-transform:uppercase;',
    'font-style:italic;',
    'text-decoration:underline;',
  ];
  const faces = [
    [bold, bold, bold + capitals, bold + capitals, capitals, bold + underlined, bold + capitals + underlined],
    [bold, bold, bold, bold + italic, italic, underlined, 'color:#2e74b5;'],
    [bold, bold + italic, italic, italic, underlined],
  ];
  return faces.map((choices, level) => {
    const place = dice.chance(level ? 0.05 : 0.25)
      ? 'text-align:center'
      : `text-align:left;padding-left:${dice.pick([0, 0, 0, 0, 1.5 * level])}em`;
    return `font-size:${level ? 1 : dice.pick([1, 1, 1.09, 1.17])}em;${dice.pick(choices)}margin:${dice.pick([0.6, 1.2, 1.2, 1.8])}em 0 ${dice.pick([0, 0, 0.5, 1.15])}em;${place};`;
  });
}

function headingStyles(dice: Dice, font: string, accent: string, tint: string, gap: number): string[] {
  const top = dice.pick([1, dice.between(1, 1.25), dice.between(1.15, 1.5), dice.between(1.4, 2)]);
  const colour = maybe(dice, 0.7, `color:${accent};`);
  return [top, 1 + (top - 1) * dice.between(0.2, 0.6), dice.between(0.95, 1.08)].map((scale, level) => {
    const faces = {
      bold: 'font-weight:700;',
      boldCapitals: 'font-weight:700;text-transform:uppercase;',
      capitals: 'text-transform:uppercase;',
      spaced: `text-transform:uppercase;letter-spacing:${dice.between(0.06, 0.28)}em;${maybe(dice, 0.5, 'font-weight:700;')}`,
      smallCapitals: 'font-variant:small-caps;',
      italic: 'font-style:italic;',
      boldItalic: 'font-style:italic;font-weight:700;',
      underlined: `text-decoration:underline;${maybe(dice, 0.6, 'font-weight:700;')}`,
      plain: '',
    };
    const face = dice.weighted({
      bold: 11,
      boldCapitals: level ? 1 : 4,
      capitals: 1,
      spaced: 1,
      smallCapitals: 0.6,
      italic: level * 2,
      boldItalic: level * 1.5,
      underlined: 0.8,
      plain: scale > 1.18 ? 4 : 0,
    });
    const ornament = dice.pick([
      `border-bottom:${dice.pick([1, 1, 2])}px solid ${dice.pick([accent, '#ccc'])};padding-bottom:.2em;`,
      `border-bottom:1px solid #bbb;`,
      `border-top:${dice.whole(1, 3)}px solid ${accent};padding-top:.25em;`,
      `background:${accent};color:#fff;padding:.2em .4em;`,
      `background:${tint};padding:.2em .4em;`,
      `border-left:5px solid ${accent};padding-left:.5em;`,
    ]);
    const space = `margin:${(gap + dice.between(0.5, 1.5)) / scale}em 0 ${dice.pick([0, dice.between(0.1, 0.5), dice.between(0.3, 1)]) / scale}em;`;
    const place = dice.chance([0.17, 0.07, 0.02][level])
      ? 'text-align:center;'
      : `text-align:left;${maybe(dice, 0.05, 'padding-left:1.5em;')}`;
    return `font-family:${font};font-size:${scale}em;line-height:${dice.between(1.1, 1.35)};${colour}${faces[face]}${space}${place}${maybe(dice, level ? 0.06 : 0.24, ornament)}`;
  });
}
