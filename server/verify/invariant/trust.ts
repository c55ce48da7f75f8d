// Says which of the analysis's words no reading may replace, and whether a text still has them.
import type { DraftBlock } from '../../core/analysis';
import { textOf, type Block, type Cell } from '../../core/block';
import { isFromOcr, isFromTextLayer, isUnread, placeWords, wordsOf, type Word } from '../../core/lines';
import { isScannedMaths } from '../../extract/maths/fromOcr';
import { symbolsIn, symbolsOf } from '../../text/latex';
import { lettersAndDigits } from '../../text/similarity';
import { flattenScripts, REDACTION, stripMarks } from '../../text/text';
import { boxStates, hasBox } from '../../text/ticks';
import { groupBy, runsOf, shareOf } from '../../util/collections';
import { countLacking, unitsOf } from '../differences';
import { glyphText, OCR_CONFIDENCE } from '../evidence';
import { lookalikeKey } from '../judge';
import { isBeyondOcr, isOutsideScripts, losesAccents } from '../writingSystems';

const REDACTION_OR_BLANK = new RegExp(`${REDACTION}|_{3,}`, 'g');
// These characters depend on where lines and words end.
const JOINT = /[\s\u00AD‐‑-]/g;
// Alone in a cell, each of these is a value.
const LONE_SIGN = /^(\p{Pd}+|[−✓✔✗✘])$/u;
// With so many words, and so large a share of them sure, the OCR engine is not taking another script for its own.
const PLAINLY_READ = { words: 8, share: 0.9 };
// No Cyrillic letter looks like one of these, so fewer words tell as much.
const LATIN_ONLY = /[dfgjlqstvz]/;
// The OCR engine knows Chinese and Japanese. With this share of sure words, that is what is printed.
const SURE_OF_SCRIPT = 0.7;
const LATIN = { scripts: ['Latin'] };

export const isTick = ({ text }: Word): boolean => hasBox(text);

/** A redaction or a blank has nothing to read, so whatever the model writes for it is made up. */
export const isGap = ({ text }: Word): boolean => text.search(REDACTION_OR_BLANK) >= 0;

/** The analysis has measured a tick or a gap in the drawing. A model leaves such things out, or guesses at them. */
export const isMeasured = (word: Word): boolean => isTick(word) || isGap(word);

/** A verbatim word must stand letter for letter. */
export const isVerbatim = (word: Word): boolean => isFromTextLayer(word) || isMeasured(word) || isScannedMaths(word);

/** The model may respell a sure word with letters of the same shapes, and no more. */
const isSure = (word: Word): boolean => isFromOcr(word) && word.confidence >= OCR_CONFIDENCE.sure && !word.struck;

export const isTrustedInCell = (word: Word): boolean =>
  isVerbatim(word) || isSure(word) || word.struck === true || LONE_SIGN.test(word.text);

/** Whether the model read a script that the OCR engine can't, so that the engine's words are no evidence. */
export function isInOtherScript(reading: Block, draft: DraftBlock): boolean {
  if (draft.reader === 'text-layer' || !isBeyondOcr(textOf(reading))) return false;
  const words = wordsOf(draft.lines);
  const sure = shareOf(words, isSure);
  if (isOutsideScripts(textOf(draft), LATIN)) return sure <= SURE_OF_SCRIPT;
  const isTelling = words.length >= PLAINLY_READ.words || LATIN_ONLY.test(textOf(draft));
  return !isTelling || sure <= PLAINLY_READ.share;
}

export function keepsTrustedWords(chosen: Block, draft: DraftBlock): boolean {
  const words = wordsOf(draft.lines);
  if (draft.kind === 'formula') return chosen.kind !== 'formula' || keepsSymbols(chosen.text, draft.text, words);
  // The model's text alone does not say which part of it lies under a strike.
  if (words.some((word) => word.struck && isUnread(word))) return false;
  const isReaderLost = isInOtherScript(chosen, draft) || losesAccents(textOf(chosen));
  const sure = new Set(isReaderLost ? [] : words.filter(isSure));
  return draft.kind === 'table'
    ? keepsCells(chosen, draft, words, sure)
    : keepsText(textOf(chosen), draft.text, words, sure);
}

