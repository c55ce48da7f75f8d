import type { PagePrimitives } from '../../core/analysis';
import { boxAround, heightOf, onOneLine, overlapX, topToBottom, widthOf, type Box } from '../../core/geometry';
import { lineOf, lineText, plainText, type Line } from '../../core/lines';
import { isExact, isMonospace, type Body } from '../../core/style';
import { CLAUSE_END } from '../../text/patterns';
import { median, minBy, quantile } from '../../util/collections';
import { isListing } from './lineRoles';
import { splitStack } from './splitStack';

// The step from one baseline to the next, in font sizes. `usual` serves where a page has too few lines to measure.
const LEADING = { min: 1.15, usual: 1.45, max: 2.4, maxInCode: 3.19 };
// The leading of a font size is this quantile of at least this many steps, under lines of this width in font sizes.
const MEASURED = { quantile: 0.35, minSteps: 3, minWidth: 10 };
// A step may exceed the leading by this factor, and by this many font sizes more, and more again above a superscript.
const TOLERANCE = { factor: 1.2, extra: 0.05, superscript: 0.25 };
// In font sizes: the steps at which a line can be the next one.
const NEIGHBOUR = { minStep: 0.4, maxStep: 4 };
// Of two lines in one row the left one is the nearer: this many pixels across count as one pixel down.
const PIXELS_ACROSS = 200;
// Two font sizes are the same under this ratio. A size from OCR is an estimate.
const SAME_SIZE = { exact: 1.09, byOcr: 1.25 };
// A rule that is this many times as wide as the line above it is no underline.
const MIN_RULE_WIDTH = 1.1;
// As ratios to the font size and the height of the lines beside it. The gap is in their font sizes.
const DROP_CAPITAL = { minSize: 1.9, minHeight: 1.5, maxGap: 1.5 };

/** Lines that are read as one, before their kind is known. */
export interface Paragraph {
  lines: Line[];
  box: Box;
  text: string;
  /** The font size of its first line. */
  size: number;
}

/** What a paragraph is judged against. */
export interface Surroundings {
  page: PagePrimitives;
  body: Body;
  paragraphs: readonly Paragraph[];
  /** The boxes of tables, figures, formulas and numbered listings. */
  objects: readonly Box[];
}

export function paragraphOf(lines: Line[]): Paragraph {
  return { lines, box: boxAround(lines), text: lines.map(plainText).join(' '), size: lines[0].size };
}

/** Groups lines into paragraphs, headings, list items and listings, in no order. `rules` run across. */
export function findParagraphs(lines: readonly Line[], body: Body, rules: readonly Box[]): Line[][] {
  const stacks = findStacks(mendDropCapitals(lines).sort(topToBottom), body, rules);
  return stacks.flatMap((stack) => (isListing(stack, body) ? [stack] : splitStack(stack, body)));
}

/** A stack is a run of evenly spaced lines of one size, each under the one before. */
function findStacks(lines: readonly Line[], body: Body, rules: readonly Box[]): Line[][] {
  const below = new Map(lines.map((line) => [line, nearest(line, lines, 1)]));
  const leadingOf = measureLeading(below);
  const monospaced = lines.filter((line) => isMonospace([line]));
  const code = new Set(isListing(monospaced, body) ? monospaced : []);
  const follows = (above: Line, line: Line): boolean => {
    const step = (line.baseline - above.baseline) / Math.max(above.size, line.size);
    if (code.has(above) && code.has(line)) return step < LEADING.maxInCode;
    const maxStep =
      TOLERANCE.factor * leadingOf(above) + TOLERANCE.extra + (isPushedDown(above, line) ? TOLERANCE.superscript : 0);
    return haveOneSize(above, line) && step < maxStep && !rules.some((rule) => isBetween(rule, above.box, line.box));
  };

  const stackOf = new Map<Line, Line[]>();
  for (const line of lines) {
    const above = nearest(line, lines, -1);
    const stack = (above && below.get(above) === line && follows(above, line) && stackOf.get(above)) || [];
    stack.push(line);
    stackOf.set(line, stack);
  }
  return [...new Set(stackOf.values())];
}

/** Returns the page's leading for lines of a given line's size. `below` has the next line of each line. */
function measureLeading(below: ReadonlyMap<Line, Line | undefined>): (line: Line) => number {
  const steps = [...below].flatMap(([line, next]) => {
    if (!next || !haveOneSize(line, next) || widthOf(line.box) <= MEASURED.minWidth * line.size) return [];
    const step = (next.baseline - line.baseline) / line.size;
    return step < LEADING.max ? { line, step } : [];
  });
  return (line) => {
    const alike = steps.filter((other) => haveOneSize(other.line, line)).map(({ step }) => step);
    return alike.length >= MEASURED.minSteps
      ? Math.max(LEADING.min, quantile(alike, MEASURED.quantile))
      : LEADING.usual;
  };
}

/** A browser makes room for a superscript above its line. In the middle of a sentence, that space starts no paragraph. */
function isPushedDown(above: Line, line: Line): boolean {
  return lineText(line).indexOf('$^') > 0 && /^\p{Ll}/u.test(plainText(line)) && !CLAUSE_END.test(plainText(above));
}

function isBetween(rule: Box, above: Box, below: Box): boolean {
  const [, top, , bottom] = rule;
  return (
    top > above[3] &&
    bottom < below[1] + 1 &&
    widthOf(rule) > MIN_RULE_WIDTH * widthOf(above) &&
    overlapX(rule, below) > 0
  );
}

function haveOneSize(a: Line, b: Line): boolean {
  const maxRatio = isExact(a) && isExact(b) ? SAME_SIZE.exact : SAME_SIZE.byOcr;
  return Math.max(a.size, b.size) < maxRatio * Math.min(a.size, b.size);
}

/** The next line down (1) or up (-1) that shares some width with this one. */
function nearest(line: Line, lines: readonly Line[], direction: 1 | -1): Line | undefined {
  const distance = (other: Line): number => direction * (other.baseline - line.baseline);
  const near = lines.filter(
    (other) =>
      distance(other) > NEIGHBOUR.minStep * line.size &&
      distance(other) < NEIGHBOUR.maxStep * line.size &&
      overlapX(line.box, other.box) > 0,
  );
  return minBy(near, (other) => distance(other) + other.box[0] / PIXELS_ACROSS);
}

/** Puts each drop capital back on its word. */
function mendDropCapitals(lines: readonly Line[]): Line[] {
  const mended = [...lines];
  for (const capital of lines.filter((line) => /^\p{Lu}$/u.test(plainText(line)))) {
    const beside = mended.filter(
      ({ box, size }) =>
        capital.size > DROP_CAPITAL.minSize * size &&
        onOneLine(box, capital.box) &&
        Math.abs(box[0] - capital.box[2]) < DROP_CAPITAL.maxGap * size,
    );
    const lineHeight = median(beside.map(({ box }) => heightOf(box)));
    if (beside.length < 2 || heightOf(capital.box) < DROP_CAPITAL.minHeight * lineHeight) continue;
    const first = minBy(beside, ({ box }) => box[1])!;
    const [word, ...rest] = first.words;
    const [, top, right, bottom] = word.box;
    const box: Box = [capital.box[0], top, right, bottom];
    mended[mended.indexOf(first)] = lineOf([{ ...word, text: plainText(capital) + word.text, box }, ...rest]);
    mended.splice(mended.indexOf(capital), 1);
  }
  return mended;
}
