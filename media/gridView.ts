// Draws a table's grid, and finds where a new line fits.
import { centreX, centreY, holdsCentreOf, type PageBox } from '../server/core/geometry';
import type { TableGrid } from '../server/core/page';
import { boxOfGrid, boxOfRange, cellRangesOf, overlap, type Axis, type CellRange } from '../server/api/tableGrid';
import { minBy } from '../server/util/collections';
import { element } from './dom';
import { t } from './host';
import { placeBox } from './pagesPane';

export interface GridLine {
  axis: Axis;
  line: number;
}

function placed(className: string, box: PageBox, data: Record<string, string | number> = {}): HTMLElement {
  const node = element('div', className);
  placeBox(node, box);
  Object.assign(node.dataset, data);
  return node;
}

export function drawGrid(grid: TableGrid, selection: CellRange, chosen: GridLine | undefined): HTMLElement[] {
  const [left, top, right, bottom] = boxOfGrid(grid);
  const cells = cellRangesOf(grid)
    .flat()
    .map((cell) => {
      const node = placed('cell', boxOfRange(grid, cell), { row: cell[0], column: cell[1] });
      node.classList.toggle('header', cell[0] < grid.headerRows);
      node.classList.toggle('chosen', !chosen && overlap(cell, selection));
      return node;
    });
  const lines = (['rows', 'columns'] as const).flatMap((axis) =>
    grid[axis].map((at, line) => {
      const node = placed('line', axis === 'rows' ? [left, at, right, at] : [at, top, at, bottom], { axis, line });
      node.classList.toggle('chosen', chosen?.axis === axis && chosen.line === line);
      return node;
    }),
  );
  const rails = [
    Object.assign(placed('rail', [left, top, right, top], { axis: 'columns' }), {
      title: t('Click to add a column line'),
    }),
    Object.assign(placed('rail', [left, top, left, bottom], { axis: 'rows' }), { title: t('Click to add a row line') }),
  ];
  return [...cells, ...lines, ...rails];
}

/** Returns the middle of the widest gap between the words in a box, or of the box if there is none. */
export function widestGap(words: readonly PageBox[], box: PageBox, axis: Axis): number {
  const [low, high, middleOf] = axis === 'rows' ? [1, 3, centreY] : [0, 2, centreX];
  const inside = words.filter((word) => holdsCentreOf(box, word)).sort((a, b) => a[low] - b[low]);
  let reach = inside.at(0)?.[high] ?? 0;
  const gaps = inside.slice(1).map((word) => {
    const gap = [reach, word[low]];
    reach = Math.max(reach, word[high]);
    return { gap, isBetween: middleOf(word) > gap[0] };
  });
  // The boxes of two lines of text may overlap a little, and a line still fits between them.
  const widest = minBy(
    gaps.filter(({ isBetween }) => isBetween),
    ({ gap }) => gap[0] - gap[1],
  )?.gap;
  return widest ? (widest[0] + widest[1]) / 2 : middleOf(box);
}
