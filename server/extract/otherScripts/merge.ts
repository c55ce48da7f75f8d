// Makes one line of Tesseract's words and the OCR engine's. The engine is better at digits and Latin, which some scripts' data lacks.
import { boxAround, centreX, heightOf, leftToRight, overlapX, union, widthOf, type Box } from '../../core/geometry';
import { PLAIN, type Word } from '../../core/lines';
import { LETTER_OF, type Script } from '../../core/scripts';
import { boundsOf, SURE_OCR, type ScriptWord, type TextLineBox } from '../../image/ocr';
import { RIGHT_TO_LEFT } from '../../text/patterns';
import { hasLetterOrDigit, stripMarks } from '../../text/text';
import { median, runsOf, shareOf, sum } from '../../util/collections';
import type { Ink } from '../ink/ink';
import { spelling, wordBox } from '../words';
import { inScript, mayBeOf } from './lookalikes';
import { metricsOf } from './metrics';
import { inReadingOrder, runsLeftwards, withEndsSwapped } from './rightToLeft';

// Two readings are of the same ink if each covers this share of the other's width.
const MIN_OVERLAP = 0.7;
// Tesseract's confidence in a word of its dictionary, over which the engine's Latin is taken for a misreading of it.
const SURE_KNOWN_WORD = 0.85;
// Under this confidence of Tesseract's, the engine tries the word by itself.
const WEAK_WORD = 0.7;
// A sure word is doubted only if this share of its line looks Latin. It takes more for a word of the dictionary.
const MIN_LATIN_SHARE = { unknown: 0.08, known: 0.4 };
// In heights of the line's box: the most that a box is widened at each end, and the least gap that is left to the next word.
const WIDENING = { most: 0.8, gap: 0.2 };
// Tesseract gives a right word 0.85 to 0.96, and few wrong ones over 0.67. This share of its doubt puts it on the engine's scale.
const DOUBT_KEPT = 0.6;
// Under this confidence, a word is flagged.
const DOUBTED = 0.5;
// Where no letter can be measured: the font's size in heights of the box, and the baseline's depth under its middle, in font sizes.
const GUESS = { size: 0.75, baseline: 0.28 };
const ASCII = /^[!-~]+$/;
const ENDS = /^([^\p{L}\p{N}]*)(.*?)([^\p{L}\p{N}\p{M}]*)$/su;

interface Reading extends Pick<ScriptWord, 'text' | 'confidence' | 'isInDictionary'> {
  box: Box;
  /** The engine's reading, where the letters' shapes leave open whether they are Latin. */
  latin?: string;
}

type EngineWord = Pick<Word, 'text' | 'box' | 'confidence'>;

export interface LineContext {
  lineBox: TextLineBox;
  isLevel: boolean;
  script: Script;
  ink: Ink;
  /** Whether the lines around are in the script. It decides a line whose letters are all look-alikes. */
  isAmidScript: boolean;
  /** The share of the line that looks Latin. */
  latinShare: number;
  /** The classifier's opinion of one word. */
  looksLatin(box: Box): Promise<boolean>;
  /** The engine's reading of one part of the line. */
  readAlone(box: Box): Promise<EngineWord[]>;
}

/** Returns the words in the order of reading. `seen` are the engine's. */
export async function mergeWords(
  read: readonly ScriptWord[],
  seen: readonly Word[],
  context: LineContext,
): Promise<Word[]> {
  let readings = read.map((word): Reading => ({
    ...word,
    text: stripMarks(word.text),
    box: boundsOf(context.lineBox, word.from, word.to),
  }));
  if (!context.isLevel) return measured(settleLookalikes(readings, context), context);
  for (const word of seen.filter(isSureAscii)) readings = await withEngineWord(readings, word, context);
  const isLeftwards = runsLeftwards(readings, context.isAmidScript);
  const suspects = new Set<Reading>();
  for (const reading of readings) if (await mayBeLatin(reading, context)) suspects.add(reading);
  const runs = runsOf(readings.toSorted(leftToRight), ([first], next) => suspects.has(first) && suspects.has(next));
  const mended: Reading[] = [];
  for (const [at, run] of runs.entries()) {
    const box = widened(boxAround(run), runs[at - 1]?.at(-1)?.box, runs[at + 1]?.[0].box);
    mended.push(...(suspects.has(run[0]) ? await reread(run, box, isLeftwards, context) : run));
  }
  const ordered = inReadingOrder(mended, isLeftwards);
  return measured(settleLookalikes(ordered.map(withKnownFaults), context), context);
}

