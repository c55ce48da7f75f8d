import type { DraftBlock } from '../core/analysis';
import { hasScript, lacksOf } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import type { Flag } from '../core/page';
import { memoizeWeakly, shareOf } from '../util/collections';

const OCR_SCRIPTS = ['Latin', 'Han', 'Hiragana', 'Katakana'];
// Both readers drop or swap the accents of these, and may agree on the wrong one.
const LOSES_ACCENTS = /[ơưƠƯ\u1EA0-\u1EF9]|đ\p{Ll}*[âêôă]|\p{sc=Greek}{4}/u;
// These vowels are drawn before their consonants, and a PDF may give them in that order.
const DRAWN_FIRST = /\u093F|\u09BF|\u09C7|\u0A3F|\u0ABF|\u0B47|[\u0BC6-\u0BC8]|[\u0D46-\u0D48]|\u1031|[\u17C1-\u17C3]/u;
// A text is beyond a reader where about this share of its letters, or more, are.
const MAX_LACKING = { ocr: 0.3, model: 0.1 };

export const UNSUPPORTED_SCRIPT: Flag = {
  code: 'unsupported-script',
  message: 'No available model is made for this writing, so letters and accents may be wrong or out of order.',
};

/** Whether the region is in a script that Tesseract reads. No page model is made for those, so none has a say in it. */
export function isForTesseract({ lines }: DraftBlock): boolean {
  return lines.some(({ words }) => words.some(hasScript));
}

/** Where a script's data is lacking, the flag that says so takes the place of the one for unread writing. */
export function withLacks(flags: readonly Flag[], { lines }: DraftBlock): Flag[] {
  const lacks = lacksOf(lines).map((message): Flag => ({ code: 'unsupported-script', message }));
  return [...lacks, ...flags.filter(({ code }) => lacks.length === 0 || code !== 'omitted')];
}

const shareMatching = (text: string, script: RegExp): number =>
  shareOf(text.match(/\p{L}/gu) ?? [], (letter) => script.test(letter));

/** The OCR engine takes such letters for others that it knows, so its text is no evidence. */
export function isBeyondOcr(text: string): boolean {
  return shareMatching(text, letterOutside(OCR_SCRIPTS)) > MAX_LACKING.ocr;
}

export function mayBeOutOfOrder(text: string): boolean {
  return DRAWN_FIRST.test(text);
}

export function losesAccents(text: string): boolean {
  return LOSES_ACCENTS.test(text);
}

/** Greek letters also serve as symbols, so every reader knows them. */
const letterOutside = memoizeWeakly((scripts: readonly string[]): RegExp => {
  const known = [...scripts, 'Greek', 'Common'].map((script) => `\\p{sc=${script}}`);
  return new RegExp(`(?![${known.join('')}])\\p{L}`, 'u');
});

/** Whether a telling share of the text's letters are in none of these scripts. */
export function isOutsideScripts(text: string, { scripts }: Pick<ModelProfile, 'scripts'>): boolean {
  return shareMatching(text, letterOutside(scripts)) >= MAX_LACKING.model;
}
