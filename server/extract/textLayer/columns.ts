import { runsOf } from '../../util/collections';
import { ASCENT, isAscii, type Glyph } from '../../core/drawing';
import { UNSPACED } from '../../text/text';
import { isWithin } from '../limits';

// In font sizes: the step down and the drift across between two glyphs of a column, and the distance between two of a row.
const STEP = { least: 0.6, most: 1.35 };
const DRIFT = 0.15;
const ROW_STEP = 1.2;
// In font sizes: how far an ideograph reaches above its baseline.
const IDEOGRAPH_RISE = 0.88;
// A column has at least this many characters.
const MIN_STACK = 3;
const UPRIGHT_FORMS = /[\uFE10-\uFE19\uFE30-\uFE48]/g;

/** Some files set vertical text by placing each glyph of a level font. These become glyphs as a vertical font gives them. */
export function withColumnsAsLines(glyphs: Glyph[]): Glyph[] {
  if (!glyphs.some(({ text }) => !isAscii(text) && UNSPACED.test(text))) return glyphs;
  const isUnder = (above: Glyph, glyph: Glyph): boolean =>
    above.angle === 0 &&
    glyph.angle === 0 &&
    Math.abs(glyph.x - above.x) < DRIFT * glyph.size &&
    isWithin(glyph.y - above.y, STEP, glyph.size);
  const stacks = runsOf(glyphs, (run, next) => isUnder(run.at(-1)!, next));
  const isColumn = (stack: Glyph[], least: number): boolean =>
    stack[0].angle === 0 && stack.filter(({ text }) => UNSPACED.test(text)).length >= least;
  // Where most of the page is in columns, so is a column's last character or two.
  const isVertical = stacks.filter((stack) => isColumn(stack, MIN_STACK)).flat().length > glyphs.length / 2;
  const isAlone = (at: number): boolean =>
    ![stacks[at - 1]?.at(-1), stacks[at + 1]?.[0]].some(
      (other) => other?.y === stacks[at][0].y && Math.abs(other.x - stacks[at][0].x) < ROW_STEP * other.size,
    );
  return stacks.flatMap((stack, at) =>
    isColumn(stack, MIN_STACK) || (isVertical && isColumn(stack, 1) && isAlone(at))
      ? stack.map((glyph, index) => ({
          ...glyph,
          text: glyph.text.replace(UPRIGHT_FORMS, levelForm),
          x: glyph.x + glyph.advance / 2 - (ASCENT - 0.5) * glyph.size,
          y: glyph.y - IDEOGRAPH_RISE * glyph.size,
          angle: Math.PI / 2,
          advance: index + 1 < stack.length ? stack[index + 1].y - glyph.y : glyph.size,
        }))
      : stack,
  );
}

/** Chinese and Japanese use the full-width marks. */
function levelForm(form: string): string {
  return form.normalize('NFKC').replace(/[!(),:;?]/, (mark) => String.fromCharCode(mark.charCodeAt(0) + 0xfee0));
}
