// Sets the analysis's words in the model's grid, and tests the grid by where they are printed.
import { gridOf, type Cell } from '../core/block';
import { boxAround, centreX, centreY, overlapX, type Box } from '../core/geometry';
import { isUnread, replaceWords, wordsOf, type Line, type Word } from '../core/lines';
import { proseOf, vocabularyOf } from '../core/prose';
import { inRowOrder } from '../core/rows';
import { stylesOf } from '../extract/emphasis';
import { isNumeric } from '../text/patterns';
import { lettersAndDigits } from '../text/similarity';
import { groupBy, median, minBy, sum } from '../util/collections';
import { glyphText } from './evidence';
import { isTrustedInCell, isVerbatim, lookalikeLetters } from './invariant/trust';

// A word that is within this many font sizes of another is in its cell.
const WORD_GAP = 0.7;
// This share of the cells with words may lie in another row or column, as a label does that spans several.
const MAX_MISPLACED = 0.2;
// Of two equal words, the left one comes first, but that counts for little against their heights.
const LEFT_FIRST = 0.01;

/** 0 is across, for columns, and 1 is down, for rows. */
type Axis = 0 | 1;
export const AXES = [0, 1] as const;

/** A cell of the model's, with its first column and row, how many it spans, and the words that are printed in it. */
export interface Slot {
  cell: Cell;
  start: readonly [number, number];
  span: readonly [number, number];
  words: Word[];
  /** The model left out one of its words. */
  lacksWord?: true;
}

/** A band is where most cells of a column or a row start and end, in pixels. */
type Band = { from: number; to: number } | undefined;

/** Gives nothing where a trusted word has no cell, or the words do not stand in the grid's rows and columns. */
export function fillGrid(grid: readonly Cell[][], lines: readonly Line[]): Cell[][] | undefined {
  const rows = slotsOf(grid);
  const slots = rows.flat();
  const rest = matchWords(slots, lines);
  const bands = AXES.map((axis) => bandsOf(slots, axis));
  if (!isInPlace(slots, bands)) return undefined;
  for (const word of rest) {
    const slot = slotBeside(word, slots, lines) ?? slotAt(word.box, slots, bands);
    if (!slot && isTrustedInCell(word)) return undefined;
    slot?.words.push(word);
    if (slot && isTrustedInCell(word)) slot.lacksWord = true;
  }
  const isUnprinted = (row: readonly Slot[]): boolean =>
    row.every(({ words }) => words.length === 0) &&
    row.filter(({ cell }) => lettersAndDigits(cell.text) !== '').length > 1;
  if (rows.some(isUnprinted)) return undefined;
  const isExact = wordsOf(lines).every(isVerbatim);
  return rows.map((row) => row.map((slot) => cellOf(slot, lines, isExact)));
}

export function slotsOf(grid: readonly Cell[][]): Slot[][] {
  const slotOf = (cell: Cell, start: Slot['start']): Slot => ({
    cell,
    start,
    span: [cell.columnSpan, cell.rowSpan],
    words: [],
  });
  return gridOf(grid).map((row, y) => row.flatMap((place, x) => (place?.isOrigin ? slotOf(place.cell, [x, y]) : [])));
}

/** Gives each slot the words that spell its text. Returns the others. */
export function matchWords(slots: readonly Slot[], lines: readonly Line[]): Word[] {
  const free = new Map(wordsOf(lines).map((word) => [word, lookalikeLetters(glyphText(word))]));
  const byInitial = groupBy(free.keys(), (word) => free.get(word)![0]);
  const following = new Map(lines.flatMap(({ words }) => words.map((word, at) => [word, words.at(at + 1)])));
  // These are the centres, in pixels, of the latest words that were found for each column and each row.
  const columnAt: (number | undefined)[] = [];
  const rowAt: (number | undefined)[] = [];

  for (const slot of slots) {
    const parts = slot.cell.text.split(/\s+/).map(lookalikeLetters);
    const text = parts.join('');
    const breaks = new Set(parts.map((_, at) => sum(parts.slice(0, at + 1), ({ length }) => length)));
    /** Follows a line from `first` for as long as it spells the text at `start`, and never ends inside a number. */
    const runFrom = (first: Word, start: number): { words: Word[]; end: number } => {
      const words: Word[] = [];
      let run = { words: [] as Word[], end: start };
      for (let word: Word | undefined = first, end = start; word && free.has(word); word = following.get(word)) {
        if (!text.startsWith(free.get(word)!, end)) break;
        end += free.get(word)!.length;
        words.push(word);
        if (free.get(word) !== '' && (breaks.has(end) || !/\d$/.test(word.text))) run = { words: [...words], end };
      }
      return run;
    };
    const [column, row] = slot.start;
    const distanceOf = ({ box }: Word): number => {
      const previous = slot.words.at(-1)?.box;
      const [x, y] = previous ? [centreX(previous), centreY(previous)] : [columnAt[column], rowAt[row]];
      return (x === undefined ? LEFT_FIRST * box[0] : Math.abs(centreX(box) - x)) + Math.abs(centreY(box) - (y ?? 0));
    };
    for (let at = 0; at < text.length;) {
      const runs = (byInitial.get(text[at]) ?? []).map((word) => runFrom(word, at));
      const end = Math.max(at, ...runs.map((run) => run.end));
      const longest = runs.filter((run) => run.end === end && end > at);
      for (const word of minBy(longest, ({ words }) => distanceOf(words[0]))?.words ?? []) {
        slot.words.push(word);
        free.delete(word);
      }
      at = end > at ? end : [...breaks].find((place) => place > at)!;
    }
    if (slot.words.length === 0) continue;
    if (slot.span[0] === 1) columnAt[column] = centreX(boxAround(slot.words));
    if (slot.span[1] === 1) rowAt[row] = centreY(slot.words[0].box);
  }
  return [...free.keys()];
}

