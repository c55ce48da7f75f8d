// Which of two readers to believe where they differ, and whether a person should look.
import type { Block } from '../core/block';
import { sum } from '../util/collections';
import { isUnread, type Word } from '../core/lines';
import { longestCommonSubsequence, lettersAndDigits, similarity } from '../text/similarity';
import { fingerprint } from './differences';
import { isOutsideScripts, losesAccents } from './writingSystems';
import type { ModelProfile } from '../core/modelProfile';

// Confidences. The OCR engine has no language model, so where it is sure, it has what is printed.
export const READER = { certain: 0.99, sure: 0.9, weak: 0.7 };
// Characters. The OCR engine misses marks this short, such as the number of a footnote.
const MAX_MISSED = 3;
// Letters that may have run together in one mark.
const MARK_LETTERS = 3;
const MIN_PASSAGE_WORDS = 10;
const MIN_STRUCK_LIKENESS = 0.6;

export interface Verdict {
  takes: 'model' | 'evidence';
  settled: boolean;
}

/** Of the model's least sure word in this part of its text. */
export function modelConfidence(text: string, { unsure = [] }: Pick<Block, 'unsure'>): number {
  const parts = text.split(/\s+/).map(lettersAndDigits).filter(Boolean);
  const overlaps = (word: string): boolean =>
    parts.some((part) => word === part || (part.length > 2 && word.includes(part)));
  return Math.min(
    1,
    ...unsure.filter((word) => overlaps(lettersAndDigits(word.text))).map(({ confidence }) => confidence),
  );
}

/** `words` are the evidence for `seen`. `looseMarks` counts the region's marks that no word accounts for. */
export function judge(
  read: string,
  confidence: number,
  seen: string,
  words: readonly Word[],
  looseMarks: number,
  profile: ModelProfile,
): Verdict {
  const [ours, theirs] = [fingerprint(read), fingerprint(seen)];
  if (words.some(isUnread)) return { takes: ours === '' ? 'evidence' : 'model', settled: false };
  if (theirs === '') {
    const isMark = ours.length === 1 || (ours.length <= MAX_MISSED && read.includes('$^{'));
    if (isMark)
      return {
        takes: 'model',
        settled: confidence >= profile.confidence.sure && (/\p{L}/u.test(ours) || read.includes('$^{')),
      };
    return ours.length <= MARK_LETTERS * looseMarks
      ? { takes: 'model', settled: false }
      : { takes: 'evidence', settled: ours.length > MAX_MISSED || !/\d/.test(ours) };
  }
  if (words.length === 0) return { takes: 'evidence', settled: false };
  if (words.every(({ source }) => source === 'text-layer')) return { takes: 'evidence', settled: true };

  const seenConfidence = Math.min(...words.map((word) => word.confidence));
  const sureLetters = sum(words, (word) => (word.confidence >= READER.sure ? fingerprint(word.text).length : 0));
  // The model has no reading to set against it, or has skipped words beside a doubtful one.
  if (
    ours === '' ||
    Math.min(sureLetters, theirs.length) > ours.length + MAX_MISSED ||
    isOutsideScripts(seen, profile) ||
    (ours.length > 2 * theirs.length + MAX_MISSED && seenConfidence >= READER.sure)
  )
    return { takes: 'evidence', settled: seenConfidence >= (/\d/.test(theirs) ? READER.sure : READER.weak) };
  if (losesAccents(read)) return { takes: 'model', settled: true };
  const byShape = settleLookalikes(read, seen);
  if (byShape) return byShape;
  const numbersDiffer = digitsOf(ours) !== digitsOf(theirs);
  // A strike turns a c into an e, or a space into a hyphen, and the OCR engine is as sure as ever.
  if (words.every(({ struck }) => struck) && !numbersDiffer && similarity(ours, theirs) >= MIN_STRUCK_LIKENESS)
    return {
      takes: confidence >= profile.confidence.sure ? 'model' : 'evidence',
      settled: confidence >= profile.confidence.sure,
    };
  // A watermark or a stroke hides single letters from the OCR engine.
  if (
    looseMarks > 0 &&
    !numbersDiffer &&
    confidence >= profile.confidence.sure &&
    ours.length === theirs.length + 1 &&
    longestCommonSubsequence(ours, theirs).length === theirs.length
  )
    return { takes: 'model', settled: true };
  if (seenConfidence >= READER.sure)
    return { takes: 'evidence', settled: !numbersDiffer || seenConfidence >= READER.certain };
  const modelLeads = confidence > seenConfidence;
  return {
    takes: modelLeads ? 'model' : 'evidence',
    settled: !numbersDiffer && seenConfidence < READER.weak && confidence >= profile.confidence.sure,
  };
}

const digitsOf = (text: string): string => text.replace(/[^\d.,\p{Sc}%‰<>≤≥±-]/gu, '');
const accentsOf = (text: string): number => text.normalize('NFD').replace(/\P{M}/gu, '').length;
const mixesDigits = (text: string): boolean => /\d\p{L}|\p{L}\d/u.test(text);

/** The OCR engine takes a speck or a descender over a capital for an accent, in a passage that has no other. */
export function isFalseAccent(read: string, seen: string, words: readonly Word[], passage: string): boolean {
  return (
    accentsOf(seen) === 1 &&
    accentsOf(passage) === 1 &&
    passage.split(' ').length >= MIN_PASSAGE_WORDS &&
    /^\p{Lu}+$/u.test(read) &&
    seen.normalize('NFD').replace(/\p{M}/u, '') === read &&
    words.every(({ confidence }) => confidence < READER.sure)
  );
}

export function shapeOf(text: string): string {
  return fingerprint(text)
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/0/g, 'o')
    .replace(/[1i]/g, 'l');
}

/** Shapes alone can't tell o from 0, I from l, or a small capital from a small letter. */
function settleLookalikes(read: string, seen: string): Verdict | undefined {
  if (shapeOf(read) !== shapeOf(seen)) return undefined;
  if (accentsOf(read) !== accentsOf(seen))
    return { takes: accentsOf(read) > accentsOf(seen) ? 'model' : 'evidence', settled: true };
  if (digitsOf(read) === digitsOf(seen))
    return accentsOf(read) > 0 && read.toLowerCase() !== seen.toLowerCase()
      ? undefined
      : { takes: 'model', settled: true };
  // An old-style zero looks like a small o.
  if (/\d[.,]?o|o\d/.test(seen) && !/\do|o\d/i.test(read)) return { takes: 'model', settled: true };
  // In a serial number, either may be right.
  if (mixesDigits(read) && mixesDigits(seen)) return { takes: 'evidence', settled: false };
  return { takes: mixesDigits(read) ? 'evidence' : 'model', settled: true };
}
