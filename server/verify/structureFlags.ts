// The layout's doubts about a region come with its draft, and stay until a reading settles them.
import type { DraftBlock } from '../core/analysis';
import { textOf, type Block } from '../core/block';
import type { Flag } from '../core/page';
import { minBy } from '../util/collections';
import { spanOf } from './differences';

export const isStructureFlag = ({ code }: Flag): boolean => code === 'structure';

/** The draft's `structure` flags, with their spans in the text of `chosen`. One whose text has gone is about the whole region. */
export function structureFlagsOf(draft: DraftBlock, chosen: Block): Flag[] {
  const text = textOf(chosen);
  return draft.flags.filter(isStructureFlag).map(({ span, ...flag }) => {
    if (!span?.text) return flag;
    const places = [text.indexOf(span.text, span.start), text.lastIndexOf(span.text, span.start)];
    const start = minBy(
      places.filter((place) => place >= 0),
      (place) => Math.abs(place - span.start),
    );
    return start === undefined ? flag : { ...flag, span: spanOf(text, start, start + span.text.length) };
  });
}
