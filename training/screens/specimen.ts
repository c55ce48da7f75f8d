// Draws a few rows of monospaced text as an editor or a terminal might, and labels each cell.
import { createCanvas, GlobalFonts, type SKRSContext2D } from '@napi-rs/canvas';
import { facesOf, type Faces } from '../../bench/screens/fonts';
import {
  ACCENTED,
  ALPHABET,
  ASCII,
  BOX_DRAWING,
  OTHER,
  SYMBOLS,
  TYPOGRAPHIC,
} from '../../server/extract/screens/alphabet';
import { cutCells, type Patch } from '../../server/extract/screens/cells';
import { decorate, underlay, type Sheet } from './decorations';
import { rasterOf } from './display';
import { OPERATORS, OTHER_LETTERS, rowText, type Chance } from './text';

export const COLUMNS = 32;
const ROWS = 5;
// Pixels.
const MARGIN = 6;
// The font size at which a font is measured.
const MEASURED = 100;
// The families that draw what a font lacks.
const FALLBACK = {
  signs: '"DejaVu Sans Mono"',
  wide: '"Noto Sans CJK SC"',
  proportional: ['"DejaVu Sans"', '"Liberation Sans"'],
};
// A fallback's advance, in font sizes.
const FALLBACK_ADVANCE = 0.602;

/** A family that the canvas knows. Lengths are in font sizes. */
export interface Font {
  names: Faces;
  advance: number;
  rise: number;
  /** Every face and ligature keeps to the cells, so that several characters can be drawn at once. */
  keepsCells: boolean;
}

export function loadFont(family: string): Font {
  const entries = Object.entries(facesOf(family)).flatMap(([face, path]: [string, string | undefined]) =>
    path && GlobalFonts.registerFromPath(path, `screen ${family} ${face}`)
      ? [[face, `"screen ${family} ${face}"`]]
      : [],
  );
  const names = Object.fromEntries(entries) as Faces;
  const context = createCanvas(1, 1).getContext('2d');
  context.font = `${MEASURED}px ${names.regular}`;
  const riseOf = (text: string): number => context.measureText(text).actualBoundingBoxAscent / MEASURED;
  const rise = (riseOf('d') + riseOf('H')) / 2;
  const advance = context.measureText('n'.repeat(MEASURED)).width / MEASURED ** 2;
  const sample = [ASCII, ACCENTED, TYPOGRAPHIC, ...OPERATORS].join(' ').replaceAll('f', '');
  const keepsCells = entries.every(([, name]) => {
    context.font = `${MEASURED}px ${name}`;
    return Math.abs(context.measureText(sample).width / MEASURED / advance - sample.length) < 1 / 2;
  });
  return { names, advance, rise, keepsCells };
}

export async function specimen(
  font: Font,
  corpus: readonly string[][],
  chance: Chance,
): Promise<{ patches: Patch[][]; labels: string[][] }> {
  let size = chance.is(0.88)
    ? chance.pick([11, 12, 12, 12, 13, 13, 13, 14, 14, 14, 15, 16, 16, 17, 18, 20])
    : chance.whole(21, 30);
  if (chance.is(0.25)) size += chance.between(-0.5, 0.5);
  // Many programs round the advance to whole pixels. Spacing the letters so also turns the ligatures off.
  const rounding = chance.pick(['none', 'none', 'size', 'spacing', 'spacing']);
  if (rounding === 'size') size = Math.round(size * font.advance) / font.advance;
  const advance = size * font.advance;
  const pitch = rounding === 'spacing' ? Math.round(advance + chance.between(-0.3, 0.6)) : advance;
  const leading = Math.round(size * chance.between(1.12, 1.65));
  const left = MARGIN + (rounding === 'none' ? chance.next() : 0);
  const subpixels = chance.is(0.25) ? 3 : 1;
  const canvas = createCanvas(subpixels * Math.ceil(2 * MARGIN + COLUMNS * pitch), 2 * MARGIN + ROWS * leading);
  const context = canvas.getContext('2d');
  context.scale(subpixels, 1);
  const drop = Math.round(leading / 2 + size * chance.between(0.28, 0.4));
  const sheet: Sheet = { context, chance, left, pitch, leading, size, columns: COLUMNS, ...themeOf(chance) };
  context.fillStyle = sheet.shade(0);
  context.fillRect(0, 0, canvas.width, canvas.height);

  const tops = Array.from({ length: ROWS }, (_, row) => MARGIN + row * leading);
  for (const top of tops) underlay(sheet, top);
  const plain = (chance.is(0.15) && font.names.light) || font.names.regular;
  const labels = tops.map((top) => {
    const text = rowText(corpus, COLUMNS, chance);
    const cells = [...text].map((character) => (ALPHABET.includes(character) ? character : OTHER));
    const end = chance.is(0.1) ? chance.whole(0, COLUMNS - 4) : COLUMNS;
    context.letterSpacing = `${pitch - advance}px`;
    drawText(sheet, text.slice(0, end), top + drop, { ...font, names: { ...font.names, regular: plain } });
    context.letterSpacing = '0px';
    if (end < COLUMNS) cells.splice(end, COLUMNS, ...drawOther(sheet, text, end, top + drop, plain));
    decorate(sheet, cells, top, top + drop, (column) => {
      context.font = `${size}px ${plain}`;
      context.fillText(text[column], left + column * pitch, top + drop);
    });
    return cells;
  });

  // The grid is fitted to the ink, so it is never exact.
  const type = { pitch, rise: size * font.rise * chance.between(0.9, 1.13) };
  const strips = tops.map((top) => ({
    left: left + pitch * (chance.next() - chance.next()) * 0.16,
    baseline: top + drop + (chance.next() - chance.next()) * Math.max(1, size / 16),
    count: COLUMNS,
  }));
  return { patches: cutCells(await rasterOf(canvas, subpixels, chance), type, strips), labels };
}

