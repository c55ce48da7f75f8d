import { Engine } from '../../server/decode/engine';
import { logitsAfterEach, TINY } from './tinyModel';

export const PENALISED = { ...TINY, takesPenalty: true };
const [PROMPT, OPENING, LENGTH] = [[3, 4, 5], [6], 36];

/** Greedy decoding with a penalty, by one whole pass for each token. */
export async function plainlyPenalised(target, factor) {
  const tokens = [...PROMPT, ...OPENING];
  while (tokens.length < PROMPT.length + LENGTH) {
    const logits = (await logitsAfterEach(target, tokens)).at(-1);
    const scores = Array.from({ length: TINY.vocabulary }, (_, token) => {
      const logit = logits.of(token);
      return !tokens.includes(token) ? logit : logit > 0 ? logit / factor : logit * factor;
    });
    tokens.push(scores.indexOf(Math.max(...scores)));
  }
  return tokens.slice(PROMPT.length);
}

/** Two branches. The second drafts trees from `truth`, with wrong tokens before it, in it and beside it. */
export async function decodePenalised(target, factor, truth) {
  const wrong = (token) => (token + 1) % TINY.vocabulary;
  const propose = ({ length }) =>
    [0, 2, 4].map((miss) => {
      const tokens = truth.slice(length, length + 5).map((token, at) => (at === miss ? wrong(token) : token));
      return { tokens, probabilities: tokens.map(() => 1), category: String(miss) };
    });
  const prefix = await new Engine(target, 0.01).prefill(PROMPT.map(target.embed));
  const request = { opening: OPENING, maxTokens: LENGTH, stop: () => undefined, penalty: { factor, prompt: PROMPT } };
  return prefix.decode([
    { ...request, drafters: [] },
    { ...request, drafters: [{ name: 'tree', propose }] },
  ]);
}
