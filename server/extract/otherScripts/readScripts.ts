// Has Tesseract read the lines that are in a script which the OCR engine lacks.
import { centreX, centreY, grow, heightOf, widthOf, type Box } from '../../core/geometry';
import { lineOf, lineText, type Line, type Word } from '../../core/lines';
import { LETTER_OF, type Script } from '../../core/scripts';
import { areSure, boundsOf, SURE_OCR, type ScriptReader, type TextLineBox } from '../../image/ocr';
import { UNSPACED } from '../../text/text';
import { memoizeWeakly, shareOf, sum } from '../../util/collections';
import type { Ink } from '../ink/ink';
import type { OcrContext } from '../ocr/context';
import { toWords } from '../ocr/toWords';
import { unreadWord, wordBox } from '../words';
import { isSurely, lengthOf, likeliestOf, meanLook, scriptsShown, type Sighting } from './detect';
import { mayBeOf } from './lookalikes';
import { meanOverLetters, mergeWords, type LineContext } from './merge';
import { metricsOf } from './metrics';
import { inOneAlphabet } from './rightToLeft';

// A plainly read line has this share of its letters' ink in its words.
const MIN_SHARE_READ = 0.95;
// A probability. A line with no piece that is as like the script is left to the engine, if that has read it.
const MIN_LIKENESS = 0.1;
// A probability. Over it, the classifier has seen a letter of the script in what the engine took for look-alikes.
const UNLIKE_LATIN = 0.95;
// Tesseract's mean confidence in a line must be this high where the classifier is sure of its script, and where it is not.
const MIN_CONFIDENCE = { sure: 0.64, unsure: 0.82 };
// In heights of a line. Another line counts half as much for a line of look-alikes at this distance.
const NEIGHBOURHOOD = 3;
// In heights of a word: the margin with which it is looked at by itself.
const WORD_MARGIN = 0.1;

/** What the OCR engine made of one box. */
export interface EngineReading {
  lineBox: TextLineBox;
  isLevel: boolean;
  /** All that it read, however badly, and the share of the line's letters that those words account for. */
  words: Word[];
  shareRead: number;
  /** It is absent where the reading is too poor to stand. */
  line?: Line;
}

/** What a page's lines have shown so far. They are read in several calls. */
interface PageScripts {
  sightings: Sighting[];
  /** The lines whose script is clear. One without a script is the engine's. */
  settled: { lineBox: TextLineBox; script?: Script }[];
  /** All that was read, on a page with Arabic letters. */
  text: string;
}

const pageOf = memoizeWeakly<Ink, PageScripts>(() => ({ sightings: [], settled: [], text: '' }));

/** Returns a line or nothing for each reading: the engine's own, Tesseract's, or an unread one that says which data is lacking. */
export async function withOtherScripts(
  readings: readonly EngineReading[],
  ocr: OcrContext,
): Promise<(Line | undefined)[]> {
  const reader = ocr.engine.scripts;
  if (!reader || reader.chosen?.length === 0) return readings.map(({ line }) => line);
  const page = pageOf(ocr.ink);
  const sightings = new Map<EngineReading, Sighting>();
  for (const reading of readings.filter((one) => !isPlain(one)))
    sightings.set(reading, await sight(reading, reader, ocr));
  page.sightings.push(...[...sightings].flatMap(([{ isLevel }, sighting]) => (isLevel ? sighting : [])));
  const scripts = reader.chosen ?? scriptsShown(page.sightings);
  if (scripts.length === 0) return readings.map(({ line }) => line);

  for (const reading of readings) {
    const sighting = sightings.get(reading) ?? (await sight(reading, reader, ocr));
    sightings.set(reading, sighting);
    const script = scripts.find((one) => isSurely(sighting, one));
    const isLookalike = scripts.some((one) => mayBeOf(lineText(reading), one));
    if (!isLookalike && (script || /\p{L}{2}/u.test(lineText(reading.line ?? { words: [] }))))
      page.settled.push({ lineBox: reading.lineBox, script });
  }
  const lines: (Line | undefined)[] = [];
  for (const [reading, sighting] of readings.map((one) => [one, sightings.get(one)!] as const)) {
    ocr.monitor.signal.throwIfAborted();
    ocr.monitor.report({ stage: 'analysis' });
    const alike = scripts.filter((one) => mayBeOf(lineText(reading), one) && isAmid(one, reading.lineBox, page));
    lines.push(await readIn(likeliestOf(alike.length > 0 ? alike : scripts, sighting), reading, sighting, reader, ocr));
  }
  if (!scripts.includes('Arabic')) return lines;
  page.text += lines.map((line) => (line ? lineText(line) : '')).join(' ');
  return lines.map((line) => line && inOneAlphabet(line, page.text));
}

/** Whether the engine is sure of all the line, in letters that no other script is taken for. Such a line costs nothing more. */
function isPlain({ line, words, shareRead }: EngineReading): boolean {
  if (!line || !areSure(words) || shareRead < MIN_SHARE_READ) return false;
  const text = lineText(line);
  if (UNSPACED.test(text) || !/\p{L}/u.test(text)) return true;
  return /[dfgjlqstvzDFGLQSW]/.test(text) && !/(?![A-Za-z])\p{L}/u.test(text);
}

