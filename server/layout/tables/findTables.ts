import { clusters, runsOf, shareOf, sum } from '../../util/collections';
import {
  areaOf,
  boxAround,
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  mergeNear,
  onOneLine,
  overlapX,
  overlapY,
  shareInside,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import {
  countWords,
  isMarker,
  isProse,
  isUnread,
  lineOf,
  plainText,
  wordsOf,
  type Line,
  type Word,
} from '../../core/lines';
import type { PagePrimitives } from '../../core/analysis';
import { hasLeader, isInlineMaths } from '../../text/text';
import { CAPTION, isNumeric, TABLE_CAPTION } from '../../text/patterns';
import { rowsOf } from '../../core/rows';
import { isExact } from '../../core/style';
import { buildGrid, type Grid } from './grid';
import type { Ruling } from './ruling';

export interface Table extends Grid {
  box: Box;
  lines: Line[];
}

// In sizes of the running text.
const MIN_HEADING_SIZE = 1.25;

const linesIn = (box: Box, lines: readonly Line[]): Line[] => lines.filter((line) => holdsCentreOf(box, line.box));

/** Columns may be set closer than the words of two fragments are. */
function splitCells(line: Line): Line[] {
  const isApart = (last: Word, next: Word): boolean => {
    const gap = (next.box[0] - last.box[2]) / line.size;
    return (
      !next.monospace &&
      isExact(line) &&
      gap > ([last, next].every(({ text }) => isNumeric(text) || text.length === 1) ? 0.5 : 0.75)
    );
  };
  return line.angle === undefined && !isProse(line)
    ? runsOf(line.words, (run, next) => !isApart(run[run.length - 1], next)).map((words) => lineOf(words))
    : [line];
}

export function tableIn(box: Box, all: readonly Line[], ruling: Ruling, size: number): Table {
  const lines = linesIn(box, all);
  const own = lines.length > 0 ? Math.min(size, ...lines.map((line) => Math.max(0.6 * size, line.size))) : size;
  return { box, lines, ...buildGrid(box, lines.flatMap(splitCells), ruling, own) };
}

/** Tables that rules or shaded rows mark out. */
export function findRuledTables(
  primitives: PagePrimitives,
  lines: readonly Line[],
  ruling: Ruling,
  size: number,
): Table[] {
  const long = ruling.across.filter((rule) => widthOf(rule) > 5 * size);
  const stacks = clusters(long, (a, b) => Math.abs(a[0] - b[0]) < 0.6 * size && Math.abs(a[2] - b[2]) < 0.6 * size);
  const boxes = stacks.flatMap((stack) =>
    runsOf(
      stack.sort((a, b) => a[1] - b[1]),
      (run, next) => isTableBand(run[run.length - 1], next, run.length > 1 || stack.length > 2),
    )
      .filter((run) => run.length >= 2)
      .map(union),
  );
  const ruled = mergeNear(
    boxes.filter((box) => !boxes.some((other) => other !== box && isFrameOf(box, other))),
    0.3 * size,
  );
  return ruled
    .map(withOpenRows)
    .map((box) => tableIn(box, lines, ruling, size))
    .filter(isTable);

  function isFrameOf(outer: Box, inner: Box): boolean {
    const rulesOf = (box: Box): number =>
      long.filter((rule) => shareInside(grow(box, 2), rule) > 0.9 && widthOf(rule) > widthOf(box) - 2 * size).length;
    return shareInside(grow(outer, -size / 2), inner) > 0.99 && rulesOf(outer) <= 3 && rulesOf(inner) >= 3;
  }

  function isTableBand(upper: Box, lower: Box, isOneOfMany: boolean): boolean {
    const band: Box = [upper[0], upper[3], upper[2], lower[1]];
    const inside = linesIn(band, lines);
    const posts = ruling.down.filter(
      (rule) =>
        overlapY(rule, band) > 0.8 * heightOf(band) && centreX(rule) > band[0] - size && centreX(rule) < band[2] + size,
    );
    const innerPosts = posts.filter((rule) => centreX(rule) > band[0] + size && centreX(rule) < band[2] - size);
    const rows = rowsOf(inside);
    if (inside.length === 0) return posts.length > 0 || heightOf(band) < 0.8 * size;
    if (innerPosts.length > 0 && (innerPosts.length > 1 || posts.length > 2 || rows.length < 25)) return true;
    if (
      inside.some(({ box }) => box[0] < band[0] - size || box[2] > band[2] + size) ||
      inside.some((line) => CAPTION.test(plainText(line)) && line.box[0] < centreX(band))
    )
      return false;
    // A heading between two tables.
    if (posts.length === 0 && inside.every((line) => line.size > MIN_HEADING_SIZE * size)) return false;
    const tops = [band[1], ...rows.map((row) => boxAround(row)[3])];
    if ([...rows.map((row) => boxAround(row)[1]), band[3]].some((y, index) => y - tops[index] > 3.5 * size))
      return false;
    // Blank paper on one side only lies between two tables.
    const margins = [boxAround(inside)[1] - band[1], band[3] - boxAround(inside)[3]];
    if (posts.length === 0 && Math.max(...margins) > Math.max(2.2 * size, 3 * Math.min(...margins))) return false;
    const wide = inside.filter((line) => isProse(line) && widthOf(line.box) > 0.75 * widthOf(band));
    if (rows.length <= 1) return wide.length === 0 || posts.length > 0 || heightOf(band) < 2.2 * size;
    const labelled = rows.filter((row) => row.length > 1 && countWords(row[0]) <= 3 && !isMarker(row[0]));
    if (isOneOfMany && labelled.length >= Math.max(2, 0.4 * rows.length)) return true;
    return (
      wide.length < 2 &&
      (shareOf(inside, isProse) < 0.4 || (isOneOfMany && rows.length <= 8 && rows.some((row) => row.length > 1)))
    );
  }

  /** The first or last row may have no rule on its outer side. */
  function withOpenRows(inner: Box): Box {
    const posts = ruling.down.filter(
      (rule) => intersects(grow(inner, -size), rule) && heightOf(rule) < 2.5 * heightOf(inner),
    );
    let box = union([inner, ...posts]);
    const cells = linesIn(box, lines);
    const fits = (row: Line[]): boolean =>
      row.length >= 2 &&
      row.every(
        (line) =>
          !isProse(line) &&
          !CAPTION.test(plainText(line)) &&
          shareInside([box[0] - size, -Infinity, box[2] + size, Infinity], line.box) > 0.99 &&
          cells.some((cell) => overlapX(cell.box, line.box) > 0),
      ) &&
      row.length >= 0.5 * Math.max(...rowsOf(cells).map((other) => other.length));
    const rows = rowsOf(lines.filter((line) => overlapX(line.box, box) > 0 && !cells.includes(line)));
    const [above, below] = [
      rows.filter((row) => centreY(row[0].box) < box[1]).reverse(),
      rows.filter((row) => centreY(row[0].box) > box[3]),
    ];
    for (const side of [above, below]) {
      for (const row of side) {
        if (
          overlapY(boxAround(row), box) < -1.1 * size ||
          !fits(row) ||
          ruled.some((other) => other !== inner && holdsCentreOf(other, row[0].box))
        )
          break;
        box = union([box, boxAround(row)]);
      }
    }
    return box;
  }

  function isTable(table: Table): boolean {
    const { box, rows, columnCount, filled } = table;
    if (rows.length < 2 || table.lines.length < 3 || isChart(table)) return false;
    const rules = long.filter((rule) => shareInside(grow(box, size), rule) > 0.9).length;
    if (columnCount === 1)
      return (
        rows.length >= 4 &&
        (rules >= 3 ||
          lines.some((line) => TABLE_CAPTION.test(plainText(line)) && Math.abs(box[1] - line.box[3]) < 3 * size)) &&
        filled > 0.9 &&
        table.lines.length < 2 * rows.length
      );
    const pairs = rowsOf(table.lines).filter((row) => row.length > 1).length;
    if (!rows.some((row) => row.filter(({ text }) => text !== '').length > 1) && !wordsOf(table.lines).some(isUnread))
      return false;
    if (
      pairs <
        (primitives.rules.across.some((rule) => intersects(grow(box, 2), rule) && widthOf(rule) > widthOf(box) / 2)
          ? 1
          : 3) &&
      rows.length < 4
    )
      return false;
    if (
      primitives.graphics.filter((mark) => holdsCentreOf(box, mark)).length > 20 + 3 * table.lines.length &&
      filled < 0.8
    )
      return false;
    const hasHead =
      shareOf(rows[0], ({ text }) => text !== '') >= 0.5 || table.lines.some((line) => line.words[0].text === '');
    return (
      (filled > 0.5 || (hasHead && filled > 0.12)) &&
      (rules >= 3 || (shareOf(table.lines, isProse) < 0.3 && rows.length >= 3 && !isMarkedList(table.lines)))
    );
  }

  function isChart({ box, lines: own }: Table): boolean {
    const drawn = primitives.graphics.filter(
      (mark) =>
        holdsCentreOf(box, mark) &&
        Math.min(widthOf(mark), heightOf(mark)) > 2 * size &&
        !own.some((line) => holdsCentreOf(mark, line.box) && areaOf(mark) > 0.8 * areaOf(box)),
    );
    const bars = primitives.fills.filter(
      (fill) =>
        holdsCentreOf(box, fill) &&
        areaOf(fill) < 0.8 * areaOf(box) &&
        sum(linesIn(fill, own), (line) => areaOf(line.box)) < 0.1 * areaOf(fill) &&
        heightOf(fill) > 1.5 * size,
    );
    // A chart's numbers stand level with its gridlines, where a table's stand between them.
    const ticks = lines.filter(
      (line) =>
        isNumeric(plainText(line)) &&
        overlapX(grow(box, 2 * size), line.box) > 0 &&
        long.some(
          (rule) =>
            intersects(box, rule) &&
            Math.abs(centreY(rule) - centreY(line.box)) < 0.25 * line.size &&
            overlapX(rule, line.box) < 0,
        ),
    );
    // A fill's curved edge, such as a pie's, leaves many scraps of ink, and a cell's straight one leaves none.
    const isPie =
      sum(bars, areaOf) > 0.2 * areaOf(box) &&
      primitives.graphics.filter((mark) => holdsCentreOf(box, mark)).length > 3 * own.length;
    return (
      isPie ||
      ticks.length >= 3 ||
      sum(drawn, areaOf) > 0.2 * areaOf(box) ||
      (bars.length >= 2 &&
        sum(bars, areaOf) > 0.08 * areaOf(box) &&
        sum(own, (line) => areaOf(line.box)) < 0.07 * areaOf(box)) ||
      (own.some(({ angle }) => angle !== undefined) && own.length < 12)
    );
  }
}

function isMarkedList(lines: readonly Line[]): boolean {
  const rows = rowsOf(lines).filter((row) => row.length > 1);
  return shareOf(rows, (row) => row.length === 2 && isMarker(row[0]) && !isNumeric(plainText(row[1]))) > 0.6;
}

/** Tables that only the alignment of short texts shows. */
export function findUnruledTables(lines: readonly Line[], ruling: Ruling, size: number): Table[] {
  const prose = lines.filter(isProse);
  const isInParagraph = (line: Line): boolean =>
    prose.some(
      (other) =>
        other !== line &&
        Math.abs(other.box[0] - line.box[0]) < 0.3 * size &&
        other.box[1] < line.box[1] &&
        overlapY(other.box, line.box) > -0.5 * size &&
        widthOf(other.box) > 14 * size,
    );
  const short = lines.filter(
    (line) => line.angle === undefined && countWords(line) < 8 && !isInParagraph(line) && !hasLeader(plainText(line)),
  );
  const rows = rowsOf(short)
    .flatMap((row) =>
      runsOf(
        row,
        (run, next) =>
          !prose.some(
            (line) =>
              !short.includes(line) &&
              onOneLine(line.box, next.box) &&
              line.box[0] > run[0].box[0] &&
              line.box[0] < next.box[0],
          ),
      ),
    )
    .filter((row) => row.length >= 2);
  const follows = (upper: Line[], lower: Line[]): boolean => {
    const [a, b] = [boxAround(upper), boxAround(lower)];
    if (overlapY(a, b) < -2.6 * size || overlapX(a, b) < 0) return false;
    const between = linesIn(
      [Math.max(a[0], b[0]), Math.min(a[3], b[3]), Math.min(a[2], b[2]), Math.max(a[1], b[1])],
      lines,
    );
    const aligned = upper.filter((cell) => lower.filter((other) => overlapX(cell.box, other.box) > 0).length >= 1);
    return !between.some(isProse) && aligned.length >= Math.max(2, 0.5 * Math.min(upper.length, lower.length));
  };

  const boxes = clusters(rows, follows)
    .filter(looksTabular)
    .map((group) => withHeadings(boxAround(group.flat()), group));
  return mergeNear(boxes, 0)
    .map((box) => tableIn(grow(box, 2), lines, ruling, size))
    .filter(
      ({ rows: cells, columnCount, filled, lines: own }) =>
        cells.length >= (hasHeadRule(own) ? 2 : 3) && columnCount >= 2 && filled > 0.55 && shareOf(own, isProse) < 0.25,
    );

  /** A rule under the first row, about as wide as the rows. */
  function hasHeadRule(cells: readonly Line[]): boolean {
    const [head, ...body] = rowsOf(cells).map(boxAround);
    const box = boxAround(cells);
    const isAsWide = (rule: Box): boolean =>
      overlapX(rule, box) > 0.9 * widthOf(box) && widthOf(rule) < widthOf(box) + 4 * size;
    return (
      body.length > 0 &&
      ruling.across.some((rule) => isAsWide(rule) && centreY(rule) > centreY(head) && centreY(rule) < centreY(body[0]))
    );
  }

  function looksTabular(group: Line[][]): boolean {
    const cells = group.flat();
    const widest = Math.max(...group.map((row) => row.length));
    const lasts = group.map((row) => plainText(row[row.length - 1]));
    const isRising =
      lasts.every((text) => /^(\d+|[ivx]+)$/.test(text)) &&
      lasts.every((text, index) => !(Number(text) < Number(lasts[index - 1])));
    const isContents =
      isRising &&
      group.every(
        (row) => row.filter((cell) => !isMarker(cell) && !isNumeric(plainText(cell))).length <= 2 && row.length <= 3,
      ) &&
      shareOf(group, (row) => row.some((cell) => countWords(cell) >= 1)) > 0.8;
    if (hasHeadRule(group.flat()) && !isContents && !isMarkedList(cells)) return true;
    if (group.length < 3 || isContents || shareOf(cells, (cell) => isInlineMaths(plainText(cell))) > 0.5) return false;
    const width = shareOf(
      group,
      (row) => row.length - Number(isMarker(row[0]) && !/^\d+$/.test(plainText(row[0]))) >= 3,
    );
    if (width >= 0.5)
      return (
        widest >= 3 &&
        (shareOf(cells, (cell) => isNumeric(plainText(cell))) > 0.15 ||
          shareOf(cells, (cell) => countWords(cell) <= 3) > 0.8)
      );
    return (
      group.length >= 4 &&
      !isMarkedList(cells) &&
      shareOf(lasts, isNumeric) >= 0.7 &&
      shareOf(lasts, (text) => /^\(.*\)$/.test(text)) < 0.5
    );
  }

  /** A heading over some of the columns, or the last line of a wrapped cell, stands alone in its row. */
  function withHeadings(box: Box, group: Line[][]): Box {
    const firstColumn = Math.min(...group.map((row) => row[1].box[0]));
    const near = lines.filter(
      (line) =>
        !isProse(line) &&
        overlapY(line.box, box) > -0.8 * size &&
        line.box[2] < box[2] + size &&
        !CAPTION.test(plainText(line)),
    );
    const isHeading = (line: Line): boolean =>
      line.box[1] < box[1] && line.box[0] > firstColumn - size && line.size < 1.1 * group[0][0].size;
    const isWrapped = (line: Line): boolean =>
      line.box[3] > box[3] &&
      line.box[0] > box[0] - size &&
      /^\p{Ll}/u.test(plainText(line)) &&
      overlapY(line.box, box) > -0.4 * size;
    return union([box, ...near.filter((line) => isHeading(line) || isWrapped(line)).map((line) => line.box)]);
  }
}
