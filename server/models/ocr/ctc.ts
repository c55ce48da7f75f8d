import { MIN_ODDS, type Rival } from '../../core/lines';
import type { ReadCharacter } from '../../image/ocr';

const BLANK = 0;
/** `decodeCtc` takes this many of a step's likeliest classes, which is enough for the blank, a character and its rivals. */
export const TOP_CLASSES = 4;

/** Greedy CTC, on the likeliest classes of each step, best first. Class 0 is the blank, and the last is a space. */
export function decodeCtc(
  classes: ArrayLike<number>,
  probabilities: Float32Array,
  dictionary: readonly string[],
): ReadCharacter[] {
  const steps = probabilities.length / TOP_CLASSES;
  const characters: ReadCharacter[] = [];
  const passedOver: { after: number; step: number; text: string; probability: number }[] = [];
  const textOf = (id: number): string => (id === BLANK ? '' : (dictionary[id - 1] ?? ' '));
  const rivalsAt = (step: number): Rival[] => {
    const rivals: Rival[] = [];
    const best = step * TOP_CLASSES;
    for (let at = best + 1; at < best + TOP_CLASSES && probabilities[at] > MIN_ODDS * probabilities[best]; at++) {
      // A character that is read at the step before or after is the same one, held longer.
      const isHeld = classes[at] === classes[best - TOP_CLASSES] || classes[at] === classes[best + TOP_CLASSES];
      const text = isHeld ? '' : textOf(classes[at]);
      if (text !== '' || classes[best] !== BLANK) rivals.push({ text, odds: probabilities[at] / probabilities[best] });
    }
    return rivals;
  };
  for (let step = 0, previous = BLANK; step < steps; step++) {
    const best = classes[step * TOP_CLASSES];
    const letter = step * TOP_CLASSES + (best === BLANK ? 1 : 0);
    const text = textOf(classes[letter]);
    const confidence = probabilities[letter];
    if (best === BLANK) {
      passedOver.push({ after: characters.length - 1, step, text, probability: confidence });
    } else if (best === previous) {
      const held = characters[characters.length - 1];
      if (confidence > held.confidence) Object.assign(held, { confidence, rivals: rivalsAt(step) });
    } else {
      characters.push({ text, place: (step + 0.5) / steps, confidence, rivals: rivalsAt(step) });
    }
    previous = best;
  }
  // A letter that was nearly read may be missing, so its neighbour takes the doubt.
  for (const { after, step, text, probability } of passedOver) {
    const neighbours = [characters[after], characters[after + 1]].filter((near) => near && near.text !== ' ');
    if (/[\p{L}\p{N}]/u.test(text) && neighbours.length > 0 && neighbours.every((near) => near.text !== text))
      neighbours[0].confidence = Math.min(neighbours[0].confidence, 1 - probability);
    const [host] = neighbours;
    for (const { text: missed, odds } of host ? rivalsAt(step) : [])
      host.rivals!.push({ text: host === characters[after] ? host.text + missed : missed + host.text, odds });
  }
  return characters;
}
