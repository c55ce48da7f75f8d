import { median } from '../../util/collections';
import {
  areaOf,
  boxAround,
  grow,
  heightOf,
  intersection,
  overlapX,
  overlapY,
  widthOf,
  type Box,
} from '../../core/geometry';
import { indexByOverlap } from '../../core/rowIndex';
import {
  columnRuns,
  connectedComponents,
  rowRuns,
  transpose,
  type Component,
  type Plane,
} from '../../image/components';
import type { Mask } from '../../image/mask';
import type { Raster } from '../../image/raster';
import { findBackground, type Background } from './background';

// On 0..255. Show-through from the other side of the paper has less contrast, and the palest print has more.
const MIN_CONTRAST = 44;
// On 0..255: the contrast of a rule, beyond the noise. Rules are often paler than text.
const RULE_CONTRAST = 4;
// Pixels. A smaller picture may be a few lines of a screen, and is measured as a page that is this many of its letters high.
const MAX_CROP_SIDE = 1000;
const LETTERS_A_SIDE = 100;
// The marks that tell a letter's height are higher than this many pixels, and narrower than this many heights.
const LETTER = { height: 3, aspect: 4 };
// Shares of the page's side: a rule's least length, the length from which it may have ink beside it, and its thickness.
const RULE = { length: 0.022, long: 0.1, thickness: 0.004 };
// Pixels. A rule may be this thick on a page of any size.
const THIN = 3;
// On a long, low picture, rules are measured against this share of its longer side, so that a letter's stem is none.
const LONGER_SIDE_SHARE = 0.8;
// The share of the space beside a short rule that may be ink. A row of serifs has more.
const MAX_INK_BESIDE_RULE = 0.3;
// A mark is in a box that holds these shares of its height and its width. It may then reach this many of the box's heights beyond it.
const IN_BOX = { height: 0.6, width: 0.4, overhang: 0.15 };

/** What is drawn on a page, found with no model. Boxes are in its pixels. */
export class Ink {
  readonly width: number;
  readonly height: number;
  /** The side of a square of the page's area. Lengths that depend on the resolution are shares of it. */
  readonly side: number;
  readonly background: Background;
  /** Rules are thin, straight lines. */
  readonly rules: { across: Box[]; down: Box[] };
  /** Marks are the connected components of all other ink: letters, their parts, and graphics. */
  readonly marks: Component[];
  readonly #contrast: Plane;
  readonly #threshold: number;
  #marksByRow?: (box: Box) => Component[];

