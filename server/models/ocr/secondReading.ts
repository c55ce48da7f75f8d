// Reads a line with a quick recogniser, and its doubtful words again with a larger one, which takes four times as long.
import { dropWhile, meanBy } from 'es-toolkit';
import { SURE_OCR, type OcrEngine, type ReadCharacter, type TextLineBox } from '../../image/ocr';
import { isEnglishWord } from '../../text/vocabulary';
import { runsOf, sum } from '../../util/collections';
import { mergeReadings } from './mergeReadings';
import type { Recogniser } from './recogniser';

/** Numbers are read twice since no context shows a wrong digit. Beyond Latin-1, the quick recogniser lacks many letters. */
const READ_TWICE = /\p{N}|(?![\0-\xff])[\p{L}\p{S}]/u;
/** The quick recogniser knows no kana and under half of the Han characters, and takes them for others. */
const HAN = /\p{sc=Han}/u;
// In heights of the line: a longer stretch with no character may hold some that the recogniser does not know, and skips.
const MAX_GAP = { inside: 1.3, atEnd: 1 };
// In heights of the line: what is read on each side of a span, and how far apart the recognisers may place one character.
const CONTEXT = 0.6;
const PLACE_ERROR = 0.3;
/** Spans that cover more than this share of a line are read as the whole line. */
const MAX_SHARE = 0.7;
/** On 0..1. The first reading of a span stays if its mean confidence is higher than the second's by this much. */
const MIN_LEAD = 0.25;
/** Most shorter strings become a word if some letter is doubled. */
const MIN_CHECKED_LETTERS = 4;

/** A stretch of a line, between two positions on 0..1. */
interface Span {
  from: number;
  to: number;
}

export function withSecondReading(first: Recogniser, readAgain: OcrEngine['read']): OcrEngine['read'] {
  const known = new Set(first.dictionary);
  return async (page, lineBox, withoutColour) => {
    const quick = await first.read(page, lineBox, withoutColour);
    const height = lineBox.height / lineBox.length;
    const readPart = async ({ from, to }: Span): Promise<ReadCharacter[]> =>
      (await readAgain(page, partOf(lineBox, from, to), withoutColour)).map((character) => ({
        ...character,
        place: from + character.place * (to - from),
      }));

    const spans = doubtfulSpans(quick, height);
    if (spans) {
      const parts = await Promise.all(
        spans.map(async (span) => wordsWithin(await readPart(withContext(span, height)), span, height)),
      );
      if (parts.every((part) => part !== undefined)) {
        return spans.reduce((line, { from, to }, at) => {
          const inside = line.filter(({ place }) => place > from && place < to);
          const start = line.indexOf(inside[0]);
          // A space stands between a span and each of its neighbours.
          const fromStart = withoutNeighbour(parts[at], inside, line[start - 2]);
          const own = withoutNeighbour(fromStart.toReversed(), inside.toReversed(), line[start + inside.length + 1]);
          return line.toSpliced(start, inside.length, ...mergeSpan(inside, own.toReversed(), known));
        }, quick);
      }
    }
    return mergeReadings(quick, await readAgain(page, lineBox, withoutColour), known);
  };
}

/** Drops a first character that is the edge of the `neighbour` word, which the second reading has seen as its context. */
function withoutNeighbour(
  second: ReadCharacter[],
  first: readonly ReadCharacter[],
  neighbour: ReadCharacter | undefined,
): ReadCharacter[] {
  const [edge] = second;
  const rest = dropWhile(second.slice(1), ({ text }) => text === ' ');
  if (edge.text !== neighbour?.text || rest.length === 0) return second;
  const isNearer = Math.abs(edge.place - neighbour.place) < Math.abs(edge.place - first[0].place);
  return isNearer || (second.length > first.length && rest[0].text === first[0].text) ? rest : second;
}

