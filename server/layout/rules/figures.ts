import type { PagePrimitives } from '../../core/analysis';
import {
  areaOf,
  boxAround,
  grow,
  heightOf,
  intersection,
  intersects,
  mergeNear,
  shareInside,
  shorterSide,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { countWords, isLevel, isProse, plainText, type Line } from '../../core/lines';
import { isBold, isExact, type Body } from '../../core/style';
import { CAPTION, CLAUSE_END, SOURCE_NOTE } from '../../text/patterns';
import { clusters, sum } from '../../util/collections';
import { marginOf } from '../margins';
import type { Paragraph } from './paragraphs';

// In body sizes: the gaps within one graphic and within one figure, and a figure's least side. The area is in their squares.
const FIGURE = { markGap: 0.4, partGap: 1.2, minSide: 2.5, minInkArea: 4 };
// Pixels by which a rule may miss another rule, or the graphic that it is a gridline of.
const RULE_SLACK = { axis: 3, gridline: 2 };
// Shares of the page's width. A fill that runs from edge to edge is a band of the page's design.
const MAX_WIDTH = { arrow: 0.3, gridline: 0.9, fill: 0.97 };
// The share of a box's area that may be text: in a fill, as prose in any figure, and in one that covers most of the page.
const MAX_TEXT = { fill: 0.1, prose: 0.16, large: 0.03 };
// The share of a box's area that lies inside another, for it to belong to that.
const INSIDE = { most: 0.5, clearly: 0.6, wholly: 0.9 };
// A diagram has at least this many tiny labels and as many arrows. Their size is a ratio to the body's.
const DIAGRAM = { minParts: 3, maxLabelSize: 0.5 };
// As ratios to the body's font size. `short` is for a label of one or two words.
const LABEL_SIZE = { small: 0.93, short: 1.1, title: 1.5 };
// In body sizes: the gap from a label to the figure with its labels so far, and how far from the drawing labels may reach.
const LABEL_REACH = { gap: 1.6, gapInMargin: 0.48, across: 9, down: 5 };
// In body sizes: the gap between a heading and its text.
const MAX_HEADING_GAP = 1.2;
// The share of the page's height where running headers and page numbers are.
const MARGIN = 0.08;

interface LabelledFigure {
  box: Box;
  labels: Paragraph[];
}

/** The boxes of pictures, charts and drawings, without their labels. `taken` are the tables and listings. */
export function findFigures(page: PagePrimitives, { size }: Body, taken: readonly Box[]): Box[] {
  const prose = page.lines.filter((line) => isProse(line) && !CAPTION.test(plainText(line)));
  const isFree = (box: Box): boolean => !taken.some((table) => shareInside(grow(table, size), box) > INSIDE.clearly);
  const isBackdrop = (box: Box): boolean =>
    textShare(box, prose) > MAX_TEXT.prose ||
    (areaOf(box) > (page.width * page.height) / 2 && textShare(box, page.lines) > MAX_TEXT.large) ||
    taken.some((table) => shareInside(box, table) > INSIDE.most);
  const isFigure = (box: Box): boolean => shorterSide(box) > FIGURE.minSide * size && !isBackdrop(box);
  const areNear = (a: Box, b: Box): boolean => intersects(grow(a, FIGURE.partGap * size), b);

  const drawn = [...page.pictures, ...mergeNear(page.graphics, FIGURE.markGap * size), ...shapesOf(page)].filter(
    (box) => isFree(box) && !isBackdrop(box),
  );
  const rules = [...page.rules.across, ...page.rules.down].filter(isFree);
  const axes = clusters(rules, (a, b) => intersects(grow(a, RULE_SLACK.axis), b))
    .map(union)
    .filter((box) => shorterSide(box) > size && !isBackdrop(box));
  const tall = drawn
    .filter((box) => heightOf(box) > FIGURE.minSide * size)
    .map((box) => grow(box, RULE_SLACK.gridline));
  const gridlines = rules.filter(
    (rule) => widthOf(rule) < MAX_WIDTH.gridline * page.width && tall.some((box) => intersects(box, rule)),
  );
  const tinyLabels = page.lines
    .filter((line) => isExact(line) && line.size < DIAGRAM.maxLabelSize * size && isFree(line.box))
    .map(({ box }) => box);
  const arrows = rules.filter(
    (rule) => widthOf(rule) < MAX_WIDTH.arrow * page.width && tinyLabels.some((box) => areNear(box, rule)),
  );

  const figures = clusters([...drawn, ...axes, ...gridlines, ...tinyLabels, ...arrows], areNear).flatMap((parts) => {
    const among = (boxes: readonly Box[]): Box[] => parts.filter((part) => boxes.includes(part));
    const isDiagram = among(tinyLabels).length >= DIAGRAM.minParts && among(arrows).length >= DIAGRAM.minParts;
    if (!isDiagram && sum(among(drawn), areaOf) < FIGURE.minInkArea * size ** 2) return [];
    return isFigure(union(parts)) ? [union(parts)] : among(drawn).filter(isFigure);
  });
  return mergeNear(figures, 0);
}

function textShare(box: Box, lines: readonly Line[]): number {
  return sum(lines, (line) => areaOf(intersection(box, line.box))) / (areaOf(box) || 1);
}

/** The fills that may be parts of a drawing, such as the bars of a chart. */
function shapesOf({ fills, lines, width, height }: PagePrimitives): Box[] {
  const isBand = (fill: Box): boolean =>
    widthOf(fill) >= MAX_WIDTH.fill * width || heightOf(fill) >= MAX_WIDTH.fill * height;
  return fills.filter((fill) => textShare(fill, lines) < MAX_TEXT.fill && (lines.length === 0 || !isBand(fill)));
}

/** Gives each figure the paragraphs that are its labels: those inside it, and small ones around it. */
export function claimLabels(
  figures: readonly Box[],
  paragraphs: readonly Paragraph[],
  body: Body,
  pageHeight: number,
): LabelledFigure[] {
  if (figures.length === 0) return [];
  const free = new Set(paragraphs.filter((paragraph) => mayBeLabel(paragraph, paragraphs, body)));
  const labelled = figures.map((drawn) => {
    const figure: LabelledFigure = { box: drawn, labels: [] };
    const reach = grow(drawn, LABEL_REACH.across * body.size, LABEL_REACH.down * body.size);
    const isNear = (box: Box): boolean => {
      const gap = marginOf(box, pageHeight, MARGIN) ? LABEL_REACH.gapInMargin : LABEL_REACH.gap;
      return intersects(grow(figure.box, gap * body.size), box) && shareInside(reach, box) > INSIDE.wholly;
    };
    // Each label makes the figure larger, which may bring others within reach.
    for (let count = -1; count !== figure.labels.length;) {
      count = figure.labels.length;
      for (const paragraph of free) {
        const { box } = paragraph;
        if (shareInside(drawn, box) <= INSIDE.clearly && !(isNear(box) && isSmall(paragraph, body))) continue;
        free.delete(paragraph);
        figure.labels.push(paragraph);
        figure.box = union([figure.box, box]);
      }
    }
    return figure;
  });
  // One part's labels may reach around another part.
  const groups = clusters(
    labelled,
    (a, b) => Math.max(shareInside(a.box, b.box), shareInside(b.box, a.box)) > INSIDE.most,
  );
  return groups.map((parts) => ({ box: boxAround(parts), labels: parts.flatMap(({ labels }) => labels) }));
}

/** A caption, a sentence, a title or a heading is no label, even inside a figure. */
function mayBeLabel({ lines, box, size }: Paragraph, paragraphs: readonly Paragraph[], body: Body): boolean {
  const [first] = lines;
  if (CAPTION.test(plainText(first)) || SOURCE_NOTE.test(plainText(first))) return false;
  if (lines.filter(isProse).length > 1 || (isProse(first) && CLAUSE_END.test(plainText(lines.at(-1)!)))) return false;
  if (size > LABEL_SIZE.title * body.size && countWords(first) >= 2 && isExact(first)) return false;
  const isProseBelow = ({ lines: [next, second] }: Paragraph): boolean =>
    second !== undefined &&
    Math.abs(next.box[0] - box[0]) < body.size &&
    Math.abs(next.box[1] - box[3]) < MAX_HEADING_GAP * body.size &&
    isProse(next);
  return !(paragraphs.some(isProseBelow) && isBold(lines, body));
}

function isSmall({ lines, text, size }: Paragraph, body: Body): boolean {
  const isPanelLetter = lines.length === 1 && /^\(?\p{L}\)?$/u.test(text);
  const isShort = size < LABEL_SIZE.short * body.size && countWords(lines[0]) < 3 && !isBold(lines, body);
  return size < LABEL_SIZE.small * body.size || isShort || isPanelLetter || !isLevel(lines[0]);
}
