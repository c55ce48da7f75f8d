// Reads the code and the terminals of a screenshot, character for character.
import type { Box } from '../../core/geometry';
import type { CellDoubt, GridWord } from '../../core/gridWords';
import { lineOf, PLAIN, type Line, type Word } from '../../core/lines';
import type { OcrEngine } from '../../image/ocr';
import { CHANNELS, type Raster } from '../../image/raster';
import { wordBox } from '../words';
import { OTHER } from './alphabet';
import type { CellNetwork } from './cells';
import { backgroundIn, boxOf, findPanes, rowBox } from './findPanes';
import { hasOtherWriting, withOtherWriting } from './otherWriting';
import type { Pane, Row } from './pane';
import { isInked, isSure, textOfCells, tokensOf, type Cell } from './readCells';
import { needsSecondReading, withSecondReadings } from './secondReading';

// A font's size in rises, and its strokes' width in font sizes.
const USUAL = { size: 1.33, weight: 0.08 };
// On 0..1. Guides and cursors leave many blanks a little unsure.
const SURE_BLANK = 0.8;

export interface Listings {
  /** Each of their words has its place in the grid. */
  lines: Line[];
  /** The picture without them and their gutters, for everything else that reads it. */
  rest: Raster;
}

/** It gives nothing for a picture with no listing. The OCR engine is loaded only for what the network is not sure of. */
export async function readListings(
  raster: Raster,
  network: CellNetwork,
  loadOcrEngine: () => Promise<OcrEngine | undefined>,
): Promise<Listings | undefined> {
  const found = findPanes(raster, network);
  if (!found) return undefined;
  const rest = { ...raster, pixels: Uint8Array.from(raster.pixels) };
  const lines: Line[] = [];
  for (const [listing, pane] of found.panes.entries()) {
    const needsOcr = pane.rows.some((row) => hasOtherWriting(row) || row.cells.some(needsSecondReading));
    const engine = needsOcr ? await loadOcrEngine() : undefined;
    const settled = engine ? await withSecondReadings(pane, raster, engine) : pane.rows;
    const rows = await Promise.all(settled.map((row) => withOtherWriting(row, pane, found.screen, engine)));
    lines.push(...linesOf({ ...pane, rows }, listing));
    erase(rest, pane);
  }
  return { lines, rest };
}

function linesOf(pane: Pane, listing: number): Line[] {
  const starts = pane.rows.flatMap(({ cells, isWrapped }) =>
    cells.some(isInked) && !isWrapped ? cells.findIndex(isInked) : [],
  );
  const margin = Math.min(...starts);
  let [line, length] = [-1, 0];
  return pane.rows.flatMap((row, at) => {
    const cells = row.cells.slice(row.isWrapped ? Math.max(0, row.cells.findIndex(isInked)) : margin);
    if (row.isWrapped) length += Number(breaksAtSpace(pane.rows[at - 1], row, pane));
    else [line, length] = [line + 1, 0];
    const words = tokensOf(cells).map((token): GridWord => {
      const column = length + textOfCells(cells.slice(0, cells.indexOf(token[0]))).length;
      const right = cells[cells.indexOf(token.at(-1)!) + 1]?.left ?? token.at(-1)!.left + pane.grid.pitch;
      const doubts = [...doubtsOf(token), ...doubtsBeside(token, cells)];
      if (row.isWrapped && token[0] === cells[0]) doubts.push({ at: 0, length: 1, cause: 'wrapped' });
      return { ...wordOf(token, right, row, pane), place: { listing, line, column }, doubts };
    });
    length += textOfCells(cells).trimEnd().length;
    return words.length > 0 ? lineOf(words) : [];
  });
}

/** An editor wraps a line after a space or a sign, and inside a word only where that fills the row. */
function breaksAtSpace(above: Row, row: Row, { rows }: Pane): boolean {
  const endOf = ({ cells }: Row): number => cells.findLastIndex(isInked);
  const [before, after] = [above, row].map(({ cells }) => textOfCells(cells).trim());
  const isFilled = rows.filter((other) => endOf(other) >= endOf(above)).every((other) => endOf(other) === endOf(above));
  return !/[([./_-]$/.test(before) && !/^[)\].,;]/.test(after) && !(isFilled && !before.includes(' '));
}

function doubtsOf(token: readonly Cell[]): CellDoubt[] {
  return token.flatMap((cell, index) => {
    if (isSure(cell)) return [];
    const place = { at: textOfCells(token.slice(0, index)).length, length: cell.text.length };
    return cell.text === OTHER
      ? { ...place, cause: 'unread' }
      : { ...place, cause: 'unsure', rival: cell.rival === OTHER ? undefined : cell.rival };
  });
}

/** A blank beside a word may hold a small mark, which a cursor or a selection has hidden. */
function doubtsBeside(token: readonly Cell[], cells: readonly Cell[]): CellDoubt[] {
  const [first, last] = [token[0], token.at(-1)!].map((cell) => cells.indexOf(cell));
  const isDoubtful = (at: number): boolean =>
    at in cells && cells[at].confidence < SURE_BLANK && cells[at].rival !== OTHER;
  const doubt = (at: number, blank: number): CellDoubt => ({
    at,
    length: 1,
    cause: 'missing',
    rival: cells[blank].rival,
  });
  // A blank between two words is flagged at the first.
  const opens = isDoubtful(first - 1) && !(first - 2 in cells && isInked(cells[first - 2]));
  return [
    ...(opens ? [doubt(0, first - 1)] : []),
    ...(isDoubtful(last + 1) ? [doubt(textOfCells(token).length - 1, last + 1)] : []),
  ];
}

function wordOf(token: readonly Cell[], right: number, { baseline }: Row, { grid }: Pane): Word {
  const size = USUAL.size * grid.rise;
  const box = wordBox(token[0].left, right, baseline, size);
  // Its doubts are those of single characters, which no other reader could settle.
  return {
    ...PLAIN,
    monospace: true,
    text: textOfCells(token),
    box,
    baseline,
    size,
    source: 'line-reader',
    confidence: 1,
    weight: USUAL.weight,
  };
}

/** An editor's pane is cleared up to its right wall, which takes the minimap too. Its notes between the rows stay. */
function erase(raster: Raster, pane: Pane): void {
  const { grid, rows, gutter } = pane;
  const box = boxOf(pane);
  const colour = backgroundIn(raster, box);
  const [left, right] = [box[0] - grid.pitch / 2, gutter ? Math.max(box[2], grid.walls[1]) : box[2] + grid.pitch / 2];
  for (const { baseline } of rows) {
    const own = rowBox(pane, baseline, left, right);
    const slack = Math.max(0, grid.leading + 1 - (own[3] - own[1])) / 2;
    fill(raster, [left, own[1] - slack, right, own[3] + slack], colour);
  }
}

function fill({ width, height, pixels }: Raster, [left, top, right, bottom]: Box, colour: readonly number[]): void {
  for (let y = Math.max(0, Math.floor(top)); y < Math.min(height, bottom); y++)
    for (let x = Math.max(0, Math.floor(left)); x < Math.min(width, right); x++)
      for (let channel = 0; channel < CHANNELS; channel++)
        pixels[(y * width + x) * CHANNELS + channel] = colour[channel];
}
