// A scan often carries the invisible text of an earlier OCR. It is a second reader and the page model's draft, and adds no word.
import { glyphBox, type Glyph } from '../../core/drawing';
import {
  centreY,
  holdsCentreOf,
  leftToRight,
  overlapX,
  shareInside,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isFromOcr, isLevel, isUnread, replaceWords, SURE_WORD, wordsOf, type Line, type Word } from '../../core/lines';
import { SURE_OCR } from '../../image/ocr';
import { similarity } from '../../text/similarity';
import { flattenScripts, joinWords } from '../../text/text';
import { isEnglishWord } from '../../text/vocabulary';
import { minBy, runsOf, shareOf } from '../../util/collections';
import type { DeskewedPage } from '../deskew';
import { indexByExtent } from '../rowIndex';
import { spelling } from '../words';
import { coreIn } from './rivals';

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
// A rival with these odds is one that OCR nearly read.
const RUNNER_UP_ODDS = 0.3;

interface LayerWord {
  /** Without the punctuation at its ends. */
  text: string;
  whole: string;
  box: Box;
}

const coreOf = (text: string): string =>
  coreIn(text.normalize('NFKC'))
    .replace(/[‘’]/g, "'")
    .replace(/[\p{Pd}−]/gu, '-');

/**
 * Raises the confidence of the words that the layer confirms, and gives the layer's reading to the unsure ones that it disputes,
 * and to unread ink.
 */
export function withOcrLayer(lines: Line[], { drawing, ink }: Pick<DeskewedPage, 'drawing' | 'ink'>): Line[] {
  const hidden = drawing.glyphs.filter(({ hidden, angle }) => hidden && Math.abs(angle) < MAX_SLOPE);
  const layer = wordsIn(hidden, [0, 0, ink.width, ink.height]);
  if (layer.length === 0) return lines;
  const layerAt = indexByExtent(layer, ({ box }) => box);
  const read = wordsOf(lines.filter(isLevel)).filter((word) => isFromOcr(word) && coreOf(word.text) !== '');
  const twins = new Map(read.map((word) => [word, twinOf(word, layerAt(centreY(word.box)))]));
  const agrees = (word: Word): boolean => twins.get(word) === coreOf(flattenScripts(word.text));
  const sure = read.filter(({ confidence }) => confidence > SURE_OCR);
  const isTested = sure.length >= RELIABLE.words;
  if (isTested && shareOf(sure, agrees) < RELIABLE.share) return lines;

  const seen = new Set(sure.map(({ text }) => coreOf(text).toLowerCase()));
  const isKnown = (text: string): boolean => seen.has(text.toLowerCase()) || isEnglishWord(text.toLowerCase());
  return replaceWords(lines, (word, line) => {
    // Nothing is written for unread ink unless the page model reads it, so a layer that OCR could not test does no harm there.
    if (isUnread(word) && isLevel(line)) return withLayerOverInk(word, layerAt(centreY(word.box)));
    const twin = twins.get(word);
    if (twin === undefined || !isTested) return word;
    return agrees(word) ? { ...word, confidence: Math.max(word.confidence, CONFIRMED) } : disputed(word, twin, isKnown);
  });
}

function withLayerOverInk(word: Word, row: readonly LayerWord[]): Word {
  const over = row.filter(({ box }) => holdsCentreOf(word.box, box)).sort(leftToRight);
  return over.length > 0 ? { ...word, layerText: joinWords(over.map(({ whole }) => whole)) } : word;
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
    .map((run) => ({ text: coreOf(spelling(run)), whole: spelling(run), box: union(run.map(glyphBox)) }))
    .filter(({ text, whole, box }) => text !== '' && /^\P{C}+$/u.test(whole) && shareInside(page, box) > 0.5);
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

/** The layer's word is taken with a third opinion: it is OCR's own runner-up, or it is a known word and OCR's doubtful one is none. */
function disputed(word: Word, theirs: string, isKnown: (text: string) => boolean): Word {
  const ours = coreOf(word.text);
  const respelt = word.text.replace(ours, () => theirs);
  const layerText = respelt === word.text ? theirs : respelt;
  const [ourDigits, theirDigits] = [flattenScripts(word.text), theirs].map((text) => text.replace(/\D/g, ''));
  if (ourDigits !== theirDigits && ourDigits.length === theirDigits.length && word.confidence < CERTAIN)
    return { ...word, confidence: Math.min(word.confidence, DISPUTED), layerText };
  if (word.confidence >= SURE_OCR || respelt === word.text) return word;
  const isRunnerUp = word.rivals?.some(({ text, odds }) => odds >= RUNNER_UP_ODDS && coreOf(text) === theirs);
  const isBetter = !isKnown(ours) && (isRunnerUp || (word.confidence < SURE_WORD && isKnown(theirs)));
  return isBetter && !/\d/.test(theirs)
    ? { ...word, text: respelt, confidence: SURE_OCR, rivals: undefined }
    : { ...word, layerText };
}
