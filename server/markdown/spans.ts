// A table is written as HTML only if it has a span that says something.
import { gridOf, needsHtml, type Cell } from '../core/block';

/**
 * Returns the table without spans if it needs none, and otherwise as it is. A span is needless if its cell is empty, or if
 * it covers only rows and columns in which no other cell has text. `moved` maps an offset in the old text to the new.
 */
export function withoutNeedlessSpans(rows: Cell[][]): { rows: Cell[][]; moved: (offset: number) => number } {
  const unchanged = { rows, moved: (offset: number) => offset };
  if (!needsHtml({ rows })) return unchanged;
  const grid = gridOf(rows);
  const isFilled = (at: (typeof grid)[0][0]): boolean => !!at && at.cell.text !== '';
  const opensCell = (at: (typeof grid)[0][0]): boolean => isFilled(at) && at!.isOrigin;
  // A row or a column that is wholly blank stays, since it may be there to be filled in.
  const isNeeded = (line: (typeof grid)[0]): boolean => line.some(opensCell) || !line.some(isFilled);
  const columns = grid[0].map((_, x) => x).filter((x) => isNeeded(grid.map((row) => row[x])));
  const kept = grid.filter(isNeeded).map((row) => columns.map((x) => row[x]));
  if (kept.flat().some((at) => isFilled(at) && !at!.isOrigin)) return unchanged;

  const cells = kept.map((row) =>
    row.map((at): Cell => ({ text: '', header: false, ...at?.cell, rowSpan: 1, columnSpan: 1 })),
  );
  const [before, after] = [rows, cells].map(startsOfTexts);
  const moved = (offset: number): number => {
    const at = before.findLastIndex((start) => start <= offset);
    return at < 0 ? offset : offset - before[at] + after[at];
  };
  return { rows: cells, moved };
}

/** Gives the offset of each cell that has text, as `textOf` joins the cells. */
function startsOfTexts(rows: readonly Cell[][]): number[] {
  let next = 0;
  return rows.flat().flatMap(({ text }) => {
    const start = next;
    next += text.length + 1;
    return text === '' ? [] : start;
  });
}
