// Asks OCR where the shapes of the ink leave a doubt: about a font's text, and about which way up a page is.
import { groupBy, minBy, partition, runsOf, shareOf, sum } from '../../util/collections';
import type { Font } from '../../core/drawing';
import { boxAround, heightOf, widthOf } from '../../core/geometry';
import { isLevel, isUnread, lineOf, lineText, type Line, type Word } from '../../core/lines';
import type { TextLineBox } from '../../image/ocr';
import { lettersAndDigits, similarity } from '../../text/similarity';
import { inkLines } from '../ink/inkLines';
import { looksUpsideDown } from '../otherScripts/upsideDown';
import type { FontTrust } from '../textLayer/trust';
import { spelling } from '../words';
import { lineBoxAround, meanConfidence, readLine, type OcrContext } from './readLines';

// In font sizes: how much less margin a word gets than a line, so that its neighbours stay out.
const TRIM = 0.2;
// A font is tried on at least this many letters and digits.
const MIN_SAMPLE = 4;
// On 0..1: how like its stated text the font reads when it agrees and when it differs, and how sure OCR must be to say the latter.
const AGREES = 0.8;
const DIFFERS = { likeness: 0.5, confidence: 0.93 };
// A page's orientation is tried on this many lines. Those of a length in this range, in their heights, are best, and are cut to it.
const SAMPLE_LINES = 4;
const SAMPLE_LENGTH = { least: 6, most: 14 };
// Confidences are raised to this power, so that guesses count for little. Upside down must then win by this many characters.
const CONFIDENCE_POWER = 4;
const MIN_LEAD = 2;

/** Reads again, from their pixels, the words that the text layer could not be trusted with. */
export async function rereadUntrusted(lines: readonly Line[], ocr: OcrContext): Promise<Line[]> {
  const reread = async (run: Word[], line: Line): Promise<Word[]> => {
    if (!isUnread(run[0]) || !isLevel(line)) return run;
    const lineBox = lineBoxAround(boxAround(run));
    const read = await readLine({ ...lineBox, length: lineBox.length - TRIM * line.size }, ocr);
    const { bold, italic, monospace, face, size, baseline } = run[0];
    const look = { bold, italic, monospace, face, size, baseline, untrusted: true };
    return read?.words.map((word) => ({ ...word, ...look })) ?? run;
  };
  const mended: Line[] = [];
  for (const line of lines) {
    const words: Word[] = [];
    for (const run of runsOf(line.words, ([first], next) => isUnread(first) === isUnread(next)))
      words.push(...(await reread(run, line)));
    mended.push(lineOf(words, line.angle));
  }
  return mended;
}

/** Updates `trust` for each doubtful font by reading its longest stretch. `lines` hold every font's text as the file states it. */
export async function confirmFonts(
  lines: readonly Line[],
  trust: Map<Font, FontTrust>,
  ocr: OcrContext,
): Promise<void> {
  const fontOf = (word: Word): Font | undefined => word.glyphs?.[0]?.font;
  const runs = lines
    .filter(isLevel)
    .flatMap(({ words }) => runsOf(words, ([first], next) => fontOf(first) === fontOf(next)));
  for (const [font, stretches] of groupBy(runs, ([first]) => fontOf(first))) {
    if (!font || (trust.get(font) !== 'differs' && trust.get(font) !== 'unknown')) continue;
    const longest = minBy(stretches, (words) => -lineText({ words }).length)!;
    const stated = lettersAndDigits(lineText({ words: longest }));
    if (stated.length < MIN_SAMPLE) continue;
    const characters = await ocr.engine.read(ocr.raster, lineBoxAround(boxAround(longest)));
    const seen = lettersAndDigits(spelling(characters));
    const likeness = similarity(stated, seen);
    // The engine takes Cyrillic and Greek for Latin letters, and is sure of them.
    const isReadable = shareOf([...stated], (letter) => /[\p{sc=Cyrillic}\p{sc=Greek}]/u.test(letter)) < 0.5;
    const isWellRead = meanConfidence(characters) > DIFFERS.confidence && seen.length > stated.length / 2;
    if (likeness > AGREES) trust.set(font, 'agrees');
    else if (likeness < DIFFERS.likeness && isReadable && isWellRead) trust.set(font, 'differs');
  }
}

/** Whether the longest lines read better upside down. */
export async function readsUpsideDown(ocr: OcrContext): Promise<boolean> {
  const byScript = await looksUpsideDown(ocr);
  if (byScript !== undefined) return byScript;
  const { engine, raster, ink } = ocr;
  const isLong = ({ box }: Line): boolean => widthOf(box) > SAMPLE_LENGTH.least * heightOf(box);
  const scoreOf = async (lineBox: TextLineBox): Promise<number> =>
    sum(await engine.read(raster, lineBox), ({ confidence }) => confidence ** CONFIDENCE_POWER);
  let lead = 0;
  for (const { box } of partition(inkLines(ink.marks, ink), isLong).flat().slice(0, SAMPLE_LINES)) {
    const [left, top, right, bottom] = box;
    const lineBox = lineBoxAround([left, top, Math.min(right, left + SAMPLE_LENGTH.most * heightOf(box)), bottom]);
    lead += (await scoreOf({ ...lineBox, angle: Math.PI })) - (await scoreOf(lineBox));
  }
  return lead > MIN_LEAD;
}
