// Makes the stored regions of a page that has just been read, and writes them as those of a document of one page.
import { pickBy } from 'es-toolkit';
import type { ComposeOptions } from '../api/options';
import type { PageAnalysis } from '../core/analysis';
import { textOf, type PageBlock, type Content } from '../core/block';
import type { AttachmentFacts, PageFacts } from '../core/facts';
import type { PageFeatures, RegionFeatures } from '../core/features';
import { isHeading, type Flag, type Page, type Region } from '../core/page';
import { attachmentBlocks } from '../structure/attachments';
import { altTextOf } from '../structure/captions';
import { declaredHeadings } from '../structure/declaredHeadings';
import { bodySize, featuresOf } from '../structure/features';
import { Outline } from '../structure/outline';
import { median } from '../util/collections';
import { labelOf } from './figures';
import { pageNodeOf, RegionWriter } from './regions';
import { withoutNeedlessSpans } from './spans';

type FieldOf<Union> = Union extends unknown ? keyof Union : never;

/** The fields that are copied from a block to its stored content. Those that are excluded are no part of a reading. */
const CONTENT_FIELDS: Record<Exclude<FieldOf<Content>, 'isHtml' | 'file' | 'alt' | 'isUnquoted'>, true> = {
  kind: true,
  text: true,
  styles: true,
  level: true,
  depth: true,
  number: true,
  checked: true,
  language: true,
  rows: true,
};

export interface Composing extends Pick<ComposeOptions, 'tables'>, Partial<Pick<ComposeOptions, 'figureText'>> {
  page: number;
  keepFurniture?: boolean;
  /** Gives the relative path of a figure's file. Without it, figures get no link. */
  figurePath?: (regionId: string) => string;
}

/** A page, or a slice of a very long one. */
export interface PagePart {
  blocks: PageBlock[];
  analysis: PageAnalysis;
}

/** The page gets the features by which DocumentWriter makes it a part of a document. */
export function composePage(
  parts: readonly PagePart[],
  { facts, innerFile, attached }: AttachmentFacts & { facts?: PageFacts },
  composing: Composing,
): Pick<Page, 'regions' | 'label' | 'features'> {
  const printed = parts.flatMap((part) => part.blocks);
  const measured = parts.flatMap((part) => featuresOf(part.blocks, part.analysis));
  const declared = declaredHeadings(printed, facts);
  const features = printed.map((block, at) => ({ ...measured[at], ...declared.get(block) }));
  const labelled = printed.map((block): PageBlock =>
    declared.has(block) && !isHeading(block) ? { ...block, kind: 'heading', text: textOf(block) } : block,
  );
  // What is not printed has no features, so the assembler leaves it alone.
  const [before, after] = attachmentBlocks(composing.page, { innerFile, attached });
  const regions = composeRegions([...before, ...labelled, ...after], composing, (at) => features[at - before.length]);

  const label = facts?.label ? { label: facts.label } : {};
  const pageFeatures: PageFeatures = {
    size: median(parts.map(({ analysis }) => bodySize(analysis))),
    ...label,
    ...(composing.keepFurniture && { keepsFurniture: true }),
    ...(innerFile && { fileStart: innerFile.firstPage }),
  };
  return { ...label, regions, features: pageFeatures };
}

/** Gives each block its id and its Markdown. Only headings with features get their levels from the page's outline. */
export function composeRegions(
  blocks: readonly PageBlock[],
  composing: Composing,
  featuresAt: (index: number) => RegionFeatures | undefined = () => undefined,
): Region[] {
  const regions = blocks.map((read, at): Region => {
    const block = simplified(read, composing);
    const id = `p${composing.page}r${at + 1}`;
    const { kind, box, reader } = block;
    const content = contentOf(block, id, blocks.with(at, block), composing);
    const features = featuresAt(at);
    const flags = block.flags.map(withContentSpan);
    return { id, kind, box, markdown: '', reader, flags, content, ...(features && { features }) };
  });
  const features = { size: 0, ...(composing.keepFurniture && ({ keepsFurniture: true } as const)) };
  const page = pageNodeOf({ number: composing.page, regions, features });
  new Outline().assignLevels(page, []);
  return new RegionWriter().write(page);
}

/** Takes out what is not to be written: spans that say nothing, and on request a figure's lettering with the doubts about it. */
function simplified(block: PageBlock, { figureText, tables }: Composing): PageBlock {
  if (block.kind === 'figure') {
    const { rows } = withoutNeedlessSpans(block.rows);
    const flags = rows.length > 0 ? block.flags.filter(({ span }) => !span) : [];
    return { ...block, rows, ...(figureText === 'none' && { text: '', styles: undefined, flags }) };
  }
  if (block.kind !== 'table' || tables === 'html') return block;
  const { rows, moved } = withoutNeedlessSpans(block.rows);
  const flags = block.flags.map(({ span, ...flag }) => ({
    ...flag,
    ...(span && { span: { ...span, start: moved(span.start), end: moved(span.end) } }),
  }));
  return rows === block.rows ? block : { ...block, rows, flags };
}

/** A block may also carry its evidence, which is not stored. */
function contentOf(
  block: PageBlock,
  id: string,
  blocks: readonly PageBlock[],
  { tables, figurePath }: Composing,
): Content {
  return {
    ...(pickBy(block, (_, field) => Object.hasOwn(CONTENT_FIELDS, field)) as Content),
    ...('rows' in block && tables === 'html' && { isHtml: true }),
    ...(block.kind === 'figure' && figurePath && { file: figurePath(id), alt: labelOf(altTextOf(block, blocks)) }),
  };
}

function withContentSpan(flag: Flag): Flag {
  return flag.span ? { ...flag, contentSpan: [flag.span.start, flag.span.end] } : flag;
}
