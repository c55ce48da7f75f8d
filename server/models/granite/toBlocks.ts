import type { Block } from '../../core/block';
import { scaleBox, type Box } from '../../core/geometry';
import type { Written } from '../reading/unsure';
import { splitAtTags, type Vocabulary } from '../reading/vocabulary';
import { GRID } from './elements';
import { parseDocTags } from './parseDocTags';
import { unsureWords } from './unsureWords';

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

/** What a branch that was opened on `box` has read, with the flags of all that it wrote. */
export function blockOfFork(found: readonly Block[], box: Box): Block {
  const flags = found.flatMap((block) => block.flags);
  return { ...(found.at(0) ?? { kind: 'text', text: '', reader: 'model' }), box, flags };
}
