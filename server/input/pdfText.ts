// Follows the PDF's text state, and places each glyph that a page shows.
import type { Font, Glyph } from '../core/drawing';
import { IDENTITY, multiply, transformPoint, type Matrix } from '../core/geometry';
import { memoizeWeakly } from '../util/collections';
import type { PdfFont, PdfGlyph } from './pdfjsInternals';
import type { OutlineOf } from './pdfOutlines';
import { symbolOf } from './symbolFonts';

/** A number moves the pen back, in thousandths of the font size. */
export type Shown = number | PdfGlyph;

/** The text state of the PDF specification, section 9.3. */
export interface TextState {
  font?: PdfFont;
  fontSize: number;
  characterSpacing: number;
  wordSpacing: number;
  horizontalScale: number;
  leading: number;
  rise: number;
  matrix: Matrix;
  lineMatrix: Matrix;
}

export const NO_TEXT: TextState = {
  fontSize: 0,
  characterSpacing: 0,
  wordSpacing: 0,
  horizontalScale: 1,
  leading: 0,
  rise: 0,
  matrix: IDENTITY,
  lineMatrix: IDENTITY,
};

// These match font names. Many files state a style in no other way.
const BOLD = /bold|black|heavy|demi|(?<!a)medi(?!um)|[-,]bd|^(cm|sf|ec)(ss)?bx|^cm(mi)?b(sy)?\d|^Lin\w+[TO][BZ]I?$/i;
const ITALIC = /ital|oblique|slant|[-,](\w*It|i)$|^(cm|sf|ec)(bx)?(ti|sl|mi)|^Lin\w+[TO][BZ]?I$/i;
const MONOSPACE = /mono(?!type)|courier|consol|menlo|typewriter|^(cm|sf|ec|tx)tt|^NimbusMon|code/i;
// A smaller angle, in radians, is a rounding error.
const MIN_ANGLE = 0.002;
// Text is italic where the tangent of its lean is over this.
const MIN_SLANT = 0.15;
// Glyph widths and pen moves are given in thousandths of the font size, unless the font's matrix says otherwise.
const UNITS_PER_EM = 1000;
// A vertical column is centred on its pen, so its glyphs' baseline lies this many font sizes to the left.
const COLUMN_OFFSET = 0.28;
// This is a typical glyph's advance, in font sizes.
const MEAN_ADVANCE = 0.5;
// A Type 3 font's stated size is believed if it is within this factor of the size that its advances suggest.
const MAX_SIZE_ERROR = 3;
const SUBSET_PREFIX = /^[A-Z]{6}\+/;

export function moveLine(state: TextState, x: number, y: number): void {
  state.matrix = state.lineMatrix = multiply(state.lineMatrix, [1, 0, 0, 1, x, y]);
}

/** Places each glyph in the pixels that `toPixels` leads to, and moves the pen on. */
export function placeGlyphs(
  state: TextState,
  shown: readonly Shown[],
  toPixels: Matrix,
  paint: Pick<Glyph, 'grey' | 'hidden' | 'madeBold'>,
  outlineOf: OutlineOf,
): Glyph[] {
  const { font: source, fontSize, horizontalScale } = state;
  if (!source || fontSize === 0) return [];
  const font = describeFont(source);
  const matrix = multiply(toPixels, state.matrix);
  const { vertical } = source;
  const alongX = vertical ? 0 : horizontalScale;
  const alongY = vertical ? -1 : 0;
  const { scale, angle, size, madeItalic, isMirrored } = geometryOf(state, matrix, alongX, alongY);
  const unit = fontSize * (source.fontMatrix?.[0] ?? 1 / UNITS_PER_EM);
  const direction = vertical ? -1 : 1;

  const glyphs: Glyph[] = [];
  let pen = 0;
  for (let at = 0; at < shown.length; at++) {
    const item = shown[at];
    if (typeof item === 'number') {
      pen -= (direction * item * fontSize) / UNITS_PER_EM;
      continue;
    }
    const width = unit * (vertical ? -(item.vmetric?.[0] ?? -UNITS_PER_EM) : item.width);
    const origin = transformPoint(
      matrix,
      vertical ? -COLUMN_OFFSET * fontSize : pen * alongX,
      state.rise + pen * alongY,
    );
    glyphs.push({
      text: textOf(source, item),
      font,
      x: origin[0],
      y: origin[1],
      angle,
      advance: Math.abs(width) * scale,
      size,
      madeItalic,
      drawnAs: source.missingFile && item.isInFont ? item.fontChar : undefined,
      outline: outlineOf(source, item, isMirrored),
      grey: paint.grey,
      hidden: paint.hidden,
      madeBold: paint.madeBold,
      // V8 gives a copy that gains a property a hidden class of its own, which slows every later use of it.
      unpainted: undefined,
      covered: undefined,
      cutOff: undefined,
      misnamed: undefined,
      struck: undefined,
      link: undefined,
      order: undefined,
    });
    pen += width + direction * (state.characterSpacing + (item.isSpace ? state.wordSpacing : 0));
  }
  state.matrix = multiply(state.matrix, [1, 0, 0, 1, pen * alongX, pen * alongY]);
  return source.isType3Font ? sizeByAdvance(glyphs) : glyphs;
}

const texts = new WeakMap<PdfGlyph, string>();

function textOf(font: PdfFont, glyph: PdfGlyph): string {
  let text = texts.get(glyph);
  if (text === undefined) texts.set(glyph, (text = symbolOf(font, glyph) ?? glyph.unicode));
  return text;
}

/** The matrix leads from text space to pixels, and the pen moves by `alongX` and `alongY` for each unit of advance. */
function geometryOf(
  { fontSize, horizontalScale }: TextState,
  { 0: a, 1: b, 2: c, 3: d }: Matrix,
  alongX: number,
  alongY: number,
): Pick<Glyph, 'angle' | 'size' | 'madeItalic'> & { scale: number; isMirrored: boolean } {
  const dx = a * alongX + c * alongY;
  const dy = b * alongX + d * alongY;
  const angle = Math.atan2(dy * fontSize, dx * fontSize);
  const determinant = a * d - b * c;
  return {
    scale: Math.hypot(dx, dy),
    angle: Math.abs(angle) < MIN_ANGLE ? 0 : angle,
    // The size is measured across the baseline, so that a slant does not add to it.
    size: Math.abs((fontSize * determinant) / Math.hypot(a, b)),
    madeItalic: Math.abs((a * c + b * d) / determinant) > MIN_SLANT,
    // In pixels y runs down, so the matrix of upright text has a negative determinant.
    isMirrored: determinant * horizontalScale > 0,
  };
}

/** A Type 3 font has its own units, so its stated size may mean nothing. */
function sizeByAdvance(glyphs: Glyph[]): Glyph[] {
  const size = glyphs.reduce((total, { advance }) => total + advance, 0) / glyphs.length / MEAN_ADVANCE;
  const isFarOff = (glyph: Glyph): boolean => glyph.size < size / MAX_SIZE_ERROR || glyph.size > size * MAX_SIZE_ERROR;
  return glyphs.map((glyph) => (isFarOff(glyph) ? { ...glyph, size, isSizeGuessed: true } : glyph));
}

const describeFont = memoizeWeakly((source: PdfFont): Font => {
  const name = (source.name ?? '').replace(SUBSET_PREFIX, '');
  return {
    id: source.loadedName,
    name,
    bold: Boolean(source.bold || source.black) || BOLD.test(name),
    italic: Boolean(source.italic) || ITALIC.test(name),
    monospace: MONOSPACE.test(name.replace(/unicode/i, '')),
    embedded: !source.missingFile,
  };
});
