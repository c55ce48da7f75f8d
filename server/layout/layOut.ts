import type { Content } from '../core/block';
import { partition } from '../util/collections';
import { boxAround, grow, holdsCentreOf, overlapX, type Box } from '../core/geometry';
import type { Vocabulary } from '../text/lineBreaks';
import { isUnread, SURE_WORD, textSourceOf, wordsOf, type Line } from '../core/lines';
import type { DraftBlock, PagePrimitives } from '../core/analysis';
import { IS_TICKED_BOX, LEADING_BOX } from '../text/ticks';
import { findDisplayFormulas } from '../extract/maths/display';
import { rebuildLatex } from '../extract/maths/rebuild';
import { findRuledTables, findUnruledTables, type Table } from './tables/findTables';
import { rulingOf } from './tables/ruling';
import { joinAtBoxes, joinChoices, optionsOf } from './choices';
import { findDrawnFormulas, withDrawnBullets } from './drawnText';
import { claimLabels, findFigures } from './figures';
import { joinJustified } from './justified';
import { formKind, headingLevel, kindOf } from './kinds';
import { findNumberedListings, joinComments, listingOf } from './listings';
import { readingRightwards } from './mirror';
import { inReadingOrder } from './order';
import { findParagraphs } from './paragraphs';
import { PLAIN_BULLET } from '../text/patterns';
import { proseOf, vocabularyOf } from '../core/prose';
import { inRowOrder, joinFragments, toFragments } from '../core/rows';
import { bodyOf } from '../core/style';

const ITEM_BULLET = new RegExp(`(${PLAIN_BULLET.source}|^o(?= ))\\s*`);

/** Turns a page's lines into blocks, in reading order. Every word ends up in one. */
export function layOut(primitives: PagePrimitives): DraftBlock[] {
  return readingRightwards(primitives, layOutRightwards);
}

function layOutRightwards(primitives: PagePrimitives): DraftBlock[] {
  const body = bodyOf(primitives.lines);
  const size = primitives.lines.length > 0 ? body.size : Math.sqrt(primitives.width * primitives.height) / 70;
  const ruling = rulingOf(primitives, size);
  const vocabulary = vocabularyOf(primitives.lines);
  let free = joinAtBoxes(toFragments(primitives.lines, ruling.down), ruling.down);
  const take = (taken: readonly Line[]): void => {
    const gone = new Set(taken);
    free = free.filter((line) => !gone.has(line));
  };

  const listings = findNumberedListings(free);
  take(listings.flat());
  const tables = findRuledTables(primitives, free, ruling, size);
  take(tables.flatMap(({ lines }) => lines));
  free = joinJustified(free);
  const drawn = findFigures(primitives, { ...body, size }, [
    ...tables.map(({ box }) => box),
    ...listings.map(boxAround),
  ]);
  const isOutside = (inner: Box, reach: number): boolean =>
    !drawn.some((box) => holdsCentreOf(grow(box, reach), inner));
  const outside = (reach: number): Line[] => free.filter(({ box }) => isOutside(box, reach));
  tables.push(...findUnruledTables(outside(2 * size), ruling, size));
  take(tables.flatMap(({ lines }) => lines));
  const formulas = findDisplayFormulas(outside(0), size, primitives.bars);
  take(formulas.flat());
  const loose = primitives.graphics.filter(
    (mark) =>
      isOutside(mark, 0) &&
      ![...tables.map(({ box }) => box), ...formulas.map(boxAround)].some((box) =>
        holdsCentreOf(grow(box, size), mark),
      ),
  );
  const [clear, labels] = partition(free, ({ box }) => isOutside(box, 3 * size));
  const curves = findDrawnFormulas(
    clear,
    loose.filter((mark) => isOutside(mark, 3 * size)),
    size,
  );
  const fragments = joinJustified(toFragments([...curves.lines, ...labels], ruling.down));
  const joined = joinFragments(joinChoices(fragments, ruling.down), ruling.down);

  const [level, turned] = partition(withDrawnBullets(joined, loose), ({ angle }) => angle === undefined);
  const all = [...joinComments(findParagraphs(level, body, ruling.across), body), ...turned.map((line) => [line])];
  const figures = claimLabels(drawn, all, body, primitives.height);
  const paragraphs = all.filter((lines) => !figures.some(({ labels }) => labels.includes(lines)));
  const others = [...tables, ...figures, ...curves.formulas]
    .map(({ box }) => box)
    .concat([...formulas, ...listings].map(boxAround));
  const kinds = paragraphs.map((lines) => kindOf(lines, { primitives, body, paragraphs, others }));
  const headings = paragraphs.filter((_, index) => kinds[index] === 'heading');

  const blocks = [
    ...tables.map(tableBlock),
    ...listings.map((lines) => draftBlock(textContent('code', lines, vocabulary), lines)),
    ...formulas.map((lines) => formulaBlock(lines, primitives.bars)),
    ...curves.formulas.map(({ box, lines }) => draftBlock({ kind: 'formula', text: '' }, lines, box, true)),
    ...figures.map(({ box, labels: own }) => {
      const lines = inRowOrder(own.flat());
      return draftBlock({ kind: 'figure', text: proseOf(lines, vocabulary), rows: [] }, lines, box);
    }),
    ...paragraphs.map((lines, index) =>
      draftBlock(textContent(kinds[index], lines, vocabulary, headingLevel(lines, headings)), lines),
    ),
  ];
  const ordered = inReadingOrder(blocks, size).flatMap((block) => splitOptions(block, vocabulary));
  return nestLists(markTitle(ordered, body.size));
}