function keepsText(text: string, drafted: string, words: readonly Word[], sure: ReadonlySet<Word>): boolean {
  if (text === drafted) return true;
  if (words.some(isGap) && unitsOf(text).length !== unitsOf(drafted).length) return false;
  if (areSignsKnown(words) && signsIn(text).join() !== signsIn(drafted).join()) return false;
  // The draft itself leaves out some words, such as a listing's line numbers.
  const placed = placeWords(drafted, words).map(({ word }) => word);
  return (
    hasInOrder(stripMarks(text), placed.filter(isVerbatim).map(verbatimPattern)) &&
    hasInOrder(
      lookalikesWithSigns(text),
      placed.filter((word) => sure.has(word) || isMeasured(word)).map(lookalikePattern),
    )
  );
}

function keepsCells(
  chosen: Block,
  draft: DraftBlock & { kind: 'table' },
  words: readonly Word[],
  sure: ReadonlySet<Word>,
): boolean {
  const [text, drafted] = [chosen, draft].map(textOf);
  if (struckIn(chosen.kind === 'table' ? chosen.rows : []) !== struckIn(draft.rows)) return false;
  if (text === drafted) return true;
  if (areSignsKnown(words) && signsIn(text).sort().join() !== signsIn(drafted).sort().join()) return false;
  const loneSigns = words.filter((word) => LONE_SIGN.test(word.text) && sure.has(word));
  return (
    hasAll(text, words.filter(isVerbatim), lettersOf) &&
    hasAll(text, [...sure], lookalikeLetters) &&
    hasAll(text, loneSigns, String)
  );
}

/** Where the analysis has measured none, the model may still see a box or a blank in unread ink. */
function areSignsKnown(words: readonly Word[]): boolean {
  return words.some(isMeasured) || !words.some(isUnread);
}

/** Lists the state of each checkbox, and then each redaction and blank. */
function signsIn(text: string): string[] {
  return [...boxStates(text).map(String), ...(text.match(REDACTION_OR_BLANK) ?? [])];
}

/** Gives the struck characters, sorted, since cells may come in another order. */
function struckIn(rows: readonly Cell[][]): string {
  const stretches = rows
    .flat()
    .flatMap(({ text, styles = [] }) =>
      styles.flatMap(({ start, end, struck }) => (struck ? text.slice(start, end) : [])),
    );
  return [...lettersOf(stretches.join(''))].sort().join('');
}

function lettersOf(text: string): string {
  return stripMarks(text).replace(JOINT, '');
}

/** The letters and digits of a text, spelt the same for two texts that look alike. */
export function lookalikeLetters(text: string): string {
  return lookalikeKey(lettersAndDigits(flattenScripts(text)));
}

function lookalikesWithSigns(text: string): string {
  const isSign = (character: string): boolean => hasBox(character) || character === REDACTION;
  return runsOf([...text], ([first], next) => isSign(first) === isSign(next))
    .map((run) => (isSign(run[0]) ? run.join('') : lookalikeLetters(run.join(''))))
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

/** A watermark or a stroke hides single letters from the OCR engine, and the model may put them back. */
function lookalikePattern({ text }: Word): string {
  return [...lookalikesWithSigns(text)].join('.??');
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
function keepsSymbols(latex: string, drafted: string, words: readonly Word[]): boolean {
  if (latex === drafted) return true;
  if (words.some(isMeasured)) return false;
  const exact = words.filter(isFromTextLayer);
  const isRebuilt = drafted !== '' && symbolsOf(drafted) !== undefined;
  const drawn = symbolsOf(latex) ?? [];
  const wanted = (isRebuilt ? symbolsOf(drafted)! : symbolsIn(exact.map(glyphText).join(''))).filter((one) =>
    /[\p{L}\d]/u.test(one),
  );
  const numbers = (isRebuilt ? [drafted] : exact.map(({ text }) => text)).flatMap(
    (text) => text.match(/\d{2,}/g) ?? [],
  );
  return countLacking(wanted, drawn) === 0 && numbers.every((number) => drawn.join('').includes(number));
}