/** The second reading lacks the rest of its line, and may then take a bullet for a letter. It always decides a number. */
function mergeSpan(first: ReadCharacter[], second: ReadCharacter[], known: ReadonlySet<string>): ReadCharacter[] {
  const lead = meanBy(first, ({ confidence }) => confidence) - meanBy(second, ({ confidence }) => confidence);
  const keepsFirst = lead > MIN_LEAD && !first.some(({ text }) => /\p{N}/u.test(text));
  return keepsFirst ? mergeReadings(second, first, known) : mergeReadings(first, second, known);
}

/**
 * Gives the runs of words to read again, each from the space before it to the space after it, or nothing for the whole line.
 * `height` is the line's, as a share of its length.
 */
function doubtfulSpans(line: readonly ReadCharacter[], height: number): Span[] | undefined {
  const words = wordsOf(line);
  if (words.length === 0 || line.some(({ text }) => HAN.test(text)) || hasGap(words.flat(), height)) return undefined;
  const doubtful = words
    .filter(
      (word) =>
        word.some(({ text, confidence }) => confidence <= SURE_OCR || READ_TWICE.test(text)) || mayLackLetter(word),
    )
    .map((word) => ({
      from: line[line.indexOf(word[0]) - 1]?.place ?? 0,
      to: line[line.indexOf(word.at(-1)!) + 1]?.place ?? 1,
    }));
  const spans = runsOf(doubtful, (run, next) => next.from - run.at(-1)!.to < 2 * CONTEXT * height).map((run) => ({
    from: run[0].from,
    to: run.at(-1)!.to,
  }));
  const widened = spans.map((span) => withContext(span, height));
  return sum(widened, ({ from, to }) => to - from) > MAX_SHARE ? undefined : spans;
}

/** A recogniser needs a step between two like letters. In narrow type it may have none, and is then sure of a single letter. */
function mayLackLetter(word: readonly ReadCharacter[]): boolean {
  const letters = word.map(({ text }) => text.toLowerCase()).filter((text) => /\p{L}/u.test(text));
  if (letters.length < MIN_CHECKED_LETTERS || isEnglishWord(letters.join(''))) return false;
  return letters.some((letter, at) => isEnglishWord(letters.toSpliced(at, 0, letter).join('')));
}

function wordsOf(line: readonly ReadCharacter[]): ReadCharacter[][] {
  return runsOf(line, ([first], next) => first.text !== ' ' && next.text !== ' ').filter(([{ text }]) => text !== ' ');
}

function hasGap(inked: readonly ReadCharacter[], height: number): boolean {
  return (
    Math.max(inked[0].place, 1 - inked.at(-1)!.place) > MAX_GAP.atEnd * height ||
    inked.some(({ place }, at) => at > 0 && place - inked[at - 1].place > MAX_GAP.inside * height)
  );
}

function withContext({ from, to }: Span, height: number): Span {
  return { from: Math.max(0, from - CONTEXT * height), to: Math.min(1, to + CONTEXT * height) };
}

function partOf(lineBox: TextLineBox, from: number, to: number): TextLineBox {
  const { x, y, length, angle } = lineBox;
  const shift = ((from + to - 1) / 2) * length;
  return { ...lineBox, x: x + shift * Math.cos(angle), y: y + shift * Math.sin(angle), length: (to - from) * length };
}

/** Drops the context. Gives nothing if no word is left, or if the words do not part where the span ends. */
function wordsWithin(read: readonly ReadCharacter[], { from, to }: Span, height: number): ReadCharacter[] | undefined {
  const words = wordsOf(read).map((word) => ({ word, start: word[0].place, end: word.at(-1)!.place }));
  const isInside = ({ start, end }: (typeof words)[number]): boolean =>
    (start + end) / 2 > from && (start + end) / 2 < to;
  const error = PLACE_ERROR * height;
  const straddles = words.some(({ start, end }) => [from, to].some((cut) => start < cut - error && end > cut + error));
  const inside = words.filter(isInside).flatMap(({ word }) => word);
  if (straddles || inside.length === 0) return undefined;
  return read.slice(read.indexOf(inside[0]), read.indexOf(inside.at(-1)!) + 1);
}
