import type { Font, Glyph } from '../core/drawing';
import { IDENTITY, multiply, transformPoint, type Matrix } from '../core/geometry';
import type { PdfFont, PdfGlyph } from './pdfjsInternals';
import type { OutlineOf } from './pdfOutlines';
import { signOf } from './symbolFonts';

/** A number moves the pen back, in thousandths of the font size. */
export type Shown = number | PdfGlyph;

/** The text state of the PDF specification, section 9.3. */
export interface TextState {
  font?: PdfFont;
  fontSize: number;
  characterSpacing: number;
  wordSpacing: number;
  stretch: number;
  leading: number;
  rise: number;
  matrix: Matrix;
  lineMatrix: Matrix;
}

export const NO_TEXT: TextState = {
  fontSize: 0,
  characterSpacing: 0,
  wordSpacing: 0,
  stretch: 1,
  leading: 0,
  rise: 0,
  matrix: IDENTITY,
  lineMatrix: IDENTITY,
};

const BOLD = /bold|black|heavy|demi|(?<!a)medi(?!um)|[-,]bd|^(cm|sf|ec)(ss)?bx|^cm(mi)?b(sy)?\d|^Lin\w+[TO][BZ]I?$/i;
const ITALIC = /ital|oblique|slant|[-,](\w*It|i)$|^(cm|sf|ec)(bx)?(ti|sl|mi)|^Lin\w+[TO][BZ]?I$/i;
const MONOSPACE = /mono(?!type)|courier|consol|menlo|typewriter|^(cm|sf|ec|tx)tt|^NimbusMon|code/i;
// Radians. Less than this is rounding.
const LEVEL = 0.002;
// The tangent of a letter's lean.
const MIN_SLANT = 0.15;
const MEAN_ADVANCE = 0.5;
const LETTER_OR_DIGIT = /^[0-9A-Za-z]$/;

const fonts = new WeakMap<PdfFont, Font>();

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
  const { font: source, fontSize, stretch } = state;
  if (!source || fontSize === 0) return [];
  const font = describeFont(source);
  const matrix = multiply(toPixels, state.matrix);
  const unit = fontSize * (source.fontMatrix?.[0] ?? 0.001);
  const [alongX, alongY] = source.vertical ? [0, -1] : [stretch, 0];
  const [dx, dy] = [matrix[0] * alongX + matrix[2] * alongY, matrix[1] * alongX + matrix[3] * alongY];
  const scale = Math.hypot(dx, dy);
  const direction = Math.atan2(dy * fontSize, dx * fontSize);
  const angle = Math.abs(direction) < LEVEL ? 0 : direction;
  // The height across the baseline, so that a slant does not add to it.
  const size = Math.abs(
    (fontSize * (matrix[0] * matrix[3] - matrix[1] * matrix[2])) / Math.hypot(matrix[0], matrix[1]),
  );
  const slant = (matrix[0] * matrix[2] + matrix[1] * matrix[3]) / (matrix[0] * matrix[3] - matrix[1] * matrix[2]);
  const madeItalic = Math.abs(slant) > MIN_SLANT;
  // In pixels y runs down, so the matrix of upright text has a negative determinant.
  const isMirrored = (matrix[0] * matrix[3] - matrix[1] * matrix[2]) * stretch > 0;

  const glyphs: Glyph[] = [];
  let pen = 0;
  for (const item of shown) {
    if (typeof item === 'number') {
      pen += ((source.vertical ? item : -item) * fontSize) / 1000;
      continue;
    }
    const width = source.vertical ? -(item.vmetric?.[0] ?? -1000) * unit : item.width * unit;
    // A column is centred on its pen, where a row stands on it.
    const [x, y] = transformPoint(
      matrix,
      source.vertical ? -0.28 * fontSize : pen * stretch,
      state.rise + pen * alongY,
    );
    glyphs.push({
      text: signOf(source, item) ?? item.unicode,
      font,
      x,
      y,
      angle,
      advance: Math.abs(width) * scale,
      size,
      madeItalic,
      drawnAs: source.missingFile && item.isInFont ? item.fontChar : undefined,
      outline: LETTER_OR_DIGIT.test(item.unicode) ? outlineOf(source, item, isMirrored) : undefined,
      ...paint,
    });
    pen += width + (source.vertical ? -1 : 1) * (state.characterSpacing + (item.isSpace ? state.wordSpacing : 0));
  }
  state.matrix = multiply(state.matrix, [1, 0, 0, 1, pen * alongX, pen * alongY]);
  return source.isType3Font ? sizeByAdvance(glyphs) : glyphs;
}

/** A Type 3 font has its own units, so its stated size may mean nothing. */
function sizeByAdvance(glyphs: Glyph[]): Glyph[] {
  const size = glyphs.reduce((total, { advance }) => total + advance, 0) / glyphs.length / MEAN_ADVANCE;
  return glyphs.map((glyph) => (glyph.size < size / 3 || glyph.size > size * 3 ? { ...glyph, size } : glyph));
}

function describeFont(source: PdfFont): Font {
  let font = fonts.get(source);
  if (!font) {
    const name = (source.name ?? '').replace(/^[A-Z]{6}\+/, '');
    font = {
      id: source.loadedName,
      name,
      bold: Boolean(source.bold || source.black) || BOLD.test(name),
      italic: Boolean(source.italic) || ITALIC.test(name),
      monospace: MONOSPACE.test(name.replace(/unicode/i, '')),
      embedded: !source.missingFile,
    };
    fonts.set(source, font);
  }
  return font;
}
