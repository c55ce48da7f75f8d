import type { Block } from '../core/block';
import type { DraftBlock } from '../core/analysis';

/** A region before it is adjudicated: the block that the assembler built there, and the page model's readings of it so far. */
export interface Candidate {
  readonly draft: DraftBlock;
  readonly readings: readonly Block[];
}