/** A steep line may run either way, and the engine could not tell which. */
async function sight(
  { lineBox, isLevel, words, line }: EngineReading,
  reader: ScriptReader,
  { raster }: OcrContext,
): Promise<Sighting> {
  const sureShare = line ? shareOf(words, ({ confidence }) => confidence > SURE_OCR) : 0;
  const sighting = { lineBox, pieces: await reader.classify(raster, lineBox), sureShare };
  if (isLevel || !isSurely(sighting, 'inverted')) return sighting;
  const turned = { ...lineBox, angle: lineBox.angle - Math.sign(lineBox.angle) * Math.PI };
  return { lineBox: turned, pieces: await reader.classify(raster, turned), sureShare };
}

/** Whether more of the writing near a line is in the script than not. */
function isAmid(script: Script, { x, y, height }: TextLineBox, { settled }: PageScripts): boolean {
  const votes = settled.map(({ lineBox, script: its }) => {
    const across = Math.max(0, Math.abs(lineBox.x - x) - lineBox.length / 2);
    const distance = Math.hypot(across, lineBox.y - y) / (NEIGHBOURHOOD * height);
    return ((its === script ? 1 : -1) * Math.sqrt(lengthOf(lineBox))) / (1 + distance ** 2);
  });
  return sum(votes, Number) > 0;
}

async function readIn(
  script: Script,
  reading: EngineReading,
  sighting: Sighting,
  reader: ScriptReader,
  ocr: OcrContext,
): Promise<Line | undefined> {
  const { raster, ink } = ocr;
  const { lineBox, pieces } = sighting;
  const { isLevel, line } = reading;
  const isAmidScript =
    isAmid(script, lineBox, pageOf(ink)) || (reader.chosen !== undefined && pageOf(ink).settled.length === 0);
  const isLookalike = mayBeOf(lineText(reading), script) && reading.shareRead >= MIN_SHARE_READ;
  const isSure = isLookalike ? isAmidScript || meanLook(pieces, script) > UNLIKE_LATIN : isSurely(sighting, script);
  const isWellRead = line !== undefined && areSure(line.words) && reading.shareRead >= MIN_SHARE_READ;
  const mayBe =
    pieces.some((piece) => piece[script] > MIN_LIKENESS) || (!isWellRead && (isAmidScript || reader.chosen));
  if (isLookalike ? !isSure : !mayBe) return line;

  const { read, lack } = await reader.open(script);
  const hasItsLetters = isSure || pieces.some((piece) => piece[script] > (isWellRead ? SURE_OCR : MIN_LIKENESS));
  if (!read) return hasItsLetters ? unreadLine(reading, script, lack, ink) : line;
  const context = {
    lineBox,
    isLevel,
    script,
    ink,
    isAmidScript,
    latinShare: meanLook(pieces, 'Latin'),
    ...wordChecks(script, reader, ocr),
  };
  const words = await mergeWords(read(raster, lineBox), reading.words, context);
  const isRead = meanOverLetters(words) >= MIN_CONFIDENCE[isSure ? 'sure' : 'unsure'];
  if (isRead && words.some(({ text }) => LETTER_OF[script].test(text)))
    return lineOf(words, isLevel ? undefined : lineBox.angle);
  // What the engine made of another script is junk.
  return isSure && !isWellRead ? undefined : line;
}

function wordChecks(
  script: Script,
  reader: ScriptReader,
  { engine, raster, ink }: OcrContext,
): Pick<LineContext, 'looksLatin' | 'readAlone'> {
  const around = (box: Box): TextLineBox => {
    const height = heightOf(box);
    return { x: centreX(box), y: centreY(box), length: widthOf(box) + 2 * WORD_MARGIN * height, height, angle: 0 };
  };
  return {
    async looksLatin(box) {
      const looks = await reader.classify(raster, around(grow(box, 0, WORD_MARGIN * heightOf(box))));
      return meanLook(looks, 'Latin') > meanLook(looks, script);
    },
    readAlone: async (box) => toWords(await engine.read(raster, around(box)), around(box), true, ink),
  };
}

function unreadLine({ lineBox, isLevel }: EngineReading, script: Script, lack: string, ink: Ink): Line {
  const inked = (isLevel && ink.lettersIn(boundsOf(lineBox))) || boundsOf(lineBox);
  const { size, baseline } = metricsOf(
    'Ay',
    isLevel ? inked : [0, lineBox.y - lineBox.height / 2, 0, lineBox.y + lineBox.height / 2],
  );
  const box = isLevel ? wordBox(inked[0], inked[2], baseline, size) : inked;
  const word = unreadWord(box, { baseline, size, weight: ink.strokes(inked).width / size });
  return lineOf([{ ...word, script, lack }], isLevel ? undefined : lineBox.angle);
}