/** Tesseract spells a Latin word in the letters that it has, and may be sure of the result. */
async function mayBeLatin(
  { text, box, confidence, isInDictionary, latin }: Reading,
  context: LineContext,
): Promise<boolean> {
  // The engine would read Vietnamese without its accents.
  if (context.script === 'Vietnamese' || latin !== undefined) return false;
  if (confidence < WEAK_WORD) return true;
  if (!LETTER_OF[context.script].test(text)) return false;
  const least = isInDictionary ? MIN_LATIN_SHARE.known : MIN_LATIN_SHARE.unknown;
  return context.latinShare > least && context.looksLatin(box);
}

/** Tesseract's box may leave out a letter that it did not read, so it is widened towards the words beside it. */
function widened(box: Box, before: Box | undefined, after: Box | undefined): Box {
  const [reach, gap] = [WIDENING.most * heightOf(box), WIDENING.gap * heightOf(box)];
  const left = Math.max(box[0] - reach, (before?.[2] ?? -Infinity) + gap);
  const right = Math.min(box[2] + reach, (after?.[0] ?? Infinity) - gap);
  return [Math.min(box[0], left), box[1], Math.max(box[2], right), box[3]];
}

/** Amid letters that it does not know, the engine may have misread a Latin phrase that it reads well by itself. */
async function reread(run: Reading[], box: Box, isLeftwards: boolean, context: LineContext): Promise<Reading[]> {
  const words = await context.readAlone(box);
  if (
    words.length > 0 &&
    words.every(isSureAscii) &&
    !words.every(({ text }) => text.length === 1 || mayBeOf(text, context.script))
  ) {
    const texts = words.map(({ text }) => text);
    return (isLeftwards ? withEndsSwapped(texts) : texts).map((text, at) => ({
      ...words[at],
      text,
      isInDictionary: false,
    }));
  }
  return run.length === 1
    ? run
    : (await Promise.all(run.map((one) => reread([one], one.box, isLeftwards, context)))).flat();
}

/** Tesseract takes a bullet for an Arabic zero, and often drops or reverses Arabic digits while it is sure of them. */
function withKnownFaults(reading: Reading, at: number): Reading {
  if (at === 0 && /^[٠۰]$/.test(reading.text)) return { ...reading, text: '•' };
  return /[٠-٩۰-۹]/.test(reading.text) ? { ...reading, confidence: Math.min(reading.confidence, DOUBTED) } : reading;
}

function isSureAscii({ text, confidence }: EngineWord): boolean {
  return confidence > SURE_OCR && ASCII.test(text) && hasLetterOrDigit(text);
}

/** Puts a sure word of the engine's in the place of Tesseract's readings of the same ink, where it is the likelier. */
async function withEngineWord(readings: Reading[], word: EngineWord, context: LineContext): Promise<Reading[]> {
  const rivals = readings.filter(({ box }) => centreX(box) > word.box[0] && centreX(box) < word.box[2]);
  if (rivals.length === 0) return readings;
  const box = union(rivals.map((rival) => rival.box));
  if (overlapX(box, word.box) < MIN_OVERLAP * Math.max(widthOf(box), widthOf(word.box))) return readings;
  const text = spelling(rivals);
  const replaced = (by: Partial<Reading>): Reading[] =>
    readings.flatMap((reading) =>
      reading === rivals[0] ? { ...reading, box, ...by } : rivals.includes(reading) ? [] : reading,
    );
  const { script } = context;
  if (mayBeOf(word.text, script)) {
    const [ours, theirs] = [text, word.text].map((one) => inScript(one, script));
    if (rivals.length > 1 || ours.toLowerCase() !== theirs.toLowerCase()) return readings;
    return replaced({
      text: rivals[0].confidence > SURE_KNOWN_WORD ? ours : theirs,
      latin: word.text,
      confidence: word.confidence,
    });
  }
  if (coreOf(text) === coreOf(word.text))
    return rivals.length === 1 ? replaced({ confidence: word.confidence }) : readings;
  if (LETTER_OF[script].test(text) && (script === 'Vietnamese' || !(await isLatinAfterAll(rivals, word, context))))
    return readings;
  // In a line that runs leftwards, the engine has the punctuation at the wrong ends.
  const [, before, , after] = ENDS.exec(text)!;
  const isLeftwards = readings.some((reading) => RIGHT_TO_LEFT.test(reading.text));
  return replaced({ text: isLeftwards ? before + coreOf(word.text) + after : word.text, confidence: word.confidence });
}

