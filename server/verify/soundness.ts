// Which of the model's regions may stand.
import { textOf } from '../core/block';
import { shareOf } from '../util/collections';
import { boxAround, grow, holdsCentreOf, intersects, shareInside } from '../core/geometry';
import { isUnread, wordsOf } from '../core/lines';
import { lettersAndDigits } from '../text/similarity';
import type { PageAnalysis } from '../core/analysis';
import { fitOf } from './oneReader';
import { isBeyondOcr, isOutsideScripts } from './writingSystems';
import { agreement, MIN_AGREEMENT } from './adjudicate';
import type { Candidate } from './candidate';
import type { ModelProfile } from '../core/modelProfile';

/** Whether the model read what is in its box. Text with no ink under it does not hold. */
export function isSoundReading(
  { draft, readings: [reading] }: Candidate,
  { primitives, blocks }: PageAnalysis,
  profile: ModelProfile,
): boolean {
  const words = wordsOf(draft.lines);
  const text = textOf(reading);
  const loose = primitives.graphics.filter((mark) => holdsCentreOf(reading.box, mark));
  if (reading.kind === 'figure')
    return (
      words.length > 0 ||
      [...primitives.graphics, ...primitives.pictures, ...primitives.fills].some((box) => intersects(box, reading.box))
    );
  if (words.length === 0) {
    const isInFigure = blocks.some(({ kind, box }) => kind === 'figure' && shareInside(box, reading.box) > 0.5);
    const isTaken = wordsOf(primitives.lines).some(({ box }) => holdsCentreOf(reading.box, box));
    return (
      text !== '' && !isInFigure && !isTaken && loose.length > 0 && lettersAndDigits(text).length < 4 * loose.length + 4
    );
  }
  if (reading.kind === 'table')
    return (
      draft.kind === 'table' &&
      draft.rows.length > 0 &&
      (!profile.repairs.isFalseTable(reading.rows) ||
        words.some(isUnread) ||
        blocks.some(({ kind, box }) => kind === 'table' && intersects(box, draft.box)))
    );
  if (reading.kind === 'formula') return true;
  if (text === '') return false;
  // The model is a poor guide to a page that it can't read.
  if (isOutsideScripts(textOf(draft), profile) && agreement(reading, draft) < 0.85) return false;
  const cutsSentence =
    draft.lines.length === 1 &&
    blocks.some(
      ({ lines }) =>
        lines.length > 1 && lines.some((line) => line.words.includes(words[0]) && line.words.length > words.length + 2),
    );
  if (cutsSentence) return false;
  if (shareOf(words, isUnread) > 0.3 || isBeyondOcr(text)) {
    // With no text to compare, a box that fits its ink badly is the sign of a guess.
    const [inked, { size }] = [boxAround(words), words[0]];
    const isOnInk =
      shareInside(grow(reading.box, size, size / 4), inked) > 0.7 &&
      shareInside(grow(inked, 2 * size, size / 2), reading.box) > 0.6;
    return isOnInk && Math.abs(Math.log(fitOf(text, draft.lines))) < Math.log(2);
  }
  return agreement(reading, draft) >= MIN_AGREEMENT;
}
