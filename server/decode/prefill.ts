import type { History } from './kvCache';
import { MAX_PASS_ROWS, type Work } from './passLoop';

export interface PromptLayout {
  /** The positions on each RoPE axis, for the rows that have more than one. */
  axes?: readonly (readonly number[] | undefined)[];
  /** The rows of a block of this size attend to one another. Blocks count from the prompt's end, so the first may be short. */
  block?: number;
  /** A drafter reads the hidden states of at most this many of the last rows. They take more memory than the keys and values. */
  drafterReach?: number;
}

/** Puts a prompt in the cache, as many whole blocks at a time as a pass has room for. */
export function prefilling(
  embeddings: readonly Float32Array[],
  history: History,
  { axes, block = 1, drafterReach = Infinity }: PromptLayout = {},
): Work {
  const lastOfBlock = (index: number): number => index + ((embeddings.length - 1 - index) % block);
  let added: number[] = [];
  return {
    get isDone() {
      return history.slots.length === embeddings.length;
    },
    addRows(rows) {
      const first = history.slots.length;
      const shift = rows.length - first;
      added = [];
      for (let index = first; index < embeddings.length && lastOfBlock(index) + shift < MAX_PASS_ROWS; index++) {
        added.push(rows.length);
        rows.push({
          embedding: embeddings[index],
          history,
          parent: index > first ? rows.length - 1 : -1,
          attendsUpTo: lastOfBlock(index) + shift,
          axes: axes?.[index],
          wantsLogits: false,
          dropsHiddenStates: index < embeddings.length - drafterReach,
        });
      }
    },
    verify: () => added,
  };
}