const coreOf = (text: string): string => ENDS.exec(text)![2];

/** The engine takes other scripts' letters for Latin ones and digits, and may be sure of them. */
async function isLatinAfterAll(rivals: readonly Reading[], word: EngineWord, context: LineContext): Promise<boolean> {
  const isKnown = rivals.every(({ isInDictionary, confidence }) => isInDictionary && confidence > SURE_KNOWN_WORD);
  if (coreOf(word.text).length === 1) return !isKnown && /\d/.test(word.text) && rivals[0].confidence < SURE_KNOWN_WORD;
  return rivals.every(({ confidence }) => confidence < WEAK_WORD) || context.looksLatin(word.box);
}

/** A word of look-alikes goes with the words on its two sides, or else with its line, or else with the lines around. */
function settleLookalikes(readings: readonly Reading[], { script, isAmidScript }: LineContext): Reading[] {
  const isTelling = ({ text, latin }: Reading): boolean => latin === undefined && /\p{L}/u.test(text);
  return readings.map((reading, at) => {
    if (reading.latin === undefined) return withOneScript(reading, script);
    const beside = [readings.slice(0, at).findLast(isTelling), readings.slice(at + 1).find(isTelling)].filter(
      (one) => one !== undefined,
    );
    const telling = beside.length === 2 ? beside : readings.filter(isTelling);
    const isOwn =
      telling.length > 0 ? shareOf(telling, ({ text }) => LETTER_OF[script].test(text)) >= 0.5 : isAmidScript;
    return isOwn ? reading : { ...reading, text: reading.latin };
  });
}

/** Tesseract may put a Latin look-alike inside a word of the script. */
function withOneScript(reading: Reading, script: Script): Reading {
  const mend = (letters: string): string => (LETTER_OF[script].test(letters) ? inScript(letters, script) : letters);
  return { ...reading, text: reading.text.replace(/\p{L}+/gu, mend) };
}

/** Gives the words one font size and one baseline, from their ink. */
function measured(readings: readonly Reading[], { lineBox, isLevel, script, ink }: LineContext): Word[] {
  const inked = readings.map(({ text, box: loose, confidence }) => {
    const box = (isLevel && ink.lettersIn(loose)) || loose;
    return { text, box, confidence, ...metricsOf(text, box) };
  });
  const lettered = isLevel ? inked.filter(({ text }) => hasLetterOrDigit(text)) : [];
  const size = median(lettered.map((word) => word.size)) || GUESS.size * lineBox.height;
  const dropAt = (box: Box): number => Math.tan(lineBox.angle) * (centreX(box) - lineBox.x);
  const baseline =
    median(lettered.map((word) => word.baseline - dropAt(word.box))) || lineBox.y + GUESS.baseline * size;
  return inked.map(({ text, box, confidence }) => ({
    ...PLAIN,
    text,
    box: isLevel ? wordBox(box[0], box[2], baseline + dropAt(box), size) : box,
    baseline,
    size,
    source: 'line-reader',
    script,
    confidence: 1 - DOUBT_KEPT * (1 - confidence),
    weight: ink.strokes(box).width / size,
  }));
}

/** The mean confidence of the words' characters. */
export function meanOverLetters(words: readonly Pick<Word, 'text' | 'confidence'>[]): number {
  return sum(words, ({ text, confidence }) => text.length * confidence) / (spelling(words).length || 1);
}
