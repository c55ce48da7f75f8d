// Doubts about text that has no second reader.
import { textOf, type Block } from '../document/block';
import { minBy, sum } from '../document/collections';
import { heightOf, widthOf } from '../document/geometry';
import { isUnread, wordsOf, type Line } from '../document/lines';
import type { Flag } from '../document/page';
import { flattenScripts, isInlineMaths, UNSPACED } from '../document/text';
import { SURE_WORD } from '../survey/layout/layOut';
import { differences, fingerprint, spanOf } from './differences';
import type { Evidence } from './evidence';
import { disagreement, invented, uncertain, unreadFlag } from './flags';
import { modelConfidence } from './verdict';

// A number has no context to lean on, so it needs more than a word.
const SURE_NUMBER = 0.9;
const MODEL = { sureWord: 0.5, sureNumber: 0.8, guess: 0.3 };
// In font sizes: the usual width of a letter, and the least difference from the ink's length that is not chance.
const LETTER_WIDTH = 0.5;
const MIN_MISFIT = 3;
const FIT = { least: 0.7, most: 1.45 };

/** For the survey's own text. */
export function doubtEvidence({ words }: Evidence, lines: readonly Line[]): Flag[] {
  const unread = wordsOf(lines).filter(isUnread);
  const weak = words.flatMap(({ word, span }): Flag | Flag[] => {
    if (isUnread(word) || word.confidence >= (/\d/.test(word.text) ? SURE_NUMBER : SURE_WORD)) return [];
    if (word.witness !== 'text-layer') return fingerprint(span.text) === '' ? [] : uncertain(span);
    if (isInlineMaths(word.text)) return uncertain(span, 'may have a symbol wrong, or in the wrong place');
    return { code: 'uncertain', message: "The font is missing, so the PDF's own text could not be checked." };
  });
  return unread.length > 0 ? [unreadFlag(unread), ...weak] : weak;
}

/** How long the text would be in print, over the length of the ink. Where the two are close, it is 1. */
export function fitOf(text: string, lines: readonly Line[]): number {
  const inked = sum(wordsOf(lines), ({ box, size }) => Math.max(widthOf(box), heightOf(box) - size) / size);
  const letters = [...flattenScripts(text).replace(/\s|[.·…]{2,}|( \.){2,}/g, '')];
  const written = sum(letters, (letter) =>
    UNSPACED.test(letter)
      ? 0.85
      : /[\p{Lu}mw]/u.test(letter)
        ? 0.68
        : /[\p{P}ijltfr]/u.test(letter)
          ? 0.3
          : LETTER_WIDTH,
  );
  return Math.abs(written - inked) < MIN_MISFIT ? 1 : written / (inked || 1);
}

export function fitsInk(text: string, lines: readonly Line[]): boolean {
  const fit = fitOf(text, lines);
  return fit >= FIT.least && fit <= FIT.most;
}

/** Takes the best of the model's readings of unread ink, and checks it by its length, its confidence and the other reading. */
export function checkByInk(readings: readonly Block[], lines: readonly Line[]): Block {
  const isMeasurable = lines.length > 0 && readings[0].kind !== 'formula';
  const fault = (reading: Block): number =>
    reading.flags.length +
    (textOf(reading) === '' ? 9 : 0) +
    (isMeasurable && !fitsInk(textOf(reading), lines)
      ? 1 + Math.abs(Math.log(fitOf(textOf(reading), lines) + 0.01))
      : 0);
  const best = minBy(readings, fault)!;
  const other = readings.find((reading) => reading !== best && fault(reading) <= fault(best));
  const text = textOf(best);
  const flags = [...best.flags];
  if (text === '') return { ...best, flags: [unreadFlag(wordsOf(lines))] };
  if (isMeasurable && !fitsInk(text, lines)) {
    flags.push(
      fitOf(text, lines) > 1
        ? invented('The text is longer than the writing under it')
        : { code: 'omitted', message: 'There is more writing here than was read.' },
    );
  }

  for (const { ours, theirs } of other ? differences(text, textOf(other)) : []) {
    const isOutvoted = modelConfidence(ours.text, best) > 0.9 && modelConfidence(theirs.text, other!) < MODEL.sureWord;
    if (!isOutvoted)
      flags.push(disagreement(fingerprint(ours.text) === '' ? undefined : ours, theirs.text.trim(), 'model'));
  }
  let cursor = 0;
  for (const { text: word, confidence } of best.unsure ?? []) {
    const start = text.indexOf(word, cursor);
    if (start < 0) continue;
    cursor = start + word.length;
    // A word that both readings have needs less.
    const sure = /\d/.test(word) ? (other ? MODEL.sureWord : MODEL.sureNumber) : other ? MODEL.guess : MODEL.sureWord;
    const isFlagged = flags.some(({ span }) => span && span.start < cursor && span.end > start);
    if (confidence < sure && fingerprint(word) !== '' && !isFlagged) flags.push(uncertain(spanOf(text, start, cursor)));
  }
  return { ...best, flags };
}
