import type { Block } from '../../core/block';
import { runsOf } from '../../util/collections';
import type { Vocabulary } from './vocabulary';

/** A word whose tokens all have at least this probability is not listed as unsure. */
const SURE = 0.95;

/** Each token comes with the probability that the model gave it. */
export interface ScoredTokens {
  tokens: readonly number[];
  confidences: readonly number[];
}

export function sliceTokens({ tokens, confidences }: ScoredTokens, from: number, to?: number): ScoredTokens {
  return { tokens: tokens.slice(from, to), confidences: confidences.slice(from, to) };
}

/** Lists the words with a token that the model was not sure of. The first `skipped` characters are not text. */
export function unsureOf(vocabulary: Vocabulary, { tokens, confidences }: ScoredTokens, skipped = 0): Block['unsure'] {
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
