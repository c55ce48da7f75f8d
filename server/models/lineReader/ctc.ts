import type { ReadCharacter } from '../../document/lineReader';

const BLANK = 0;
const NEGLIGIBLE = 1e-3;

/** Greedy CTC. `scores` has a row of probabilities for each step; class 0 is the blank, and the last is a space. */
export function decodeCtc(scores: Float32Array, dictionary: readonly string[]): ReadCharacter[] {
  const classes = dictionary.length + 2;
  const steps = scores.length / classes;
  const characters: ReadCharacter[] = [];
  const passedOver: { after: number; text: string; chance: number }[] = [];
  for (let step = 0, previous = BLANK; step < steps; step++) {
    const row = scores.subarray(step * classes, (step + 1) * classes);
    let best = 1;
    // The search ends once all that is left could not beat the best.
    for (
      let index = 2, left = 1 - row[BLANK] - row[1];
      index < classes && left > row[best] + NEGLIGIBLE;
      left -= row[index++]
    )
      if (row[index] > row[best]) best = index;
    const [text, confidence] = [dictionary[best - 1] ?? ' ', row[best]];
    if (row[BLANK] >= confidence) {
      passedOver.push({ after: characters.length - 1, text, chance: confidence });
      best = BLANK;
    } else if (best === previous) {
      characters[characters.length - 1].confidence = Math.max(characters[characters.length - 1].confidence, confidence);
    } else {
      characters.push({ text, place: (step + 0.5) / steps, confidence });
    }
    previous = best;
  }
  // A letter that was nearly read may be missing, so its neighbour takes the doubt.
  for (const { after, text, chance } of passedOver) {
    const neighbours = [characters[after], characters[after + 1]].filter((near) => near && near.text !== ' ');
    if (/[\p{L}\p{N}]/u.test(text) && neighbours.length > 0 && neighbours.every((near) => near.text !== text))
      neighbours[0].confidence = Math.min(neighbours[0].confidence, 1 - chance);
  }
  return characters;
}
