// Where a node stands on its page, and what is drawn around it.
import type { PagePrimitives } from '../../core/analysis';
import {
  areaOf,
  boxAround,
  centreX,
  centreY,
  heightOf,
  holdsCentreOf,
  longerSide,
  topToBottom,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isLevel, isProse } from '../../core/lines';
import type { Body } from '../../core/style';
import { indexByExtent } from '../../extract/rowIndex';
import { counter, countUnder, sum } from '../../util/collections';
import type { Enclosure } from './enclosure';
import { aligned, counted, ratioOf, squashed, type Features } from './feature';
import { type GraphNode, type TextNode } from './nodes';

// In body sizes: the distance that stands for "none", and how nearly edges agree to be counted as aligned.
const FAR = 60;
const ALIGNED = 0.15;
// In font sizes: the largest drawn bullet, and its gap to the text.
const BULLET = { maxSide: 1.1, maxGap: 2.5 };
// Font sizes within this ratio are the same.
const SAME_SIZE = 1.03;

/** Measures the page once, and gives the function that describes each of its nodes. */
export function placeFeatures(
  page: PagePrimitives,
  texts: readonly TextNode[],
  body: Body,
): (node: GraphNode, enclosure: Enclosure) => Features {
  const { width, height } = page;
  const em = body.size;
  const level = texts.filter(({ line }) => isLevel(line));
  const prose = level.filter(({ line }) => isProse(line));
  const main = prose.filter(({ size }) => size * SAME_SIZE > em && size < SAME_SIZE * em);
  const all = level.length > 0 ? boxAround(level) : ([0, 0, width, height] as const);
  const text = main.length > 0 ? boxAround(main) : all;
  const [lefts, rights, centres, heights] = [(box: Box) => box[0], (box: Box) => box[2], centreX, centreY].map((edge) =>
    counter(level.map(({ box }) => edge(box))),
  );
  const proseHeights = counter(prose.map(({ box }) => centreY(box)));
  const sizes = counter(texts.map(({ size }) => size));
  const largest = texts.reduce((most, { size }) => Math.max(most, size), em);
  const bands = bandsOf(level, height);
  const bottoms = bands.map(({ bottom }) => bottom);
  const marksAt = indexByExtent(page.graphics, (box) => box);

  return ({ box, size, shape, drawn }, { above, below, left, right, fill, grid, cell }) => {
    const length = (pixels: number | undefined): number => squashed(Math.min(FAR, (pixels ?? Infinity) / em));
    const near = (count: typeof lefts, edge: number): number =>
      counted(count(edge - ALIGNED * em, edge + ALIGNED * em));
    const band = bands.at(countUnder(bottoms, centreY(box)));
    const inside = shape ? texts.filter((other) => holdsCentreOf(box, other.box)) : [];
    const marks = shape ? page.graphics.filter((mark) => holdsCentreOf(box, mark)) : [];
    const isBullet = (mark: Box): boolean =>
      longerSide(mark) < BULLET.maxSide * size && mark[2] <= box[0] && mark[2] > box[0] - BULLET.maxGap * size;
    return {
      picture: shape === 'picture',
      drawing: shape === 'drawing',
      fill: shape === 'fill',
      frame: shape === 'frame',
      left: (2 * box[0]) / width,
      right: 2 - (2 * box[2]) / width,
      fromTop: squashed((10 * box[1]) / Math.min(height, 2 * width)),
      fromBottom: squashed((10 * (height - box[3])) / Math.min(height, 2 * width)),
      centredOnPage: aligned((centreX(box) - width / 2) / em / 3),
      width: length(widthOf(box)),
      widthShare: (2 * widthOf(box)) / width,
      height: length(heightOf(box)),
      heightShare: (2 * heightOf(box)) / height,
      size: ratioOf(size, em),
      sizeToLargest: ratioOf(size, largest),
      sizeOnPage: ratioOf(size, Math.min(width, height) / FAR),
      larger: counted(sizes(SAME_SIZE * size, Infinity)),
      sameSize: sizes(size / SAME_SIZE, SAME_SIZE * size) / texts.length,
      insideLeft: length(box[0] - text[0]),
      insideRight: length(text[2] - box[2]),
      insideTop: length(box[1] - text[1]),
      insideBottom: length(text[3] - box[3]),
      centredOnText: aligned((centreX(box) - centreX(text)) / em / 2),
      fromFirst: length(box[1] - all[1]),
      fromLast: length(all[3] - box[3]),
      nodesAbove: counted(heights(-Infinity, box[1])),
      nodesBelow: counted(heights(box[3], Infinity)),
      nodesBeside: counted(heights(box[1], box[3])),
      proseAbove: counted(proseHeights(-Infinity, box[1])),
      proseBelow: counted(proseHeights(box[3], Infinity)),
      blankAbove: length(band?.blankAbove),
      blankBelow: length(band?.blankBelow),
      bandHeight: length(band && band.bottom - band.top),
      sameLeft: near(lefts, box[0]),
      sameRight: near(rights, box[2]),
      sameCentre: near(centres, centreX(box)),
      ruleAbove: length(above && box[1] - above[3]),
      ruleAboveLeft: above ? length(box[0] - above[0]) : 0,
      ruleAboveWidth: above ? (2 * widthOf(above)) / width : 0,
      ruleBelow: length(below && below[1] - box[3]),
      ruleBelowLeft: below ? length(box[0] - below[0]) : 0,
      ruleBelowRight: below ? length(below[2] - box[2]) : 0,
      ruleBelowWidth: below ? (2 * widthOf(below)) / width : 0,
      rulesMatch: above && below ? aligned((widthOf(above) - widthOf(below)) / em / 3) : 0,
      ruleLeft: length(left && box[0] - left[2]),
      ruleRight: length(right && right[0] - box[2]),
      fillHeight: fill ? length(heightOf(fill)) : 0,
      drawnBullet: !shape && marksAt(centreY(box)).some(isBullet),
      textInside: counted(inside.length),
      proseInside: counted(inside.filter(({ line }) => isProse(line)).length),
      textCover: 2 * Math.sqrt(sum(inside, (other) => areaOf(other.box)) / areaOf(box)),
      marksInside: counted(marks.length),
      isDrawnInOrder: drawn !== undefined,
      pageAspect: Math.tanh(Math.log(height / width)),
      pageNodes: counted(texts.length) / 2,
      pageProse: prose.length / texts.length,
      bodyMonospace: body.monospace,
      bodyBold: body.bold,
      gridRows: counted(grid?.across ?? 0),
      gridColumns: counted(grid?.down ?? 0),
      cellHeight: cell && above && below ? length(below[1] - above[3]) : 0,
      cellWidth: cell && left && right ? length(right[0] - left[2]) : 0,
      cellShare: cell && grid && above && below ? (2 * (below[1] - above[3])) / heightOf(grid.box) : 0,
      gridShare: grid ? (2 * areaOf(grid.box)) / (width * height) : 0,
    };
  };
}

/** The stretches of the page's height that hold text, with the blank paper between them. */
function bandsOf(
  nodes: readonly GraphNode[],
  height: number,
): Record<'top' | 'bottom' | 'blankAbove' | 'blankBelow', number>[] {
  const bands: { top: number; bottom: number }[] = [];
  for (const { box } of nodes.toSorted(topToBottom)) {
    const last = bands.at(-1);
    if (last && box[1] < last.bottom) last.bottom = Math.max(last.bottom, box[3]);
    else bands.push({ top: box[1], bottom: box[3] });
  }
  return bands.map((band, at) => ({
    ...band,
    blankAbove: band.top - (bands[at - 1]?.bottom ?? 0),
    blankBelow: (bands[at + 1]?.top ?? height) - band.bottom,
  }));
}
