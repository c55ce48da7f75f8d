// Boxes that black text out. They are found in the pixels, so it does not matter whether a path, a picture or an annotation drew them.
import { minBy, runsOf, sum } from '../../document/collections';
import { glyphBox, type Glyph } from '../../document/drawing';
import {
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  overlapX,
  overlapY,
  shareInside,
  union,
  widthOf,
  type Box,
} from '../../document/geometry';
import { isUnread, wordsOf, type Line, type Word } from '../../document/lines';
import { greyAt } from '../../document/raster';
import type { Ink } from '../ink/ink';
import { countWords, isNumeric } from '../layout/patterns';
import type { Sheet } from '../upright';
import { backdropOf, findShapes, isSolid } from './shapes';

// In font sizes: the height of a box on one line. A rule or a chart's key is lower.
const LINE_HEIGHT = { least: 0.72, most: 2.3 };
const MAX_CELL_HEIGHT = 4;
// In font sizes: the gap to a word of the same sentence, to one of the same row, and to the paragraph above or below.
const WORD_GAP = 1;
const ROW_REACH = 25;
const PARAGRAPH_GAP = 3;
// In font sizes: by how much edges that are aligned may differ.
const ALIGNED = 0.8;
// Widths in heights. A squarer box is a bullet, a key or a checkbox.
const MIN_SHAPE = 1.35;
// Widths in heights. A box this narrow, between two words, hides a letter or a digit.
const MAX_LETTER_SHAPE = 0.7;
// Lines of text have at least this many words where they show that a page has paragraphs.
const MIN_WORDS = 4;
const MIN_BARS = 3;
// The share of a dark ground that may be of another colour.
const MAX_ODD_SHARE = 0.1;
// In font sizes: the widest space between words, and the most that a key in a chart's legend measures.
const SPACE = 0.6;
const KEY = { width: 2.1, height: 0.9 };
// In sizes of the usual font. The strokes of larger letters are boxes themselves.
const LARGE_TYPE = 1.5;
// On 0..255: the lightest channel of black as a scanner gives it.
const BLACK = 100;
// On 0..255. Text of a lighter grey shows on a black box.
const LIGHT = 128;
// Characters.
const MAX_LABEL_LENGTH = 40;
// With the exemptions of the laws on freedom of information.
const LABEL = /^\W*(redacted|withheld)\W*$|^\(?b\)? ?\(\d\)/i;

const isLetter = ({ text }: Glyph): boolean => /[\p{L}\p{N}]/u.test(text);
const isLight = ({ hidden, grey = 0 }: Glyph): boolean => !hidden && grey > LIGHT;
const goesOn = (last?: Glyph, next?: Glyph): boolean =>
  last?.angle === 0 &&
  next !== undefined &&
  Math.abs(next.y - last.y) < last.size / 2 &&
  Math.abs(next.x - last.x - last.advance) < WORD_GAP * last.size;
export const liesUnder = (box: Box, glyph: Glyph): boolean =>
  holdsCentreOf(box, glyphBox(glyph)) && heightOf(box) > glyph.size / 2;

export interface Redaction {
  box: Box;
  /** What is printed on the box, such as the exemption that it is made under. */
  label?: string;
}

/** `lines` are the level lines that have been found on the sheet, read or not. `tinted` are the shapes of all colours. */
export function findRedactions(
  sheet: Sheet,
  lines: readonly Line[],
  tinted: readonly Box[][],
  size: number,
): Redaction[] {
  const found: Redaction[] = findBlackBoxes(sheet, lines, size).map((box) => ({ box }));
  const others = [
    ...findLabelledBoxes(sheet, size),
    ...[...findTintedBoxes(sheet, lines, tinted, size), ...findPatches(sheet.drawing.glyphs)].map((box) => ({ box })),
  ];
  for (const other of others)
    if (!found.some(({ box }) => shareInside(box, other.box) > 0.5 || shareInside(other.box, box) > 0.5))
      found.push(other);
  return found;
}

