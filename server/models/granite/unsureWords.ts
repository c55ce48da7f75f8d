import type { Block } from '../../document/block';
import { runsOf } from '../../document/collections';
import type { Vocabulary } from '../vocabulary';
import { ELEMENTS, LOCATIONS, OPEN_HEADER_TOKENS, readTag } from './elements';

const SURE = 0.95;

/** For each element, by its four numbers joined with commas, the words with a token that the model was not sure of. */
export function unsureWords(
  vocabulary: Vocabulary,
  tokens: readonly number[],
  confidences: readonly number[],
): Map<string, Block['unsure']> {
  const isTag = (at: number): boolean => vocabulary.spelling(tokens[at]) !== undefined;
  const startsElement = (at: number): boolean => ELEMENTS.has(readTag(vocabulary.spelling(tokens[at]) ?? '').name);
  const spell = (places: readonly number[]): string => vocabulary.decode(places.map((at) => tokens[at]));
  const found = new Map<string, Block['unsure']>();
  for (const element of runsOf([...tokens.keys()], (_, at) => !startsElement(at))) {
    const header = LOCATIONS.exec(`${spell(element.slice(1, OPEN_HEADER_TOKENS))}>`);
    if (!header) continue;
    const runs = runsOf(
      element.slice(OPEN_HEADER_TOKENS),
      (run, at) => !isTag(at) && !isTag(run[0]) && !/^\s/.test(spell([at])),
    );
    const words = runs
      .filter(([at]) => !isTag(at))
      .map((run) => ({
        text: spell(run)
          .slice(run === runs[0] ? 1 : 0)
          .trim(),
        confidence: Math.min(...run.map((at) => confidences[at])),
      }));
    found.set(
      header.slice(1).join(),
      words.filter(({ text, confidence }) => text !== '' && confidence < SURE),
    );
  }
  return found;
}
