import type { Block } from '../core/block';
import type { DraftBlock } from '../core/analysis';

/** One region to be: what the analysis has there, and the model's readings of it so far. */
export interface Candidate {
  readonly draft: DraftBlock;
  readonly readings: readonly Block[];
}
