// Finds the redactions that a PDF's text gives away, by lying under them or by naming them.
import { runsOf } from '../../util/collections';
import { glyphBox, mayTouch, type Glyph } from '../../core/drawing';
import { centreY, grow, heightOf, holdsCentreOf, shareInside, union, type Box } from '../../core/geometry';
import { greyAt } from '../../image/raster';
import type { DeskewedPage } from '../deskew';
import { isAlphanumeric, isInked, spelling } from '../words';
import { BLACK, LINE_HEIGHT, SENTENCE_GAP } from './placeInText';

// On 0..255. Text of a lighter grey shows on a black box.
const LIGHT = 128;
// The share of a glyph's box that is under a box that hides it, by whether the file is known to draw something over it.
const MIN_SHARE_HIDDEN = { covered: 0.4, other: 0.7 };
// The share of a box that lies around its text, if it fits that text.
const MIN_FIT = 0.99;
// A label has at most this many characters.
const MAX_LABEL_LENGTH = 40;
// A label may cite an exemption of a law on freedom of information, as "(b)(6)" does.
const LABEL = /^\W*(redacted|withheld)\W*$|^\(?b\)? ?\(\d\)/i;

export const isLight = ({ hidden, grey = 0 }: Glyph): boolean => !hidden && grey > LIGHT;
const continuesText = (last?: Glyph, next?: Glyph): boolean =>
  last?.angle === 0 &&
  next !== undefined &&
  Math.abs(next.y - last.y) < last.size / 2 &&
  Math.abs(next.x - last.x - last.advance) < SENTENCE_GAP * last.size;
export const liesUnder = (box: Box, glyph: Glyph): boolean =>
  holdsCentreOf(box, glyphBox(glyph)) && heightOf(box) > glyph.size / 2;

export function hidesText(box: Box, glyphs: readonly Glyph[]): boolean {
  return glyphs.some(
    (glyph) =>
      mayTouch(box, glyph) &&
      isAlphanumeric(glyph) &&
      liesUnder(box, glyph) &&
      shareInside(box, glyphBox(glyph)) > MIN_SHARE_HIDDEN[glyph.covered ? 'covered' : 'other'],
  );
}

/** Whether the box is no larger than the text under it needs. */
export function fitsText(box: Box, covered: readonly Glyph[]): boolean {
  const under = covered.filter((glyph) => liesUnder(box, glyph));
  return (
    under.some(isAlphanumeric) &&
    shareInside(grow(union(under.map(glyphBox)), SENTENCE_GAP * under[0].size), box) > MIN_FIT
  );
}

/** Finds each dark box with a few light words of the PDF's own on it, where they name a redaction or other text lies under it. */
export function findLabelledBoxes({ raster, drawing }: DeskewedPage, size: number): { box: Box; label: string }[] {
  const light = drawing.glyphs.filter(isLight);
  if (light.length === 0) return [];
  const covered = drawing.glyphs.filter((glyph) => glyph.covered);
  const isDark = (x: number, y: number): boolean => greyAt(raster, Math.round(x), Math.round(y)) < BLACK;
  const reach = (x: number, y: number, dx: number, dy: number): number => {
    let steps = 0;
    while (steps < raster.width && isDark(x + steps * dx, y + steps * dy)) steps++;
    return steps;
  };
  return runsOf(light, (run, next) => continuesText(run.at(-1), next)).flatMap((run) => {
    const label = spelling(run).trim();
    if (label.length > MAX_LABEL_LENGTH || !/^[ -~§]+$/.test(label)) return [];
    const written = grow(union(run.map(glyphBox)), 1, 0);
    const [left, , right] = written;
    const y = centreY(written);
    const box: Box = [
      left - reach(left, y, -1, 0),
      y - reach(left, y, 0, -1),
      right + reach(right, y, 1, 0),
      y + reach(left, y, 0, 1),
    ];
    const isOnOneLine = heightOf(box) < LINE_HEIGHT.most * size;
    return isDark(left, y) && isDark(right, y) && (LABEL.test(label) || (isOnOneLine && fitsText(box, covered)))
      ? { box, label }
      : [];
  });
}

/** Finds text that a patch of any other colour covers in the middle of its line, where nothing is written in its place. */
export function findPatches(glyphs: readonly Glyph[]): Box[] {
  if (!glyphs.some(({ covered }) => covered)) return [];
  const inked = glyphs.filter(isInked);
  const runs = runsOf(inked, (run, next) => run[0].covered === next.covered && continuesText(run.at(-1), next));
  return runs.flatMap((run, at) => {
    if (!run[0].covered || !run.some(isAlphanumeric)) return [];
    const before = runs[at - 1]?.at(-1);
    const after = runs.at(at + 1)?.[0];
    const box = union(run.map(glyphBox));
    const isInside =
      continuesText(before, run[0]) && continuesText(run.at(-1), after) && !before?.hidden && !after?.hidden;
    return isInside && !inked.some((glyph) => !glyph.hidden && liesUnder(box, glyph)) ? [box] : [];
  });
}
