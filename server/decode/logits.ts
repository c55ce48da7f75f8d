// Tokens this far under the best one add nothing to the sum.
const NEGLIGIBLE = 12;

export function argmax(values: Float32Array): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

/** The softmax of one token. `best` is the argmax. */
export function probability(logits: Float32Array, token: number, best: number): number {
  const top = logits[best];
  let total = 0;
  for (let index = 0; index < logits.length; index++)
    if (logits[index] > top - NEGLIGIBLE) total += Math.exp(logits[index] - top);
  return Math.exp(logits[token] - top) / total;
}
