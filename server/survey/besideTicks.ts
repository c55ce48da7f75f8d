// The line reader takes a checkbox for a letter, or runs it into its label.
import { median } from '../document/collections';
import { ASCENT, DESCENT } from '../document/drawing';
import { centreX, centreY, heightOf, intersects, onOneLine, type Box } from '../document/geometry';
import { lineOf, wordsOf, type Line, type Word } from '../document/lines';
import { CHANNELS, type Raster } from '../document/raster';
import { Ink } from './ink/ink';
import { wholePixels } from './ink/patch';
import { readStrip, stripAround, type Reading } from './readLines';

// Pixels around a box that its blur reaches.
const BLUR = 2;
// In font sizes. A tick's tail passes above the small letters, or leaves less ink among them than a letter does.
const X_HEIGHT = 0.5;
const MIN_LETTER = 0.3;

/** Reads again, with the boxes painted out, the words from pixels that lie over any. */
export async function rereadBesideTicks(
  lines: Line[],
  ticks: readonly Box[],
  loadReading: () => Promise<Reading | undefined>,
): Promise<Line[]> {
  const ticksIn = ({ box, witness }: Word): Box[] =>
    witness === 'line-reader' ? ticks.filter((tick) => intersects(tick, box) && onOneLine(tick, box)) : [];
  const level = lines.filter(({ angle }) => angle === undefined);
  const spoilt = wordsOf(level).filter((word) => ticksIn(word).length > 0);
  const whole = spoilt.length > 0 && (await loadReading());
  if (!whole) return lines;

  const raster = paintedOut(ticks, whole);
  const reading = { ...whole, raster, ink: new Ink(raster) };
  const mended = new Map<Word, Word[]>();
  for (const word of spoilt) {
    const parts = partsBeside(word, ticksIn(word), reading.ink);
    mended.set(word, (await Promise.all(parts.map((part) => reread(word, part, reading)))).flat());
  }
  // A box, or a tick's tail, makes the type of its line seem larger, and the line then reaches into its neighbours.
  const size = Math.max(median(wordsOf(level).map((word) => word.size)), median(ticks.map(heightOf)));
  const shrunk = (word: Word): Word => {
    const { box, baseline } = word;
    const own: Box = [box[0], baseline - ASCENT * size, box[2], baseline + DESCENT * size];
    return word.size > size ? { ...word, size, box: own } : word;
  };
  return lines.flatMap((line) => {
    const words = line.words.flatMap((word) => mended.get(word) ?? word);
    const isSpoilt = line.words.some((word) => mended.has(word));
    return words.length > 0 ? lineOf(isSpoilt ? words.map(shrunk) : words, line.angle) : [];
  });
}

function paintedOut(ticks: readonly Box[], { raster, ink }: Reading): Raster {
  const { width } = raster;
  const pixels = Uint8Array.from(raster.pixels);
  for (const tick of ticks) {
    const [left, top, right, bottom] = wholePixels(tick, BLUR);
    const paper = ink.ground.greyAt(centreX(tick), centreY(tick));
    for (let y = Math.max(0, top); y < bottom; y++)
      pixels.fill(paper, (y * width + Math.max(0, left)) * CHANNELS, (y * width + Math.min(width, right)) * CHANNELS);
  }
  return { ...raster, pixels };
}

/** The boxes of the word's ink before, between and after the ticks. */
function partsBeside({ box, baseline, size }: Word, ticks: readonly Box[], ink: Ink): Box[] {
  const sorted = ticks.toSorted((a, b) => a[0] - b[0]);
  const ends = [...sorted.map((tick) => tick[0]), box[2]];
  return [box[0], ...sorted.map((tick) => tick[2])].flatMap((start, at): Box[] => {
    const inked = start < ends[at] && ink.extent([start, baseline - X_HEIGHT * size, ends[at], baseline]);
    return inked && heightOf(inked) > MIN_LETTER * size ? [[inked[0], box[1], inked[2], box[3]]] : [];
  });
}

/** What can't be read stays as unread ink, which is flagged. */
async function reread(word: Word, box: Box, reading: Reading): Promise<Word[]> {
  const read = await readStrip(stripAround(box), reading);
  // A word's ink may still take in a tick's tail, or the rule of its cell.
  const within = ({ box: [left, top, right, bottom], ...rest }: Word): Word => ({
    ...rest,
    box: [Math.max(left, box[0]), top, Math.min(right, box[2]), bottom],
  });
  const words = read?.words.filter((one) => intersects(one.box, box)).map(within) ?? [];
  return words.length > 0 ? words : [{ ...word, box, text: '', witness: 'ink', confidence: 0 }];
}
