// A scan often carries the invisible text of an earlier OCR. It is a second reader of the words that were seen, and adds none.
import { glyphBox, type Glyph } from '../../core/drawing';
import { centreY, overlapX, shareInside, union, widthOf, type Box } from '../../core/geometry';
import { isFromOcr, isLevel, replaceWords, SURE_WORD, wordsOf, type Line, type Word } from '../../core/lines';
import { SURE_OCR } from '../../image/ocr';
import { similarity } from '../../text/similarity';
import { flattenScripts } from '../../text/text';
import { isEnglishWord } from '../../text/vocabulary';
import { minBy, runsOf, shareOf } from '../../util/collections';
import type { DeskewedPage } from '../deskew';
import { indexByExtent } from '../rowIndex';
import { spelling } from '../words';

// Radians. The layer of a scan that was deskewed slopes by less.
const MAX_SLOPE = 0.12;
// In font sizes: the gap that parts two of the layer's words, and how far one may lie from its ink.
const WORD_GAP = 0.2;
const DRIFT = 1;
// From this similarity on, two texts are readings of one word.
const MIN_SIMILARITY = 0.6;
// A layer counts only if it has this share of the words that OCR is sure of, and there are this many.
const RELIABLE = { share: 0.8, words: 10 };
// The confidence of a word that both have read alike, and the most of a number that they have not.
const CONFIRMED = 0.97;
const DISPUTED = 0.75;
// OCR is right about a number that it is surer of than this, whatever the layer has.
const CERTAIN = 0.99;

const CORE = /[\p{L}\p{N}](.*[\p{L}\p{N}])?/u;

interface LayerWord {
  /** Without the punctuation at its ends. */
  text: string;
  box: Box;
}

const coreOf = (text: string): string =>
  CORE.exec(text.normalize('NFKC'))?.[0]
    .replace(/[‘’]/g, "'")
    .replace(/[\p{Pd}−]/gu, '-') ?? '';

/** Raises the confidence of the words that the layer confirms, and gives the layer's reading to the doubtful ones that it disputes. */
export function withOcrLayer(lines: Line[], { drawing, ink }: Pick<DeskewedPage, 'drawing' | 'ink'>): Line[] {
  const hidden = drawing.glyphs.filter(({ hidden, angle }) => hidden && Math.abs(angle) < MAX_SLOPE);
  const layer = wordsIn(hidden, [0, 0, ink.width, ink.height]);
  if (layer.length === 0) return lines;
  const layerAt = indexByExtent(layer, ({ box }) => box);
  const read = wordsOf(lines.filter(isLevel)).filter((word) => isFromOcr(word) && coreOf(word.text) !== '');
  const twins = new Map(read.map((word) => [word, twinOf(word, layerAt(centreY(word.box)))]));
  const agrees = (word: Word): boolean => twins.get(word) === coreOf(flattenScripts(word.text));
  const sure = read.filter(({ confidence }) => confidence > SURE_OCR);
  if (sure.length < RELIABLE.words || shareOf(sure, agrees) < RELIABLE.share) return lines;

  const seen = new Set(sure.map(({ text }) => coreOf(text).toLowerCase()));
  const isKnown = (text: string): boolean => seen.has(text.toLowerCase()) || isEnglishWord(text.toLowerCase());
  return replaceWords(lines, (word) => {
    const twin = twins.get(word);
    if (twin === undefined) return word;
    return agrees(word) ? { ...word, confidence: Math.max(word.confidence, CONFIRMED) } : disputed(word, twin, isKnown);
  });
}

function wordsIn(glyphs: readonly Glyph[], page: Box): LayerWord[] {
  const isBlank = ({ text }: Glyph): boolean => text.trim() === '';
  const follows = (last: Glyph, next: Glyph): boolean =>
    !isBlank(last) &&
    !isBlank(next) &&
    next.x >= last.x &&
    next.x - last.x - last.advance < WORD_GAP * last.size &&
    Math.abs(next.y - last.y) < last.size / 2;
  return runsOf(glyphs, (run, next) => follows(run.at(-1)!, next))
    .map((run) => ({ text: coreOf(spelling(run)), box: union(run.map(glyphBox)) }))
    .filter(({ text, box }) => /^\P{C}+$/u.test(text) && shareInside(page, box) > 0.5);
}

function twinOf({ text, box, size }: Word, row: readonly LayerWord[]): string | undefined {
  const ours = coreOf(flattenScripts(text));
  const near = row.filter(
    (other) => overlapX(other.box, box) > -DRIFT * size && Math.abs(centreY(other.box) - centreY(box)) < size / 2,
  );
  if (near.some((other) => other.text === ours)) return ours;
  // A word that only one of the two has split is no other reading.
  const over = near.filter((other) => overlapX(other.box, box) > widthOf(box) / 2);
  const best = minBy(over, (other) => -similarity(other.text, ours));
  return best && similarity(best.text, ours) >= MIN_SIMILARITY ? best.text : undefined;
}

/** The layer's word is taken where it is a known word, and OCR's doubtful one is none. */
function disputed(word: Word, theirs: string, isKnown: (text: string) => boolean): Word {
  const ours = coreOf(word.text);
  const [ourDigits, theirDigits] = [flattenScripts(word.text), theirs].map((text) => text.replace(/\D/g, ''));
  if (ourDigits !== theirDigits && ourDigits.length === theirDigits.length && word.confidence < CERTAIN)
    return { ...word, confidence: Math.min(word.confidence, DISPUTED), layerText: theirs };
  if (word.confidence >= SURE_WORD || !word.text.includes(ours)) return word;
  if (!isKnown(theirs) || isKnown(ours)) return { ...word, layerText: theirs };
  return { ...word, text: word.text.replace(ours, () => theirs), confidence: SURE_OCR };
}
