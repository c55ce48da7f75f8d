// Has OCR settle the cells that the network is not sure of. It knows more fonts, though it can't count or tell look-alikes apart.
import { centreX, centreY, heightOf, widthOf } from '../../core/geometry';
import { type OcrEngine, type ReadCharacter } from '../../image/ocr';
import type { Raster } from '../../image/raster';
import { minBy } from '../../util/collections';
import { ALPHABET, OTHER } from './alphabet';
import { rowBox } from './findPanes';
import type { Pane, Row } from './pane';
import { isInked, isSure, withScores, type Cell } from './readCells';

// OCR is no judge between two characters of one of these sets.
const LOOKALIKES = ['0Oo', '1lI|│!', '\'`‘’"“”', '-─_', '.,'];
// What OCR's reading adds to a character's log probability.
const WEIGHT = 4;
// On 0..1. OCR is often fairly sure of a wrong letter in place of a sign.
const MIN_CONFIDENCE = 0.98;
// In columns: how much of the row OCR sees on either side of a cell, and how far from the cell's centre it may place the character.
const REACH = { context: 5, place: 0.5 };
// A listing with more doubtful cells is too poor a picture for OCR to save.
const MAX_READINGS = 60;

export function needsSecondReading(cell: Cell): boolean {
  const { text, rival = ' ' } = cell;
  if (isSure(cell) || text === OTHER || text === ' ' || rival === ' ') return false;
  return !LOOKALIKES.some((set) => set.includes(text) && set.includes(rival));
}

/** Reads a part of a row, and gives each character's centre in pixels. */
export async function readPart(
  left: number,
  right: number,
  baseline: number,
  pane: Pane,
  raster: Raster,
  engine: OcrEngine,
): Promise<(ReadCharacter & { x: number })[]> {
  const box = rowBox(pane, baseline, left, right);
  const read = await engine.read(raster, {
    x: centreX(box),
    y: centreY(box),
    length: widthOf(box),
    height: heightOf(box),
    angle: 0,
  });
  return read.map((character) => ({ ...character, x: left + character.place * widthOf(box) }));
}

export async function withSecondReadings(pane: Pane, raster: Raster, engine: OcrEngine): Promise<Row[]> {
  const { pitch } = pane.grid;
  const asked = new Set(pane.rows.flatMap(({ cells }) => cells.filter(needsSecondReading)).slice(0, MAX_READINGS));
  const settle = async (cell: Cell, { cells, baseline }: Row): Promise<Cell> => {
    if (!asked.has(cell)) return cell;
    const around = cells.filter((other) => isInked(other) && Math.abs(other.left - cell.left) < REACH.context * pitch);
    const read = await readPart(around[0].left, around.at(-1)!.left + pitch, baseline, pane, raster, engine);
    const distanceOf = ({ x }: { x: number }): number => Math.abs((x - cell.left) / pitch - 1 / 2);
    const nearest = minBy(
      read.filter(({ text }) => text !== ' '),
      distanceOf,
    );
    if (!nearest || distanceOf(nearest) > REACH.place || nearest.confidence < MIN_CONFIDENCE) return cell;
    const favoured = LOOKALIKES.find((set) => set.includes(nearest.text)) ?? nearest.text;
    return withScores(
      cell,
      cell.scores!.map((score, at) => score + (favoured.includes(ALPHABET[at]) ? WEIGHT : 0)),
    );
  };
  return Promise.all(
    pane.rows.map(async (row) => ({ ...row, cells: await Promise.all(row.cells.map((cell) => settle(cell, row))) })),
  );
}
