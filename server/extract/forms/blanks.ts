// Finds blanks: lines to write an answer on, which are drawn and not typed.
import { clamp } from 'es-toolkit';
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
import { isFromOcr, replaceWords, wordsOf, type Line, type Word } from '../../core/lines';
import { bodyOf } from '../../core/style';
import { PAGE_NUMBER } from '../../text/patterns';
import type { DeskewedPage } from '../deskew';
import { unexplainedMarks } from '../ink/inkLines';
import { isWithin } from '../limits';
import { withStandIns, type StandIn } from '../marks/standIns';
import { indexByExtent, indexByMiddle } from '../rowIndex';
import { keepMarks, levelWords } from '../words';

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
// An underscore's width in font sizes, and the number of them that stand for one blank.
const UNDERSCORE_WIDTH = 0.5;
const UNDERSCORES = { least: 3, most: 16 };
// A box to write in: its height in font sizes, and its width in heights.
const MAX_FRAME_HEIGHT = 2.2;
const MIN_FRAME_SHAPE = 1.6;
// Pixels within which two lines meet.
const JOINT = 3;
// The share of the room over a blank that may be specks.
const MAX_INK_ABOVE = 0.01;

/** Puts underscores in place of each blank. */
export function withBlanks(primitives: PagePrimitives, page: DeskewedPage): PagePrimitives {
  const words = levelWords(primitives.lines).filter((word) => !isScrap(word));
  if (words.length === 0) return primitives;
  const { size } = bodyOf(primitives.lines);
  const wordsAt = indexByMiddle(words, ({ box }) => box);
  const postsAt = indexPosts(primitives, page, size);
  const blanks = flatLines(primitives, page, size).flatMap((line) => {
    const standIn = blankOn(line, wordsAt(grow(line, 0, ROW_REACH * size)), primitives, page, size, postsAt);
    return standIn ? { area: grow(frameOn(line, postsAt, size) ?? line, JOINT), standIn } : [];
  });
  for (const { box } of page.drawing.fields.filter(({ value }) => value === '')) {
    const standIn = !blanks.some(({ area }) => intersects(area, box)) && blankInField(box, wordsAt(box));
    if (standIn) blanks.push({ area: box, standIn });
  }
  const rest = keepMarks(primitives, (box) => !blanks.some(({ area }) => shareInside(area, box) > 0.5));
  const scrapped = wordsOf(primitives.lines).some(isFromOcr) ? blanks : [];
  const lines = scrapped.reduce((kept, { area }) => withoutScrapsOf(area, kept, page), primitives.lines);
  const standIns = blanks.map(({ standIn }) => standIn);
  return withStandIns({ ...rest, fills: primitives.fills, lines }, standIns);
}

const isScrap = (word: Word): boolean => isFromOcr(word) && /^[._…–—-]+$/.test(word.text);

/** The OCR engine makes a dash of a short blank, and a full stop of the start of a long one. */
function withoutScrapsOf(blank: Box, lines: readonly Line[], { ink }: DeskewedPage): Line[] {
  const hasStop = ({ box, size }: Word): boolean =>
    ink.marks.some(
      (mark) =>
        heightOf(mark.box) < MAX_STOP * size &&
        shareInside(blank, mark.box) < 1 &&
        holdsCentreOf([box[2] - MAX_STOP * size, box[1], box[2], box[3]], mark.box),
    );
  return replaceWords(lines, (word) => {
    const isNear = intersects(grow(blank, WORD_GAP * word.size, word.size / 4), word.box);
    if (!isFromOcr(word) || !isNear || centreY(word.box) > blank[3]) return word;
    if (isScrap(word)) return overlapX(blank, word.box) > widthOf(word.box) / 2 ? [] : word;
    return word.box[0] < blank[0] && !hasStop(word) ? { ...word, text: word.text.replace(/(?<=.)[._]+$/, '') } : word;
  });
}

/** Collects rules, shorter strokes, and rows of dots or dashes. */
function flatLines({ rules, lines }: PagePrimitives, { ink }: DeskewedPage, size: number): Box[] {
  const thin = ink.marks.filter(({ box }) => heightOf(box) <= Math.max(2, DOTS.thickness * size));
  const loose = new Set(unexplainedMarks(thin, lines).map(({ box }) => box));
  const pieces = [
    ...rules.across,
    ...thin.map(({ box }) => box).filter((box) => widthOf(box) > size || loose.has(box)),
  ];
  pieces.sort((a, b) => centreY(a) - centreY(b));
  const runs = runsOf(pieces, ([first], next) => centreY(next) - centreY(first) < DOTS.thickness * size)
    .map((level) => level.sort((a, b) => a[0] - b[0]))
    .flatMap((level) => runsOf(level, (run, next) => next[0] - run.at(-1)![2] < DOTS.gap * size));
  // Two or three lines in a row are as many blanks.
  const joined = runs.flatMap((run) => (run.length >= MIN_DOTS ? [union(run)] : run));
  return joined.filter((line) => widthOf(line) > MIN_LENGTH * size);
}

