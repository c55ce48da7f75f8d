// Reads with the OCR engine what the file's own text does not give.
import { groupBy, median, partition, runsOf, shareOf, sum } from '../../util/collections';
import type { Block } from '../../core/block';
import type { Font } from '../../core/drawing';
import {
  areaOf,
  boxAround,
  grow,
  heightOf,
  holdsCentreOf,
  intersection,
  shareInside,
  topToBottom,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isUnread, lineOf, lineText, wordsOf, type Line, type Word } from '../../core/lines';
import type { Flag } from '../../core/page';
import { rowsOf } from '../../core/rows';
import { lettersAndDigits, similarity } from '../../text/similarity';
import { couldBeLetter } from '../ink/chains';
import { inkLines, unexplainedMarks } from '../ink/inkLines';
import type { FontTrust } from '../textLayer/trust';
import { withLoneSigns } from './loneSigns';
import { settlePitch } from './monospace';
import { boundsOf, lineBoxAround, meanConfidence, readLine, readLines, type OcrContext } from './readLines';

// Pixels. The detector does well on letters of this height, and its time goes with the area.
const LETTER_HEIGHT = 10;
const DETECTOR_PIXELS = { least: 0.5e6, most: 3.2e6 };
const MAX_ENLARGEMENT = 2.5;
const SAMPLE_LINES = 4;
const SURE_STAMP = 0.9;

/** Finds and reads the writing in `areas` that `known` does not cover. What can't be read comes back as unread lines. */
export async function readAreas(
  areas: readonly Box[],
  known: readonly Line[],
  ocr: OcrContext,
  only?: Box,
): Promise<Line[]> {
  const { engine, raster, ink } = ocr;
  const loose = unexplainedMarks(ink.marks, known);
  const knownWords = wordsOf(known);
  const isKnown = (box: Box): boolean =>
    sum(knownWords, (word) => areaOf(intersection(grow(word.box, 0.3 * word.size), box))) > 0.5 * areaOf(box);
  const found: Line[] = [];
  for (const area of areas) {
    const letters = loose.filter((mark) => couldBeLetter(mark, ink.side) && shareInside(area, mark.box) > 0.5);
    const wanted = LETTER_HEIGHT / (median(letters.map(({ box }) => heightOf(box))) || LETTER_HEIGHT);
    const scaleFor = (pixels: number): number => Math.sqrt(pixels / (raster.width * raster.height));
    const scale = Math.min(
      MAX_ENLARGEMENT,
      scaleFor(DETECTOR_PIXELS.most),
      Math.max(wanted, Math.min(1, scaleFor(DETECTOR_PIXELS.least))),
    );
    const lineBoxes = (await engine.detect(raster, area, scale)).filter((lineBox) => !isKnown(boundsOf(lineBox)));
    for (const line of await readLines(lineBoxes, ocr))
      if (line) found.push(...(isColumnOfCounts(line) ? await readRows(line.box, ocr) : [line]));
  }
  const fresh = found.flatMap((line) => {
    const words = line.words.filter(({ box }) => line.angle !== undefined || !isKnown(box));
    return words.length > 0 && !isNoise(words) ? lineOf(words, line.angle) : [];
  });

  // The detector misses lone digits, and lines under a stamp.
  for (const line of inkLines(unexplainedMarks(loose, fresh), ink)) {
    const read = !only || holdsCentreOf(only, line.box) ? await readLine(lineBoxAround(line.box), ocr) : undefined;
    const isLong = widthOf(line.box) > 4 * line.size;
    const isSure = read?.words.every(({ confidence }) => confidence > 0.9) && /[\p{L}\p{N}]/u.test(lineText(read));
    if (read && (isSure || (isLong && !isNoise(read.words)))) fresh.push(read);
    else if (isLong) fresh.push(line);
  }
  return settlePitch(withLoneSigns(fresh, areas, ink));
}

/** The detector takes line numbers that stand close for one steep line. */
function isColumnOfCounts(line: Line): boolean {
  const digits = lineText(line).replaceAll(' ', '');
  return line.angle !== undefined && digits.length > 3 && '123456789'.includes(digits);
}

async function readRows(box: Box, ocr: OcrContext): Promise<Line[]> {
  const rows = rowsOf(ocr.ink.marks.filter((mark) => holdsCentreOf(box, mark.box)));
  const lineBoxes = rows.map((marks) => lineBoxAround(boxAround(marks)));
  return (await readLines(lineBoxes, ocr)).filter((line) => line !== undefined);
}

