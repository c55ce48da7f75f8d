// Hierarchical speculative decoding (HSD). The analysis's blocks are first read side by side. One branch then reads the
// whole page, with their text as its draft.
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import type { LayoutHints } from '../../core/layoutHints';
import { addCounts } from '../../core/page';
import type { BoxRequest, Reading } from '../pageModel';

/** A reading of given boxes. `texts` has what the model wrote for each of them, in its own markup. */
export type BoxesReading = Reading & { texts: string[] };

/** A block from the first stage, with what the model wrote for it. */
export type DraftedBlock = Block & { written: string };

interface Stages {
  readBoxes(boxes: readonly BoxRequest[], monitor: Monitor): Promise<BoxesReading>;
  readSerially(drafts: DraftedBlock[], monitor: Monitor): Promise<Reading>;
}

export async function readHierarchically(stages: Stages, { blocks }: LayoutHints, monitor: Monitor): Promise<Reading> {
  const boxes = blocks.filter(({ kind }) => kind !== 'figure');
  if (boxes.length === 0) return stages.readSerially([], monitor);
  const first = await stages.readBoxes(boxes, monitor);
  const drafts = first.blocks.map((block, at) => ({ ...block, written: first.texts[at] }));
  return withCostsOf(first, await stages.readSerially(drafts, monitor));
}

/** Adds the costs of an earlier reading that this one replaces. Only the tokens of the final one count as output. */
export function withCostsOf(earlier: Reading, reading: Reading): Reading {
  const seconds = earlier.seconds + reading.seconds;
  return { ...reading, ...addCounts(earlier, reading), tokens: reading.tokens, seconds };
}
