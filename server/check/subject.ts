import type { Block } from '../document/block';
import type { DraftBlock } from '../document/survey';

/** One region to be: what the survey has there, and the model's readings of it so far. */
export interface Subject {
  readonly draft: DraftBlock;
  readonly readings: readonly Block[];
}
