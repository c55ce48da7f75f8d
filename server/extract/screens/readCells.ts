// Reads the cells of a row with the network, and pools the readings of cells that look the same.
import { groupBy, runsOf } from '../../util/collections';
import { ALPHABET, ASCII, BOX_DRAWING, OTHER } from './alphabet';
import { BLANK, CELL_PIXELS, type CellNetwork, type Patch, type Strip } from './cells';

/** On 0..1. A cell that is read with less probability is flagged, unless something else settles it. */
export const SURE_CELL = 0.9;
// Nearly all code is ASCII, far more than in the training rows. This is taken off the log probability of other characters.
const RARITY = { frame: 0.5, quote: 3.5, other: 2 };
// Two patches are twins up to this squared distance, as a share of their own squares. A twin's weight falls by e with each `scale`.
const TWIN = { maxDistance: 0.04, scale: 0.015 };
// A cell is compared with others unless its reading is this probable, and with those of readings that are this probable for it.
const POOLED = { under: 0.999, rival: 1e-4 };
// A cell is compared with at most this many cells of one reading.
const MAX_COMPARED = 200;
// The network sees two cells to either side, so a longer gap may be shortened to this.
const CONTEXT = 2;

export interface Cell {
  /** One character, or a space. What OCR has read may be longer. */
  text: string;
  /** The probability of `text`. */
  confidence: number;
  /** The next likeliest character. */
  rival?: string;
  /** Its left edge, in pixels. */
  left: number;
  patch: Patch;
  /** The log probability of each character of `ALPHABET`. A blank cell has none. */
  scores?: Float32Array;
}

export const isInked = ({ text }: Cell): boolean => text !== ' ';
export const isKnown = ({ text }: Cell): boolean => text !== OTHER;
export const isSure = (cell: Cell): boolean => isKnown(cell) && cell.confidence >= SURE_CELL;
export const isLikely = (cell: Cell): boolean => isKnown(cell) && cell.confidence > 1 / 2;
export const textOfCells = (cells: readonly Cell[]): string => cells.map(({ text }) => text).join('');

/** The stretches of cells with no space among them. */
export function tokensOf(cells: readonly Cell[]): Cell[][] {
  return runsOf(cells, (token, next) => isInked(token[0]) === isInked(next)).filter(([first]) => isInked(first));
}

const PRIORS = ALPHABET.map((character) => {
  if (` ${ASCII}`.includes(character)) return 0;
  return -RARITY[BOX_DRAWING.includes(character) ? 'frame' : /[‘’“”]/.test(character) ? 'quote' : 'other'];
});

export function readRow(patches: readonly Patch[], { left }: Strip, pitch: number, network: CellNetwork): Cell[] {
  const isNearInk = (column: number): boolean =>
    patches.slice(Math.max(0, column - CONTEXT), column + CONTEXT + 1).some((patch) => patch !== BLANK);
  const columns = [...patches.keys()].filter(isNearInk);
  const read = columns.length > 0 ? network(columns.map((column) => patches[column])) : [];
  const scoresAt = new Map(columns.map((column, at) => [column, read[at]]));
  return patches.map((patch, column) => {
    const cell = { text: ' ', confidence: 1, left: left + column * pitch, patch };
    return patch === BLANK
      ? cell
      : withScores(
          cell,
          scoresAt.get(column)!.map((score, at) => score + PRIORS[at]),
        );
  });
}

/** `scores` are log probabilities, up to a constant. */
export function withScores(cell: Cell, scores: Float32Array): Cell {
  let [best, next] = scores[0] > scores[1] ? [0, 1] : [1, 0];
  for (let at = 2; at < scores.length; at++) {
    if (scores[at] > scores[best]) [best, next] = [at, best];
    else if (scores[at] > scores[next]) next = at;
  }
  const most = scores[best];
  const total = scores.reduce((sum, score) => sum + Math.exp(score - most), 0);
  const normalised = scores.map((score) => score - most - Math.log(total));
  return { ...cell, text: ALPHABET[best], rival: ALPHABET[next], confidence: 1 / total, scores: normalised };
}

/** One screenshot draws a character the same way each time, so a cell takes the mean reading of its twins. */
export function pooled(rows: readonly Cell[][]): Cell[][] {
  const byText = groupBy(
    rows.flat().filter(({ scores, text }) => scores && text !== OTHER),
    ({ text }) => text,
  );
  const pool = (cell: Cell): Cell => {
    const { scores, confidence, patch } = cell;
    if (!scores || confidence >= POOLED.under) return cell;
    const rivals = ALPHABET.filter((_, at) => scores[at] > Math.log(POOLED.rival));
    const totals = scores.slice();
    let weights = 1;
    for (const other of rivals.flatMap((rival) => byText.get(rival)?.slice(0, MAX_COMPARED) ?? [])) {
      const distance = other === cell ? Infinity : distanceBetween(patch, other.patch);
      if (distance > TWIN.maxDistance) continue;
      const weight = Math.exp(-distance / TWIN.scale);
      other.scores!.forEach((score, at) => (totals[at] += weight * score));
      weights += weight;
    }
    return withScores(
      cell,
      totals.map((total) => total / weights),
    );
  };
  return rows.map((row) => row.map(pool));
}

export function distanceBetween({ pixels: a }: Patch, { pixels: b }: Patch): number {
  let [differences, squares] = [0, 1];
  for (let at = 0; at < CELL_PIXELS; at++) {
    differences += (a[at] - b[at]) ** 2;
    squares += a[at] * a[at] + b[at] * b[at];
  }
  return (2 * differences) / squares;
}
