// Where a page's charts may be. Lengths are in font sizes.
import { median } from '../util/collections';
import {
  areaOf,
  boxAround,
  grow,
  intersection,
  intersects,
  mergeNear,
  shareInside,
  union,
  type Box,
} from '../core/geometry';
import { isProse, plainText, wordsOf } from '../core/lines';
import { CAPTION } from '../text/patterns';
import type { PageText } from './pageText';

const LABEL_REACH = 2;
const MARGIN = 1;
// A photo or a logo has fewer labels than this, or less of the page.
const MIN_LABELS = 3;
const MIN_SHARE = 0.02;
// A page with more lines of running text is no chart by itself.
const MAX_PROSE = 2;

/** Each figure that has labels, with them. A picture of one chart is taken whole, since the analysis may see only its parts. */
export function chartAreas({ analysis: { primitives, blocks } }: PageText): Box[] {
  const page: Box = [0, 0, primitives.width, primitives.height];
  const size = median(primitives.lines.map((line) => line.size));
  const isText = (block: (typeof blocks)[number]): boolean =>
    block.kind !== 'figure' &&
    block.lines.length > 0 &&
    (block.lines.some(isProse) || CAPTION.test(plainText(block.lines[0])));
  const labels = blocks.filter((block) => !isText(block) && block.kind !== 'figure');
  const figures = blocks
    .filter(({ kind }) => kind === 'figure')
    .map(({ box }) =>
      union([
        box,
        ...labels
          .filter(
            (label) => intersects(grow(box, LABEL_REACH * size), label.box) && areaOf(label.box) < areaOf(box) / 3,
          )
          .map((label) => label.box),
      ]),
    );
  const areas = mergeNear(figures, 0).filter(
    (box) =>
      areaOf(box) > MIN_SHARE * areaOf(page) &&
      wordsOf(primitives.lines).filter((word) => shareInside(box, word.box) > 0.5).length >= MIN_LABELS,
  );
  const drawn = [...primitives.graphics, ...primitives.fills].filter((box) => areaOf(box) > 9 * size ** 2);
  const isAlone =
    areas.length <= 1 &&
    drawn.length > 0 &&
    primitives.lines.length >= MIN_LABELS &&
    blocks.filter(isText).flatMap(({ lines }) => lines).length <= MAX_PROSE;
  return (isAlone ? [union([boxAround(blocks), ...drawn])] : areas).map((box) =>
    intersection(grow(box, MARGIN * size), page),
  );
}
