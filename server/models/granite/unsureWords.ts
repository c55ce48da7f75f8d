import type { Block } from '../../core/block';
import { runsOf } from '../../util/collections';
import { unsureOf } from '../reading/unsure';
import type { Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, LOCATIONS, OPEN_HEADER_TOKENS, readTag } from './elements';

/** For each element, by its four numbers joined with commas, the words with a token that the model was not sure of. */
export function unsureWords(
  vocabulary: Vocabulary,
  tokens: readonly number[],
  confidences: readonly number[],
): Map<string, Block['unsure']> {
  const startsElement = (at: number): boolean => ELEMENTS.has(readTag(vocabulary.spelling(tokens[at]) ?? '').name);
  const spell = (places: readonly number[]): string => vocabulary.decode(places.map((at) => tokens[at]));
  const found = new Map<string, Block['unsure']>();
  for (const element of runsOf([...tokens.keys()], (_, at) => !startsElement(at))) {
    const header = LOCATIONS.exec(`${spell(element.slice(1, OPEN_HEADER_TOKENS))}>`);
    if (!header) continue;
    const content = element.slice(OPEN_HEADER_TOKENS);
    const written = { tokens: content.map((at) => tokens[at]), confidences: content.map((at) => confidences[at]) };
    // The header's last `>` starts the content's first token.
    found.set(header.slice(1).join(), unsureOf(vocabulary, written, 1));
  }
  return found;
}
