import { median, minBy, quantile, runsOf } from '../util/collections';
import { boxAround, centreX, heightOf, onOneLine, overlapX, topToBottom, widthOf, type Box } from '../core/geometry';
import { lineOf, plainText, type Line } from '../core/lines';
import { hasLeader, UNSPACED } from '../text/text';
import { hasBox, LEADING_BOX } from '../text/ticks';
import {
  BULLET,
  CAPTION,
  CLAUSE_END,
  hasProgramSigns,
  ITEM_LABEL,
  SECTION_NUMBER,
  SOURCE_NOTE,
} from '../text/patterns';
import { isBold, isExact, isMonospace, tellingWords, type Body } from '../core/style';

// In font sizes.
const MAX_LEADING = 2.4;
const USUAL_LEADING = 1.45;
const INDENT = 0.7;
// A form's label, such as "Due date:".
const FIELD = /^[\p{Lu}\p{Lo}][\p{L} .]{1,22}[:：]/u;

/** Groups lines into paragraphs, headings, list items and listings, in no order. */
export function findParagraphs(lines: readonly Line[], body: Body, rules: readonly Box[]): Line[][] {
  const sorted = mendDropCapitals(lines).sort(topToBottom);
  const below = new Map(sorted.map((line) => [line, nearest(line, sorted, 1)]));
  const steps = sorted.flatMap((line) => {
    const next = below.get(line);
    const step = next ? (next.baseline - line.baseline) / line.size : Infinity;
    return next && step < MAX_LEADING && haveOneSize(line, next) && widthOf(line.box) > 10 * line.size
      ? { line, step }
      : [];
  });
  const leadingOf = (line: Line): number => {
    const alike = steps.filter((other) => haveOneSize(other.line, line)).map(({ step }) => step);
    return alike.length >= 3 ? Math.max(1.15, quantile(alike, 0.35)) : USUAL_LEADING;
  };

  const hasCode = isListing(
    sorted.filter((line) => isMonospace([line])),
    body,
  );
  const stacks: Line[][] = [];
  const stackOf = new Map<Line, Line[]>();
  for (const line of sorted) {
    const above = nearest(line, sorted, -1);
    const stack = above && below.get(above) === line && follows(above, line) ? stackOf.get(above) : undefined;
    stackOf.set(line, stack ?? stacks[stacks.push([]) - 1]);
    stackOf.get(line)!.push(line);
  }
  return stacks.flatMap((stack) => (isListing(stack, body) ? [stack] : splitStack(stack, body)));

  function follows(above: Line, line: Line): boolean {
    const step = (line.baseline - above.baseline) / Math.max(above.size, line.size);
    if (hasCode && isMonospace([above]) && isMonospace([line])) return step < 2.2 * USUAL_LEADING;
    const isRuledOff = rules.some(
      (rule) =>
        rule[1] > above.box[3] &&
        rule[3] < line.box[1] + 1 &&
        widthOf(rule) > 1.1 * widthOf(above.box) &&
        overlapX(rule, line.box) > 0,
    );
    return haveOneSize(above, line) && step < 1.2 * leadingOf(above) + 0.05 && !isRuledOff;
  }
}

export function isListing(lines: readonly Line[], body: Body): boolean {
  // A page of typewriting is prose, unless it has the signs of a program.
  return isMonospace(lines) && (!body.monospace || hasProgramSigns(lines.map(plainText).join('\n')));
}

export function startsItem(line: Line): boolean {
  const text = plainText(line);
  return (BULLET.test(text) || ITEM_LABEL.test(text) || /^o \p{Lu}/u.test(text)) && text.length > 2;
}

function haveOneSize(a: Line, b: Line): boolean {
  return Math.max(a.size, b.size) < (isExact(a) && isExact(b) ? 1.09 : 1.25) * Math.min(a.size, b.size);
}

/** The next line down (1) or up (-1) that shares some width with this one. */
function nearest(line: Line, lines: readonly Line[], direction: 1 | -1): Line | undefined {
  const distance = (other: Line): number => direction * (other.baseline - line.baseline);
  const near = lines.filter(
    (other) =>
      distance(other) > 0.4 * line.size && distance(other) < 4 * line.size && overlapX(line.box, other.box) > 0,
  );
  // Of two in one row, the left one.
  return minBy(near, (other) => distance(other) + other.box[0] / 200);
}

