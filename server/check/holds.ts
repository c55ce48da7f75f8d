// Which of the model's regions may stand.
import { textOf, type Cell } from '../document/block';
import { shareOf } from '../document/collections';
import { boxAround, grow, holdsCentreOf, intersects, shareInside } from '../document/geometry';
import { isUnread, wordsOf } from '../document/lines';
import { essence } from '../document/similarity';
import type { Survey } from '../document/survey';
import { fitOf } from './oneReader';
import { isBeyondLineReader, isBeyondModel } from './writingSystems';
import { agreement, MIN_AGREEMENT } from './settle';
import type { Subject } from './subject';

/** Whether the model read what is in its box. Text with no ink under it does not hold. */
export function holds({ draft, readings: [reading] }: Subject, { scene, blocks }: Survey): boolean {
  const words = wordsOf(draft.lines);
  const text = textOf(reading);
  const loose = scene.graphics.filter((mark) => holdsCentreOf(reading.box, mark));
  if (reading.kind === 'figure')
    return (
      words.length > 0 ||
      [...scene.graphics, ...scene.pictures, ...scene.fills].some((box) => intersects(box, reading.box))
    );
  if (words.length === 0) {
    const isInFigure = blocks.some(({ kind, box }) => kind === 'figure' && shareInside(box, reading.box) > 0.5);
    const isTaken = wordsOf(scene.lines).some(({ box }) => holdsCentreOf(reading.box, box));
    return text !== '' && !isInFigure && !isTaken && loose.length > 0 && essence(text).length < 4 * loose.length + 4;
  }
  if (reading.kind === 'table')
    return (
      draft.kind === 'table' &&
      draft.rows.length > 0 &&
      (!isContents(reading.rows) ||
        words.some(isUnread) ||
        blocks.some(({ kind, box }) => kind === 'table' && intersects(box, draft.box)))
    );
  if (reading.kind === 'formula') return true;
  if (text === '') return false;
  // The model is a poor guide to a page that it can't read.
  if (isBeyondModel(textOf(draft)) && agreement(reading, draft) < 0.85) return false;
  const cutsSentence =
    draft.lines.length === 1 &&
    blocks.some(
      ({ lines }) =>
        lines.length > 1 && lines.some((line) => line.words.includes(words[0]) && line.words.length > words.length + 2),
    );
  if (cutsSentence) return false;
  if (shareOf(words, isUnread) > 0.3 || isBeyondLineReader(text)) {
    // With no text to compare, a box that fits its ink badly is the sign of a guess.
    const [inked, { size }] = [boxAround(words), words[0]];
    const isOnInk =
      shareInside(grow(reading.box, size, size / 4), inked) > 0.7 &&
      shareInside(grow(inked, 2 * size, size / 2), reading.box) > 0.6;
    return isOnInk && Math.abs(Math.log(fitOf(text, draft.lines))) < Math.log(2);
  }
  return agreement(reading, draft) >= MIN_AGREEMENT;
}

/** The model takes a table of contents for a table. */
function isContents(rows: readonly Cell[][]): boolean {
  const pages = rows.map((row) => Number(/^\d{1,4}$/.exec(row.at(-1)?.text ?? '')?.[0])).filter((page) => page > 0);
  const isRising = pages.every((page, at) => at === 0 || page >= pages[at - 1]);
  return rows.every((row) => row.length <= 3) && pages.length >= Math.max(4, 0.7 * rows.length) && isRising;
}
