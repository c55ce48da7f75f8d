// Which of the survey's words no reading may replace, and whether a text still has them.
import { textOf, type Block } from '../../document/block';
import { groupBy, shareOf } from '../../document/collections';
import { isUnread, placeWords, wordsOf, type Word } from '../../document/lines';
import { commonPlaces, essence } from '../../document/similarity';
import type { DraftBlock } from '../../document/survey';
import { flattenScripts, stripMarks } from '../../document/text';
import { unitsOf } from '../differences';
import { symbolsIn, symbolsOf } from '../latex';
import { isBeyondLineReader, isBeyondModel, losesAccents } from '../writingSystems';
import { READER, shapeOf } from '../verdict';

const TICK = /[☐☑☒]/;
const REDACTION_OR_BLANK = /█|_{3}/;
const MEASURED = /[☐☑☒█]|_{3,}/g;
// What depends on where lines and words end.
const JOINT = /[\s\u00AD‐‑-]/g;
const DASH = /^\p{Pd}+$|^−$/u;
// With so many words, and so large a share of them sure, the line reader is not taking another script for its own.
const PLAINLY_READ = { words: 8, share: 0.9 };
// No Cyrillic letter looks like one of these, so fewer words tell as much.
const LATIN_ONLY = /[dfgjlqstvz]/;
// The line reader knows Chinese and Japanese. With this share of sure words, that is what is printed.
const SURE_OF_SCRIPT = 0.7;

export const isTick = ({ text }: Word): boolean => TICK.test(text);

/** The page has nothing to read there, so whatever the model writes for it is made up. */
export const isGap = ({ text }: Word): boolean => REDACTION_OR_BLANK.test(text);

/** The survey has measured it in the drawing. The model leaves such things out, or guesses at them. */
export const isMeasured = (word: Word): boolean => isTick(word) || isGap(word);

/** It stands to the letter. */
export const isVerbatim = (word: Word): boolean => word.witness === 'text-layer' || isMeasured(word);

/** The model may respell it with letters of the same shapes, and no more. */
export const isSure = ({ witness, confidence }: Word): boolean =>
  witness === 'line-reader' && confidence >= READER.sure;

/** In a cell, a lone dash is a value. */
export const isTrustedInCell = (word: Word): boolean => isVerbatim(word) || isSure(word) || DASH.test(word.text);

/** Whether the region is in a script that the model can read and the line reader can't, which makes its words no evidence. */
export function isInOtherScript(reading: Block, draft: DraftBlock): boolean {
  if (draft.reader === 'text-layer' || !isBeyondLineReader(textOf(reading))) return false;
  const words = wordsOf(draft.lines);
  const sure = shareOf(words, isSure);
  if (isBeyondModel(textOf(draft))) return sure <= SURE_OF_SCRIPT;
  const isTelling = words.length >= PLAINLY_READ.words || LATIN_ONLY.test(textOf(draft));
  return !isTelling || sure <= PLAINLY_READ.share;
}

export function keepsTrustedWords(chosen: Block, draft: DraftBlock): boolean {
  const words = wordsOf(draft.lines);
  if (draft.kind === 'formula') return chosen.kind !== 'formula' || keepsSymbols(chosen.text, draft.text, words);
  const [text, own] = [textOf(chosen), textOf(draft)];
  if (text === own) return true;
  const isReaderLost = isInOtherScript(chosen, draft) || losesAccents(text);
  if (draft.kind === 'table') {
    const sure = isReaderLost ? [] : words.filter(isSure);
    return hasAll(text, words.filter(isVerbatim), lettersOf) && hasAll(text, sure, outlineOf);
  }
  if (words.some(isGap) && unitsOf(text).length !== unitsOf(own).length) return false;
  const isEachKnown = words.some(isMeasured) || !words.some(isUnread);
  if (isEachKnown && measuredIn(text) !== measuredIn(own)) return false;
  // The draft itself leaves out some words, such as a listing's line numbers.
  const placed = placeWords(own, words).map(({ word }) => word);
  return (
    hasInOrder(stripMarks(text), placed.filter(isVerbatim).map(verbatimPattern)) &&
    (isReaderLost ||
      hasInOrder(outlineWithSigns(text), placed.filter((word) => isSure(word) || isMeasured(word)).map(outlinePattern)))
  );
}

const measuredIn = (text: string): string => (text.match(MEASURED) ?? []).join();

function lettersOf(text: string): string {
  return stripMarks(text).replace(JOINT, '');
}

/** The same for two spellings that look alike. */
export function outlineOf(text: string): string {
  return shapeOf(essence(flattenScripts(text)));
}

function outlineWithSigns(text: string): string {
  return text
    .split(new RegExp(`(${MEASURED.source})`))
    .map((part, at) => (at % 2 === 1 ? part[0] : outlineOf(part)))
    .join('');
}

/** A number that has gained a digit is another number. */
function verbatimPattern({ text }: Word): string {
  const letters = lettersOf(text);
  const escaped = [...letters].map((letter) => `\\u{${letter.codePointAt(0)!.toString(16)}}`);
  return (
    (/^\d/.test(letters) ? '(?<!\\d)' : '') + escaped.join(`${JOINT.source}*`) + (/\d$/.test(letters) ? '(?!\\d)' : '')
  );
}

/** A watermark or a stroke hides single letters from the line reader, and the model may put them back. */
function outlinePattern({ text }: Word): string {
  return [...outlineWithSigns(text)].join('.??');
}

function hasInOrder(text: string, patterns: readonly string[]): boolean {
  let cursor = 0;
  return patterns.every((source) => {
    const pattern = Object.assign(new RegExp(source, 'gu'), { lastIndex: cursor });
    const isFound = pattern.test(text);
    cursor = pattern.lastIndex;
    return isFound;
  });
}

/** A table's words may come in another order. */
function hasAll(text: string, words: readonly Word[], keyOf: (text: string) => string): boolean {
  const all = keyOf(text);
  return [...groupBy(words, (word) => keyOf(word.text))].every(
    ([key, same]) => key === '' || all.split(key).length > same.length,
  );
}

/** The model may arrange a formula's letters and digits anew, but may not lose one, or break up a number. */
function keepsSymbols(latex: string, own: string, words: readonly Word[]): boolean {
  if (latex === own) return true;
  if (words.some(isMeasured)) return false;
  const exact = words.filter((word) => word.witness === 'text-layer' && !isUnread(word));
  const texts = exact.map(({ glyphs, text }) => (glyphs?.length ? glyphs.map((glyph) => glyph.text).join('') : text));
  const isRebuilt = own !== '' && symbolsOf(own) !== undefined;
  const drawn = symbolsOf(latex) ?? [];
  const wanted = (isRebuilt ? symbolsOf(own)! : symbolsIn(texts.join(''))).filter((one) => /[\p{L}\d]/u.test(one));
  const numbers = (isRebuilt ? [own] : exact.map(({ text }) => text)).flatMap((text) => text.match(/\d{2,}/g) ?? []);
  return (
    commonPlaces(wanted.toSorted(), drawn.toSorted()).length === wanted.length &&
    numbers.every((number) => drawn.join('').includes(number))
  );
}
