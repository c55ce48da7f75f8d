// Finds the doubts about a text that has no second reader.
import { textOf, type Block } from '../core/block';
import { isDoubtful } from '../core/doubtfulWords';
import { isFromOcr, isUnread, SURE_WORD, wordsOf, type Line, type Word } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import type { Flag, Span } from '../core/page';
import { isScannedMaths } from '../extract/maths/fromOcr';
import { isInlineMaths } from '../text/text';
import { minBy, sum } from '../util/collections';
import { differences, fingerprint, spanOf } from './differences';
import { Evidence } from './evidence';
import { disagreement, invented, uncertain, unreadFlag } from './flags';
import { fitOf, fitsInk } from './inkFit';
import { modelConfidence } from './judge';

/** A number has no context to lean on, so it needs a higher confidence than a word. */
const SURE_NUMBER = 0.9;
/** A blurred word is doubted under this confidence, and a blurred number always. */
const SURE_BLURRED = 0.97;
/** This matches a number with a letter that looks like a digit. A model is sure that a slashed zero is an Ø. */
const LOOKALIKE = /(?<![\p{L}\d])(Ø\d+|\d+([ØOlI]\d+)+|\d+[ØO]+)(?![\p{L}\d])/gu;
/** Faults are counted in flags. An empty reading is worse than any other, and unsure words only break ties. */
const FAULT = { empty: 9, unsure: 1 / 1000 };

const WRONG_SYMBOL = 'may have a symbol wrong, or in the wrong place';
const TOO_LONG = invented('The text is longer than the writing under it');
const TOO_SHORT: Flag = { code: 'omitted', message: 'There is more writing here than was read.' };

/** Flags the unread and the weak words of the analysis's own text. */
export function doubtEvidence({ words }: Evidence, lines: readonly Line[]): Flag[] {
  const unread = wordsOf(lines).filter(isUnread);
  const weak = words.flatMap(({ word, span }): Flag | Flag[] => {
    if (isUnread(word) || isScannedMaths(word)) return [];
    if (isFromOcr(word)) {
      if (!isDoubtful(word)) return [];
      return word.layerText ? disagreement(span, word.layerText, 'text-layer') : uncertain(span);
    }
    if (word.confidence >= (/\d/.test(word.text) ? SURE_NUMBER : SURE_WORD)) return [];
    if (isInlineMaths(word.text)) return uncertain(span, WRONG_SYMBOL);
    return { code: 'uncertain', message: "The font is missing, so the PDF's own text could not be checked." };
  });
  return unread.length > 0 ? [unreadFlag(unread), ...weak] : weak;
}

/** Flags the formulas in a scan's text that OCR is unsure of, unless the model has confirmed them. */
export function doubtMaths(text: string, words: readonly Word[]): Flag[] {
  return doubtWords(text, words, (word) => isScannedMaths(word) && word.confidence < SURE_NUMBER, WRONG_SYMBOL);
}

/** Two readers can make the same guess at a smudge. */
export function doubtBlurred(text: string, words: readonly Word[]): Flag[] {
  const isBlurred = (word: Word): boolean =>
    word.blurred === true && (/\d/.test(word.text) || word.confidence < SURE_BLURRED);
  return doubtWords(text, words, isBlurred, 'is blurred');
}

export function doubtWords(
  text: string,
  words: readonly Word[],
  isDoubted: (word: Word) => boolean,
  cause: string,
): Flag[] {
  return words.filter(isDoubted).map((word): Flag => {
    const span = new Evidence(text, words).words.find((placed) => placed.word === word)?.span;
    return span ? uncertain(span, cause) : { code: 'uncertain', message: `Part of this ${cause}.` };
  });
}

/** Takes the best reading of unread ink, and checks it by its length, the other reading and its confidence. */
export function checkByInk(
  readings: readonly Block[],
  lines: readonly Line[],
  profile: ModelProfile,
  looseMarks = 0,
): Block {
  const isMeasurable = lines.length > 0 && readings[0].kind !== 'formula';
  const misfits = (text: string): boolean => isMeasurable && !fitsInk(text, lines, looseMarks);
  const faultsOf = (reading: Block): number => {
    const text = textOf(reading);
    // The small addend keeps the logarithm finite for an empty text.
    const misfit = misfits(text) ? 1 + Math.abs(Math.log(fitOf(text, lines) + 0.01)) : 0;
    return reading.flags.length + (text === '' ? FAULT.empty : 0) + misfit;
  };
  const doubtOf = ({ unsure = [] }: Block): number => sum(unsure, ({ confidence }) => 1 - confidence);
  const best = minBy(readings, (reading) => faultsOf(reading) + FAULT.unsure * doubtOf(reading))!;
  // A second reading that is far less sure has gone wrong, and says nothing of the first.
  const other = readings.find(
    (reading) => reading !== best && faultsOf(reading) <= faultsOf(best) && doubtOf(reading) < 2 * (doubtOf(best) + 1),
  );
  const text = textOf(best);
  if (text === '') return { ...best, flags: [unreadFlag(wordsOf(lines))] };

  const flags = [...best.flags];
  if (misfits(text)) flags.push(fitOf(text, lines) > 1 ? TOO_LONG : TOO_SHORT);
  if (other) flags.push(...disagreementsOf(best, other, profile));
  for (const { 0: number, index } of text.matchAll(LOOKALIKE))
    flags.push(uncertain(spanOf(text, index, index + number.length), 'may have a letter in place of a digit'));
  const isFlagged = ({ start, end }: Span): boolean =>
    flags.some(({ span }) => span && span.start < end && span.end > start);
  const weak = weakSpans(best, other ? profile.confidence.readTwice : profile.confidence.readOnce);
  return { ...best, flags: [...flags, ...weak.filter((span) => !isFlagged(span)).map((span) => uncertain(span))] };
}

/** A word that the best reading is much surer of needs no flag, but a number always does. */
function disagreementsOf(best: Block, other: Block, { confidence }: ModelProfile): Flag[] {
  return differences(textOf(best), textOf(other)).flatMap(({ ours, theirs }) => {
    const span = fingerprint(ours.text) === '' ? undefined : ours;
    const leads = modelConfidence(ours.text, best) > modelConfidence(theirs.text, other) + confidence.lead;
    return span && leads && !/\d/.test(ours.text + theirs.text) ? [] : disagreement(span, theirs.text.trim(), 'model');
  });
}

/** Finds the words of a reading whose probability is under the thresholds. */
function weakSpans(reading: Block, thresholds: ModelProfile['confidence']['readOnce']): Span[] {
  const text = textOf(reading);
  let cursor = 0;
  return (reading.unsure ?? []).flatMap(({ text: word, confidence }) => {
    const start = text.indexOf(word, cursor);
    if (start < 0) return [];
    cursor = start + word.length;
    const isWeak = confidence < thresholds[/\d/.test(word) ? 'number' : 'word'] && fingerprint(word) !== '';
    return isWeak ? spanOf(text, start, cursor) : [];
  });
}
