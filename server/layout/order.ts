import { partition, runsOf } from '../util/collections';
import { boxAround, heightOf, leftToRight, topToBottom, widthOf, type Boxed } from '../core/geometry';

// In sizes of the body's font.
const MIN_COLUMN_WIDTH = 6;
const SLACK = 0.25;
const SECTION_GAP = 2.2;

export interface Placed extends Boxed {
  kind: string;
  lines: readonly { size: number }[];
}

/** Cuts the page into columns where it can and into bands where it can't, again and again. */
export function inReadingOrder<T extends Placed>(blocks: readonly T[], size: number): T[] {
  const cut = (items: readonly T[], axis: 0 | 1): T[][] =>
    runsOf(
      items.toSorted(axis === 0 ? leftToRight : topToBottom),
      (run, next) => next.box[axis] < boxAround(run)[axis + 2] - SLACK * size,
    );

  /** A strip of labels, numbers or icons is no column: it belongs to the rows beside it. */
  const isColumn = (items: readonly T[]): boolean =>
    items.some(
      ({ box, kind }) =>
        kind !== 'heading' &&
        kind !== 'formula' &&
        widthOf(box) > (kind === 'figure' ? 2 : 1) * MIN_COLUMN_WIDTH * size &&
        heightOf(box) > 1.5 * size,
    );

  function columnsOf(items: readonly T[]): T[][] {
    const columns = runsOf(cut(items, 0), (run, next) => !isColumn(run.flat()) || !isColumn(next));
    return columns.map((parts) => parts.flat());
  }

  function order(items: readonly T[]): T[] {
    if (items.length <= 1) return [...items];
    const columns = columnsOf(items);
    const bands = cut(items, 1);
    // Paragraphs of two columns may end at one height by chance, so bands that share a gutter go back together.
    const sections = runsOf(bands, (run, next) => {
      const gap = boxAround(next)[1] - boxAround(run.flat())[3];
      const isHeaded = next.length === 1 && /heading|title/.test(next[0].kind);
      if (gap > (isHeaded ? 1 : 2) * SECTION_GAP * size && cut(run.flat(), 0).length > 1) return false;
      const all = [...run.flat(), ...next];
      return cut(all, 0).length > 1 && (columnsOf(all).length > 1 || columnsOf(run.flat()).length === 1);
    }).map((run) => run.flat());
    if (sections.length > 1) return sections.flatMap(order);
    if (columns.length > 1) return columns.flatMap(order);
    if (bands.length > 1) return bands.flatMap(order);
    const strips = cut(items, 0);
    if (strips.length > 1) return strips.flatMap(order);
    // The blocks interlock. The widest is the likeliest to hide a gutter, so the rest are ordered without it.
    const widest = items.reduce((a, b) => (widthOf(b.box) > widthOf(a.box) ? b : a));
    const rest = items.filter((item) => item !== widest);
    const isBefore = (item: T): boolean => item.box[1] < widest.box[1];
    return [...order(rest.filter(isBefore)), widest, ...order(rest.filter((item) => !isBefore(item)))];
  }

  const isFurniture = ({ kind }: T): boolean => kind === 'header' || kind === 'footer';
  const body = blocks.filter((block) => !isFurniture(block));
  const furniture = (kind: string): T[] =>
    cut(
      blocks.filter((block) => block.kind === kind),
      1,
    ).flatMap((row) => row.sort(leftToRight));
  return [...furniture('header'), ...footnotesLast(order(body)), ...furniture('footer')];
}

/** The notes of one column would cut the sentence that goes on in the next. */
export function footnotesLast<T extends Placed>(blocks: readonly T[]): T[] {
  const notes = blocks.filter(({ kind }) => kind === 'footnote');
  if (notes.length === 0) return [...blocks];
  const [, top, , bottom] = boxAround(notes);
  const sizeOf = ({ lines }: T): number => lines.at(0)?.size ?? Infinity;
  // A note that was not known as one is as small as the others.
  const isLow = (block: T): boolean =>
    block.box[1] > bottom || (block.box[1] >= top && sizeOf(block) < 1.08 * Math.max(...notes.map(sizeOf)));
  const [low, high] = partition(blocks, isLow);
  return [...high, ...low];
}
