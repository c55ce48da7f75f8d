import type { Block } from '../document/block';
import { shareOf } from '../document/collections';
import { boxAround, grow, union, type Box } from '../document/geometry';
import { witnessOf, wordsOf, type Line } from '../document/lines';
import type { DraftBlock, Scene, Survey } from '../document/survey';
import { draftBlock, formulaBlock, tableBlock, textContent } from '../survey/layout/layOut';
import { countWords } from '../survey/layout/patterns';
import { inRowOrder, proseOf, vocabularyOf } from '../survey/layout/prose';
import { toFragments } from '../survey/layout/rows';
import { bodyOf } from '../survey/layout/style';
import { tableIn } from '../survey/tables/findTables';
import { rulingOf } from '../survey/tables/ruling';

// A share of the page's height. Furniture is left out of the Markdown, so the model's word alone is not enough.
const MARGIN = 0.13;
const MAX_FURNITURE_WORDS = 25;

/** What the survey would have made of these lines, had it known their kind and their box. */
export function redraft(block: Block, lines: Line[], survey: Survey): DraftBlock {
  const { scene } = survey;
  const words = new Set(wordsOf(lines));
  const same = survey.blocks.find(
    (other) =>
      words.has(other.lines[0]?.words[0]) &&
      wordsOf(other.lines).length === words.size &&
      wordsOf(other.lines).every((word) => words.has(word)),
  );
  const isLoose =
    block.kind === 'table' || block.kind === 'figure' || block.kind === 'formula' || witnessOf(lines) === 'ink';
  const box = lines.length === 0 ? block.box : isLoose ? union([block.box, boxAround(lines)]) : boxAround(lines);
  const vocabulary = vocabularyOf(scene.lines);

  if (block.kind === 'table') return same?.kind === 'table' ? same : tableOf(box, lines, scene);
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
      ? { ...formulaBlock(lines, scene.bars), box, needsModel: true }
      : draftBlock({ kind: 'formula', text: '' }, lines, box, true);
  }

  const isInMargin =
    box[3] < MARGIN * scene.height ||
    box[1] > (1 - MARGIN) * scene.height ||
    lines.every(({ angle }) => angle !== undefined);
  const isFurniture =
    same?.kind === block.kind ||
    (isInMargin &&
      countWords({ words: [...words] }) <= MAX_FURNITURE_WORDS &&
      survey.blocks.length >= 3 &&
      !/title|footnote|caption/.test(same?.kind ?? ''));
  // The model misses more headings and footnotes than the survey makes up.
  if (same && /heading|title|footnote/.test(same.kind) && (block.kind === 'text' || block.kind === 'list')) return same;

  // It takes an item with others under it for their heading, and any item of a list for prose.
  const isByItem = (at: number): boolean =>
    [survey.blocks[at - 1], survey.blocks[at + 1]].some(
      (other) => other?.kind === 'list' && (other.depth > 0 || block.kind === 'text'),
    );
  if (/heading|text/.test(block.kind) && same?.kind === 'list' && isByItem(survey.blocks.indexOf(same))) return same;

  const labelled =
    (block.kind === 'header' || block.kind === 'footer') && !isFurniture
      ? ({ kind: same?.kind === 'footnote' ? 'footnote' : 'text', text: '' } as const)
      : block;
  // The survey may have cut the lines into several blocks, in an order of its own.
  const ordered = same || lines.some(({ angle }) => angle !== undefined) ? lines : inRowOrder(lines);
  const spelt = textContent(labelled.kind, ordered, vocabulary);
  // The model sets every item at the top level.
  const item = survey.blocks.find((other) => wordsOf(other.lines.slice(0, 1)).some((word) => words.has(word)));
  const depth = labelled.kind === 'list' && item?.kind === 'list' && { depth: Math.max(labelled.depth, item.depth) };
  return draftBlock({ ...labelled, ...depth, text: spelt.text }, ordered, box);
}

/** The survey's grid for lines that are known to be a table. */
export function tableOf(box: Box, lines: Line[], scene: Scene): DraftBlock {
  const { size } = bodyOf(scene.lines);
  const ruling = rulingOf(scene, size);
  return { ...tableBlock(tableIn(grow(box, 2), toFragments(lines, ruling.down), ruling, size)), lines };
}
