import type { Block } from '../../core/block';
import { scaleBox, type Box } from '../../core/geometry';
import { runsOf } from '../../util/collections';
import { sliceTokens, unsureOf, type ScoredTokens } from '../reading/unsure';
import { splitAtTags, type Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, GRID, LOCATIONS, OPEN_HEADER_TOKENS, readTag, type Extent } from './elements';
import { parseDocTags } from './parseDocTags';

/** Gives each block, in the page's pixels, with a test for whether a box on the grid is its box. */
export function toBlocks(
  vocabulary: Vocabulary,
  written: ScoredTokens,
  extent: Extent,
): { block: Block; isAt: (box: Box) => boolean }[] {
  const unsure = unsureWords(vocabulary, written);
  return parseDocTags(splitAtTags(vocabulary, written.tokens)).map((block) => {
    const numbers = block.box.map((side) => Math.round(side * GRID)).join();
    return {
      block: { ...block, box: scaleBox(block.box, ...extent), unsure: unsure.get(numbers) },
      isAt: (box) => box.join() === numbers,
    };
  });
}

/** Gives the one block of a branch that was opened on `box`, with the flags of all that it wrote. */
export function blockOfFork(found: readonly Block[], box: Box): Block {
  const flags = found.flatMap((block) => block.flags);
  return { ...(found.at(0) ?? { kind: 'text', text: '', reader: 'model' }), box, flags };
}

/** Lists the unsure words of each element, under the four numbers of its box joined with commas. */
function unsureWords(vocabulary: Vocabulary, written: ScoredTokens): Map<string, Block['unsure']> {
  const { tokens } = written;
  const isElementTag = (at: number): boolean => ELEMENTS.has(readTag(vocabulary.spelling(tokens[at]) ?? '').name);
  const found = new Map<string, Block['unsure']>();
  for (const places of runsOf([...tokens.keys()], (_, at) => !isElementTag(at))) {
    const element = sliceTokens(written, places[0], places[0] + places.length);
    const header = LOCATIONS.exec(`${vocabulary.decode(element.tokens.slice(1, OPEN_HEADER_TOKENS))}>`);
    // The header's last `>` starts the content's first token, so one character is skipped.
    if (header) found.set(header.slice(1).join(), unsureOf(vocabulary, sliceTokens(element, OPEN_HEADER_TOKENS), 1));
  }
  return found;
}
