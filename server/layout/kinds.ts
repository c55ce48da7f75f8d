import type { Content } from '../core/block';
import { shareOf, sum } from '../util/collections';
import { boxAround, centreX, onOneLine, overlapX, widthOf, type Box } from '../core/geometry';
import { countWords, isProse, plainText, type Line } from '../core/lines';
import type { PagePrimitives } from '../core/analysis';
import { hasLeader, isInlineMaths } from '../text/text';
import { boxStates, LEADING_BOX } from '../text/ticks';
import { gapBeforeLast, isListing, startsItem } from './paragraphs';
import { BULLET, CAPTION, PAGE_NUMBER, SECTION_NUMBER, SOURCE_NOTE } from '../text/patterns';
import { isBold, isExact, tellingWords, type Body } from '../core/style';

// Shares of the page's height.
const MARGIN = 0.125;
const FOOTNOTE_ZONE = 0.55;
const MAX_HEADING_WORDS = 22;

type TextKind = Exclude<Content['kind'], 'table' | 'figure' | 'formula' | 'title'>;

/** What a paragraph is judged against. */
export interface Surroundings {
  primitives: PagePrimitives;
  body: Body;
  paragraphs: readonly Line[][];
  /** Tables, figures and formulas. */
  others: readonly Box[];
}

export function kindOf(lines: Line[], around: Surroundings): TextKind {
  const text = lines.map(plainText).join(' ');
  const hasField = lines.some(({ words }) => words.some(({ field }) => field));
  if (!hasField && isListing(lines, around.body) && (lines.length > 1 || !/^(https?:|www\.)/.test(text))) return 'code';
  if (hasField || boxStates(text).length > 0) return formKind(lines);
  const furniture = furnitureKind(lines, around);
  if (furniture) return furniture;
  if (isCaption(text, lines, around)) return 'caption';
  if (isHeading(text, lines, around)) return 'heading';
  if (isFootnote(lines, around)) return 'footnote';
  return startsItem(lines[0]) ? 'list' : 'text';
}

/** A task item has one box. Several stay in the text, each beside its label. */
export function formKind(lines: readonly Line[]): 'checkbox' | 'list' | 'text' {
  const text = lines.map(plainText).join(' ');
  if (LEADING_BOX.test(text) && boxStates(text).length === 1) return 'checkbox';
  return startsItem(lines[0]) ? 'list' : 'text';
}

/** Furniture is left out of the Markdown, so being at the edge is not enough: it needs a second sign. */
function furnitureKind(
  lines: Line[],
  { primitives, body, paragraphs, others }: Surroundings,
): 'header' | 'footer' | undefined {
  const box = boxAround(lines);
  const { size, angle } = lines[0];
  if (angle !== undefined) {
    const isInMargin = box[2] < 0.1 * primitives.width || box[0] > 0.9 * primitives.width;
    const isWatermark = size > 2 * body.size && Math.abs(Math.sin(2 * angle)) > 0.5;

    const hasBody = sum(primitives.lines, (line) => (line.angle === undefined ? 1 : -1) * countWords(line)) > 0;
    return hasBody && (isInMargin || isWatermark) ? 'header' : undefined;
  }
  const isTop = box[3] < MARGIN * primitives.height;
  if (
    (!isTop && box[1] < (1 - MARGIN) * primitives.height) ||
    lines.length > 2 ||
    paragraphs.length + others.length < 3
  )
    return undefined;
  // Distances run inwards from the edge.
  const [outer, inner] = isTop
    ? [(other: Box) => other[1], (other: Box) => other[3]]
    : [(other: Box) => -other[3], (other: Box) => -other[1]];
  const rest = paragraphs.filter((other) => other !== lines && other[0].angle === undefined);
  const beyond = rest.filter((other) => inner(boxAround(other)) < outer(box));
  const [text, kind] = [lines.map(plainText).join(' '), isTop ? 'header' : 'footer'] as const;
  // The number of an equation.
  if (/^\(.*\)$/.test(text) && others.some((other) => onOneLine(other, box))) return undefined;
  if (PAGE_NUMBER.test(text) && size < 2 * body.size && beyond.length <= 2) return kind;
  if (beyond.some((other) => !PAGE_NUMBER.test(plainText(other[0]))) || CAPTION.test(text) || SOURCE_NOTE.test(text))
    return undefined;
  if (!isTop && isFootnoteMark(lines[0]) && !/^\d+ ?\|/.test(text)) return undefined;

  const inward = [...rest.map(boxAround), ...others].filter((other) => outer(other) > inner(box) - 0.3 * size);
  const gap = Math.min(...inward.map((other) => outer(other) - inner(box)));
  const isRuledOff = primitives.rules.across.some(
    (rule) =>
      widthOf(rule) > 0.55 * primitives.width &&
      outer(rule) > inner(box) - 0.3 * size &&
      outer(rule) - inner(box) < Math.min(gap - 2, 2 * size),
  );
  const besideNumber = rest.some(
    (other) => onOneLine(other[0].box, lines[0].box) && other.length === 1 && PAGE_NUMBER.test(plainText(other[0])),
  );
  const hasNumber =
    /^\d{1,4} ?[|·•]|[|·•] ?\d{1,4}$|\bpage \d/i.test(text) ||
    (/^\d{1,4} | \d{1,4}$/.test(text) && !isBold(lines, body) && size < 1.05 * body.size);
  const isSmall = size < 0.93 * body.size;
  return gap > 0.8 * body.size &&
    size < 1.45 * body.size &&
    !(
      isBold(lines, body) &&
      isRuledOff &&
      !besideNumber &&
      !rest.some((other) => onOneLine(other[0].box, box)) &&
      gap < 2 * size
    ) &&
    (besideNumber || hasNumber || isSmall || isRuledOff)
    ? kind
    : undefined;
}

