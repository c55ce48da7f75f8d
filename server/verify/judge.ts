// Decides which of two readers to believe where they differ, and whether a person should look.
import type { Block } from '../core/block';
import { isFromTextLayer, isUnread, type Word } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import { isScannedMaths } from '../extract/maths/fromOcr';
import { lettersAndDigits, longestCommonSubsequence, similarity } from '../text/similarity';
import { sum } from '../util/collections';
import { fingerprint } from './differences';
import { OCR_CONFIDENCE } from './evidence';
import { isOutsideScripts, losesAccents } from './writingSystems';

/** The OCR engine misses marks of up to this many characters, such as the number of a footnote. */
const MAX_MISSED = 3;
/** This many letters may have run together in one loose mark. */
const MARK_LETTERS = 3;
/** A passage of this many words with only one accent is taken to be in a language that has none. */
const MIN_PASSAGE_WORDS = 10;
/** From this similarity on, two readings of struck text are of the same words. */
const MIN_STRUCK_SIMILARITY = 0.6;

export type Side = 'model' | 'evidence';

/** A difference that is not resolved gets a flag. */
export interface Judgement {
  takes: Side;
  isResolved: boolean;
}

/** One place at which the model and the evidence differ. */
export interface Dispute {
  /** The model's text, and the probability of its least likely word. */
  read: string;
  confidence: number;
  /** The evidence's text, and the words that it was made from. */
  seen: string;
  words: readonly Word[];
  /** The number of the region's marks that no word accounts for. */
  looseMarks: number;
}

const takeModel = (isResolved: boolean): Judgement => ({ takes: 'model', isResolved });
const takeEvidence = (isResolved: boolean): Judgement => ({ takes: 'evidence', isResolved });
const digitsOf = (text: string): string => text.replace(/[^\d.,\p{Sc}%‰<>≤≥±-]/gu, '');
const accentsOf = (text: string): number => text.normalize('NFD').replace(/\P{M}/gu, '').length;
const mixesDigits = (text: string): boolean => /\d\p{L}|\p{L}\d/u.test(text);

/** The probability of the model's least likely word in this part of its text. */
export function modelConfidence(text: string, { unsure = [] }: Pick<Block, 'unsure'>): number {
  const parts = text.split(/\s+/).map(lettersAndDigits).filter(Boolean);
  const overlaps = (word: string): boolean =>
    parts.some((part) => word === part || (part.length > 2 && word.includes(part)));
  const inside = unsure.filter((word) => overlaps(lettersAndDigits(word.text)));
  return Math.min(1, ...inside.map(({ confidence }) => confidence));
}

export function judge(dispute: Dispute, profile: ModelProfile): Judgement {
  const { read, seen, words } = dispute;
  const isModelSure = dispute.confidence >= profile.confidence.sure;
  if (isBackedByLayer(dispute)) return takeModel(true);
  if (words.some(isUnread)) return fingerprint(read) === '' ? takeEvidence(false) : takeModel(false);
  if (fingerprint(seen) === '') return judgeAddition(dispute, isModelSure);
  if (words.length === 0) return takeEvidence(false);
  // A formula has had its own reading, as LaTeX.
  if (words.every(isFromTextLayer) || words.some(isScannedMaths)) return takeEvidence(true);

  const seenConfidence = Math.min(...words.map((word) => word.confidence));
  if (isOutsideScripts(seen, profile) || isOfOtherLength(dispute, seenConfidence))
    return takeEvidence(seenConfidence >= OCR_CONFIDENCE[/\d/.test(fingerprint(seen)) ? 'sure' : 'weak']);
  if (losesAccents(read)) return takeModel(true);
  if (lookalikeKey(read) === lookalikeKey(seen) && !differsInAccents(read, seen)) return judgeLookalikes(read, seen);

  const hasSameNumbers = digitsOf(fingerprint(read)) === digitsOf(fingerprint(seen));
  const byDamage = hasSameNumbers ? judgeDamaged(dispute, isModelSure) : undefined;
  if (byDamage) return byDamage;
  if (seenConfidence >= OCR_CONFIDENCE.sure)
    return takeEvidence(hasSameNumbers || seenConfidence >= OCR_CONFIDENCE.certain);
  const isResolved = hasSameNumbers && seenConfidence < OCR_CONFIDENCE.weak && isModelSure;
  return dispute.confidence > seenConfidence ? takeModel(isResolved) : takeEvidence(isResolved);
}

