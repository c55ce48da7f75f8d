// Turns the model's regions into blocks. Each has a label, a box, and Markdown, HTML or LaTeX. Nothing here throws.
import { textOf, type Block } from '../../core/block';
import { scaleBox, WHOLE_PAGE } from '../../core/geometry';
import type { RegionKind } from '../../core/page';
import { boxOnGrid, GRID, placeRegions, type Labelled, type PageSize } from '../markup/labels';
import { parseMarkdown, parseRegion } from '../markup/markdown';
import type { BoxRequest } from '../pageModel';
import { NO_PLACE, NOTHING_READ } from '../reading/flags';

const NUMBER = String.raw`\s*(\d+(?:\.\d+)?)\s*`;
const HEADER = new RegExp(String.raw`^\s*(\w+)\s*\[${Array<string>(4).fill(NUMBER).join()}\]`);
const CUT_HEADER = /^\s*\w*\s*(\[[\d\s,.]*)?$/;
const BROKEN_HEADER = /^\s*\w+\s*\[[\d\s,.-]*\]/;
/** The model writes these where it finds nothing to read. */
const REFUSALS =
  /\[Non-Text\]|The image is too blurry to recognize any text content\.|^\s*The image contains no text or characters\.[^]*/g;

/** A forced header has these labels. Items are labelled as text, and nothing is read under a picture's label. */
const LABELS: Partial<Record<RegionKind, string>> = {
  title: 'title',
  heading: 'title',
  table: 'table',
  formula: 'equation',
  code: 'code',
  caption: 'image_caption',
  footnote: 'page_footnote',
  header: 'header',
  footer: 'footer',
};

export interface Header extends Labelled {
  /** The header is this many characters long. */
  length: number;
}

/** All that follows one `<BLOCK>`, or comes before the first. */
export interface WrittenRegion extends Pick<Block, 'flags' | 'unsure' | 'isPending'> {
  /** The text has none of the grammar's tags. */
  text: string;
  /** The page's own text, where that stands in for the content. */
  trusted?: string;
}

export function readHeader(text: string): Header | undefined {
  const match = HEADER.exec(text);
  if (!match) return undefined;
  return { label: match[1].toLowerCase(), box: boxOnGrid(match.slice(2).map(Number)), length: match[0].length };
}

/** Writes a header with its tags, as the model would before a region's content. */
export function forcedHeader({ kind, box }: BoxRequest, { width, height }: PageSize): string {
  const sides = boxOnGrid(scaleBox(box, GRID / width, GRID / height).map(Math.round));
  return `<BLOCK>${LABELS[kind] ?? 'text'} [${sides.join(', ')}]<CHILD>`;
}

/** The blocks come in reading order, and their boxes are in the page's pixels. */
export function toBlocks(written: readonly WrittenRegion[], page: PageSize): Block[] {
  const headed = written.flatMap((region) => {
    const header = readHeader(region.text);
    return header ? { ...header, region } : [];
  });
  const places = new Map(placeRegions(headed, page).map((place) => [place.region, place]));
  const blocks: Block[] = [];
  for (const region of written) {
    const place = places.get(region);
    if (place) {
      // What the model writes under a chart or a seal is not printed there.
      const text = place.kind === 'figure' ? '' : region.text.slice(place.length);
      blocks.push(contentBlock({ ...region, text }, place));
      continue;
    }
    if (!HEADER.test(region.text) && !CUT_HEADER.test(region.text)) {
      const box = scaleBox(WHOLE_PAGE, page.width, page.height);
      for (const parsed of parseMarkdown(region.text.replace(BROKEN_HEADER, '').replace(REFUSALS, '')))
        blocks.push({ ...parsed, box, reader: 'model', flags: [...parsed.flags, NO_PLACE] });
    }
    blocks.at(-1)?.flags.push(...region.flags);
  }
  return blocks;
}

/** `text` is the content alone. */
export function contentBlock(
  { text, trusted, flags, unsure, isPending }: WrittenRegion,
  { kind, box }: BoxRequest,
): Block {
  const parsed = parseRegion(kind, text.replace(REFUSALS, ''));
  const block: Block = { ...parsed, box, reader: 'model', unsure, isPending, flags: [...parsed.flags, ...flags] };
  if (trusted !== undefined && block.kind !== 'table') return { ...block, text: trusted };
  if (textOf(block) === '' && !isPending && kind !== 'figure' && kind !== 'checkbox') block.flags.push(NOTHING_READ);
  return block;
}
