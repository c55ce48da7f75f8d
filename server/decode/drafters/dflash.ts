import type { DraftToken, DraftNetwork } from '../../../kernels/onnx/dflashSession';
import type { Draft, Drafter } from '../drafter';
import { lastSlots, nextPosition } from '../kvCache';

// No scheduler gives a row to a path that is less likely.
const MIN_PATH_PROBABILITY = 0.01;
const MAX_PATHS = 24;
/** The context is given to the drafter this many rows at a time, which bounds the memory for a long prompt. */
const MAX_CONTEXT_ROWS = 1024;

/** Proposes a tree for each branch, from one pass of a block drafter over the target's hidden states. */
export function dflashDrafter(network: DraftNetwork): Drafter {
  return {
    name: 'dflash',
    async proposeAll(anchors, cache) {
      const blocks = anchors.map(({ token, history }) => ({
        anchor: token,
        position: nextPosition(history),
        context: lastSlots(history, network.reach),
      }));
      const slots = blocks.flatMap(({ context }) => context);
      for (let first = 0; first < slots.length; first += MAX_CONTEXT_ROWS)
        await network.extend(cache.takeHiddenStates(slots.slice(first, first + MAX_CONTEXT_ROWS)));
      return (await network.draft(blocks)).map(likelyPaths);
    },
  };
}

/** Returns the likeliest paths first. A block's rows are predicted independently, so any candidate may follow any other. */
function likelyPaths(rows: readonly DraftToken[][]): Draft[] {
  let paths = [{ tokens: [] as number[], probabilities: [] as number[], joint: 1 }];
  for (const [depth, candidates] of rows.entries()) {
    const longer = paths
      .filter(({ tokens }) => tokens.length === depth)
      .flatMap((path) =>
        candidates.map(({ token, probability }) => ({
          tokens: [...path.tokens, token],
          probabilities: [...path.probabilities, probability],
          joint: path.joint * probability,
        })),
      );
    paths = [...paths, ...longer.filter(({ joint }) => joint >= MIN_PATH_PROBABILITY)]
      .sort((a, b) => b.joint - a.joint)
      .slice(0, 1 + MAX_PATHS);
  }
  return paths.slice(1).map(({ tokens, probabilities }) => ({ tokens, probabilities, category: 'block' }));
}
