import { textOf, type Block } from '../core/block';
import { median } from '../util/collections';
import type { Cues } from '../core/cues';
import type { AttachmentFacts, PageFacts } from '../core/facts';
import type { Page } from '../core/page';
import type { PageAnalysis } from '../core/analysis';
import { attachmentBlocks } from './attachments';
import { bodySize, cuesOf } from './cues';
import { declaredHeadings, isHeading } from './declaredHeadings';
import { composeRegions, type Composing } from './regions';

/** A page, or a strip of a very long one. The blocks' boxes are on 0..1 of the whole page as displayed. */
export interface PagePart {
  blocks: readonly Block[];
  analysis: PageAnalysis;
}

/** A page as it stands alone, with the cues that DocumentWriter needs. */
export function composePage(
  parts: readonly PagePart[],
  { facts, innerFile, attached }: AttachmentFacts & { facts?: PageFacts },
  composing: Composing,
): Pick<Page, 'regions' | 'label' | 'cues'> {
  const printed = parts.flatMap((part) => part.blocks);
  const cues = parts.flatMap((part) => cuesOf(part.blocks, part.analysis));
  const declared = declaredHeadings(printed, facts);
  const [before, after] = attachmentBlocks(composing.page, { innerFile, attached });
  const blocks = [...before, ...printed, ...after];
  const regions = composeRegions(
    blocks.map((block) =>
      declared.has(block) && !isHeading(block) ? { ...block, kind: 'heading', text: textOf(block), level: 1 } : block,
    ),
    composing,
  );
  const label = facts?.label ? { label: facts.label } : {};
  return {
    ...label,
    regions: regions.map((region, at) => {
      // What is not printed has no cues, so the steps across pages leave it alone.
      const own = cues[at - before.length] as Cues | undefined;
      return own ? { ...region, cues: { ...own, ...declared.get(blocks[at]) } } : region;
    }),
    cues: {
      size: median(parts.map(({ analysis }) => bodySize(analysis))),
      ...label,
      ...(composing.keepFurniture && { keepsFurniture: true }),
      ...(innerFile && { fileStart: innerFile.firstPage }),
    },
  };
}
