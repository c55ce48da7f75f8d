// Finds the text that need not be painted, since a page's operators prove that it stands alone on white paper.
import { boxOfGlyphs, type Glyph } from '../core/drawing';
import { areaOf, grow, type Box } from '../core/geometry';

// Pixels. What the page paints is noted in squares with this side.
const CELL = 4;
// In font sizes: the paper beside a text that must be clear too. What is nearer may be its checkbox or its key cap.
const MARGIN = 0.4;
// On 0..255. Paler text may be too faint to count as shown.
const MAX_GREY = 180;
// Nothing is proven on a map or a plan, which paints more shapes than this, or shapes with this many times its own area.
const MAX_PAINTED = { shapes: 20_000, pages: 100 };

/** The glyphs of one operator that shows text. */
export interface TextRun {
  operator: number;
  glyphs: Glyph[];
  /** The operator of the run at whose end it starts, unless it was placed anew. */
  follows?: number;
  /** It lies inside a clip of known shape, is in no layer or mask, and does not clip what follows. */
  isUnconditional: boolean;
}

/** Gives those of a page's runs that can be read without their pixels. No run is empty. */
export type RunChooser = (runs: readonly (readonly Glyph[])[]) => ReadonlySet<readonly Glyph[]>;

/** A page's runs of text and its other shapes, in pixels. */
export class PaintLog {
  readonly #runs: TextRun[] = [];
  readonly #shapes: { box: Box; clearedBy: number }[] = [];
  #area = 0;

  constructor(private readonly bounds: Box) {}

  get isFull(): boolean {
    return this.#shapes.length > MAX_PAINTED.shapes || this.#area > MAX_PAINTED.pages * areaOf(this.bounds);
  }

  addRun(run: TextRun): void {
    this.#runs.push(run);
  }

  /** White paint hides what was painted before it, and is only paper under what comes after. */
  addShape(box: Box, operator: number, isWhite = false): void {
    if (this.isFull) return;
    this.#shapes.push({ box, clearedBy: isWhite ? operator : Infinity });
    this.#area += areaOf(box);
  }

  /** Marks the glyphs that may be left out of the pixels as `unpainted`, and gives their operators. */
  leaveOut(choose: RunChooser): Set<number> {
    const shown = this.#runs.map(({ glyphs }) => glyphs).filter(({ length }) => length > 0);
    // Text that is pale, or of no plain colour, may cover other text as any shape may.
    for (const glyphs of shown)
      if (!isDark(glyphs[0]) && glyphs.some(({ hidden, text }) => !hidden && text !== ' '))
        this.addShape(boxOfGlyphs(glyphs), 0);
    const leftOut = new Set<number>();
    if (this.isFull) return leftOut;
    const [chosen, isClear] = [choose(shown), this.#clearTest()];
    // pdf.js finds where a run starts by painting the one that it follows.
    const followed = new Set<number | undefined>();
    for (const { operator, glyphs, follows, isUnconditional } of this.#runs.toReversed()) {
      const isProven =
        isUnconditional &&
        chosen.has(glyphs) &&
        isDark(glyphs[0]) &&
        glyphs.every(({ hidden, angle }) => !hidden && angle === 0) &&
        isClear(grow(boxOfGlyphs(glyphs), MARGIN * glyphs[0].size, 0), operator);
      if (isProven && !followed.has(operator)) {
        leftOut.add(operator);
        for (const glyph of glyphs) glyph.unpainted = true;
      } else {
        followed.add(follows);
      }
    }
    return leftOut;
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

const isDark = ({ grey }: Glyph): boolean => grey !== undefined && grey <= MAX_GREY;
