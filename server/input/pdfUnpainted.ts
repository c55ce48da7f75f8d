// Finds the text that need not be painted, since a page's operators prove that it stands alone on white paper.
import { boxOfGlyphs, type Glyph } from '../core/drawing';
import { grow, type Box } from '../core/geometry';

// Pixels. What the page paints is noted in squares with this side.
const CELL = 4;
// In font sizes: the paper beside a text that must be clear too. What is nearer may be its checkbox or its key cap.
const MARGIN = 0.4;
// On 0..255. Paler text may be too faint to count as shown.
const MAX_GREY = 180;
// Nothing is proven on a page that paints more shapes than this, which is a map or a plan.
const MAX_SHAPES = 20_000;

/** The glyphs of one operator that shows text. */
export interface TextRun {
  operator: number;
  glyphs: Glyph[];
  /** It starts where the run before it left the pen. */
  followsOn: boolean;
  /** It lies inside a clip of known shape, is in no layer or mask, and does not clip what follows. */
  isUnconditional: boolean;
}

/** Says which of a page's runs can be read without their pixels, given all of the page's glyphs. */
export type RunChooser = (glyphs: readonly Glyph[]) => (run: readonly Glyph[]) => boolean;

/** All that a page paints, in pixels, and in the order of its operators. */
export class PaintLog {
  readonly #runs: TextRun[] = [];
  readonly #shapes: { box: Box; clearedBy: number }[] = [];

  constructor(private readonly bounds: Box) {}

  get isFull(): boolean {
    return this.#shapes.length > MAX_SHAPES;
  }

  addRun(run: TextRun): void {
    this.#runs.push(run);
  }

  /** White paint hides what was painted before it, and is only paper under what comes after. */
  addShape(box: Box, operator: number, isWhite = false): void {
    if (!this.isFull) this.#shapes.push({ box, clearedBy: isWhite ? operator : Infinity });
  }

  /** Marks the glyphs that may be left out of the pixels as `unpainted`, and gives their operators. */
  leaveOut(mayGoUnpainted: (run: readonly Glyph[]) => boolean): Set<number> {
    const operators = new Set<number>();
    if (this.isFull) return operators;
    const isClear = this.#clearTest();
    let movesPen = false;
    for (const { operator, glyphs, followsOn, isUnconditional } of this.#runs.toReversed()) {
      const isProven =
        isUnconditional &&
        glyphs.length > 0 &&
        glyphs.every(isPlain) &&
        isClear(grow(boxOfGlyphs(glyphs), MARGIN * glyphs[0].size, 0), operator);
      // pdf.js finds where a run starts by painting the runs before it.
      if (!movesPen && isProven && mayGoUnpainted(glyphs)) {
        operators.add(operator);
        for (const glyph of glyphs) glyph.unpainted = true;
      }
      movesPen = followsOn && !operators.has(operator);
    }
    return operators;
  }

  /** The test says whether a box is bare paper when an operator runs, and gets no other paint afterwards. */
  #clearTest(): (box: Box, operator: number) => boolean {
    const [columns, rows] = [this.bounds[2], this.bounds[3]].map((side) => Math.ceil(side / CELL) + 1);
    const cellAt = (pixels: number, limit: number): number => Math.max(0, Math.min(limit - 1, pixels / CELL)) | 0;
    const clearedBy = new Float64Array(columns * rows).fill(-1);
    // A later value overwrites an earlier one, so the greatest goes last.
    const shapes = this.#shapes.toSorted((a, b) => (a.clearedBy === b.clearedBy ? 0 : a.clearedBy - b.clearedBy));
    for (const { box, clearedBy: operator } of shapes) {
      const [left, right] = [cellAt(box[0], columns), cellAt(box[2], columns)];
      for (let row = cellAt(box[1], rows); row <= cellAt(box[3], rows); row++)
        clearedBy.fill(operator, row * columns + left, row * columns + right + 1);
    }
    return (box, operator) => {
      const [left, right, bottom] = [cellAt(box[0], columns), cellAt(box[2], columns), cellAt(box[3], rows)];
      for (let row = cellAt(box[1], rows); row <= bottom; row++)
        for (let at = row * columns + left; at <= row * columns + right; at++)
          if (clearedBy[at] > operator) return false;
      return true;
    };
  }
}

/** Whether the glyph is level, and is a space or an outline that is filled with a plain, dark colour. */
function isPlain({ text, outline, grey, hidden, angle }: Glyph): boolean {
  const hasShape = text === ' ' || (outline !== undefined && outline.path.length > 0);
  return hasShape && !hidden && angle === 0 && grey !== undefined && grey <= MAX_GREY;
}
