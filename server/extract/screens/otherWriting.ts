// Has OCR read what the cell network does not know: other scripts, and type that is off the grid.
import { SURE_OCR, type OcrEngine } from '../../image/ocr';
import { minBy, runsOf } from '../../util/collections';
import { OTHER } from './alphabet';
import type { Pane, Row } from './pane';
import { isInked, isSure, type Cell } from './readCells';
import { readStrips, type Screen } from './screen';
import { readPart } from './secondReading';

// In columns. A wide character or an editor's hint moves the rest of its row off the grid, so these shifts are tried.
const SHIFTS = [0, 0.2, 0.4, 0.6, 0.8];
// Other writing goes on across this many legible cells. Many Cyrillic and Greek letters look like Latin ones.
const MAX_ISLAND = 4;
// In columns. At the end of a row and after a gap this wide, what nothing can read is a minimap or an icon.
const MIN_STRAY_GAP = 3;
// On 0..1. Under this confidence, OCR has read no writing.
const MIN_CONFIDENCE = 0.5;
// In columns: the margin that the engine gets around the writing.
const PADDING = 0.15;

export const hasOtherWriting = ({ cells }: Row): boolean => cells.some(({ text }) => text === OTHER);

/** Each stretch of other writing becomes one cell. Without an engine, its text is the replacement character. */
export async function withOtherWriting(
  row: Row,
  pane: Pane,
  screen: Screen,
  engine: OcrEngine | undefined,
): Promise<Row> {
  if (!hasOtherWriting(row)) return row;
  const cells = withShiftedEnd(row, pane, screen);
  const others = [...cells.keys()].filter((at) => cells[at].text === OTHER);
  const result = [...cells];
  for (const stretch of runsOf(others, (run, next) => next - run.at(-1)! <= MAX_ISLAND + 1).toReversed()) {
    const isPart = (at: number): boolean =>
      at in cells && isInked(cells[at]) && (!isSure(cells[at]) || /\p{L}/u.test(cells[at].text));
    let [first, last] = [stretch[0], stretch.at(-1)!];
    while (isPart(first - 1)) first--;
    while (isPart(last + 1) && result[last + 1] === cells[last + 1]) last++;
    if (result[last] !== cells[last]) continue;
    const right = cells[last + 1]?.left ?? cells[last].left + pane.grid.pitch;
    const read = engine && (await readBetween(cells[first].left, right, row, pane, screen, engine));
    const isStray =
      !result.slice(last + 1).some(isInked) && first - cells.slice(0, first).findLastIndex(isInked) > MIN_STRAY_GAP;
    const unread = engine && isStray ? { text: ' ', confidence: 1 } : { text: OTHER, confidence: 0 };
    result.splice(first, last - first + 1, {
      ...cells[first],
      rival: undefined,
      scores: undefined,
      ...(read ?? unread),
    });
  }
  return { ...row, cells: result };
}

/** Reads the end of the row again, on the grid on which most of it is legible. */
function withShiftedEnd({ cells, baseline }: Row, { grid }: Pane, screen: Screen): Cell[] {
  const start = cells.findIndex(({ text }) => text === OTHER);
  const count = cells.findLastIndex(isInked) + 2 - start;
  const strips = SHIFTS.map((shift) => ({ left: cells[start].left + shift * grid.pitch, baseline, count }));
  const ends = readStrips(screen, grid, strips).map((read) =>
    read.slice(read.findLastIndex((cell) => !isSure(cell)) + 1),
  );
  const best = minBy(ends, (end) => -end.filter(isInked).reduce((total, { confidence }) => total + confidence, 0))!;
  if (best === ends[0] || !best.some(isInked)) return cells;
  const kept = cells.filter(({ left }, at) => at <= start || left < best[0].left - grid.pitch / 2);
  // Half a cell off the grid, a glyph may look like another, so nothing between the two grids is believed.
  return [...kept.map((cell, at) => (at > start && isInked(cell) ? { ...cell, text: OTHER } : cell)), ...best];
}

async function readBetween(
  left: number,
  right: number,
  { baseline }: Row,
  pane: Pane,
  { raster }: Screen,
  engine: OcrEngine,
): Promise<Pick<Cell, 'text' | 'confidence'> | undefined> {
  const margin = PADDING * pane.grid.pitch;
  const read = await readPart(left - margin, right + margin, baseline, pane, raster, engine);
  const text = read
    .map((character) => character.text)
    .join('')
    .trim();
  const confidences = read.filter((character) => character.text !== ' ').map(({ confidence }) => confidence);
  if (text === '' || Math.max(...confidences) < MIN_CONFIDENCE) return undefined;
  // OCR counts neither spaces nor underscores, and drops letters of a script that it lacks. So only wide characters are believed.
  const isWide = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー、。，：；！？（）]+$/u.test(text);
  const least = Math.min(...confidences);
  return { text, confidence: isWide && least > SURE_OCR ? 1 : Math.min(least, MIN_CONFIDENCE) };
}