/** Whether a scan's OCR layer has the model's reading, in place of words that OCR is unsure of or has not read. */
function isBackedByLayer({ read, words }: Dispute): boolean {
  return (
    words.some(({ layerText }) => layerText) &&
    words.every((word) =>
      isUnread(word) ? word.layerText : !word.layerText || word.confidence < OCR_CONFIDENCE.sure,
    ) &&
    fingerprint(words.map(({ text, layerText }) => layerText ?? text).join(' ')) === fingerprint(read)
  );
}

/** The model has text where the evidence has none. It stands if it is a small mark, or if loose ink may spell it. */
function judgeAddition({ read, looseMarks }: Dispute, isModelSure: boolean): Judgement {
  const added = fingerprint(read);
  const isRaised = read.includes('$^{');
  if (added.length === 1 || (added.length <= MAX_MISSED && isRaised))
    return takeModel(isModelSure && (isRaised || /\p{L}/u.test(added)));
  if (added.length <= MARK_LETTERS * looseMarks) return takeModel(false);
  return takeEvidence(added.length > MAX_MISSED || !/\d/.test(added));
}

/** Whether the model has nothing here, has skipped sure words beside a doubtful one, or has far more than is printed. */
function isOfOtherLength({ read, seen, words }: Dispute, seenConfidence: number): boolean {
  const [readLength, seenLength] = [read, seen].map((text) => fingerprint(text).length);
  const sureLetters = sum(words, (word) =>
    word.confidence >= OCR_CONFIDENCE.sure ? fingerprint(word.text).length : 0,
  );
  return (
    readLength === 0 ||
    Math.min(sureLetters, seenLength) > readLength + MAX_MISSED ||
    (readLength > 2 * seenLength + MAX_MISSED && seenConfidence >= OCR_CONFIDENCE.sure)
  );
}

/** Where something is drawn over the words, the OCR engine misreads them and is as sure as ever. */
function judgeDamaged({ read, seen, words, looseMarks }: Dispute, isModelSure: boolean): Judgement | undefined {
  const [ours, theirs] = [read, seen].map(fingerprint);
  // A strike turns a c into an e, or a space into a hyphen.
  if (words.every(({ struck }) => struck) && similarity(ours, theirs) >= MIN_STRUCK_SIMILARITY)
    return isModelSure ? takeModel(true) : takeEvidence(false);
  // A watermark or a stroke hides single letters.
  const addsOneLetter =
    ours.length === theirs.length + 1 && longestCommonSubsequence(ours, theirs).length === theirs.length;
  return looseMarks > 0 && isModelSure && addsOneLetter ? takeModel(true) : undefined;
}

/** The OCR engine takes a speck or a descender over a capital for an accent, in a passage that has no other. */
export function isFalseAccent({ read, seen, words }: Dispute, passage: string): boolean {
  return (
    accentsOf(seen) === 1 &&
    accentsOf(passage) === 1 &&
    passage.split(' ').length >= MIN_PASSAGE_WORDS &&
    /^\p{Lu}+$/u.test(read) &&
    seen.normalize('NFD').replace(/\p{M}/u, '') === read &&
    words.every(({ confidence }) => confidence < OCR_CONFIDENCE.sure)
  );
}

/** It is the same for spellings that shapes alone can't tell apart: o and 0, I and l, small capitals, accents. */
export function lookalikeKey(text: string): string {
  const bare = fingerprint(text).normalize('NFD').replace(/\p{M}/gu, '');
  return bare.toLowerCase().replace(/0/g, 'o').replace(/[1i]/g, 'l');
}

/** Whether both have as many accents and the same digits, and yet other letters, which their shapes can't decide. */
function differsInAccents(read: string, seen: string): boolean {
  const hasSameCounts = accentsOf(read) === accentsOf(seen) && digitsOf(read) === digitsOf(seen);
  return hasSameCounts && accentsOf(read) > 0 && read.toLowerCase() !== seen.toLowerCase();
}

/** The model knows the language, so it wins between lookalikes, unless it drops an accent or puts digits in a word. */
function judgeLookalikes(read: string, seen: string): Judgement {
  if (accentsOf(read) !== accentsOf(seen))
    return accentsOf(read) > accentsOf(seen) ? takeModel(true) : takeEvidence(true);
  // An old-style zero looks like a small o.
  const mendsZero = /\d[.,]?o|o\d/.test(seen) && !/\do|o\d/i.test(read);
  if (digitsOf(read) === digitsOf(seen) || mendsZero || !mixesDigits(read)) return takeModel(true);
  // Where both mix them, as in a serial number, either may be right.
  return takeEvidence(!mixesDigits(seen));
}
