import type { DraftBlock, PagePrimitives } from '../core/analysis';
import { grow, overlapX, type Box } from '../core/geometry';
import { buildBlock } from './assembler/blocks';
import type { LayoutDetector } from './detector';
import { readingRightwards } from './mirror';
import { withRunInHeadings } from './runInHeadings';
import { aroundChat } from './screens/chats';
import { aroundListings } from './screens/gridListings';
import { shippedDetector } from './shippedDetector';
import { layOutTranscript } from './transcript';

// In font sizes: the least indent of a nested item, and how far to the right of its parent it may start.
const NESTING = { minIndent: 0.9, maxGap: 2.7 };

/** Makes a page's first layout: blocks in reading order, with each word in exactly one of them. */
export function layOut(primitives: PagePrimitives, detector: LayoutDetector = shippedDetector): DraftBlock[] {
  const detect = (rest: PagePrimitives): DraftBlock[] =>
    readingRightwards(rest, (page) =>
      nestLists(withRunInHeadings(detector.detect(page)).map((one) => buildBlock(one, page))),
    );
  return layOutTranscript(primitives, detect) ?? aroundListings(primitives, (page) => aroundChat(page, detect));
}

/** An item that is indented further than the one before it is one level deeper. */
function nestLists(blocks: readonly DraftBlock[]): DraftBlock[] {
  let parents: Box[] = [];
  return blocks.map((block) => {
    if (block.kind !== 'list') {
      parents = [];
      return block;
    }
    const { box } = block;
    const { size } = block.lines[0];
    parents = parents.filter(
      (parent) =>
        parent[0] < box[0] - NESTING.minIndent * size && overlapX(grow(parent, NESTING.maxGap * size), box) > 0,
    );
    return { ...block, depth: parents.push(box) - 1 };
  });
}
