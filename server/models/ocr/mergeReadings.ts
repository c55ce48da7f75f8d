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
    addRivals(disputed, rivals, ours.at(ourStart > 0 ? ourStart - 1 : ourAt), ourStart > 0);
    if (rivals.length > 0 && disputed.every(({ text }) => known.has(text))) {
      const dissent = DISSENT * Math.min(...rivals.map(({ confidence }) => confidence));
      // A character that only the first reading has may be missing, so its neighbour takes the doubt.
      const doubted = disputed.length > 0 ? disputed : [nearest(ours, rivals[0].place)];
      for (const character of doubted) if (character) character.confidence *= 1 - dissent;
    }
    [theirStart, ourStart] = [theirAt + 1, ourAt + 1];
  }
  for (const { place, confidence } of first.filter(({ text }) => text === ' ')) {
    const at = merged.findLastIndex((character) => character.place < place);
    if (at >= 0 && merged[at].text !== ' ') addRival(merged[at], `${merged[at].text} `, confidence);
  }
  return merged;
}

/** Keeps what the first reading has in place of `disputed`. Where that is empty, it goes with the character `beside` the place. */
function addRivals(
  disputed: readonly ReadCharacter[],
  theirs: readonly ReadCharacter[],
  beside: ReadCharacter | undefined,
  isAfter: boolean,
): void {
  const add = (character: ReadCharacter, text: string, others: readonly ReadCharacter[]): void => {
    const doubt = (1 - character.confidence) / character.confidence;
    const odds = Math.min(1, doubt) * Math.min(1, ...others.map(({ confidence }) => confidence));
    addRival(character, text, odds);
  };
  const all = theirs.map(({ text }) => text).join('');
  if (disputed.length === theirs.length) disputed.forEach((one, at) => add(one, theirs[at].text, [theirs[at]]));
  else if (disputed.length === 1) add(disputed[0], all, theirs);
  else if (disputed.length === 0 && beside) add(beside, isAfter ? beside.text + all : all + beside.text, theirs);
}

function addRival(character: ReadCharacter, text: string, odds: number): void {
  character.rivals = [...(character.rivals ?? []), { text, odds }];
}

/** The recognisers waver between forms of quotes, dashes and bullets, so only these count. */
function isTelling(text: string): boolean {
  return /[\p{L}\p{N}.,]/u.test(text);
}

function nearest(line: readonly ReadCharacter[], to: number): ReadCharacter | undefined {
  return minBy(line, ({ place }) => Math.abs(place - to));
}
