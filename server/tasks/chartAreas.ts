// Finds where a page's charts may be. Lengths are in font sizes.
import { median, partition } from '../util/collections';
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
  type Boxed,
} from '../core/geometry';
import { isProse, plainText, wordsOf } from '../core/lines';
import { CAPTION } from '../text/patterns';
import type { PageText } from './pageText';

const LABEL_REACH = 2;
const MARGIN = 1;
/** A label's area is less than this share of its figure's. */
const MAX_LABEL_SHARE = 1 / 3;
/** A photo or a logo has fewer words than this, or covers less of the page. */
const MIN_LABELS = 3;
const MIN_PAGE_SHARE = 0.02;
/** A word counts as a label if more than this share of it is inside the figure. */
const MIN_SHARE_INSIDE = 0.5;
/** A drawing is larger than a square with this side. Anything smaller is a bullet or an icon. */
const MIN_DRAWING_SIDE = 3;
/** A page with more lines of running text than this is not a chart by itself. */
const MAX_PROSE_LINES = 2;

/** Returns each figure that has labels, with them. A picture of one chart is taken whole, since the analysis may see only parts. */
export function chartAreas({ analysis: { primitives, blocks } }: PageText): Box[] {
  const page: Box = [0, 0, primitives.width, primitives.height];
  const size = median(primitives.lines.map((line) => line.size));
  const [figures, others] = partition(blocks, ({ kind }) => kind === 'figure');
  const [prose, labels] = partition(
    others,
    ({ lines }) => lines.length > 0 && (lines.some(isProse) || CAPTION.test(plainText(lines[0]))),
  );
  const withLabels = ({ box }: Boxed): Box => {
    const reach = grow(box, LABEL_REACH * size);
    const near = labels.filter(
      (label) => intersects(reach, label.box) && areaOf(label.box) < MAX_LABEL_SHARE * areaOf(box),
    );
    return boxAround([{ box }, ...near]);
  };
  const areas = mergeNear(figures.map(withLabels), 0).filter(
    (box) =>
      areaOf(box) > MIN_PAGE_SHARE * areaOf(page) &&
      wordsOf(primitives.lines).filter((word) => shareInside(box, word.box) > MIN_SHARE_INSIDE).length >= MIN_LABELS,
  );
  const drawings = [...primitives.graphics, ...primitives.fills].filter(
    (box) => areaOf(box) > (MIN_DRAWING_SIDE * size) ** 2,
  );
  const isOneChart =
    areas.length <= 1 &&
    drawings.length > 0 &&
    primitives.lines.length >= MIN_LABELS &&
    prose.flatMap(({ lines }) => lines).length <= MAX_PROSE_LINES;
  return (isOneChart ? [union([boxAround(blocks), ...drawings])] : areas).map((box) =>
    intersection(grow(box, MARGIN * size), page),
  );
}