  /**
   * A small picture is taken for a part of a screen, and measured by its letters. `letterHeight`, in pixels, stands in for
   * those of its ink, and with 0 it is taken for a whole page.
   */
  constructor(raster: Raster, letterHeight?: number) {
    const { width, height } = raster;
    this.width = width;
    this.height = height;
    this.background = findBackground(raster);
    const { contrast, noise } = this.background;
    this.#contrast = { width, height, values: contrast };
    this.#threshold = Math.max(MIN_CONTRAST, noise);
    this.side = Math.sqrt(width * height);
    if (this.side < MAX_CROP_SIDE)
      this.side = Math.max(
        this.side,
        Math.min(2 * MAX_CROP_SIDE, LETTERS_A_SIDE * (letterHeight ?? this.#letterHeight())),
      );

    const length = RULE.length * Math.max(this.side, LONGER_SIDE_SHARE * Math.max(width, height));
    const faint = noise + RULE_CONTRAST;
    this.rules = {
      across: this.#rulesAmong(connectedComponents(rowRuns(this.#contrast, faint, length)), (box) => box),
      down: this.#rulesAmong(connectedComponents(columnRuns(this.#contrast, faint, length)), transpose),
    };
    const rules = [...this.rules.across, ...this.rules.down];
    const rest = rules.length > 0 ? contrast.slice() : contrast;
    for (const rule of rules) {
      const [left, top, right, bottom] = this.#pixelsOf(grow(rule, 1));
      for (let y = top; y < bottom; y++) rest.fill(0, y * width + left, y * width + right);
    }
    this.marks = connectedComponents(rowRuns({ width, height, values: rest }, this.#threshold));
  }

  /** Returns the tight box around the ink inside `box`, without what has less than `share` of the greatest contrast there. */
  extent(box: Box, share = 0): Box | undefined {
    const pixels = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    const threshold = Math.max(this.#threshold, share > 0 ? share * this.peak(box) : 0);
    let left = pixels[2];
    let top = pixels[3];
    let right = pixels[0];
    let bottom = pixels[1];
    for (let y = pixels[1]; y < pixels[3]; y++) {
      for (let x = pixels[0]; x < pixels[2]; x++) {
        if (values[y * width + x] <= threshold) continue;
        if (x < left) left = x;
        if (x >= right) right = x + 1;
        if (y < top) top = y;
        bottom = y + 1;
      }
    }
    return right > left ? [left, top, right, bottom] : undefined;
  }

  /** Returns the marks that share some height with `box`, in their order, and perhaps some that only come near. */
  marksNear(box: Box): Component[] {
    return (this.#marksByRow ??= indexByOverlap(this.marks))(box);
  }

  /** Returns the box around the marks that lie in `box`, without rules, or the tails of other lines' letters. */
  lettersIn(box: Box): Box | undefined {
    const letters = this.marksNear(box).filter(
      (mark) =>
        overlapY(box, mark.box) > IN_BOX.height * heightOf(mark.box) &&
        overlapX(box, mark.box) > IN_BOX.width * Math.min(widthOf(mark.box), widthOf(box)),
    );
    if (letters.length === 0) return this.extent(box);
    return intersection(boxAround(letters), grow(box, IN_BOX.overhang * heightOf(box)));
  }

  /** Tests single pixels for ink. `minContrast`, on 0..255, can only raise the page's threshold. */
  mask(minContrast = 0): Mask {
    const { values, width } = this.#contrast;
    const threshold = Math.max(this.#threshold, minContrast);
    return (x, y) => x >= 0 && x < width && values[y * width + x] > threshold;
  }

  /** Returns the greatest contrast inside `box`. */
  peak(box: Box): number {
    const pixels = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    let peak = 0;
    for (let y = pixels[1]; y < pixels[3]; y++)
      for (let at = y * width + pixels[0], end = y * width + pixels[2]; at < end; at++)
        if (values[at] > peak) peak = values[at];
    return peak;
  }

  /** Says whether `peak` is over `contrast`, and stops at the first pixel that tells. */
  exceeds(box: Box, contrast: number): boolean {
    const pixels = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    for (let y = pixels[1]; y < pixels[3]; y++)
      for (let x = pixels[0]; x < pixels[2]; x++) if (values[y * width + x] > contrast) return true;
    return false;
  }

  /** Returns the share of `box` that is ink. */
  density(box: Box, threshold = this.#threshold): number {
    const pixels = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    let count = 0;
    for (let y = pixels[1]; y < pixels[3]; y++) {
      for (let x = pixels[0]; x < pixels[2]; x++) if (values[y * width + x] > threshold) count++;
    }
    return count / (areaOf(pixels) || 1);
  }

  /** Measures the strokes in `box`: their mean width in pixels, from their area and their outline, and their sharpness, on 0..1. */
  strokes(box: Box): { width: number; sharpness: number } {
    const [left, top, right, bottom] = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    const { noise } = this.background;
    let mass = 0;
    let edges = 0;
    let squares = 0;
    let peak = 0;
    for (let y = top; y < bottom - 1; y++) {
      for (let at = y * width + left, end = y * width + right - 1; at < end; at++) {
        const here = values[at];
        const next = values[at + 1];
        const under = values[at + width];
        const most = Math.max(here, next, under);
        if (most <= noise) continue;
        const square = (next - here) * (next - here) + (under - here) * (under - here);
        peak = Math.max(peak, most);
        mass += here;
        squares += square;
        edges += Math.sqrt(square);
      }
    }
    if (edges === 0) return { width: 0, sharpness: 0 };
    // The loop has seen every pixel of the box but its last.
    peak = Math.max(peak, values[(bottom - 1) * width + right - 1]);
    return { width: (2 * mass) / edges, sharpness: squares / edges / peak };
  }

  #letterHeight(): number {
    const heights = connectedComponents(rowRuns(this.#contrast, this.#threshold))
      .filter(({ box }) => widthOf(box) < LETTER.aspect * heightOf(box))
      .map(({ box }) => heightOf(box));
    return median(heights.filter((height) => height > LETTER.height));
  }

  /** `toPage` maps the components' space, where rules run across, to the page's. */
  #rulesAmong(components: Component[], toPage: (box: Box) => Box): Box[] {
    const thickest = Math.max(THIN, RULE.thickness * this.side);
    const isClear = ([left, , right]: Box, y: number): boolean =>
      this.density(toPage([left, y, right, y + 2]), this.background.noise + RULE_CONTRAST) < MAX_INK_BESIDE_RULE;
    return components
      .filter(({ box, area }) => area / widthOf(box) <= thickest && heightOf(box) <= 2 * thickest)
      .filter(
        ({ box }) => widthOf(box) > RULE.long * this.side || (isClear(box, box[1] - 3) && isClear(box, box[3] + 1)),
      )
      .map(({ box }) => toPage(box));
  }

  #pixelsOf(box: Box): Box {
    const { width, height } = this;
    return [pixelAt(box[0], width), pixelAt(box[1], height), pixelAt(box[2], width), pixelAt(box[3], height)];
  }
}

/** The truncation tells V8 that the result is an integer, without which every index is computed as a float. */
function pixelAt(value: number, limit: number): number {
  return Math.min(limit, Math.max(0, Math.round(value))) | 0;
}
