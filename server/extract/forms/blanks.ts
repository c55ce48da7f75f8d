// Lines to write an answer on, which are drawn and not typed.
import { minBy, partition, runsOf } from '../../util/collections';
import type { PagePrimitives } from '../../core/analysis';
import { ASCENT } from '../../core/drawing';
import {
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  overlapX,
  shareInside,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { lineOf, wordsOf, type Line, type Word } from '../../core/lines';
import { bodyOf } from '../../core/style';
import { PAGE_NUMBER } from '../../text/patterns';
import type { DeskewedPage } from '../deskew';
import { unexplainedMarks } from '../ink/inkLines';
import { byHeight } from '../marks/byHeight';
import { withStandIns, type StandIn } from '../marks/standIns';

// In font sizes: how far under the baseline a blank lies. A dash or a chart's key is higher.
const DEPTH = { least: -0.12, most: 0.55 };
// In sizes of the body's font: how far above a blank the middle of a word of its line may be.
const ROW_REACH = 3;
// In font sizes: its least length, and its gap to a word of its sentence or to its label.
const MIN_LENGTH = 1.2;
const WORD_GAP = 1;
const LABEL_GAP = 4;
// In font sizes. A longer line before a last number leads the eye to a page's number.
const MIN_LEADER = 8;
// In font sizes: the thickest dot or dash of a broken line, and the widest gap between two.
const DOTS = { thickness: 0.2, gap: 0.5 };
const MIN_DOTS = 4;
// In font sizes: the side of a full stop.
const MAX_STOP = 0.3;
// In sizes of the body's font. A line after larger type is a heading's ornament.
const MAX_LABEL_SIZE = 1.15;
// In font sizes.
const UNDERSCORE_WIDTH = 0.5;
const UNDERSCORES = { least: 3, most: 16 };
// A box to write in: its height in font sizes, and its width in heights.
const MAX_FRAME_HEIGHT = 2.2;
const MIN_FRAME_SHAPE = 1.6;
// Pixels within which two lines meet.
const JOINT = 3;
// The share of the room over a blank that may be specks.
const MAX_INK_ABOVE = 0.01;

/** The scene with underscores in place of each blank. */
export function withBlanks(primitives: PagePrimitives, page: DeskewedPage): PagePrimitives {
  const words = wordsOf(primitives.lines.filter(({ angle }) => angle === undefined)).filter((word) => !isScrap(word));
  if (words.length === 0) return primitives;
  const { size } = bodyOf(primitives.lines);
  const wordsAt = byHeight(words, ({ box }) => box);
  const blanks = flatLines(primitives, page, size).flatMap((line) => {
    const standIn = blankOn(line, wordsAt(grow(line, 0, ROW_REACH * size)), primitives, page, size);
    return standIn ? { area: grow(frameOn(line, primitives, page, size) ?? line, JOINT), standIn } : [];
  });
  for (const { box } of page.drawing.fields.filter(({ value }) => value === '')) {
    const standIn = !blanks.some(({ area }) => intersects(area, box)) && blankInField(box, wordsAt(box));
    if (standIn) blanks.push({ area: box, standIn });
  }
  const isOther = (box: Box): boolean => !blanks.some(({ area }) => shareInside(area, box) > 0.5);
  const rest = {
    ...primitives,
    lines: blanks.reduce((lines, { area }) => withoutScrapsOf(area, lines, page), primitives.lines),
    rules: { across: primitives.rules.across.filter(isOther), down: primitives.rules.down.filter(isOther) },
    bars: primitives.bars.filter(isOther),
    graphics: primitives.graphics.filter(isOther),
  };
  return withStandIns(
    rest,
    blanks.map(({ standIn }) => standIn),
  );
}

const isScrap = ({ source, text }: Word): boolean => source === 'line-reader' && /^[._…–—-]+$/.test(text);

/** The OCR engine makes a dash of a short blank, and a full stop of the start of a long one. */
function withoutScrapsOf(blank: Box, lines: readonly Line[], { ink }: DeskewedPage): Line[] {
  const hasStop = ({ box, size }: Word): boolean =>
    ink.marks.some(
      (mark) =>
        heightOf(mark.box) < MAX_STOP * size &&
        shareInside(blank, mark.box) < 1 &&
        holdsCentreOf([box[2] - MAX_STOP * size, box[1], box[2], box[3]], mark.box),
    );
  const mended = (word: Word): Word | [] => {
    if (
      word.source !== 'line-reader' ||
      !intersects(grow(blank, WORD_GAP * word.size, word.size / 4), word.box) ||
      centreY(word.box) > blank[3]
    )
      return word;
    if (isScrap(word)) return overlapX(blank, word.box) > widthOf(word.box) / 2 ? [] : word;
    return word.box[0] < blank[0] && !hasStop(word) ? { ...word, text: word.text.replace(/(?<=.)[._]+$/, '') } : word;
  };
  return lines.flatMap((line) => {
    const words = line.words.flatMap(mended);
    return words.length > 0 ? lineOf(words, line.angle) : [];
  });
}

/** Rules, shorter strokes, and rows of dots or dashes. */
function flatLines({ rules, lines }: PagePrimitives, { ink }: DeskewedPage, size: number): Box[] {
  const thin = ink.marks.filter(({ box }) => heightOf(box) <= Math.max(2, DOTS.thickness * size));
  const loose = new Set(unexplainedMarks(thin, lines).map(({ box }) => box));
  const pieces = [
    ...rules.across,
    ...thin.map(({ box }) => box).filter((box) => widthOf(box) > size || loose.has(box)),
  ];
  const levels = runsOf(
    pieces.toSorted((a, b) => centreY(a) - centreY(b)),
    (level, next) => centreY(next) - centreY(level[0]) < DOTS.thickness * size,
  );
  return (
    levels
      .flatMap((level) =>
        runsOf(
          level.sort((a, b) => a[0] - b[0]),
          (run, next) => next[0] - run[run.length - 1][2] < DOTS.gap * size,
        ),
      )
      // Two or three lines in a row are as many blanks.
      .flatMap((run) => (run.length >= MIN_DOTS ? [union(run)] : run))
      .filter((line) => widthOf(line) > MIN_LENGTH * size)
  );
}

/** The box whose lower side the line is, if it is one line of text high. */
function frameOn(line: Box, { rules }: PagePrimitives, { ink }: DeskewedPage, size: number): Box | undefined {
  const ends = [line[0], line[2]].map((x): Box => [x - JOINT, line[1] - JOINT, x + JOINT, line[3]]);
  const sides = [...rules.down, ...ink.marks.map(({ box }) => box)].filter(
    (box) => widthOf(box) < 2 * JOINT && heightOf(box) > size / 2,
  );
  const posts = ends.flatMap((end) => sides.filter((side) => intersects(end, side)).slice(0, 1));
  const frame = union([line, ...posts]);
  return posts.length === 2 && heightOf(frame) < MAX_FRAME_HEIGHT * size ? frame : undefined;
}

function blankOn(
  line: Box,
  words: readonly Word[],
  primitives: PagePrimitives,
  page: DeskewedPage,
  bodySize: number,
): StandIn | undefined {
  const row = words.filter(({ baseline, size }) => {
    const depth = (centreY(line) - baseline) / size;
    return depth > DEPTH.least && depth < DEPTH.most;
  });
  // A table's rule or an underline has words on it.
  if (row.some(({ box, size }) => overlapX(box, line) > Math.min(size, widthOf(box)) / 2)) return undefined;
  const gapTo = ({ box, size }: Word): number => -overlapX(box, line) / size;
  const [before, after] = [-1, 1].map((side) =>
    minBy(
      row.filter(({ box }) => side * (centreX(box) - centreX(line)) > 0),
      gapTo,
    ),
  );
  const follows = before && gapTo(before) < (/[:：?=]$/.test(before.text) ? LABEL_GAP : WORD_GAP);
  const precedes = after && gapTo(after) < WORD_GAP;
  const like = follows ? before : precedes ? after : undefined;
  if (!like) return undefined;

  const { size, baseline } = like;
  const { ink, drawing } = page;
  const frame = frameOn(line, primitives, page, bodySize);
  const room: Box = [
    line[0] + size / 4,
    Math.max(baseline - ASCENT * size, (frame?.[1] ?? 0) + JOINT),
    line[2] - size / 4,
    line[1] - 2,
  ];
  const isOrnament = size > MAX_LABEL_SIZE * bodySize && !(follows && precedes);
  const isLeader =
    follows &&
    precedes &&
    PAGE_NUMBER.test(after.text) &&
    !row.some(({ box }) => box[0] > after.box[2]) &&
    widthOf(line) > MIN_LEADER * size;
  // A squarer frame is a checkbox.
  const isFrame = frame
    ? widthOf(frame) < MIN_FRAME_SHAPE * heightOf(frame)
    : primitives.rules.down.some((rule) => intersects(grow(line, JOINT), rule));
  const isFilledIn = drawing.fields.some(
    ({ box, value }) => intersects(box, room) && (value !== '' || !(follows && precedes)),
  );
  if (isOrnament || isLeader || isFrame || isFilledIn || ink.density(room) > MAX_INK_ABOVE) return undefined;
  if (primitives.fills.some((fill) => intersects(fill, room) && shareInside(fill, like.box) < 0.5)) return undefined;

  return {
    text: underscoresFor(line, size),
    standsFor: 'blank',
    left: follows ? Math.min(line[0], before.box[2] + size / 2) : line[0],
    right: line[2],
    baseline,
    like,
  };
}

/** An empty field of a form is a blank where it stands inside a sentence. `row` are the words at its height. */
function blankInField(box: Box, row: readonly Word[]): StandIn | undefined {
  const near = row.filter((word) => Math.abs(overlapX(word.box, box)) < WORD_GAP * word.size);
  const [before, after] = partition(near, (word) => centreX(word.box) < centreX(box));
  if (before.length === 0 || after.length === 0 || heightOf(box) > MAX_FRAME_HEIGHT * before[0].size) return undefined;
  const [like] = before;
  return {
    text: underscoresFor(box, like.size),
    standsFor: 'blank',
    left: box[0],
    right: box[2],
    baseline: like.baseline,
    like,
  };
}

function underscoresFor(box: Box, size: number): string {
  const count = Math.round(widthOf(box) / (UNDERSCORE_WIDTH * size));
  return '_'.repeat(Math.min(UNDERSCORES.most, Math.max(UNDERSCORES.least, count)));
}
