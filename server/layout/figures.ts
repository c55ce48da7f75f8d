import { clusters, sum } from '../util/collections';
import {
  areaOf,
  grow,
  heightOf,
  intersection,
  intersects,
  mergeNear,
  shareInside,
  union,
  widthOf,
  type Box,
} from '../core/geometry';
import { countWords, isProse, plainText, type Line } from '../core/lines';
import type { PagePrimitives } from '../core/analysis';
import { CAPTION, CLAUSE_END, SOURCE_NOTE } from '../text/patterns';
import { isBold, isExact, type Body } from '../core/style';

// In sizes of the body's font.
const NEAR = 1.2;
const LABEL_REACH = 1.6;
const MIN_SIDE = 2.5;
const TINY = 0.5;
// A share of the page's height, where running headers and page numbers are.
const MARGIN = 0.08;
// A frame or a backdrop has more of its area under running text than this.
const MAX_PROSE = 0.16;

/** The boxes of pictures, charts and drawings, without their labels. `taken` are the tables. */
export function findFigures(primitives: PagePrimitives, body: Body, taken: readonly Box[]): Box[] {
  const prose = primitives.lines.filter((line) => isProse(line) && !CAPTION.test(plainText(line)));
  const textShare = (box: Box, lines: readonly Line[]): number =>
    sum(lines, (line) => areaOf(intersection(box, line.box))) / (areaOf(box) || 1);
  const isFree = (box: Box): boolean => !taken.some((table) => shareInside(grow(table, body.size), box) > 0.6);
  const isBackdrop = (box: Box): boolean =>
    textShare(box, prose) > MAX_PROSE ||
    (areaOf(box) > 0.5 * primitives.width * primitives.height && textShare(box, primitives.lines) > 0.03) ||
    taken.some((table) => shareInside(box, table) > 0.5);

  // A fill that runs from edge to edge is a band of the page's design.
  const shapes = primitives.fills.filter(
    (fill) =>
      textShare(fill, primitives.lines) < 0.1 &&
      (primitives.lines.length === 0 ||
        (widthOf(fill) < 0.97 * primitives.width && heightOf(fill) < 0.97 * primitives.height)),
  );
  const drawn = [...primitives.pictures, ...mergeNear(primitives.graphics, 0.4 * body.size), ...shapes].filter(
    (box) => isFree(box) && !isBackdrop(box),
  );
  const rules = [...primitives.rules.across, ...primitives.rules.down].filter(isFree);
  const axes = clusters(rules, (a, b) => intersects(grow(a, 3), b))
    .map(union)
    .filter((box) => Math.min(widthOf(box), heightOf(box)) > body.size && !isBackdrop(box));
  const gridlines = rules.filter(
    (rule) =>
      drawn.some((box) => heightOf(box) > MIN_SIDE * body.size && intersects(grow(box, 2), rule)) &&
      widthOf(rule) < 0.9 * primitives.width,
  );

  const isFigure = (box: Box): boolean =>
    Math.min(widthOf(box), heightOf(box)) > MIN_SIDE * body.size && !isBackdrop(box);
  // Type this small is a diagram's, and the rules at it are its arrows and frames.
  const tiny = primitives.lines
    .filter((line) => isExact(line) && line.size < TINY * body.size && isFree(line.box))
    .map(({ box }) => box);
  const arrows = rules.filter(
    (rule) =>
      widthOf(rule) < 0.3 * primitives.width && tiny.some((box) => intersects(grow(box, NEAR * body.size), rule)),
  );
  const groups = clusters([...drawn, ...axes, ...gridlines, ...tiny, ...arrows], (a, b) =>
    intersects(grow(a, NEAR * body.size), b),
  );
  const figures = groups.flatMap((parts) => {
    const own = parts.filter((part) => drawn.includes(part));
    const isDiagram = [tiny, arrows].every((sort) => parts.filter((part) => sort.includes(part)).length >= 3);
    if (sum(own, areaOf) < 4 * body.size ** 2 && !isDiagram) return [];
    return isFigure(union(parts)) ? [union(parts)] : own.filter(isFigure);
  });
  return mergeNear(figures, 0);
}

/** Gives each figure the paragraphs that are its labels: those inside it, and small ones around it. */
export function claimLabels(
  figures: readonly Box[],
  paragraphs: readonly Line[][],
  body: Body,
  pageHeight: number,
): { box: Box; labels: Line[][] }[] {
  const free = new Set(
    paragraphs.filter((lines) => ![CAPTION, SOURCE_NOTE].some((mark) => mark.test(plainText(lines[0])))),
  );
  const labelled = figures.map((drawn) => {
    let box = drawn;
    const labels: Line[][] = [];
    for (let count = -1; count !== labels.length;) {
      count = labels.length;
      for (const lines of free) {
        const place = union(lines.map((line) => line.box));
        const isSentence =
          lines.filter(isProse).length > 1 ||
          (isProse(lines[0]) && CLAUSE_END.test(plainText(lines[lines.length - 1])));
        const isSmall =
          lines[0].size < 0.93 * body.size ||
          (lines[0].size < 1.1 * body.size && countWords(lines[0]) < 3 && !isBold(lines, body)) ||
          (lines.length === 1 && /^\(?\p{L}\)?$/u.test(plainText(lines[0]))) ||
          lines[0].angle !== undefined;
        const isInMargin = place[3] < MARGIN * pageHeight || place[1] > (1 - MARGIN) * pageHeight;
        const isNear =
          intersects(grow(box, (isInMargin ? 0.3 : 1) * LABEL_REACH * body.size), place) &&
          shareInside(grow(drawn, 9 * body.size, 5 * body.size), place) > 0.9;
        const isTitle =
          lines[0].size > 1.5 * body.size && countWords(lines[0]) >= 2 && lines[0].words[0].glyphs !== undefined;
        const headsProse = paragraphs.some(
          ([first, ...rest]) =>
            isProse(first) &&
            rest.length > 0 &&
            Math.abs(first.box[0] - place[0]) < body.size &&
            Math.abs(first.box[1] - place[3]) < 1.2 * body.size,
        );
        if (
          isSentence ||
          isTitle ||
          (headsProse && isBold(lines, body)) ||
          !(shareInside(drawn, place) > 0.6 || (isSmall && isNear))
        )
          continue;
        free.delete(lines);
        labels.push(lines);
        box = union([box, place]);
      }
    }
    return { box, labels };
  });
  // One part's labels may reach around another part.
  return clusters(labelled, (a, b) => Math.max(shareInside(a.box, b.box), shareInside(b.box, a.box)) > 0.5).map(
    (parts) => ({
      box: union(parts.map(({ box }) => box)),
      labels: parts.flatMap(({ labels }) => labels),
    }),
  );
}
