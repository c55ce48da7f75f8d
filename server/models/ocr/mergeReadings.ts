import type { ReadCharacter } from '../../image/ocr';
import { longestCommonSubsequence, type IndexPair } from '../../text/similarity';
import { minBy } from '../../util/collections';

/** Where the readings differ, the second loses this share of its confidence, times the first's confidence in its own text. */
const DISSENT = 0.25;

/**
 * Gives the second reading, with the first as evidence for or against each of its characters.
 * The first recogniser says nothing against a character that is not among those `known` to it.
 */
export function mergeReadings(
  first: readonly ReadCharacter[],
  second: readonly ReadCharacter[],
  known: ReadonlySet<string>,
): ReadCharacter[] {
  const merged = second.map((character) => ({ ...character }));
  const [theirs, ours] = [first, merged].map((line) => line.filter(({ text }) => isTelling(text)));
  const [theirTexts, ourTexts] = [theirs, ours].map((line) => line.map(({ text }) => text.normalize('NFKC')));
  const ends: IndexPair = [theirs.length, ours.length];
  let [theirStart, ourStart] = [0, 0];
  for (const [theirAt, ourAt] of [...longestCommonSubsequence(theirTexts, ourTexts), ends]) {
    const [rivals, disputed] = [theirs.slice(theirStart, theirAt), ours.slice(ourStart, ourAt)];
    const agreed = ours.at(ourAt);
    if (agreed) agreed.confidence = Math.max(agreed.confidence, (agreed.confidence + theirs[theirAt].confidence) / 2);
    if (rivals.length > 0 && disputed.every(({ text }) => known.has(text))) {
      const dissent = DISSENT * Math.min(...rivals.map(({ confidence }) => confidence));
      // A character that only the first reading has may be missing, so its neighbour takes the doubt.
      const doubted = disputed.length > 0 ? disputed : [nearest(ours, rivals[0].place)];
      for (const character of doubted) if (character) character.confidence *= 1 - dissent;
    }
    [theirStart, ourStart] = [theirAt + 1, ourAt + 1];
  }
  return merged;
}

/** The recognisers waver between forms of quotes, dashes and bullets, so only these count. */
function isTelling(text: string): boolean {
  return /[\p{L}\p{N}.,]/u.test(text);
}

function nearest(line: readonly ReadCharacter[], to: number): ReadCharacter | undefined {
  return minBy(line, ({ place }) => Math.abs(place - to));
}
