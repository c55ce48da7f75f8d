import type { MtpStep } from '../../../kernels/onnx/mtp';
import type { Drafter } from '../drafter';
import { lastSlots } from '../kvCache';

/** As in the publisher's settings. */
const MAX_LENGTH = 6;
/** A step reads the whole output layer, a quarter of a pass's weights, so a chain that is less likely is not worth one more. */
const MIN_CHAIN_PROBABILITY = 0.25;

/** Proposes a chain for each branch. The target's only tap must be its final state. */
export function mtpDrafter(step: MtpStep): Drafter {
  return {
    name: 'mtp',
    async proposeAll(anchors, cache) {
      const chains = anchors.map(({ token, history }) => ({
        link: { token, state: cache.hiddenStates(lastSlots(history, 1)[0]) },
        draft: { tokens: [] as number[], probabilities: [] as number[], category: 'chain' },
        whole: 1,
      }));
      for (let length = 0, live = chains; length < MAX_LENGTH && live.length > 0; length++) {
        for (const [at, next] of (await step(live.map(({ link }) => link))).entries()) {
          live[at].link = next;
          live[at].draft.tokens.push(next.token);
          live[at].draft.probabilities.push(next.probability);
          live[at].whole *= next.probability;
        }
        live = live.filter(({ whole }) => whole >= MIN_CHAIN_PROBABILITY);
      }
      return chains.map(({ draft }) => [draft]);
    },
  };
}
