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
import type { Mask } from '../../image/mask';
import type { Raster } from '../../image/raster';
import {
  connectedComponents,
  columnRuns,
  rowRuns,
  transpose,
  type Component,
  type Plane,
} from '../../image/components';
import { median } from '../../util/collections';
import { findBackground, type Background } from './background';

// On 0..255. Above show-through from the other side of the paper, and below the palest print.
const MIN_CONTRAST = 44;
// Pixels. A smaller picture may be a few lines of a screen, and is measured as the page that such letters would be on.
const MAX_CROP_SIDE = 1000;
const LETTERS_A_SIDE = 100;
// Shares of the page's side.
const MIN_RULE_LENGTH = 0.022;
const MAX_RULE_THICKNESS = 0.004;
// A row of serifs has letters on one side of it.
const MAX_INK_BESIDE_RULE = 0.3;

/** What is drawn on a page, found with no model. Boxes are in its pixels. */
export class Ink {
  readonly width: number;
  readonly height: number;
  /** The side of a square of the page's area, which lengths that depend on the resolution are shares of. */
  readonly side: number;
  readonly background: Background;
  /** Thin straight lines. */
  readonly rules: { across: Box[]; down: Box[] };
  /** All other ink: letters, their parts, and graphics. */
  readonly marks: Component[];
  readonly #contrast: Plane;
  readonly #threshold: number;

  constructor(raster: Raster) {
    const { width, height } = raster;
    [this.width, this.height] = [width, height];
    this.background = findBackground(raster);
    const { contrast, noise } = this.background;
    this.#contrast = { width, height, values: contrast };
    this.#threshold = Math.max(MIN_CONTRAST, noise);
    this.side = Math.sqrt(width * height);
    if (this.side < MAX_CROP_SIDE)
      this.side = Math.max(this.side, Math.min(2 * MAX_CROP_SIDE, LETTERS_A_SIDE * this.#letterHeight()));

    // Rules are often paler than text. In a strip, a letter's stem must not count as one.
    const length = MIN_RULE_LENGTH * Math.max(this.side, 0.8 * Math.max(width, height));
    const faint = noise + 4;
    this.rules = {
      across: this.#rulesAmong(connectedComponents(rowRuns(this.#contrast, faint, length)), (box) => box),
      down: this.#rulesAmong(connectedComponents(columnRuns(this.#contrast, faint, length)), transpose),
    };
    const rest = contrast.slice();
    for (const rule of [...this.rules.across, ...this.rules.down]) {
      const [left, top, right, bottom] = this.#pixelsOf(grow(rule, 1));
      for (let y = top; y < bottom; y++) rest.fill(0, y * width + left, y * width + right);
    }
    this.marks = connectedComponents(rowRuns({ width, height, values: rest }, this.#threshold));
  }

  /** The tight box around the ink inside `box`. A `share` leaves out what is that much paler than the darkest. */
  extent(box: Box, share = 0): Box | undefined {
    const [left, top, right, bottom] = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    const threshold = Math.max(this.#threshold, share > 0 ? share * this.peak(box) : 0);
    let [x0, y0, x1, y1] = [right, bottom, left, top];
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        if (values[y * width + x] <= threshold) continue;
        if (x < x0) x0 = x;
        if (x >= x1) x1 = x + 1;
        if (y < y0) y0 = y;
        y1 = y + 1;
      }
    }
    return x1 > x0 ? [x0, y0, x1, y1] : undefined;
  }

  /** The box around the marks that lie in `box`, without rules, or the tails of other lines' letters. */
  lettersIn(box: Box): Box | undefined {
    const own = this.marks.filter(
      (mark) =>
        overlapY(box, mark.box) > 0.6 * heightOf(mark.box) &&
        overlapX(box, mark.box) > 0.4 * Math.min(widthOf(mark.box), widthOf(box)),
    );
    return own.length > 0 ? intersection(boxAround(own), grow(box, 0.15 * heightOf(box))) : this.extent(box);
  }

  /** Tests single pixels for ink. `minContrast`, on 0..255, can only raise the page's threshold. */
  mask(minContrast = 0): Mask {
    const { values, width } = this.#contrast;
    const threshold = Math.max(this.#threshold, minContrast);
    return (x, y) => x >= 0 && x < width && values[y * width + x] > threshold;
  }

  /** The most contrast inside `box`. */
  peak(box: Box): number {
    const [left, top, right, bottom] = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    let peak = 0;
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) peak = Math.max(peak, values[y * width + x]);
    return peak;
  }

  /** The share of `box` that is ink. */
  density(box: Box, threshold = this.#threshold): number {
    const pixels = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    let count = 0;
    for (let y = pixels[1]; y < pixels[3]; y++) {
      for (let x = pixels[0]; x < pixels[2]; x++) if (values[y * width + x] > threshold) count++;
    }
    return count / (areaOf(pixels) || 1);
  }

  /** The mean width of the strokes in `box`, from their area and their outline, and how steep their edges are, on 0..1. */
  strokes(box: Box): { width: number; sharpness: number } {
    const [left, top, right, bottom] = this.#pixelsOf(box);
    const { values, width } = this.#contrast;
    const { noise } = this.background;
    let [mass, edges, squares] = [0, 0, 0];
    for (let y = top; y < bottom - 1; y++) {
      for (let at = y * width + left; at < y * width + right - 1; at++) {
        const dx = values[at + 1] - values[at];
        const dy = values[at + width] - values[at];
        if (values[at] <= noise && values[at + 1] <= noise && values[at + width] <= noise) continue;
        mass += values[at];
        squares += dx * dx + dy * dy;
        edges += Math.sqrt(dx * dx + dy * dy);
      }
    }
    return edges > 0
      ? { width: (2 * mass) / edges, sharpness: squares / edges / this.peak(box) }
      : { width: 0, sharpness: 0 };
  }

  #letterHeight(): number {
    const heights = connectedComponents(rowRuns(this.#contrast, this.#threshold))
      .filter(({ box }) => widthOf(box) < 4 * heightOf(box))
      .map(({ box }) => heightOf(box));
    return median(heights.filter((height) => height > 3));
  }

  /** `toPage` leads from the blobs' space, where rules run across, to the page's. */
  #rulesAmong(components: Component[], toPage: (box: Box) => Box): Box[] {
    const thickest = Math.max(3, MAX_RULE_THICKNESS * this.side);
    const isClear = ([left, , right]: Box, y: number): boolean =>
      this.density(toPage([left, y, right, y + 2]), this.background.noise + 4) < MAX_INK_BESIDE_RULE;
    return components
      .filter(({ box, area }) => area / widthOf(box) <= thickest && heightOf(box) <= 2 * thickest)
      .filter(({ box }) => widthOf(box) > this.side / 10 || (isClear(box, box[1] - 3) && isClear(box, box[3] + 1)))
      .map(({ box }) => toPage(box));
  }

  #pixelsOf([left, top, right, bottom]: Box): Box {
    const within = (value: number, limit: number): number => Math.min(limit, Math.max(0, Math.round(value)));
    return [within(left, this.width), within(top, this.height), within(right, this.width), within(bottom, this.height)];
  }
}
