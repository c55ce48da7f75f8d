// Strikes through a PDF's own text, from the strokes that it draws.
import { groupBy, runsOf, sum } from '../../util/collections';
import type { Glyph } from '../../core/drawing';
import { centreY, grow, heightOf, leftToRight, shareInside, union, widthOf, type Box } from '../../core/geometry';
import type { Ink } from '../ink/ink';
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
// Pixels: the height of the bands that glyphs are looked up in.
const BAND = 8;

/** The glyphs, with those marked that a line is drawn through. */
export function markStruck(glyphs: Glyph[], strokes: readonly Box[], ink: Ink): Glyph[] {
  const lines = joinPieces(strokes.filter((box) => widthOf(box) > heightOf(box)));
  if (lines.length === 0) return glyphs;
  const bands = new Map<number, Glyph[]>();
  for (const glyph of glyphs.filter(({ angle }) => angle === 0)) {
    const [top, bottom] = [STRIKE_HEIGHT.most, STRIKE_HEIGHT.least].map((height) => glyph.y - height * glyph.size);
    for (let band = Math.floor(Math.max(0, top) / BAND); band <= Math.min(ink.height, bottom) / BAND; band++)
      (bands.get(band) ?? bands.set(band, []).get(band)!).push(glyph);
  }
  const near = (line: Box): Glyph[] => bands.get(Math.floor(centreY(line) / BAND)) ?? [];
  const crossed = new Map(lines.map((line) => [line, near(line).filter((glyph) => crosses(line, glyph))]));
  const isOfGrid = (line: Box): boolean =>
    lines.some(
      (other) =>
        Math.abs(other[0] - line[0]) < SLACK &&
        Math.abs(other[2] - line[2]) < SLACK &&
        crossed.get(other)!.length === 0,
    );

  const struck = new Set<Glyph>();
  for (const [line, own] of crossed) {
    const inked = own.filter((glyph) => !isSpace(glyph));
    if (inked.length === 0 || !(isBand(line, inked[0].size, ink) || inked.every((glyph) => isSeenOn(glyph, line, ink))))
      continue;
    const isOnText = sum(inked, ({ advance }) => advance) > MIN_SHARE_ON_TEXT * widthOf(line);
    if (endsWithText(line, own) || (isOnText && !isOfGrid(line))) for (const glyph of own) struck.add(glyph);
  }
  return struck.size === 0 ? glyphs : withScripts(glyphs, struck);
}

/** TeX draws a strike word by word, and other typesetters font by font. */
function joinPieces(strokes: readonly Box[]): Box[] {
  const levels = groupBy(strokes, (box) => Math.round(2 * centreY(box)));
  return [...levels.values()].flatMap((level) => {
    let end = -Infinity;
    const sorted = level.map((box) => ({ box })).sort(leftToRight);
    const touches = (run: { box: Box }[], { box }: { box: Box }): boolean => {
      end = Math.max(run.length === 1 ? -Infinity : end, run[run.length - 1].box[2]);
      return box[0] < end + SLACK && Math.abs(heightOf(box) - heightOf(run[0].box)) < SLACK;
    };
    return runsOf(sorted, touches).map((run) => union(run.map(({ box }) => box)));
  });
}

function crosses(line: Box, { x, y, advance, size }: Glyph): boolean {
  const [middle, height] = [x + advance / 2, (y - centreY(line)) / size];
  return (
    middle >= line[0] &&
    middle <= line[2] &&
    height > STRIKE_HEIGHT.least &&
    height < STRIKE_HEIGHT.most &&
    heightOf(line) < MAX_THICKNESS * size
  );
}

function endsWithText(line: Box, glyphs: readonly Glyph[]): boolean {
  return (
    glyphs.some(({ x, size }) => x - line[0] < OVERHANG * size) &&
    glyphs.some(({ x, advance, size }) => line[2] - x - advance < OVERHANG * size)
  );
}

/** A thick line is a patch of ground, and so has no ink. */
function isBand(line: Box, size: number, { background }: Ink): boolean {
  return background.fills.some((fill) => shareInside(fill, line) > 0.7 && shareInside(grow(line, size), fill) > 0.9);
}

/** Whether the line leaves ink in each column of pixels under the glyph. */
function isSeenOn({ x, advance }: Glyph, line: Box, ink: Ink): boolean {
  const [left, right] = [Math.ceil(Math.max(x, line[0])), Math.floor(Math.min(x + advance, line[2]))];
  let seen = 0;
  for (let column = left; column < right; column++)
    if (ink.peak([column, line[1] - 1, column + 1, line[3] + 1]) > ink.background.noise) seen++;
  return seen >= MIN_SHARE_SEEN * (right - left);
}

/** A strike keeps its height under a superscript, which is struck with the text on both its sides. */
function withScripts(glyphs: readonly Glyph[], struck: ReadonlySet<Glyph>): Glyph[] {
  const runs = runsOf(glyphs, ([first], next) => struck.has(first) === struck.has(next));
  return runs.flatMap((run, at) => {
    const [before, after] = [runs[at - 1]?.at(-1), runs.at(at + 1)?.[0]];
    const isScript = (glyph: Glyph): boolean =>
      before !== undefined &&
      after?.y === before.y &&
      glyph.size < before.size &&
      Math.abs(glyph.y - before.y) < before.size &&
      glyph.y !== before.y;
    const isStruck =
      struck.has(run[0]) || (run.some(isScript) && run.every((glyph) => isSpace(glyph) || isScript(glyph)));
    return isStruck ? run.map((glyph) => ({ ...glyph, struck: true })) : run;
  });
}
