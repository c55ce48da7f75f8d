import { centreX, overlapX, type Box } from '../../core/geometry';
import { countWords, isLevel, isProse } from '../../core/lines';
import { isBold, isExact, tellingWords, type Body } from '../../core/style';
import { BULLET, SOURCE_NOTE } from '../../text/patterns';
import { hasLeader, isInlineMaths } from '../../text/text';
import { shareOf, sum } from '../../util/collections';
import type { RegionWithLines } from '../detector';
import { endsSetApart, startsSection } from './lineRoles';
import type { Paragraph, Surroundings } from './paragraphs';

// As ratios to the body's font size. A size from OCR is an estimate, so it must be larger to count as large.
const MIN_SIZE = { any: 0.85, bold: 0.92, plain: 0.95, large: 1.13, largeByOcr: 1.25, title: 1.35, display: 1.5 };
// As ratios between two font sizes.
const SIZE_STEP = { same: 0.03, larger: 1.12, title: 1.2 };
const MAX_LINES = { any: 3, display: 5 };
// Unread ink counts as a fraction of a word.
const WORDS = { min: 0.9, max: 22, maxPlain: 12, maxBeforeColon: 10, maxSmallBold: 8, maxWithStop: 5 };
const MAX_MATHS_SHARE = 0.4;
// In body sizes: how far below its text may start, and how far it may be from a column's left edge or its centre.
const MAX_OFFSET = { below: 10, left: 2, centre: 1 };

/** A paragraph, with its count of words and its font size as a ratio to the body's. */
type Measured = Paragraph & { words: number; ratio: number };

export function isHeading(paragraph: Paragraph, around: Surroundings): boolean {
  const { lines, text, box, size } = paragraph;
  const { body, paragraphs, objects } = around;
  const words = sum(lines, countWords);
  const ratio = size / body.size;
  const measured = { ...paragraph, words, ratio };
  const isDisplay = ratio > MIN_SIZE.display;
  if (!hasHeadingShape(measured)) return false;
  if (/^\d{1,2}$/.test(text)) return isDisplay;
  if (!hasHeadingText(measured)) return false;

  const isSentence = /[.。!]["”)]?$|[.?]\d+$/.test(text) && words > WORDS.maxWithStop;
  const below = [...paragraphs.map((other) => other.box), ...objects].filter(
    ([, top]) => top > box[1] + 1 && top - box[3] < MAX_OFFSET.below * body.size,
  );
  if (isLarge(measured, paragraphs))
    return (!isSentence || isDisplay) && (below.length > 0 || !isUnderTitle(paragraph, paragraphs));
  const isLeadIn = words > WORDS.maxBeforeColon && text.endsWith(':');
  if (isSentence || isLeadIn || !below.some((other) => overlapX(other, box) > 0)) return false;
  return isBold(lines, body) ? ratio > MIN_SIZE.bold || words < WORDS.maxSmallBold : isPlainHeading(measured, around);
}

function hasHeadingShape({ lines, words, ratio }: Measured): boolean {
  const maxLines = ratio > MIN_SIZE.display ? MAX_LINES.display : MAX_LINES.any;
  return isLevel(lines[0]) && lines.length <= maxLines && words <= WORDS.max && ratio >= MIN_SIZE.any;
}

function hasHeadingText({ lines, text, size, words, ratio }: Measured): boolean {
  const isContentsEntry = hasLeader(text) || (/ \d+$/.test(text) && endsSetApart(lines.at(-1)!, size));
  if (words < WORDS.min || isContentsEntry || BULLET.test(text) || SOURCE_NOTE.test(text)) return false;
  if (/[,;]$|@|https?:|www\./.test(text)) return false;
  const startsInLowerCase = /^[("“]?\p{Ll}{2,}\b/u.test(text);
  if (startsInLowerCase && ratio < MIN_SIZE.display) return false;
  return shareOf(lines[0].words, (word) => isInlineMaths(word.text)) <= MAX_MATHS_SHARE;
}

/** Large type marks a heading only if no running text on the page is set in it. */
function isLarge({ lines, size, ratio }: Measured, paragraphs: readonly Paragraph[]): boolean {
  const { face } = tellingWords(lines)[0];
  const isProseInSameFont = (other: Paragraph): boolean =>
    other.lines !== lines &&
    other.lines.filter(isProse).length > 2 &&
    isExact(other.lines[0]) &&
    Math.abs(other.size / size - 1) < SIZE_STEP.same &&
    tellingWords(other.lines)[0].face === face;
  return ratio > (isExact(lines[0]) ? MIN_SIZE.large : MIN_SIZE.largeByOcr) && !paragraphs.some(isProseInSameFont);
}

/** What stands alone under a larger title, such as a date, heads nothing. */
function isUnderTitle({ box, size }: Paragraph, paragraphs: readonly Paragraph[]): boolean {
  return paragraphs.some((other) => other.size > SIZE_STEP.title * size && other.lines[0].box[1] < box[1]);
}

/** A heading that is neither large nor bold needs a dotted number, or else capitals or another font and a column to head. */
function isPlainHeading({ lines, text, box, words, ratio }: Measured, { body, paragraphs }: Surroundings): boolean {
  const isCapitals = /\p{Lu}{4}/u.test(text) && !/\p{Ll}{2}/u.test(text);
  if (ratio < MIN_SIZE.plain || words > WORDS.maxPlain || (/[.:]$/.test(text) && !isCapitals)) return false;
  const isNumbered = startsSection(text);
  if (isNumbered && /^\w+\.\d/.test(text)) return true;
  const telling = tellingWords(lines);
  const isOtherFace = body.face !== undefined && telling.every(({ face, link }) => face !== body.face && !link);
  const standsOut = isCapitals || (isOtherFace && (isNumbered || !telling.every(({ italic }) => italic)));
  return standsOut && paragraphs.some((other) => other.lines.length > 2 && isAligned(box, other.box, body));
}

function isAligned(box: Box, column: Box, { size }: Body): boolean {
  const isFlush = Math.abs(column[0] - box[0]) < MAX_OFFSET.left * size;
  const isCentred = Math.abs(centreX(column) - centreX(box)) < MAX_OFFSET.centre * size;
  return overlapX(column, box) > 0 && (isFlush || isCentred);
}

const sizeOf = ({ lines }: RegionWithLines): number => lines[0].size;

/** The first heading is labelled a title if it is much the largest. structure/outline.ts has the last word. */
export function markTitle(regions: RegionWithLines[], body: Body): RegionWithLines[] {
  const [first, ...rest] = regions.filter(({ kind }) => kind === 'heading');
  if (!first || sizeOf(first) < MIN_SIZE.title * body.size) return regions;
  if (rest.some((other) => SIZE_STEP.larger * sizeOf(other) > sizeOf(first))) return regions;
  return regions.map((region) => (region === first ? { ...region, kind: 'title' } : region));
}
