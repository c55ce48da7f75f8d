// Whether a paragraph looks like a running header or footer on its own page. server/structure decides, across pages.
import { onOneLine, widthOf, type Box } from '../../core/geometry';
import { countWords, isLevel, plainText } from '../../core/lines';
import { isBold, type Body } from '../../core/style';
import { CAPTION, PAGE_NUMBER, SOURCE_NOTE } from '../../text/patterns';
import { sum } from '../../util/collections';
import { marginOf } from '../margins';
import { startsFootnote } from './lineRoles';
import type { Paragraph, Surroundings } from './paragraphs';

// Shares of the page's height, and of its width.
const MARGIN = 0.125;
const SIDE_MARGIN = 0.1;
const MAX_LINES = 2;
const MIN_REGIONS_ON_PAGE = 3;
// How many paragraphs may stand between a page number and the edge.
const MAX_BEYOND_NUMBER = 2;
// As ratios to the body's font size.
const MAX_SIZE = { any: 1.45, small: 0.93, withNumber: 1.05, pageNumber: 2 };
// A watermark's size is a ratio to the body's, and its slant is the sine of twice its angle.
const WATERMARK = { minSize: 2, minSlant: 0.5 };
// In body sizes: the least gap to the page's content.
const MIN_GAP = 0.8;
// In the paragraph's font sizes: how far it may overlap what comes next, and how near its rule or a heading's text stands.
const OVERLAP = 0.3;
const NEAR = 2;
// The rule's width is a share of the page's, and its clearance from the content is in pixels.
const RULE = { minWidth: 0.55, minClearance: 2 };

/** The distance from one box inwards to another, away from the page's edge. */
type Inwards = (from: Box, to: Box) => number;
const INWARDS: Record<'header' | 'footer', Inwards> = {
  header: (from, to) => to[1] - from[3],
  footer: (from, to) => from[1] - to[3],
};

const opensWithPageNumber = ({ lines }: Paragraph): boolean => PAGE_NUMBER.test(plainText(lines[0]));

export function furnitureKind(paragraph: Paragraph, around: Surroundings): 'header' | 'footer' | undefined {
  const { page, body, paragraphs, objects } = around;
  const { lines, box, text, size } = paragraph;
  if (!isLevel(lines[0])) return isTurnedFurniture(paragraph, around) ? 'header' : undefined;
  const kind = marginOf(box, page.height, MARGIN);
  if (!kind || lines.length > MAX_LINES || paragraphs.length + objects.length < MIN_REGIONS_ON_PAGE) return undefined;
  const isEquationNumber = /^\(.*\)$/.test(text) && objects.some((other) => onOneLine(other, box));
  if (isEquationNumber) return undefined;

  const others = paragraphs.filter((other) => other !== paragraph && isLevel(other.lines[0]));
  const beyond = others.filter((other) => INWARDS[kind](other.box, box) > 0);
  if (PAGE_NUMBER.test(text) && size < MAX_SIZE.pageNumber * body.size && beyond.length <= MAX_BEYOND_NUMBER)
    return kind;
  const isFootnote = kind === 'footer' && startsFootnote(lines[0]) && !/^\d+ ?\|/.test(text);
  if (isFootnote || CAPTION.test(text) || SOURCE_NOTE.test(text) || !beyond.every(opensWithPageNumber))
    return undefined;
  return isRunningText(paragraph, INWARDS[kind], { ...around, paragraphs: others }) ? kind : undefined;
}

/** Turned text is furniture in a side margin or as a watermark, on a page whose text is mostly level. */
function isTurnedFurniture({ lines, box, size }: Paragraph, { page, body }: Surroundings): boolean {
  const [left, , right] = box;
  const isInMargin = right < SIDE_MARGIN * page.width || left > (1 - SIDE_MARGIN) * page.width;
  const slant = Math.abs(Math.sin(2 * lines[0].angle!));
  const isWatermark = size > WATERMARK.minSize * body.size && slant > WATERMARK.minSlant;
  return (isInMargin || isWatermark) && sum(page.lines, (line) => (isLevel(line) ? 1 : -1) * countWords(line)) > 0;
}

/** Furniture is left out of the Markdown, so standing at the edge is not enough. It needs a page number, small type or a rule. */
function isRunningText(
  paragraph: Paragraph,
  inwards: Inwards,
  { page, body, paragraphs, objects }: Surroundings,
): boolean {
  const { lines, box, size } = paragraph;
  const gapsTo = (boxes: readonly Box[]): number[] =>
    boxes.map((other) => inwards(box, other)).filter((gap) => gap > -OVERLAP * size);
  const gap = Math.min(...gapsTo([...paragraphs.map((other) => other.box), ...objects]));
  if (gap <= MIN_GAP * body.size || size >= MAX_SIZE.any * body.size) return false;
  const isPageNumberBeside = (other: Paragraph): boolean =>
    other.lines.length === 1 && onOneLine(other.box, lines[0].box) && opensWithPageNumber(other);
  if (paragraphs.some(isPageNumberBeside)) return true;

  const rules = page.rules.across.filter((rule) => widthOf(rule) > RULE.minWidth * page.width);
  const isRuledOff = gapsTo(rules).some((toRule) => toRule < Math.min(gap - RULE.minClearance, NEAR * size));
  if (!isRuledOff) return size < MAX_SIZE.small * body.size || holdsPageNumber(paragraph, body);
  const isAlone = !paragraphs.some((other) => onOneLine(other.lines[0].box, box));
  const isUnderlinedHeading = isAlone && isBold(lines, body) && gap < NEAR * size;
  return !isUnderlinedHeading;
}

function holdsPageNumber({ lines, text, size }: Paragraph, body: Body): boolean {
  if (/^\d{1,4} ?[|·•]|[|·•] ?\d{1,4}$|\bpage \d/i.test(text)) return true;
  return /^\d{1,4} | \d{1,4}$/.test(text) && !isBold(lines, body) && size < MAX_SIZE.withNumber * body.size;
}