function themeOf(chance: Chance): Pick<Sheet, 'shade'> {
  const isDark = chance.is(0.55);
  const depth = chance.between(0, isDark ? 50 : 20);
  const paper = [0, 1, 2].map(() => depth + chance.between(0, 14)).map((value) => (isDark ? value : 255 - value));
  return {
    shade(strength, isColoured = false) {
      const share = (): number => Math.min(1, strength * (isColoured ? chance.between(0.35, 1.4) : 1));
      return `rgb(${paper.map((value) => Math.round(value + ((isDark ? 255 : 0) - value) * share())).join()})`;
    },
  };
}

function drawText(
  { context, chance, left, pitch, size, shade }: Sheet,
  text: string,
  baseline: number,
  { names, keepsCells }: Font,
): void {
  const slanted = names.italic ?? names.regular;
  const bold = names.bold ?? names.regular;
  const usual = chance.is(0.12) ? slanted : chance.is(0.08) ? bold : names.regular;
  const isDim = chance.is(0.15);
  const borrowed = `${BOX_DRAWING}${SYMBOLS}${OTHER_LETTERS}`;
  // A piece keeps its operators whole, so that a font's ligatures form.
  const pieces = new RegExp(`[${borrowed}]|[^${borrowed}]{1,${chance.whole(3, 14)}}[!-/:-@[-\`{-~]*`, 'g');
  for (const { 0: piece, index } of text.matchAll(pieces)) {
    context.save();
    context.fillStyle = shade(isDim ? chance.between(0.25, 0.45) : chance.between(0.55, 1), chance.is(0.6));
    context.translate(left + index * pitch, baseline);
    const face = chance.is(0.85) ? usual : chance.pick([bold, slanted, names.regular]);
    if (borrowed.includes(piece)) {
      context.font = `${pitch / FALLBACK_ADVANCE}px ${FALLBACK.signs}`;
      if (BOX_DRAWING.includes(piece)) context.scale(1, chance.between(1, 1.25));
    } else {
      context.font = `${size}px ${face}`;
      if (!names.italic && face === slanted && chance.is(0.12)) context.transform(1, 0, -0.22, 1, 0, 0);
    }
    // Some fonts set fi in one cell.
    for (const part of piece.matchAll(keepsCells ? /[^f]*f|[^f]+/g : /\S/g))
      context.fillText(part[0], part.index * pitch, 0);
    context.restore();
  }
}

/** Fills a row from column `from` with what no cell can hold, and gives the labels. */
function drawOther(sheet: Sheet, text: string, from: number, baseline: number, face: string): string[] {
  const { context, chance, left, pitch, size, shade } = sheet;
  const x = left + from * pitch;
  const letters = text.replaceAll(' ', '').repeat(3);
  const write = (written: string, font: string, shift = 0): void => {
    context.font = font;
    context.fillText(written, x + shift * pitch, baseline);
  };
  context.fillStyle = shade(chance.between(0.4, 1), true);
  const sort = chance.pick(['wide', 'wide', 'proportional', 'shifted', 'minimap']);
  if (sort === 'wide') {
    const [first, last] = chance.pick([
      [0x4e00, 0x7fff],
      [0x4e00, 0x5fff],
      [0x3041, 0x30f6],
      [0xac00, 0xd7a3],
    ]);
    const codes = Array.from({ length: COLUMNS }, () => chance.whole(first, last));
    write(String.fromCharCode(...codes), `${size}px ${FALLBACK.wide}`);
  } else if (sort === 'proportional') {
    write(letters, `${size * chance.between(0.7, 1)}px ${chance.pick(FALLBACK.proportional)}`);
  } else if (sort === 'shifted') {
    write(letters, `${size}px ${face}`, chance.between(0.38, 0.62));
  } else {
    drawMinimap(context, chance, [x, baseline - size, left + COLUMNS * pitch, baseline + size / 4]);
  }
  return Array<string>(COLUMNS - from).fill(OTHER);
}

function drawMinimap(context: SKRSContext2D, chance: Chance, [left, top, right, bottom]: number[]): void {
  for (let y = Math.round(top); y < bottom; y += chance.whole(2, 4))
    for (let x = left, length; x < right; x += length + chance.whole(1, 6))
      context.fillRect(x, y, (length = chance.whole(1, 12)), chance.between(0.6, 2));
}
