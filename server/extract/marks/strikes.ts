// Finds strikes through a PDF's text among the strokes that it draws.
import { groupBy, runsOf, sum } from '../../util/collections';
import type { Glyph } from '../../core/drawing';
import { centreY, grow, heightOf, shareInside, union, widthOf, type Box } from '../../core/geometry';
import { pixelRange } from '../../image/mask';
import type { Ink } from '../ink/ink';
import { isWithin } from '../limits';
import { indexByExtent } from '../rowIndex';
import { isSpace } from '../textLayer/clean';

// In font sizes above the baseline. An underline is lower, and an overline or the bar over a denominator is higher.
const STRIKE_HEIGHT = { least: 0.15, most: 0.5 };
// In font sizes: a stroke's thickness with its waves, and how far it may run on beyond its text.
const MAX_THICKNESS = 0.35;
const OVERHANG = 1;
// A line through a row of cells has at least this share of its length on their text.
const MIN_SHARE_ON_TEXT = 0.25;
// Pixels by which pieces of one line, or the ends of two lines of a grid, may differ.
const SLACK = 1.5;
// The share of a stroke that must show. A rule that passes behind a label's backdrop does not.
const MIN_SHARE_SEEN = 0.9;
// Shares by which a thick line and a fill must lie in each other, to be one thing.
const AS_FILL = { line: 0.7, fill: 0.9 };

/** Marks the glyphs that a line is drawn through. */
export function markStruck(glyphs: Glyph[], strokes: readonly Box[], ink: Ink): Glyph[] {
  const lines = joinPieces(strokes.filter((box) => widthOf(box) > heightOf(box)));
  if (lines.length === 0) return glyphs;
  // A glyph may be far larger than the page, so its extent is clipped.
  const extentOf = ({ x, y, size }: Glyph): Box => [x, y - STRIKE_HEIGHT.most * size, x, Math.min(ink.height, y)];
  const level = glyphs.filter(({ angle }) => angle === 0);
  const glyphsAt = indexByExtent(level, extentOf);
  const crossed = new Map(lines.map((line) => [line, glyphsAt(centreY(line)).filter((glyph) => crosses(line, glyph))]));
  const isOfGrid = (line: Box): boolean =>
    lines.some(
      (other) =>
        Math.abs(other[0] - line[0]) < SLACK &&
        Math.abs(other[2] - line[2]) < SLACK &&
        crossed.get(other)!.length === 0,
    );

  const struck = new Set<Glyph>();
  for (const [line, under] of crossed) {
    const inked = under.filter((glyph) => !isSpace(glyph));
    if (inked.length === 0 || !(isFill(line, inked[0].size, ink) || inked.every((glyph) => isSeenOn(glyph, line, ink))))
      continue;
    const isOnText = sum(inked, ({ advance }) => advance) > MIN_SHARE_ON_TEXT * widthOf(line);
    if (endsWithText(line, under) || (isOnText && !isOfGrid(line))) for (const glyph of under) struck.add(glyph);
  }
  return struck.size === 0 ? glyphs : withScripts(glyphs, struck);
}

/** TeX draws a strike word by word, and other typesetters font by font. */
function joinPieces(strokes: readonly Box[]): Box[] {
  const levels = groupBy(strokes, (box) => Math.round(2 * centreY(box)));
  return [...levels.values()].flatMap((level) => {
    let end = -Infinity;
    const touches = (run: Box[], next: Box): boolean => {
      end = Math.max(run.length === 1 ? -Infinity : end, run.at(-1)![2]);
      return next[0] < end + SLACK && Math.abs(heightOf(next) - heightOf(run[0])) < SLACK;
    };
    level.sort((a, b) => a[0] - b[0]);
    return runsOf(level, touches).map(union);
  });
}

function crosses(line: Box, { x, y, advance, size }: Glyph): boolean {
  const middle = x + advance / 2;
  const isAtHeight = isWithin((y - centreY(line)) / size, STRIKE_HEIGHT);
  return middle >= line[0] && middle <= line[2] && isAtHeight && heightOf(line) < MAX_THICKNESS * size;
}

function endsWithText(line: Box, glyphs: readonly Glyph[]): boolean {
  return (
    glyphs.some(({ x, size }) => x - line[0] < OVERHANG * size) &&
    glyphs.some(({ x, advance, size }) => line[2] - x - advance < OVERHANG * size)
  );
}

/** A thick line is a patch of background, and so has no ink. */
function isFill(line: Box, size: number, { background }: Ink): boolean {
  return background.fills.some(
    (fill) => shareInside(fill, line) > AS_FILL.line && shareInside(grow(line, size), fill) > AS_FILL.fill,
  );
}

/** Whether the line leaves ink in each column of pixels under the glyph. */
function isSeenOn({ x, advance }: Glyph, line: Box, ink: Ink): boolean {
  const columns = pixelRange(Math.max(x, line[0]), Math.floor(Math.min(x + advance, line[2])));
  const seen = columns.filter((at) => ink.peak([at, line[1] - 1, at + 1, line[3] + 1]) > ink.background.noise);
  return seen.length >= MIN_SHARE_SEEN * columns.length;
}

/** A strike keeps its height under a superscript, which is struck with the text on both its sides. */
function withScripts(glyphs: readonly Glyph[], struck: ReadonlySet<Glyph>): Glyph[] {
  const runs = runsOf(glyphs, ([first], next) => struck.has(first) === struck.has(next));
  return runs.flatMap((run, at) => {
    const before = runs[at - 1]?.at(-1);
    const after = runs.at(at + 1)?.[0];
    const isRaisedOrSunk = (glyph: Glyph): boolean =>
      before !== undefined &&
      after?.y === before.y &&
      glyph.size < before.size &&
      Math.abs(glyph.y - before.y) < before.size &&
      glyph.y !== before.y;
    const isStruck =
      struck.has(run[0]) || (run.some(isRaisedOrSunk) && run.every((glyph) => isSpace(glyph) || isRaisedOrSunk(glyph)));
    return isStruck ? run.map((glyph) => ({ ...glyph, struck: true })) : run;
  });
}
