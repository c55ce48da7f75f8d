import type { Block } from '../../core/block';
import { runsOf } from '../../util/collections';
import type { Vocabulary } from './vocabulary';

const SURE = 0.95;

export interface Written {
  tokens: readonly number[];
  confidences: readonly number[];
}

/** The words with a token that the model was not sure of. The first `skipped` characters are no part of the text. */
export function unsureOf(vocabulary: Vocabulary, { tokens, confidences }: Written, skipped = 0): Block['unsure'] {
  const isTag = (at: number): boolean => vocabulary.spelling(tokens[at]) !== undefined;
  const spell = (places: readonly number[]): string => vocabulary.decode(places.map((at) => tokens[at]));
  return runsOf([...tokens.keys()], (run, at) => !isTag(at) && !isTag(run[0]) && !/^\s/.test(spell([at])))
    .filter(([at]) => !isTag(at))
    .map((run) => ({
      text: spell(run)
        .slice(run[0] === 0 ? skipped : 0)
        .trim(),
      confidence: Math.min(...run.map((at) => confidences[at])),
    }))
    .filter(({ text, confidence }) => text !== '' && confidence < SURE);
}