/** A dark box with a few light words of the PDF's own on it, where they name a redaction or other text lies under it. */
function findLabelledBoxes({ raster, drawing }: Sheet, size: number): Redaction[] {
  const covered = drawing.glyphs.filter((glyph) => glyph.covered);
  const isDark = (x: number, y: number): boolean => greyAt(raster, Math.round(x), Math.round(y)) < BLACK;
  const reach = (x: number, y: number, dx: number, dy: number): number => {
    let steps = 0;
    while (steps < raster.width && isDark(x + steps * dx, y + steps * dy)) steps++;
    return steps;
  };
  return runsOf(drawing.glyphs.filter(isLight), (run, next) => goesOn(run.at(-1), next)).flatMap((run) => {
    const label = run
      .map(({ text }) => text)
      .join('')
      .trim();
    if (label.length > MAX_LABEL_LENGTH || !/^[ -~§]+$/.test(label)) return [];
    const written = union(run.map(glyphBox));
    const [left, right, y] = [written[0] - 1, written[2] + 1, centreY(written)];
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

/** A black box needs text under it, or a place where text would be. */
function findBlackBoxes(sheet: Sheet, lines: readonly Line[], size: number): Box[] {
  const { ink, drawing } = sheet;
  const isStroke = (box: Box): boolean =>
    !hidesText(box, drawing.glyphs) &&
    (heightOf(box) > Math.max(widthOf(box), LINE_HEIGHT.most * size) ||
      wordsOf(lines).some(
        (word) =>
          word.size > LARGE_TYPE * size &&
          shareInside(word.box, box) > 0.9 &&
          heightOf(box) < LINE_HEIGHT.least * word.size,
      ));
  const light = drawing.glyphs.filter((glyph) => isLight(glyph) && isLetter(glyph));
  const solid = findShapes(sheet.raster, size, (red, green, blue) => Math.max(red, green, blue) < BLACK).filter(
    (boxes) =>
      boxes.every(
        (box) =>
          !isAtEdge(box, ink) &&
          !isStroke(box) &&
          isSolid(sheet, box, size) &&
          !light.some((glyph) => liesUnder(box, glyph)),
      ),
  );
  const all = solid.flat();
  // A dark ground that thin lines cut up goes on beside each piece.
  const isGround = ([left, top, right, bottom]: Box): boolean =>
    [left - size, right + size / 2].some((x) => {
      const beside: Box = [x, top, x + size / 2, bottom];
      const { grey, oddShare } = backdropOf(sheet, beside);
      return grey < BLACK && oddShare < MAX_ODD_SHARE && !all.some((other) => intersects(other, beside));
    });
  const shapes = solid.filter((boxes) => !boxes.some(isGround));
  // A box may have passed for an unread word.
  const words = wordsOf(lines).filter((word) => !all.some((box) => holdsCentreOf(box, word.box)));
  const isWide = (box: Box): boolean => widthOf(box) > MIN_SHAPE * heightOf(box);
  const isOneLetter = (box: Box): boolean =>
    widthOf(box) < MAX_LETTER_SHAPE * heightOf(box) &&
    heightOf(box) > KEY.height * size &&
    [-1, 1].every((side) =>
      words.some(
        (word) =>
          isBeside(box, word) &&
          side * (centreX(word.box) - centreX(box)) > 0 &&
          overlapX(box, word.box) > -SPACE * size,
      ),
    );
  const isAmongText = (box: Box): boolean =>
    isOneLetter(box) ||
    (isWide(box) &&
      (isInRow(box, words, ink) || isInParagraph(box, lines, size)) &&
      !isBar(box, all, words, ink, size));
  const found = shapes
    .filter((boxes) => boxes.some((box) => hidesText(box, drawing.glyphs) || isAmongText(box)))
    .flat();

  // In a passage that is blacked out line by line, the inner lines have only boxes beside them.
  const follows = (box: Box): boolean =>
    isWide(box) &&
    found.some(
      (other) =>
        overlapX(box, other) > 0 &&
        overlapY(box, other) > -PARAGRAPH_GAP * size &&
        Math.abs(heightOf(box) - heightOf(other)) < ALIGNED * size,
    );
  for (let count = 0; count < found.length;) {
    count = found.length;
    found.push(...shapes.filter((boxes) => !found.includes(boxes[0]) && boxes.some(follows)).flat());
  }
  return found;
}

/** Boxes of other colours are mostly a chart's or a table's, so one must fit the text that it covers, or stand inside a sentence. */
function findTintedBoxes(sheet: Sheet, lines: readonly Line[], shapes: readonly Box[][], size: number): Box[] {
  const words = wordsOf(lines);
  const covered = sheet.drawing.glyphs.filter((glyph) => glyph.covered);
  const isInSentence = (box: Box): boolean => {
    const near = lines.filter((line) =>
      line.words.some((word) => isBeside(box, word) && overlapX(box, word.box) > -SPACE * word.size),
    );
    return (
      heightOf(box) > KEY.height * size &&
      heightOf(box) < LINE_HEIGHT.most * size &&
      widthOf(box) > KEY.width * size &&
      near.some((line) => line.box[0] < box[0]) &&
      near.some((line) => line.box[2] > box[2]) &&
      sum(near, countWords) >= MIN_WORDS &&
      !words.some((word) => !isUnread(word) && holdsCentreOf(box, word.box))
    );
  };
  return shapes
    .filter((boxes) => boxes.some((box) => fitsText(box, covered) || isInSentence(box)))
    .filter((boxes) => boxes.every((box) => isSolid(sheet, box, size)))
    .flat();
}

function fitsText(box: Box, covered: readonly Glyph[]): boolean {
  const under = covered.filter((glyph) => liesUnder(box, glyph));
  return under.some(isLetter) && shareInside(grow(union(under.map(glyphBox)), WORD_GAP * under[0].size), box) > 0.99;
}

function hidesText(box: Box, glyphs: readonly Glyph[]): boolean {
  return glyphs.some(
    (glyph) =>
      isLetter(glyph) && liesUnder(box, glyph) && shareInside(box, glyphBox(glyph)) > (glyph.covered ? 0.4 : 0.7),
  );
}

/** A band of the page's design, or the border of a scan. */
function isAtEdge([left, top, right, bottom]: Box, { width, height, side }: Ink): boolean {
  return Math.min(left, top, width - right, height - bottom) < side / 200;
}

function isBeside(box: Box, word: Word): boolean {
  return centreY(word.box) > box[1] && centreY(word.box) < box[3];
}

function isInRow(box: Box, words: readonly Word[], { rules }: Ink): boolean {
  const nearest = minBy(
    words.filter((word) => isBeside(box, word)),
    (word) => -overlapX(box, word.box),
  );
  if (!nearest || heightOf(box) < LINE_HEIGHT.least * nearest.size) return false;
  const fillsCell =
    heightOf(box) < MAX_CELL_HEIGHT * nearest.size &&
    [rules.across, rules.down].every((some) => some.some((rule) => intersects(grow(box, nearest.size / 2), rule)));
  const reach = fillsCell || heightOf(box) < LINE_HEIGHT.most * nearest.size ? ROW_REACH : WORD_GAP;
  return overlapX(box, nearest.box) > -reach * nearest.size;
}

/** Whether it starts where a line of text above or below it does. */
function isInParagraph(box: Box, lines: readonly Line[], size: number): boolean {
  return (
    heightOf(box) > LINE_HEIGHT.least * size &&
    lines.some(
      (line) =>
        !holdsCentreOf(box, line.box) &&
        Math.abs(line.box[0] - box[0]) < ALIGNED * size &&
        overlapY(line.box, box) > -PARAGRAPH_GAP * size &&
        (heightOf(box) < LINE_HEIGHT.most * size || countWords(line) >= MIN_WORDS),
    )
  );
}

/** A chart's bars start level with one another, and stand on an axis or have their values at their ends. */
function isBar(box: Box, boxes: readonly Box[], words: readonly Word[], ink: Ink, size: number): boolean {
  const stack = boxes.filter(
    (other) => Math.abs(other[0] - box[0]) < size / 4 && Math.abs(heightOf(other) - heightOf(box)) < size / 4,
  );
  const ends = new Set(stack.map((bar) => Math.round(bar[2] / size)));
  if (stack.length < MIN_BARS || ends.size < 2) return false;
  const hasValue = (bar: Box): boolean => {
    const after = words.filter((word) => isBeside(bar, word) && centreX(word.box) > bar[2]);
    const isValue = (word: Word): boolean => isUnread(word) || isNumeric(word.text);
    return (
      after.length > 0 &&
      after.length <= 2 &&
      after.some((word) => isValue(word) && word.box[0] - bar[2] < WORD_GAP * size)
    );
  };
  const [left, top, right, bottom] = union(stack);
  const isOnAxis =
    ink.density([left - 2, top, left + 2, bottom]) > 0 &&
    stack.every((bar) =>
      [bar[1] - size / 4, bar[3] + size / 4].some((y) => ink.extent([left - 2, y - 1, left + 2, y + 1])),
    );
  const scale = words.filter(
    (word) =>
      isNumeric(word.text) &&
      word.box[1] > bottom &&
      word.box[1] < bottom + PARAGRAPH_GAP * size &&
      word.box[2] > left - size &&
      word.box[0] < right + ROW_REACH * size,
  );
  return (
    stack.every(hasValue) ||
    isOnAxis ||
    (scale.length >= MIN_BARS && scale.some((word) => Math.abs(centreX(word.box) - left) < size / 2))
  );
}

/** Text that a patch of any other colour covers in the middle of its line, where nothing is written in its place. */
function findPatches(glyphs: readonly Glyph[]): Box[] {
  if (!glyphs.some(({ covered }) => covered)) return [];
  const inked = glyphs.filter(({ text }) => text.trim() !== '');
  const runs = runsOf(inked, (run, next) => run[0].covered === next.covered && goesOn(run.at(-1), next));
  return runs.flatMap((run, at) => {
    if (!run[0].covered || !run.some(isLetter)) return [];
    const [before, after] = [runs[at - 1]?.at(-1), runs.at(at + 1)?.[0]];
    const box = union(run.map(glyphBox));
    const isInside = goesOn(before, run[0]) && goesOn(run.at(-1), after) && !before?.hidden && !after?.hidden;
    return isInside && !inked.some((glyph) => !glyph.hidden && liesUnder(box, glyph)) ? [box] : [];
  });
}
