import type { ReadCharacter } from '../../document/lineReader';

/** Greedy CTC. `scores` has a row of probabilities for each step; class 0 is the blank, and the last is a space. */
export function decodeCtc(scores: Float32Array, dictionary: readonly string[]): ReadCharacter[] {
  const classes = dictionary.length + 2;
  const steps = scores.length / classes;
  const characters: ReadCharacter[] = [];
  for (let step = 0, previous = 0; step < steps; step++) {
    const row = scores.subarray(step * classes, (step + 1) * classes);
    let best = 0;
    for (let index = 1; index < classes; index++) if (row[index] > row[best]) best = index;
    const last = characters.at(-1);
    if (best !== 0 && best === previous && last) last.confidence = Math.max(last.confidence, row[best]);
    else if (best !== 0)
      characters.push({ text: dictionary[best - 1] ?? ' ', place: (step + 0.5) / steps, confidence: row[best] });
    previous = best;
  }
  return characters;
}