/** Gives the upright strokes that may touch the ends of a line at this height. */
type PostsAt = (y: number) => Box[];

function indexPosts({ rules }: PagePrimitives, { ink }: DeskewedPage, size: number): PostsAt {
  const posts = [...rules.down, ...ink.marks.map(({ box }) => box)].filter(
    (box) => widthOf(box) < 2 * JOINT && heightOf(box) > size / 2,
  );
  return indexByExtent(posts, (box) => grow(box, 0, size + JOINT));
}

/** Returns the box whose lower side the line is, if it is one line of text high. */
function frameOn(line: Box, postsAt: PostsAt, size: number): Box | undefined {
  const ends = [line[0], line[2]].map((x): Box => [x - JOINT, line[1] - JOINT, x + JOINT, line[3]]);
  const sides = postsAt(centreY(line));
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
  postsAt: PostsAt,
): StandIn | undefined {
  const row = words.filter(({ baseline, size }) => isWithin((centreY(line) - baseline) / size, DEPTH));
  // A table's rule or an underline has words on it.
  if (row.some(({ box, size }) => overlapX(box, line) > Math.min(size, widthOf(box)) / 2)) return undefined;
  const { before, after } = neighboursOf(line, row);
  const like = before ?? after;
  if (!like) return undefined;
  const isMidSentence = before !== undefined && after !== undefined;
  const isOrnament = like.size > MAX_LABEL_SIZE * bodySize && !isMidSentence;
  if (isOrnament || (isMidSentence && isLeader(line, after, row, like.size))) return undefined;

  const frame = frameOn(line, postsAt, bodySize);
  // A squarer frame is a checkbox, and a line that meets a vertical rule is a table's.
  const isOtherFrame = frame
    ? widthOf(frame) < MIN_FRAME_SHAPE * heightOf(frame)
    : primitives.rules.down.some((rule) => intersects(grow(line, JOINT), rule));
  const room = roomOver(line, like, frame);
  const isInRoom = ({ box, baseline, glyphs }: Word): boolean =>
    glyphs?.[0]?.unpainted === true && intersects([box[0], box[1], box[2], baseline], room);
  if (isOtherFrame || words.some(isInRoom) || !isRoomFree(room, like, isMidSentence, page, primitives.fills))
    return undefined;
  return { ...blankFor(line, like), left: Math.min(line[0], before ? before.box[2] + like.size / 2 : Infinity) };
}

/** Returns the words on either side of the line, where they are near enough to be of its sentence, or its label. */
function neighboursOf(line: Box, row: readonly Word[]): { before?: Word; after?: Word } {
  const gapTo = ({ box, size }: Word): number => -overlapX(box, line) / size;
  const [before, after] = partition(row, ({ box }) => centreX(box) < centreX(line)).map((side) => minBy(side, gapTo));
  return {
    before: before && gapTo(before) < (/[:：?=]$/.test(before.text) ? LABEL_GAP : WORD_GAP) ? before : undefined,
    after: after && gapTo(after) < WORD_GAP ? after : undefined,
  };
}

function isLeader(line: Box, after: Word, row: readonly Word[], size: number): boolean {
  const isLast = !row.some(({ box }) => box[0] > after.box[2]);
  return isLast && PAGE_NUMBER.test(after.text) && widthOf(line) > MIN_LEADER * size;
}

/** Returns the space where an answer would be written, which is clear of the line's blur and of its frame. */
function roomOver([left, top, right]: Box, { size, baseline }: Word, frame?: Box): Box {
  return [left + size / 4, Math.max(baseline - ASCENT * size, (frame?.[1] ?? 0) + JOINT), right - size / 4, top - 2];
}

/** The room is taken by ink, by a fill of its own, or by a field, unless that is an empty one inside a sentence. */
function isRoomFree(
  room: Box,
  label: Word,
  isMidSentence: boolean,
  page: DeskewedPage,
  fills: readonly Box[],
): boolean {
  return (
    !page.drawing.fields.some(({ box, value }) => intersects(box, room) && (value !== '' || !isMidSentence)) &&
    page.ink.density(room) <= MAX_INK_ABOVE &&
    !fills.some((fill) => intersects(fill, room) && shareInside(fill, label.box) < 0.5)
  );
}

/** An empty field of a form is a blank where it stands inside a sentence. `row` are the words at its height. */
function blankInField(box: Box, row: readonly Word[]): StandIn | undefined {
  const near = row.filter((word) => Math.abs(overlapX(word.box, box)) < WORD_GAP * word.size);
  const [before, after] = partition(near, (word) => centreX(word.box) < centreX(box));
  if (before.length === 0 || after.length === 0 || heightOf(box) > MAX_FRAME_HEIGHT * before[0].size) return undefined;
  return blankFor(box, before[0]);
}

function blankFor(box: Box, like: Word): StandIn {
  const count = clamp(Math.round(widthOf(box) / (UNDERSCORE_WIDTH * like.size)), UNDERSCORES.least, UNDERSCORES.most);
  return { text: '_'.repeat(count), standsFor: 'blank', left: box[0], right: box[2], baseline: like.baseline, like };
}
