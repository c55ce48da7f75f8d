// Some files draw bullets and formulas as curves, among text that is otherwise their own.
import { clusters, shareOf } from '../util/collections';
import { ASCENT, DESCENT } from '../core/drawing';
import {
  boxAround,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  mergeNear,
  onOneLine,
  overlapX,
  scaleBox,
  widthOf,
  type Box,
} from '../core/geometry';
import { isProse, isUnread, lineOf, wordsOf, type Line, type Word } from '../core/lines';
import { isExact } from '../core/style';

// In font sizes.
const SYMBOL_GAP = 0.9;
const ROW_GAP = 0.3;
const BESIDE = 1.1;
const BULLET_SIDE = { least: 0.18, most: 0.55 };
const BULLET_REACH = 2.5;

export interface DrawnText {
  /** `lines`, with an unread word for each inline formula, and without the lines of the others. */
  lines: Line[];
  /** Formulas set on their own, with what the OCR engine made of them. */
  formulas: { box: Box; lines: Line[] }[];
}

/** `graphics` and `lines` are those outside figures and tables. */
export function findDrawnFormulas(lines: readonly Line[], graphics: readonly Box[], size: number): DrawnText {
  const own = lines.filter(isExact);
  if (own.length <= lines.length / 5) return { lines: [...lines], formulas: [] };
  const isWordy = ({ words }: Line): boolean =>
    shareOf(words, (word) => /^\P{L}?\p{L}{3,}\P{L}?$|\p{sc=Han}/u.test(word.text) || word.text.length > 12) > 0.7;
  const scraps = lines.filter((line) => !isExact(line) && line.angle === undefined && !isWordy(line));
  const marks = graphics.filter((box) => heightOf(box) < 3 * size && widthOf(box) < 3 * size);
  const squeeze = ROW_GAP / SYMBOL_GAP;
  const groups = mergeNear(
    [...marks, ...scraps.map(({ box }) => box)].map((box) => scaleBox(box, squeeze, 1)),
    ROW_GAP * size,
  ).map((box) => scaleBox(box, 1 / squeeze, 1));

  const result: DrawnText = { lines: [...lines], formulas: [] };
  for (const box of groups) {
    const inside = scraps.filter((line) => holdsCentreOf(box, line.box));
    const count = marks.filter((mark) => holdsCentreOf(box, mark)).length + 3 * inside.length;
    const beside = own.filter(
      (line) =>
        onOneLine(line.box, box) && overlapX(line.box, box) > -BESIDE * size && overlapX(line.box, box) < size / 2,
    );
    const follows = beside.some((line) => line.box[0] < box[0]);
    const isInline =
      heightOf(box) < 2 * size &&
      heightOf(box) > 0.4 * size &&
      (beside.length > 1 || (beside.length > 0 && count >= (follows ? 2 : 3)));
    // One long line of unread ink is more likely words than a formula.
    const isUnreadProse = inside.length > 0 && wordsOf(inside).every(isUnread) && heightOf(box) > 4 * size;
    const isDisplay =
      beside.length === 0 &&
      count >= 3 &&
      widthOf(box) > Math.max(2.5 * size, 1.3 * heightOf(box)) &&
      heightOf(box) > 0.6 * size &&
      !isUnreadProse;
    if (!isInline && !isDisplay) continue;
    result.lines = result.lines.filter((line) => !inside.includes(line));
    if (isInline) result.lines.push(lineOf([wordAt(beside[0], box, { text: '', source: 'ink', confidence: 0 })]));
    else result.formulas.push({ box: grow(box, 0.1 * size), lines: inside });
  }
  // A formula's wordier parts, and the parts beyond a wide space, are still that formula.
  const reach = (box: Box): Box => grow(box, 1.5 * size, -0.3 * size);
  const parts = [
    ...result.formulas,
    ...result.lines
      .filter(
        (line) =>
          !isExact(line) && !isProse(line) && result.formulas.some(({ box }) => intersects(reach(box), line.box)),
      )
      .map((line) => ({ box: line.box, lines: [line] })),
  ];
  return {
    lines: result.lines.filter((line) => !parts.some((part) => part.lines.includes(line))),
    formulas: clusters(parts, (a, b) => intersects(reach(a.box), b.box)).map((group) => ({
      box: boxAround(group),
      lines: group.flatMap((part) => part.lines),
    })),
  };
}

/** Puts a bullet at the start of each line that has a lone dot or square before it. */
export function withDrawnBullets(lines: readonly Line[], graphics: readonly Box[]): Line[] {
  return lines.map((line) => {
    const { box, size, baseline } = line;
    const near = graphics.filter(
      (mark) =>
        mark[2] < box[0] &&
        mark[2] > box[0] - BULLET_REACH * size &&
        mark[1] > box[1] &&
        mark[3] < baseline + 0.1 * size,
    );
    const isDot = (mark: Box): boolean =>
      [widthOf(mark), heightOf(mark)].every(
        (side) => side > BULLET_SIDE.least * size && side < BULLET_SIDE.most * size,
      );
    const isTaken = lines.some(
      (other) =>
        other !== line &&
        near.length === 1 &&
        onOneLine(other.box, box) &&
        other.box[2] > near[0][0] - size &&
        other.box[0] < box[0],
    );
    if (line.angle !== undefined || near.length !== 1 || !isDot(near[0]) || isTaken || isUnread(line.words[0]))
      return line;
    return lineOf([wordAt(line, near[0], { text: '•', confidence: 1 }), ...line.words]);
  });
}

/** A word at the size and on the baseline of `line`. */
function wordAt({ words, size, baseline }: Line, [left, , right]: Box, own: Partial<Word>): Word {
  const box: Box = [left, baseline - ASCENT * size, right, baseline + DESCENT * size];
  return { ...words[0], box, size, baseline, glyphs: words[0].glyphs && [], link: undefined, untrusted: false, ...own };
}