/** Each stamp as a figure with its text. `ocr` sees the stamps alone. */
export async function readStamps(boxes: readonly Box[], ocr: OcrContext | undefined): Promise<Block[]> {
  const stamps: Block[] = [];
  for (const box of boxes) {
    const lines: Line[] = [];
    for (const lineBox of (await ocr?.engine.detect(ocr.raster, box, 1)) ?? [])
      lines.push(...[(await readLine(lineBox, ocr!)) ?? []].flat());
    const text = lines.sort(topToBottom).map(lineText).join(' ');
    const isSure = text !== '' && wordsOf(lines).every(({ confidence }) => confidence > SURE_STAMP);
    const flag: Flag =
      text === ''
        ? { code: 'omitted', message: 'This stamp was not read.' }
        : { code: 'uncertain', message: 'This stamp was hard to read.' };
    stamps.push({ kind: 'figure', text, rows: [], box, reader: 'line-reader', flags: isSure ? [] : [flag] });
  }
  return stamps;
}

/** An icon or a scrap of a photo, read as a character or two. */
function isNoise(words: readonly Word[]): boolean {
  const text = words.map((word) => word.text).join('');
  return (
    text.length <= 2 &&
    words.some(({ confidence }) => confidence < (/^\d+$/.test(text) ? 0.6 : text.length === 1 ? 0.95 : 0.85))
  );
}

/** Reads again, from their pixels, the words that the text layer could not be trusted with. */
export async function rereadUntrusted(lines: readonly Line[], ocr: OcrContext): Promise<Line[]> {
  const mended: Line[] = [];
  for (const line of lines) {
    const words: Word[] = [];
    for (const run of runsOf(line.words, (words, next) => isUnread(words[0]) === isUnread(next))) {
      const lineBox = lineBoxAround(boxAround(run));
      const read =
        isUnread(run[0]) && line.angle === undefined
          ? await readLine({ ...lineBox, length: lineBox.length - 0.2 * line.size }, ocr)
          : undefined;
      const { bold, italic, monospace, face, size, baseline } = run[0];
      words.push(
        ...(read?.words.map((word) => ({ ...word, bold, italic, monospace, face, size, baseline, untrusted: true })) ??
          run),
      );
    }
    mended.push(lineOf(words, line.angle));
  }
  return mended;
}

/** Settles what shapes alone could not, by reading a font's longest stretch. `lines` hold every font's text as it stands. */
export async function confirmFonts(
  lines: readonly Line[],
  trust: Map<Font, FontTrust>,
  ocr: OcrContext,
): Promise<void> {
  const fontOf = (word: Word): Font | undefined => word.glyphs?.[0]?.font;
  const runs = lines
    .filter(({ angle }) => angle === undefined)
    .flatMap(({ words }) => runsOf(words, (run, next) => fontOf(run[0]) === fontOf(next)));
  for (const [font, own] of groupBy(runs, (run) => fontOf(run[0]))) {
    if (!font || !/differs|unknown/.test(trust.get(font) ?? '')) continue;
    const longest = own.reduce((a, b) => (lineText({ words: b }).length > lineText({ words: a }).length ? b : a));
    const stated = lettersAndDigits(lineText({ words: longest }));
    if (stated.length < 4) continue;
    const characters = await ocr.engine.read(ocr.raster, lineBoxAround(boxAround(longest)));
    const seen = lettersAndDigits(characters.map(({ text }) => text).join(''));
    const likeness = similarity(stated, seen);
    // The reader takes Cyrillic for Latin letters, and is sure of them.
    const isReadable = shareOf([...stated], (letter) => /[\p{sc=Cyrillic}\p{sc=Greek}]/u.test(letter)) < 0.5;
    if (likeness > 0.8) trust.set(font, 'agrees');
    else if (likeness < 0.5 && isReadable && meanConfidence(characters) > 0.93 && seen.length > stated.length / 2)
      trust.set(font, 'differs');
  }
}

/** Whether the longest lines read better upside down. */
export async function readsUpsideDown({ engine, raster, ink }: OcrContext): Promise<boolean> {
  const [long, short] = partition(inkLines(ink.marks, ink), ({ box }) => widthOf(box) > 6 * heightOf(box));
  let lead = 0;
  for (const { box } of [...long, ...short].slice(0, SAMPLE_LINES)) {
    const lineBox = lineBoxAround([box[0], box[1], Math.min(box[2], box[0] + 14 * heightOf(box)), box[3]]);
    for (const angle of [0, Math.PI]) {
      const characters = await engine.read(raster, { ...lineBox, angle });
      lead += (angle === 0 ? -1 : 1) * sum(characters, ({ confidence }) => confidence ** 4);
    }
  }
  return lead > 2;
}
