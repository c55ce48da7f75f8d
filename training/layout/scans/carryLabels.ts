// Carries a clean page's labels over to the words that another reading of it found.
import type { PagePrimitives } from '../../../server/core/analysis';
import {
  areaOf,
  centreX,
  centreY,
  grow,
  intersection,
  transformBox,
  transformPoint,
} from '../../../server/core/geometry';
import type { Matrix, Point } from '../../../server/core/geometry';
import { wordsOf, type Word } from '../../../server/core/lines';
import { groupBy, minBy, shareOf, sum } from '../../../server/util/collections';
import type { Example } from '../labels';

type Pair = [from: Point, to: Point];

// Fewer words than this do not fix the page's place.
const MIN_PAIRS = 8;
const MIN_ANCHOR_LENGTH = 3;
// In font sizes: how far each round of the fit lets a word lie from its twin.
const FIT_TOLERANCES = [8, 3, 1, 0.5];
// In font sizes. The boxes of OCR are a little looser than those of the text layer.
const PADDING = 0.1;
// A word takes a label that covers this share of it, and that is this share of all that covers it.
const MIN_COVER = { ofWord: 0.3, ofLabels: 0.85 };
const MIN_LABELLED_SHARE = 0.6;

/** Gives nothing where the two can't be aligned. */
export function carryLabels(clean: Example, primitives: PagePrimitives): Example | undefined {
  const [cleanWords, words] = [wordsOf(clean.primitives.lines), wordsOf(primitives.lines)];
  const matrix = align(cleanWords, words);
  if (!matrix) return undefined;
  const moved = cleanWords.map(({ box, size }, at) => ({
    box: transformBox(matrix, grow(box, PADDING * size)),
    label: clean.labels[at],
  }));
  const labels = words.map(({ box }) => {
    const under = moved
      .map((word) => ({ ...word, area: areaOf(intersection(word.box, box)) }))
      .filter(({ area }) => area > 0);
    const covers = [...groupBy(under, ({ label }) => JSON.stringify(label)).values()].map((same) => ({
      label: same[0].label,
      area: sum(same, ({ area }) => area),
    }));
    const best = minBy(covers, ({ area }) => -area);
    const least = Math.max(MIN_COVER.ofWord * areaOf(box), MIN_COVER.ofLabels * sum(covers, ({ area }) => area));
    return best && best.area >= least ? best.label : null;
  });
  if (shareOf(labels, Boolean) < MIN_LABELLED_SHARE) return undefined;
  const figures = clean.figures?.map(({ region, box }) => ({ region, box: transformBox(matrix, box) }));
  // A scan does not keep the order in which the file drew its text.
  return { ...clean, primitives, labels, figures, order: clean.order === 'file' ? 'unknown' : clean.order };
}

/** Fits a matrix to the words that each page has exactly once. It covers the damage and the product's deskewing together. */
function align(from: readonly Word[], to: readonly Word[]): Matrix | undefined {
  const [sources, targets] = [from, to].map((words) => groupBy(words, ({ text }) => text));
  const centreOf = ({ box }: Word): Point => [centreX(box), centreY(box)];
  let twins = [...sources].flatMap(([text, [source, ...more]]) => {
    const found = targets.get(text) ?? [];
    if (text.length < MIN_ANCHOR_LENGTH || more.length > 0 || found.length !== 1) return [];
    return { pair: [centreOf(source), centreOf(found[0])] satisfies Pair, size: found[0].size };
  });
  for (const tolerance of FIT_TOLERANCES) {
    const matrix = fitAffine(twins.map(({ pair }) => pair));
    twins = twins.filter(({ pair: [source, target], size }) => {
      const [x, y] = transformPoint(matrix, ...source);
      return Math.hypot(x - target[0], y - target[1]) < tolerance * size;
    });
  }
  return twins.length < MIN_PAIRS ? undefined : fitAffine(twins.map(({ pair }) => pair));
}

/** Least squares. Points on one line give a matrix that is not finite. */
function fitAffine(pairs: readonly Pair[]): Matrix {
  const points = pairs.map((pair) => pair.flat());
  const mean = (a: number): number => sum(points, (point) => point[a]) / points.length;
  const means = [0, 1, 2, 3].map(mean);
  const moment = (a: number, b: number): number =>
    sum(points, (point) => (point[a] - means[a]) * (point[b] - means[b]));
  const determinant = moment(0, 0) * moment(1, 1) - moment(0, 1) ** 2;
  const [[a, c, e], [b, d, f]] = [2, 3].map((target) => {
    const byX = (moment(0, target) * moment(1, 1) - moment(1, target) * moment(0, 1)) / determinant;
    const byY = (moment(1, target) * moment(0, 0) - moment(0, target) * moment(0, 1)) / determinant;
    return [byX, byY, means[target] - byX * means[0] - byY * means[1]];
  });
  return [a, b, c, d, e, f];
}