/** A row of options is ordered as one block, so that they stay with their question, and is only then cut into items. */
function splitOptions(block: DraftBlock, vocabulary: Vocabulary): DraftBlock[] {
  const parts = /text|list/.test(block.kind) ? optionsOf(block.lines) : undefined;
  return parts?.map((line) => draftBlock(textContent(formKind([line]), [line], vocabulary), [line])) ?? [block];
}

export function textContent(
  kind: Exclude<Content['kind'], 'table' | 'figure'>,
  lines: readonly Line[],
  vocabulary: Vocabulary,
  level = 1,
): Content & { text: string } {
  if (kind === 'code') return { kind, text: listingOf(lines), language: '' };
  const text = proseOf(lines, vocabulary);
  if (kind === 'heading') return { kind, text, level };
  if (kind === 'list') return { kind, text: text.replace(ITEM_BULLET, '• '), depth: 0 };
  if (kind === 'checkbox') return { kind, text: text.replace(LEADING_BOX, ''), checked: IS_TICKED_BOX.test(text) };
  return { kind, text };
}

export function draftBlock(
  content: Content,
  lines: Line[],
  box: Box = boxAround(lines),
  isDoubtful = false,
): DraftBlock {
  const words = wordsOf(lines);
  const source = textSourceOf(lines);
  const isWeak =
    content.kind !== 'figure' && words.some((word) => word.confidence < SURE_WORD && word.source !== 'text-layer');
  return {
    ...content,
    box,
    lines,
    flags: [],
    reader: source === 'ink' ? 'line-reader' : source,
    needsModel: isDoubtful || isWeak,
  };
}

export function tableBlock({ rows, lines, box, sure }: Table): DraftBlock {
  return draftBlock({ kind: 'table', rows }, lines, box, !sure);
}

export function formulaBlock(lines: Line[], bars: readonly Box[]): DraftBlock {
  const { latex, sure } = rebuildLatex(
    wordsOf(lines).flatMap((word) => (isUnread(word) ? [] : (word.glyphs ?? []))),
    bars,
  );
  return draftBlock({ kind: 'formula', text: latex }, lines, boxAround(lines), !sure || wordsOf(lines).some(isUnread));
}

/** The first heading is the title if it is much the largest. */
function markTitle(blocks: DraftBlock[], bodySize: number): DraftBlock[] {
  const [first, ...rest] = blocks.filter((block) => block.kind === 'heading');
  const sizeOf = ({ lines }: DraftBlock): number => lines[0].size;
  if (!first || sizeOf(first) < 1.35 * bodySize || rest.some((other) => 1.12 * sizeOf(other) > sizeOf(first)))
    return blocks;
  return blocks.map((block) => {
    if (block === first) return { ...first, kind: 'title' };
    return block.kind === 'heading' && !/^\w{1,2}\.\d/.test(block.text)
      ? { ...block, level: Math.max(1, block.level - 1) }
      : block;
  });
}

/** An item that is set further in than the one before it is one level deeper. */
function nestLists(blocks: DraftBlock[]): DraftBlock[] {
  let open: Box[] = [];
  return blocks.map((block) => {
    const slack = 0.9 * (block.lines[0]?.size ?? 0);
    open =
      block.kind === 'list'
        ? open.filter((outer) => outer[0] < block.box[0] - slack && overlapX(grow(outer, 3 * slack), block.box) > 0)
        : [];
    return block.kind === 'list' ? { ...block, depth: open.push(block.box) - 1 } : block;
  });
}
