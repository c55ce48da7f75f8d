import type { MtpStep } from '../../../kernels/onnx/mtp';
import type { Drafter } from '../drafter';
import { lastSlots } from '../kvCache';

/** This is the length of a chain, in tokens, in the publisher's settings. */
const MAX_LENGTH = 6;
/** A step reads the whole output head, a quarter of a pass's weights, so a less likely chain is not worth extending. */
const MIN_CHAIN_PROBABILITY = 0.25;

/** Proposes a chain for each branch. The target must keep its final hidden state, and no other. */
export function mtpDrafter(step: MtpStep): Drafter {
  return {
    name: 'mtp',
    async proposeAll(anchors, cache) {
      const chains = anchors.map(({ token, history }) => ({
        link: { token, state: cache.hiddenStates(lastSlots(history, 1)[0]) },
        draft: { tokens: [] as number[], probabilities: [] as number[], category: 'chain' },
        joint: 1,
      }));
      for (let length = 0, live = chains; length < MAX_LENGTH && live.length > 0; length++) {
        for (const [at, next] of (await step(live.map(({ link }) => link))).entries()) {
          live[at].link = next;
          live[at].draft.tokens.push(next.token);
          live[at].draft.probabilities.push(next.probability);
          live[at].joint *= next.probability;
        }
        live = live.filter(({ joint }) => joint >= MIN_CHAIN_PROBABILITY);
      }
      return chains.map(({ draft }) => [draft]);
    },
  };
}