function isCaption(text: string, lines: Line[], { body }: Surroundings): boolean {
  const label = CAPTION.exec(text)?.[0];
  // "Figure 3 shows" starts a sentence.
  const isSentence =
    label !== undefined &&
    !/[.:]$/.test(label) &&
    /^,? (\p{Ll}|\()/u.test(text.slice(label.length)) &&
    !isBold([lines[0]], body);
  return (label !== undefined && !isSentence) || (SOURCE_NOTE.test(text) && lines[0].size < 0.95 * body.size);
}

function isFootnoteMark({ words }: Line): boolean {
  return /^(\$\^|[*†‡¹²³⁴⁵⁶⁷⁸⁹]|\d{1,3}\.?$)/.test(words[0].text) && words.length > 1;
}

function isFootnote(lines: Line[], { primitives, body, paragraphs }: Surroundings): boolean {
  const box = boxAround(lines);
  const isSmall = (other: Line[]): boolean => other[0].size < 0.94 * body.size;
  const isLast = paragraphs.every(
    (other) => other[0].box[1] < box[3] || overlapX(boxAround(other), box) < 0 || isSmall(other) || other.length === 1,
  );
  // A note that goes on from the page before has no mark. It stands under the short rule, above a marked one.
  const isUnderRule = primitives.rules.across.some(
    (rule) =>
      widthOf(rule) < 0.4 * primitives.width &&
      rule[3] < box[1] &&
      box[1] - rule[3] < 1.5 * body.size &&
      overlapX(rule, box) > 0,
  );
  const goesOn =
    isUnderRule && paragraphs.some((other) => other[0].box[1] > box[1] && isSmall(other) && isFootnoteMark(other[0]));
  return isSmall(lines) && (isFootnoteMark(lines[0]) || goesOn) && box[1] > FOOTNOTE_ZONE * primitives.height && isLast;
}

function isHeading(text: string, lines: Line[], { body, paragraphs, others }: Surroundings): boolean {
  const words = sum(lines, countWords);
  const ratio = lines[0].size / body.size;
  const isEntry = hasLeader(text) || (/ \d+$/.test(text) && gapBeforeLast(lines[lines.length - 1]) > 2 * lines[0].size);
  if (lines[0].angle !== undefined || lines.length > (ratio > 1.5 ? 5 : 3) || words > MAX_HEADING_WORDS || ratio < 0.85)
    return false;
  if (/^\d{1,2}$/.test(text)) return ratio > 1.5;
  if (words < 0.9 || isEntry || BULLET.test(text) || SOURCE_NOTE.test(text) || /[,;]$|@|https?:|www\./.test(text))
    return false;
  if (
    shareOf(lines[0].words, (word) => isInlineMaths(word.text)) > 0.4 ||
    (/^[("“]?\p{Ll}{2,}\b/u.test(text) && ratio < 1.5)
  )
    return false;

  const box = boxAround(lines);
  const telling = tellingWords(lines);
  const isSentence = /[.。!]["”)]?$|[.?]\d+$/.test(text) && words > 5;
  const isLikeProse = (other: Line[]): boolean =>
    other !== lines &&
    other.filter(isProse).length > 2 &&
    isExact(other[0]) &&
    Math.abs(other[0].size / lines[0].size - 1) < 0.03 &&
    tellingWords(other)[0].face === telling[0].face;
  const isLarge = ratio > (isExact(lines[0]) ? 1.13 : 1.25) && !paragraphs.some(isLikeProse);
  const below = [...paragraphs.map(boxAround), ...others].filter(
    (other) => other[1] > box[1] + 1 && other[1] - box[3] < 10 * body.size,
  );
  const hasTextBelow = below.some((other) => overlapX(other, box) > 0);
  // What stands alone under a larger title, such as a date, heads nothing.
  if (isLarge)
    return (
      (!isSentence || ratio > 1.5) &&
      (below.length > 0 || !paragraphs.some((other) => other[0].size > 1.2 * lines[0].size && other[0].box[1] < box[1]))
    );
  if (isSentence || !hasTextBelow || (words > 10 && /:$/.test(text))) return false;
  if (isBold(lines, body)) return ratio > 0.92 || words < 8;

  const isCapitals = /\p{Lu}{4}/u.test(text) && !/\p{Ll}{2}/u.test(text);
  const isNumbered = SECTION_NUMBER.test(text) && /^\S+ \p{Lu}/u.test(text);
  const isOtherFace = body.face !== undefined && telling.every(({ face, link }) => face !== body.face && !link);
  const isItalic = telling.every(({ italic }) => italic);
  const column = paragraphs.filter((other) => other.length > 2 && overlapX(boxAround(other), box) > 0).map(boxAround);
  const isAligned = column.some(
    (other) => Math.abs(other[0] - box[0]) < 2 * body.size || Math.abs(centreX(other) - centreX(box)) < body.size,
  );
  if (ratio < 0.95 || words > 12 || (/[.:]$/.test(text) && !isCapitals)) return false;
  if (isNumbered && /^\w+\.\d/.test(text)) return true;
  return isAligned && (isCapitals || (isOtherFace && (isNumbered || !isItalic)));
}

/** 1 is the top level. A number such as 2.1 tells it, and otherwise the size does. */
export function headingLevel(lines: Line[], all: readonly Line[][]): number {
  const parts = /^\w{1,2}(\.\d{1,2})+/.exec(plainText(lines[0]))?.[0].split('.').length;
  const larger = new Set(
    all
      .filter(([{ size }]) => size > 1.12 * lines[0].size)
      .map(([{ size }]) => Math.round(Math.log(size) / Math.log(1.15))),
  );
  return parts ?? 1 + Math.min(2, larger.size);
}
