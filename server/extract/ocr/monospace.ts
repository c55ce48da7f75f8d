// Tells a monospaced font from pixels, so that a picture of code keeps its lines and its indentation.
import { sum } from '../../util/collections';
import { overlapX, overlapY } from '../../core/geometry';
import { lineText, type Line } from '../../core/lines';
import type { ReadCharacter } from '../../image/ocr';

const MIN_CHARACTERS = 12;
const MIN_NARROW = 3;
// In characters. The OCR engine places one to within a fifth of that.
const MAX_DRIFT = 0.17;

/** Whether the characters, spaces included, are evenly spaced although some are narrow. */
export function isEvenlySpaced(characters: readonly ReadCharacter[]): boolean {
  const marks = characters.map(({ text, place }, index) => ({ text, place, index })).filter(({ text }) => text !== ' ');
  const count = (sort: RegExp): number => characters.filter(({ text }) => sort.test(text)).length;
  if (characters.length < MIN_CHARACTERS || count(/[iljtfr.,:;() ]/) < MIN_NARROW || count(/[a-z]/) < marks.length / 3)
    return false;
  const [meanIndex, meanPlace] = (['index', 'place'] as const).map(
    (part) => sum(marks, (mark) => mark[part]) / marks.length,
  );
  const pitch =
    sum(marks, ({ index, place }) => (index - meanIndex) * (place - meanPlace)) /
    sum(marks, ({ index }) => (index - meanIndex) ** 2);
  const drift =
    sum(marks, ({ index, place }) => ((place - meanPlace) / pitch - (index - meanIndex)) ** 2) / marks.length;
  return Math.sqrt(drift) < MAX_DRIFT;
}

/** One even line may be chance, and a short one shows nothing, so a line goes with its neighbours. */
export function settlePitch(lines: readonly Line[]): Line[] {
  return lines.map((line) => {
    const near = lines.filter(
      (other) =>
        lineText(other).length >= MIN_CHARACTERS &&
        overlapY(other.box, line.box) > -3 * line.size &&
        overlapX(other.box, line.box) > -4 * line.size,
    );
    const even = near.filter(({ words }) => words[0].monospace).length;
    const monospace = even >= 2 && even > near.length / 2;
    return { ...line, words: line.words.map((word) => ({ ...word, monospace })) };
  });
}
