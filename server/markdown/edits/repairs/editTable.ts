// Repairs that rebuild a table from a grid. None of them needs the page model.
import { Failure } from '../../../util/failure';
import { displayedBox } from '../../../core/frame';
import { holdsCentreOf, overlapY, shareInside, heightOf, union } from '../../../core/geometry';
import { isLeftover, type Page, type Region, type TableGrid } from '../../../core/page';
import { boxOfGrid, boxOfRange, cellRangesOf, isSoundGrid, type CellRange } from '../../../api/tableGrid';
import { minBy, partition } from '../../../util/collections';
import { styledTextIn } from '../../readBack';
import type { Snapshot, SourceMap } from '../sourceMap';
import { bodyOf, isProse, plainBody, type Body } from './body';
import { cellsOf, withCells } from './cells';
import { ascending, gridFor, uprightBoxOf } from './findGrid';
import { pourCells, type Source } from './pourCells';
import { regionOf, replaceRegions } from './replace';
import { keyOf, tokensIn, tokensInside, type PrintedPage } from './tokens';

/** The grid takes in a paragraph or a table that has more than this share of its area inside it. */
const MIN_SHARE_TAKEN = 0.5;
/** A region that has this share of the table's area lies around it. */
const MIN_SHARE_AROUND = 0.9;
/** Two parts of a table lie side by side if they share more than this much of the shorter one's height. */
const MIN_SHARE_BESIDE = 0.5;
/** A cell's text keeps no comment and no picture. */
const NOT_FOR_CELLS = /<!--|!\[|<img/;

export interface TableTools {
  printed: PrintedPage;
  /** The setting asks for HTML. */
  isHtml: boolean;
}

/** Makes a table of a region, on the grid that `change` makes of its present one. */
export function editTable(
  map: SourceMap,
  id: string,
  change: (grid: TableGrid) => TableGrid,
  tools: TableTools,
): Snapshot {
  const { page, region } = regionOf(map, id);
  return rebuild(map, page, [region], change(gridFor(map.current(region), tools.printed)), tools);
}

/** Makes one table of regions of one page, of which at least one is a table. Each other region becomes a row or a column. */
export function mergeTables(map: SourceMap, page: Page, regions: readonly Region[], tools: TableTools): Snapshot {
  const grids = regions.map((region): TableGrid => {
    if (region.kind === 'table') return gridFor(map.current(region), tools.printed);
    const [left, top, right, bottom] = uprightBoxOf(region, tools.printed);
    return { columns: [left, right], rows: [top, bottom], headerRows: 1, spans: [] };
  });
  const [first, second] = grids.map(boxOfGrid);
  const isBeside = overlapY(first, second) > MIN_SHARE_BESIDE * Math.min(heightOf(first), heightOf(second));
  const [along, across] = isBeside ? (['columns', 'rows'] as const) : (['rows', 'columns'] as const);
  const sorted = grids.toSorted((a, b) => a[along][0] - b[along][0]);
  const finest = minBy(grids, (grid) => -grid[across].length)![across];

  const lines: number[] = [];
  const spans: CellRange[] = [];
  for (const grid of sorted) {
    const start = (grid[along][0] + (lines.pop() ?? grid[along][0])) / 2;
    const side = isBeside ? 1 : 0;
    if (grid[across].length === finest.length)
      spans.push(...grid.spans.map((span) => span.with(side, span[side] + lines.length) as CellRange));
    lines.push(start, ...grid[along].slice(1));
  }
  const all = grids.flatMap((grid) => grid[across]);
  const shared = finest.with(0, Math.min(...all)).with(-1, Math.max(...all));
  const grid = { ...sorted[0], [along]: ascending(lines), [across]: shared, spans };
  return rebuild(map, page, regions, grid, tools);
}

function rebuild(map: SourceMap, page: Page, chosen: readonly Region[], grid: TableGrid, tools: TableTools): Snapshot {
  if (!isSoundGrid(grid)) throw new Failure('usage', "the table's lines must ascend, and its cells must not overlap");
  const { printed } = tools;
  const outer = boxOfGrid(grid);
  const others = page.regions.filter((region) => !chosen.includes(region) && !isLeftover(region));
  const isTaken = (region: Region): boolean =>
    (region.kind === 'table' || isProse(region.kind)) &&
    map.slice(map.extentOf(region)) !== '' &&
    shareInside(outer, uprightBoxOf(region, printed)) > MIN_SHARE_TAKEN;
  const gone = [...chosen, ...others.filter(isTaken)];
  const own = gone.map((region) => uprightBoxOf(region, printed));
  const [around, beside] = partition(
    others.filter((region) => !gone.includes(region)),
    (region) => shareInside(uprightBoxOf(region, printed), own[0]) > MIN_SHARE_AROUND,
  );
  const foreign = beside.map((region) => uprightBoxOf(region, printed));
  // A picture around the table has none of its words. Any other region there may have those that the table lacks.
  const addsMissed = around.every(({ kind }) => kind === 'figure');
  // Text that lies outside a grid which has shrunk goes to the nearest cell, so the table's box still holds it.
  const reach = union([outer, ...own]);
  const tokens = tokensInside(printed.tokens, reach).filter(
    ({ box }) => !foreign.some((one) => holdsCentreOf(one, box)),
  );

  const current = gone.map((region) => map.current(region));
  const cells = pourCells(
    current.flatMap((region) => sourcesOf(region, printed)),
    tokens,
    grid,
    addsMissed,
  );
  const table = withCells(current, cells, tools.isHtml || grid.headerRows !== 1);
  const box = union([displayedBox(printed, outer), ...gone.map((region) => region.box)]);
  return replaceRegions(map, page, gone, [{ ...table, box, grid }]);
}

function sourcesOf(region: Region, printed: PrintedPage): Source[] {
  const parsed =
    region.reader === 'user'
      ? new Set(tokensIn((region.original ?? '').replace(/<[^>]*>/g, ' ')).map(keyOf))
      : undefined;
  if (region.kind !== 'table' || region.markdown === '')
    return [{ body: typedBodyOf(region), box: uprightBoxOf(region, printed), parsed }];
  const grid = gridFor(region, printed);
  const ranges = cellRangesOf(grid);
  return cellsOf(region).flatMap((row, y) =>
    row.map((body, at) => ({
      body,
      box: boxOfRange(grid, ranges[y][at] ?? [y, 0, 1, grid.columns.length - 1]),
      parsed,
    })),
  );
}

/** The LaTeX of a formula is not what is printed, so its table is made of the page's words alone. */
function typedBodyOf(region: Region): Body {
  const isDrawn = region.kind === 'formula' || region.kind === 'figure';
  if (region.reader === 'user' && (isDrawn || NOT_FOR_CELLS.test(region.markdown)))
    throw new Failure('usage', 'a table would lose what you typed here; use Read as Table, which asks first');
  if (isDrawn) return plainBody('');
  const body = bodyOf(region);
  return body.isMarkdown && region.kind !== 'code'
    ? { ...plainBody(''), ...styledTextIn(body.text) }
    : { ...body, isMarkdown: undefined };
}

/** Cuts a table above the row `row`. The second part has the id `id`. */
export function splitTable(table: Region, row: number, id: string, { printed, isHtml }: TableTools): Region[] {
  const grid = gridFor(table, printed);
  if (!(row > 0 && row < grid.rows.length - 1)) throw new Failure('usage', 'a table is split between two of its rows');
  if (grid.spans.some(([top, , down]) => top < row && top + down > row))
    throw new Failure('usage', 'a cell spans these two rows; split that cell first');
  const cells = cellsOf(table);
  const part = (from: number, to: number, headerRows: number): Region => {
    const spans = grid.spans.filter(([top]) => top >= from && top < to);
    const own = {
      ...grid,
      rows: grid.rows.slice(from, to + 1),
      headerRows,
      spans: spans.map((span) => span.with(0, span[0] - from) as CellRange),
    };
    const rows = cells.slice(from, to).map((one, y) => one.map((cell) => ({ ...cell, header: y < headerRows })));
    const source = from === 0 ? table : { ...table, id, continues: undefined };
    const box = displayedBox(printed, boxOfGrid(own));
    return { ...withCells([source], rows, isHtml || headerRows !== 1), box, grid: own };
  };
  return [part(0, row, Math.min(row, grid.headerRows)), part(row, cells.length, 1)];
}
