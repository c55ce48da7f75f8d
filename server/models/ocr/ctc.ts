import type { ReadCharacter } from '../../image/ocr';

const BLANK = 0;
/** `decodeCtc` takes this many of a step's likeliest classes, which is enough for the blank and one other. */
export const TOP_CLASSES = 2;

/** Greedy CTC, on the likeliest classes of each step, best first. Class 0 is the blank, and the last is a space. */
export function decodeCtc(
  classes: ArrayLike<number>,
  probabilities: Float32Array,
  dictionary: readonly string[],
): ReadCharacter[] {
  const steps = probabilities.length / TOP_CLASSES;
  const characters: ReadCharacter[] = [];
  const passedOver: { after: number; text: string; probability: number }[] = [];
  for (let step = 0, previous = BLANK; step < steps; step++) {
    const best = classes[step * TOP_CLASSES];
    const letter = step * TOP_CLASSES + (best === BLANK ? 1 : 0);
    const text = dictionary[classes[letter] - 1] ?? ' ';
    const confidence = probabilities[letter];
    if (best === BLANK) {
      passedOver.push({ after: characters.length - 1, text, probability: confidence });
    } else if (best === previous) {
      characters[characters.length - 1].confidence = Math.max(characters[characters.length - 1].confidence, confidence);
    } else {
      characters.push({ text, place: (step + 0.5) / steps, confidence });
    }
    previous = best;
  }
  // A letter that was nearly read may be missing, so its neighbour takes the doubt.
  for (const { after, text, probability } of passedOver) {
    const neighbours = [characters[after], characters[after + 1]].filter((near) => near && near.text !== ' ');
    if (/[\p{L}\p{N}]/u.test(text) && neighbours.length > 0 && neighbours.every((near) => near.text !== text))
      neighbours[0].confidence = Math.min(neighbours[0].confidence, 1 - probability);
  }
  return characters;
}