/** Cuts evenly spaced lines where a new paragraph starts. */
function splitStack(stack: Line[], body: Body): Line[][] {
  const whole = boxAround(stack);
  const isJustified = stack.filter(({ box, size }) => whole[2] - box[2] < 0.3 * size).length > stack.length / 2;
  return runsOf(stack, (paragraph, next) => {
    const last = paragraph[paragraph.length - 1];
    const [before, text] = [plainText(last), plainText(next)];
    const { size } = last;
    const isCentred =
      Math.abs(centreX(last.box) - centreX(next.box)) < 0.4 * size && Math.abs(last.box[0] - next.box[0]) > 0.5 * size;
    const firstWord = UNSPACED.test(text[0] ?? '')
      ? 2 * size
      : Math.min(8 * size, widthOf(next.words[0].box)) + 0.6 * size;
    // Text may flow round a picture, so only the lines nearby tell where the margin is.
    const at = stack.indexOf(last);
    const around = boxAround(stack.slice(Math.max(0, at - 2), at + 3));
    const room = isCentred ? widthOf(around) - widthOf(last.box) : around[2] - last.box[2];
    const endsShort = room > (isJustified && stack.length > 3 ? Math.min(firstWord, 2 * size) : firstWord + size);
    const isEnded = CLAUSE_END.test(before);
    const goesOn = /^\p{Ll}/u.test(text) && !isEnded;

    if (BULLET.test(text) && (!/^[*–—-]/.test(text) || isEnded || endsShort || startsItem(paragraph[0]))) return false;
    // Each question, with its boxes, is a paragraph. A sentence may wrap at a box of its own.
    if (LEADING_BOX.test(text) && (isEnded || endsShort || paragraph.some((line) => hasBox(plainText(line)))))
      return false;
    if (hasBox(before) && hasBox(text) && !goesOn) return false;
    // A range of pages may break after its dash.
    if (/\d[-–]$/.test(before) && /^\d/.test(text) && !endsShort) return true;
    if (startsItem(next) && (isEnded || endsShort || startsItem(paragraph[0]))) return false;
    if (FIELD.test(before) && FIELD.test(text)) return false;
    const [fieldBefore, fieldAfter] = [last.words.at(-1)!.field, next.words[0].field];
    if (fieldAfter === 'tick' || (fieldBefore === 'value' && !goesOn)) return fieldAfter === 'value';
    if (
      (hasLeader(before) && !(before.endsWith('_') && goesOn)) ||
      (/ (\d{1,4}|[ivxl]{1,6})$/i.test(before) && last.words.length > 1 && gapBeforeLast(last) > 2 * size)
    )
      return false;
    if ((CAPTION.test(text) || SOURCE_NOTE.test(text) || /^\$\^/.test(next.words[0].text)) && (isEnded || endsShort))
      return false;
    const runsOn = !endsShort && (goesOn || CAPTION.test(plainText(paragraph[0])) || (!isEnded && isInlineCode(next)));
    if (changesLook(paragraph, next, body) && !runsOn) return false;
    const isDisplayType = paragraph.length < 3 && (isBold(paragraph, body) || size > 1.2 * body.size);
    if (isDisplayType && isBold([next], body) === isBold(paragraph, body))
      return !(SECTION_NUMBER.test(text) && /^\S+ \p{Lu}/u.test(text)) && !(isEnded && endsShort);
    if (endsShort && !goesOn) return false;
    if (isCentred || goesOn) return true;
    const indent = (next.box[0] - last.box[0]) / size;
    if (paragraph.length === 1) return !(indent > INDENT && isEnded && !startsItem(last) && !LEADING_BOX.test(before));
    return Math.abs(indent) < INDENT || (indent < 0 && paragraph[0].box[0] > next.box[0] + INDENT * size);
  });
}

/** Names in a typewriter's font may fill a line of prose. */
function isInlineCode(line: Line): boolean {
  return isMonospace([line]) && /^\(?[^\s=;]+(, [^\s=;]+)+,?$/.test(plainText(line));
}

export function gapBeforeLast({ words }: Line): number {
  return words.length > 1 ? words[words.length - 1].box[0] - words[words.length - 2].box[2] : 0;
}

/** Whether one is all bold or all of another font, and the other has none of that where they meet. */
function changesLook(paragraph: Line[], next: Line, body: Body): boolean {
  const last = paragraph[paragraph.length - 1];
  const [wasBold, isNowBold] = [isBold([last], body), isBold([next], body)];
  if (wasBold && !isNowBold) return paragraph.every((line) => isBold([line], body)) && !tellingWords([next])[0].bold;
  if (isNowBold && !wasBold)
    return (
      !tellingWords([last]).at(-1)!.bold &&
      (CLAUSE_END.test(plainText(last)) || !isExact(last) || paragraph.length === 1)
    );
  const faces = new Set(tellingWords(paragraph).map(({ face }) => face));
  return paragraph.length <= 2 && !tellingWords([next]).some(({ face }) => faces.has(face));
}

/** A large first letter goes back on its word. */
function mendDropCapitals(lines: readonly Line[]): Line[] {
  const mended = [...lines];
  for (const capital of lines.filter((line) => /^\p{Lu}$/u.test(plainText(line)))) {
    const beside = mended.filter(
      ({ box, size }) =>
        capital.size > 1.9 * size && onOneLine(box, capital.box) && Math.abs(box[0] - capital.box[2]) < 1.5 * size,
    );
    const first = minBy(beside, ({ box }) => box[1]);
    if (!first || beside.length < 2 || heightOf(capital.box) < 1.5 * median(beside.map(({ box }) => heightOf(box))))
      continue;
    const [word, ...rest] = first.words;
    const box: Box = [capital.box[0], word.box[1], word.box[2], word.box[3]];
    mended[mended.indexOf(first)] = lineOf([{ ...word, text: plainText(capital) + word.text, box }, ...rest]);
    mended.splice(mended.indexOf(capital), 1);
  }
  return mended;
}
