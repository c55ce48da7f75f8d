// Recursive XY-cut: the page is cut into columns where it can be, and into bands where it can't.
// The order that it gives is a feature of the learned one.
import { boxAround, heightOf, leftToRight, topToBottom, widthOf, type Boxed } from '../../core/geometry';
import { minBy, partition, runsOf } from '../../util/collections';

// In body sizes.
const COLUMN = { minWidth: 6, minFigureWidth: 12, minHeight: 1.5 };
const MAX_OVERLAP = 0.25;
const SECTION_GAP = { beforeHeading: 2.2, other: 4.4 };

// The index of a box's left edge and of its top.
const X = 0;
const Y = 1;

type Region = Boxed & { kind: string };

/** `size` is the body's font size. */
export function xyCut<T extends Region>(regions: readonly T[], size: number): T[] {
  if (regions.length <= 1) return [...regions];
  const bands = cut(regions, Y, size);
  const cuts = [sectionsOf(bands, size), columnsOf(regions, size), bands, cut(regions, X, size)];
  const parts = cuts.find(({ length }) => length > 1) ?? aroundWidest(regions);
  return parts.flatMap((part) => xyCut(part, size));
}

/** Cuts at every gap along the axis. */
function cut<T extends Region>(regions: readonly T[], axis: typeof X | typeof Y, size: number): T[][] {
  return runsOf(
    regions.toSorted(axis === X ? leftToRight : topToBottom),
    (run, next) => next.box[axis] < boxAround(run)[axis + 2] - MAX_OVERLAP * size,
  );
}

/** A narrow run of labels, numbers or icons is no column, and belongs to the rows beside it. */
function columnsOf<T extends Region>(regions: readonly T[], size: number): T[][] {
  const fillsColumn = ({ box, kind }: Region): boolean =>
    kind !== 'heading' &&
    kind !== 'formula' &&
    widthOf(box) > (kind === 'figure' ? COLUMN.minFigureWidth : COLUMN.minWidth) * size &&
    heightOf(box) > COLUMN.minHeight * size;
  const columns = runsOf(
    cut(regions, X, size),
    (run, next) => !run.flat().some(fillsColumn) || !next.some(fillsColumn),
  );
  return columns.map((parts) => parts.flat());
}

/** Paragraphs of two columns may end at one height by chance, so bands that share a gutter go back together. */
function sectionsOf<T extends Region>(bands: readonly T[][], size: number): T[][] {
  const hasGutter = (regions: readonly Region[]): boolean => cut(regions, X, size).length > 1;
  const sections = runsOf(bands, (run, next) => {
    const above = run.flat();
    const gap = boxAround(next)[1] - boxAround(above)[3];
    const isHeading = next.length === 1 && next[0].kind === 'heading';
    if (gap > (isHeading ? SECTION_GAP.beforeHeading : SECTION_GAP.other) * size && hasGutter(above)) return false;
    const all = [...above, ...next];
    return hasGutter(all) && (columnsOf(all, size).length > 1 || columnsOf(above, size).length === 1);
  });
  return sections.map((run) => run.flat());
}

/** Where regions interlock, the widest is the likeliest to hide a gutter, so the rest are ordered without it. */
function aroundWidest<T extends Region>(regions: readonly T[]): T[][] {
  const widest = minBy(regions, ({ box }) => -widthOf(box))!;
  const rest = regions.filter((region) => region !== widest);
  const [before, after] = partition(rest, ({ box }) => box[1] < widest.box[1]);
  return [before, [widest], after];
}
