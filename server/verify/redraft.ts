import type { Block } from '../core/block';
import { shareOf } from '../util/collections';
import { boxAround, grow, union, type Box } from '../core/geometry';
import { countWords, textSourceOf, wordsOf, type Line } from '../core/lines';
import type { DraftBlock, PagePrimitives, PageAnalysis } from '../core/analysis';
import { draftBlock, formulaBlock, tableBlock, textContent } from '../layout/layOut';
import { proseOf, vocabularyOf } from '../core/prose';
import { inRowOrder, toFragments } from '../core/rows';
import { bodyOf } from '../core/style';
import { tableIn } from '../layout/tables/findTables';
import { rulingOf } from '../layout/tables/ruling';

// A share of the page's height. Furniture is left out of the Markdown, so the model's word alone is not enough.
const MARGIN = 0.13;
const MAX_FURNITURE_WORDS = 25;

/** What the analysis would have made of these lines, had it known their kind and their box. */
export function redraft(block: Block, lines: Line[], analysis: PageAnalysis): DraftBlock {
  const { primitives } = analysis;
  const words = new Set(wordsOf(lines));
  const same = analysis.blocks.find(
    (other) =>
      words.has(other.lines[0]?.words[0]) &&
      wordsOf(other.lines).length === words.size &&
      wordsOf(other.lines).every((word) => words.has(word)),
  );
  const isLoose =
    block.kind === 'table' || block.kind === 'figure' || block.kind === 'formula' || textSourceOf(lines) === 'ink';
  const box = lines.length === 0 ? block.box : isLoose ? union([block.box, boxAround(lines)]) : boxAround(lines);
  const vocabulary = vocabularyOf(primitives.lines);

  if (block.kind === 'table') return same?.kind === 'table' ? same : tableOf(box, lines, primitives);
  if (block.kind === 'figure')
    return draftBlock(
      { kind: 'figure', text: proseOf(inRowOrder(lines), vocabulary), rows: [] },
      inRowOrder(lines),
      box,
    );
  if (block.kind === 'formula') {
    if (same?.kind === 'formula') return same;
    const isRebuildable = shareOf([...words], ({ glyphs }) => glyphs !== undefined) > 0.9;
    return isRebuildable
      ? { ...formulaBlock(lines, primitives.bars), box, needsModel: true }
      : draftBlock({ kind: 'formula', text: '' }, lines, box, true);
  }

  const isInMargin =
    box[3] < MARGIN * primitives.height ||
    box[1] > (1 - MARGIN) * primitives.height ||
    lines.every(({ angle }) => angle !== undefined);
  const isFurniture =
    same?.kind === block.kind ||
    (isInMargin &&
      countWords({ words: [...words] }) <= MAX_FURNITURE_WORDS &&
      analysis.blocks.length >= 3 &&
      !/title|footnote|caption/.test(same?.kind ?? ''));
  // The model misses more headings and footnotes than the analysis makes up.
  if (same && /heading|title|footnote/.test(same.kind) && (block.kind === 'text' || block.kind === 'list')) return same;

  // It takes an item with others under it for their heading, and any item of a list for prose.
  const isByItem = (at: number): boolean =>
    [analysis.blocks[at - 1], analysis.blocks[at + 1]].some(
      (other) => other?.kind === 'list' && (other.depth > 0 || block.kind === 'text'),
    );
  if (/heading|text/.test(block.kind) && same?.kind === 'list' && isByItem(analysis.blocks.indexOf(same))) return same;

  const labelled =
    (block.kind === 'header' || block.kind === 'footer') && !isFurniture
      ? ({ kind: same?.kind === 'footnote' ? 'footnote' : 'text', text: '' } as const)
      : block;
  // The analysis may have cut the lines into several blocks, in an order of its own.
  const ordered = same || lines.some(({ angle }) => angle !== undefined) ? lines : inRowOrder(lines);
  const spelt = textContent(labelled.kind, ordered, vocabulary);
  // The model sets every item at the top level.
  const item = analysis.blocks.find((other) => wordsOf(other.lines.slice(0, 1)).some((word) => words.has(word)));
  const depth = labelled.kind === 'list' && item?.kind === 'list' && { depth: Math.max(labelled.depth, item.depth) };
  return draftBlock({ ...labelled, ...depth, text: spelt.text }, ordered, box);
}

/** The analysis's grid for lines that are known to be a table. */
export function tableOf(box: Box, lines: Line[], primitives: PagePrimitives): DraftBlock {
  const { size } = bodyOf(primitives.lines);
  const ruling = rulingOf(primitives, size);
  return { ...tableBlock(tableIn(grow(box, 2), toFragments(lines, ruling.down), ruling, size)), lines };
}
