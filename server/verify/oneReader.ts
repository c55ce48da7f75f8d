// Doubts about text that has no second reader.
import { textOf, type Block } from '../core/block';
import { minBy, sum } from '../util/collections';
import { heightOf, widthOf } from '../core/geometry';
import { isUnread, SURE_WORD, wordsOf, type Line } from '../core/lines';
import type { Flag } from '../core/page';
import { flattenScripts, isInlineMaths, UNSPACED } from '../text/text';
import { differences, fingerprint, spanOf } from './differences';
import type { Evidence } from './evidence';
import { disagreement, invented, uncertain, unreadFlag } from './flags';
import { modelConfidence } from './judge';
import type { ModelProfile } from '../core/modelProfile';

// A number has no context to lean on, so it needs more than a word.
const SURE_NUMBER = 0.9;
// A number with a letter that looks like a digit. The model is sure of a slashed zero, and takes it for an Ø.
const LOOKALIKE = /(?<![\p{L}\d])(Ø\d+|\d+([ØOlI]\d+)+|\d+[ØO]+)(?![\p{L}\d])/gu;
// In font sizes: the usual width of a letter, and the least difference from the ink's length that is not chance.
const LETTER_WIDTH = 0.5;
const MIN_MISFIT = 3;
// Characters by which a row is known when it comes again.
const ROW_START = 12;
export const FIT = { least: 0.8, most: 1.45 };

/** For the analysis's own text. */
export function doubtEvidence({ words }: Evidence, lines: readonly Line[]): Flag[] {
  const unread = wordsOf(lines).filter(isUnread);
  const weak = words.flatMap(({ word, span }): Flag | Flag[] => {
    if (isUnread(word) || word.confidence >= (/\d/.test(word.text) ? SURE_NUMBER : SURE_WORD)) return [];
    if (word.source !== 'text-layer') return fingerprint(span.text) === '' ? [] : uncertain(span);
    if (isInlineMaths(word.text)) return uncertain(span, 'may have a symbol wrong, or in the wrong place');
    return { code: 'uncertain', message: "The font is missing, so the PDF's own text could not be checked." };
  });
  return unread.length > 0 ? [unreadFlag(unread), ...weak] : weak;
}

/** How long the text would be in print, over the length of the ink. Where the two are close, it is 1. */
export function fitOf(text: string, lines: readonly Line[]): number {
  const inked = sum(wordsOf(lines), ({ box, size }) => Math.max(widthOf(box), heightOf(box) - size) / size);
  const written = printedWidth(text);
  return Math.abs(written - inked) < MIN_MISFIT ? 1 : written / (inked || 1);
}

/** In font sizes, without spaces and leaders. */
export function printedWidth(text: string): number {
  const letters = [...flattenScripts(text).replace(/\s|[.·…]{2,}|( \.){2,}/g, '')];
  return sum(letters, (letter) =>
    UNSPACED.test(letter)
      ? 0.85
      : /[\p{Lu}mw]/u.test(letter)
        ? 0.68
        : /[\p{P}ijltfr]/u.test(letter)
          ? 0.3
          : LETTER_WIDTH,
  );
}

/** The model loses count of equal rows. Where its text is one row over and over, and every line is as long as that, the lines tell. */
export function countRows(text: string, lines: readonly Line[]): string {
  const length = `${text} `.indexOf(text.slice(0, ROW_START), 1);
  const row = text.slice(0, Math.max(0, length));
  const isRepeated =
    text.length > 2 * length && length > 0 && row.repeat(Math.ceil(text.length / length)).startsWith(text);
  const isRowLong = (line: Line): boolean => fitOf(row, [line]) >= FIT.least && fitOf(row, [line]) <= FIT.most;
  return isRepeated && lines.length > 1 && lines.every(isRowLong) ? row.repeat(lines.length).trimEnd() : text;
}

/** Takes the best of the model's readings of unread ink, and checks it by its length, its confidence and the other reading. */
export function checkByInk(
  readings: readonly Block[],
  lines: readonly Line[],
  profile: ModelProfile,
  looseMarks = 0,
): Block {
  // Marks that make no line, such as underlined letters, may be writing too.
  const fitsInk = (text: string): boolean => {
    const fit = fitOf(text, lines);
    return fit >= FIT.least && fit * Math.max(0, 1 - (2 * looseMarks) / (text.length || 1)) <= FIT.most;
  };
  const isMeasurable = lines.length > 0 && readings[0].kind !== 'formula';
  const fault = (reading: Block): number =>
    reading.flags.length +
    (textOf(reading) === '' ? 9 : 0) +
    (isMeasurable && !fitsInk(textOf(reading)) ? 1 + Math.abs(Math.log(fitOf(textOf(reading), lines) + 0.01)) : 0);
  const doubt = ({ unsure = [] }: Block): number => sum(unsure, ({ confidence }) => 1 - confidence);
  const best = minBy(readings, (reading) => fault(reading) + doubt(reading) / 1000)!;
  // A second reading that is far less sure went astray, and says nothing of the first.
  const other = readings.find(
    (reading) => reading !== best && fault(reading) <= fault(best) && doubt(reading) < 2 * doubt(best) + 2,
  );
  const text = textOf(best);
  const flags = [...best.flags];
  if (text === '') return { ...best, flags: [unreadFlag(wordsOf(lines))] };
  if (isMeasurable && !fitsInk(text)) {
    flags.push(
      fitOf(text, lines) > 1
        ? invented('The text is longer than the writing under it')
        : { code: 'omitted', message: 'There is more writing here than was read.' },
    );
  }

  for (const { ours, theirs } of other ? differences(text, textOf(other)) : []) {
    const isOutvoted =
      modelConfidence(ours.text, best) > modelConfidence(theirs.text, other!) + profile.confidence.lead &&
      !/\d/.test(ours.text + theirs.text) &&
      fingerprint(ours.text) !== '';
    if (!isOutvoted)
      flags.push(disagreement(fingerprint(ours.text) === '' ? undefined : ours, theirs.text.trim(), 'model'));
  }
  for (const { 0: number, index } of text.matchAll(LOOKALIKE))
    flags.push(uncertain(spanOf(text, index, index + number.length), 'may have a letter in place of a digit'));
  let cursor = 0;
  for (const { text: word, confidence } of best.unsure ?? []) {
    const start = text.indexOf(word, cursor);
    if (start < 0) continue;
    cursor = start + word.length;
    const sure = profile.confidence[other ? 'readTwice' : 'readOnce'][/\d/.test(word) ? 'number' : 'word'];
    const isFlagged = flags.some(({ span }) => span && span.start < cursor && span.end > start);
    if (confidence < sure && fingerprint(word) !== '' && !isFlagged) flags.push(uncertain(spanOf(text, start, cursor)));
  }
  return { ...best, flags };
}