export function bandsOf(slots: readonly Slot[], axis: Axis): Band[] {
  const filled = slots.filter(({ words, span }) => words.length > 0 && span[axis] === 1);
  const bands: Band[] = [];
  for (const [index, group] of groupBy(filled, ({ start }) => start[axis])) {
    const boxes = group.map(({ words }) => boxAround(words));
    bands[index] = { from: median(boxes.map((box) => box[axis])), to: median(boxes.map((box) => box[axis + 2])) };
  }
  return Array.from(bands);
}

/** The distance is in pixels, and negative where the box overlaps the band. */
export function distanceTo(band: Band, box: Box, axis: Axis): number {
  return band ? Math.max(band.from - box[axis + 2], box[axis] - band.to) : Infinity;
}

function isInPlace(slots: readonly Slot[], bands: readonly Band[][]): boolean {
  const filled = slots.filter(({ words }) => words.length > 0);
  const misplaced = filled.filter(({ words, start, span }) =>
    AXES.some((axis) => {
      const overlaps = bands[axis].map((band) => distanceTo(band, boxAround(words), axis) < 0);
      return overlaps.includes(true) && !overlaps.slice(start[axis], start[axis] + span[axis]).includes(true);
    }),
  );
  const rises = (all: readonly Band[]): boolean =>
    all
      .flatMap((band) => band ?? [])
      .every((band, at, known) => at === 0 || band.from + band.to > known[at - 1].from + known[at - 1].to);
  return (
    misplaced.length <= MAX_MISPLACED * filled.length &&
    !misplaced.some(({ cell, span }) => isNumeric(cell.text) && span[0] * span[1] === 1) &&
    rises(bands[1]) &&
    // Columns run the other way in some scripts.
    (rises(bands[0]) || rises(bands[0].toReversed()))
  );
}

function slotBeside(word: Word, slots: readonly Slot[], lines: readonly Line[]): Slot | undefined {
  const { words } = lines.find((line) => line.words.includes(word))!;
  const gapTo = (other: Word): number => -overlapX(word.box, other.box);
  const placed = words.flatMap((other) => {
    const slot = slots.find((one) => one.words.includes(other));
    return slot && gapTo(other) < WORD_GAP * word.size ? { slot, gap: gapTo(other) } : [];
  });
  return minBy(placed, ({ gap }) => gap)?.slot;
}

/** A word that the model skipped needs a row at its height, and either a column over it or an empty cell near it. */
function slotAt(box: Box, slots: readonly Slot[], bands: readonly Band[][]): Slot | undefined {
  const [column, row] = AXES.map((axis) => {
    const distances = bands[axis].map((band) => distanceTo(band, box, axis));
    const distance = Math.min(...distances);
    return { index: distances.indexOf(distance), isOver: distance < 0 };
  });
  const slot = slots.find(({ start, span }) =>
    [column, row].every(({ index }, axis) => index >= start[axis] && index < start[axis] + span[axis]),
  );
  // A column with no words of its own may be anywhere.
  const isPlain = column.isOver || (slot?.words.length === 0 && !bands[0].includes(undefined));
  return row.isOver && isPlain ? slot : undefined;
}

/** A cell is spelt from its words, with their brackets, signs and styles, unless the model may have read it better. */
function cellOf({ cell, words, lacksWord }: Slot, lines: readonly Line[], isExact: boolean): Cell {
  if (words.length === 0)
    return isExact && lettersAndDigits(cell.text) !== '' ? { ...cell, text: '', styles: undefined } : cell;
  if (words.some(isUnread) || (!lacksWord && !words.some((word) => isVerbatim(word) || word.struck))) return cell;
  const inCell = inRowOrder(replaceWords(lines, (word) => (words.includes(word) ? word : [])));
  const text = proseOf(inCell, vocabularyOf(lines));
  return { ...cell, text, styles: stylesOf(text, wordsOf(inCell), lines) };
}
