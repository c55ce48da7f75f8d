import { textOf, type Block } from '../core/block';
import type { ComposeOptions } from '../api/options';
import { isFurniture, type Region } from '../core/page';
import { escapeHeading, escapeLatex, escapeParagraph, fenceCode, struckCode } from './escape';
import { figureLink } from './figures';
import { ListWriter } from './list';
import { placeSpans } from './spans';
import { tableMarkdown } from './table';

const MAX_HEADING_LEVEL = 6;

export interface Composing {
  page: number;
  tables: ComposeOptions['tables'];
  keepFurniture?: boolean;
  /** The relative path of a figure's file. Without it, figures get no link. */
  figurePath?: (regionId: string) => string;
}

/** Gives each block of a page its id and its Markdown. */
export function composeRegions(
  blocks: readonly Block[],
  { page, tables, keepFurniture, figurePath }: Composing,
): Region[] {
  let list = new ListWriter();

  function markdownOf(block: Block, id: string): string {
    if (block.kind !== 'list') list = new ListWriter();
    if (block.kind === 'table') return tableMarkdown(block.rows, tables);
    if (block.kind === 'checkbox')
      return `- [${block.checked ? 'x' : ' '}] ${escapeParagraph(block.text, block.styles)}`.trimEnd();
    if (block.kind === 'figure') {
      const link = figurePath ? figureLink(block, blocks, figurePath(id)) : '';
      return [link, escapeParagraph(block.text, block.styles), tableMarkdown(block.rows, tables)]
        .filter(Boolean)
        .join('\n\n');
    }
    if (block.text === '') return '';
    switch (block.kind) {
      case 'title':
        return `# ${escapeHeading(block.text, block.styles)}`;
      case 'heading':
        return `${'#'.repeat(Math.min(MAX_HEADING_LEVEL, block.level + 1))} ${escapeHeading(block.text, block.styles)}`;
      case 'list':
        return list.item(block);
      case 'formula':
        return `$$${escapeLatex(block.text)}$$`;
      case 'code':
        return block.styles?.some(({ struck }) => struck)
          ? struckCode(block.text, block.styles)
          : fenceCode(block.text, block.language);
      default:
        return escapeParagraph(block.text, block.styles);
    }
  }

  return blocks.map((block, index) => {
    const id = `p${page}r${index + 1}`;
    const markdown = markdownOf(block, id);
    return {
      id,
      kind: block.kind,
      box: block.box,
      markdown,
      reader: block.reader,
      flags: placeSpans(block.flags, textOf(block), markdown),
      ...(isFurniture(block) && !keepFurniture && { leftOut: true }),
    };
  });
}
