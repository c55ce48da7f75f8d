import type { Ending } from '../../decode/branch';
import type { Block } from '../../document/block';
import { scaleBox, type Box } from '../../document/geometry';
import type { Flag } from '../../document/page';
import { splitAtTags, type Vocabulary } from '../vocabulary';
import { GRID } from './elements';
import { parseDocTags } from './parseDocTags';
import { unsureWords } from './unsureWords';

export const ENDING_FLAGS: Record<Ending, Flag[]> = {
  complete: [],
  repetition: [{ code: 'repetition', message: 'The model began to repeat itself here, and was stopped.' }],
  truncated: [{ code: 'truncated', message: 'The model stopped here before it had finished.' }],
};

export interface Written {
  tokens: readonly number[];
  confidences: readonly number[];
}

/** Gives each block with its place: a test for its box on the grid. `extent` is the grid's size in pixels. */
export function toBlocks(
  vocabulary: Vocabulary,
  { tokens, confidences }: Written,
  extent: readonly [width: number, height: number],
): { block: Block; isAt: (box: Box) => boolean }[] {
  const unsure = unsureWords(vocabulary, tokens, confidences);
  return parseDocTags(splitAtTags(vocabulary, tokens)).map((block) => {
    const numbers = block.box.map((side) => Math.round(side * GRID)).join();
    return {
      block: { ...block, box: scaleBox(block.box, ...extent), unsure: unsure.get(numbers) },
      isAt: (box) => box.join() === numbers,
    };
  });
}
