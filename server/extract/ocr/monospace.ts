// Tells a monospaced font from pixels, so that a picture of code keeps its lines and its indentation.
import { meanBy } from 'es-toolkit';
import { sum } from '../../util/collections';
import { overlapX, overlapY } from '../../core/geometry';
import { lineText, type Line } from '../../core/lines';
import type { ReadCharacter } from '../../image/ocr';

// A line shows its pitch if it has this many characters, this many narrow ones, and this share of small letters.
const TELLING = { characters: 12, narrow: 3, small: 1 / 3 };
// In widths of a character. The OCR engine places one to within a fifth of that.
const MAX_DRIFT = 0.17;
// In font sizes: the gaps to a line's neighbours.
const REACH = { across: 4, down: 3 };

/** Whether the characters, spaces included, are evenly spaced although some are narrow. */
export function isEvenlySpaced(characters: readonly ReadCharacter[]): boolean {
  const inked = characters.flatMap(({ text, place }, index) => (text === ' ' ? [] : { place, index }));
  const count = (sort: RegExp): number => characters.filter(({ text }) => sort.test(text)).length;
  if (characters.length < TELLING.characters || count(/[iljtfr.,:;() ]/) < TELLING.narrow) return false;
  if (count(/[a-z]/) / inked.length < TELLING.small) return false;
  // The pitch is the slope of the least-squares line of place over index.
  const meanIndex = meanBy(inked, ({ index }) => index);
  const meanPlace = meanBy(inked, ({ place }) => place);
  const pitch =
    sum(inked, ({ index, place }) => (index - meanIndex) * (place - meanPlace)) /
    sum(inked, ({ index }) => (index - meanIndex) ** 2);
  const variance = meanBy(inked, ({ index, place }) => ((place - meanPlace) / pitch - (index - meanIndex)) ** 2);
  return Math.sqrt(variance) < MAX_DRIFT;
}

/** One even line may be chance, and a short one shows nothing, so each line takes the majority of its neighbours. */
export function smoothMonospace(lines: readonly Line[]): Line[] {
  const telling = lines.filter((line) => lineText(line).length >= TELLING.characters);
  return lines.map((line) => {
    const near = telling.filter(
      ({ box }) =>
        overlapY(box, line.box) > -REACH.down * line.size && overlapX(box, line.box) > -REACH.across * line.size,
    );
    const even = near.filter(({ words }) => words[0].monospace).length;
    const monospace = even > 1 && even > near.length / 2;
    return { ...line, words: line.words.map((word) => ({ ...word, monospace })) };
  });
}
