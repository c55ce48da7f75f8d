// Builds a region's typed content from its lines, whether a detector, the page model or the user gave the region.
import type { DraftBlock, PagePrimitives } from '../../core/analysis';
import type { Content } from '../../core/block';
import { union } from '../../core/geometry';
import { isUnread, replaceWords, SURE_WORD, textSourceOf, wordsOf } from '../../core/lines';
import { proseOf, vocabularyOf } from '../../core/prose';
import { rebuildLatex } from '../../extract/maths/rebuild';
import { PLAIN_BULLET } from '../../text/patterns';
import { IS_TICKED_BOX, LEADING_BOX } from '../../text/ticks';
import { shareOf } from '../../util/collections';
import { DOUBTFUL, type DetectedRegion, type RegionWithLines } from '../detector';
import { shippedDetector } from '../shippedDetector';
import { listingOf } from './listing';

const MIN_SURE_SCORE = 0.5;
// The share of a formula's words that must come from the text layer for its LaTeX to be rebuilt.
const MIN_GLYPH_SHARE = 0.9;
const ITEM_BULLET = new RegExp(`(${PLAIN_BULLET.source}|^o(?= ))\\s*`);

export const isDoubtful = ({ score }: DetectedRegion): boolean => score < MIN_SURE_SCORE;

export function buildBlock(region: RegionWithLines, primitives: PagePrimitives): DraftBlock {
  const { kind, lines, rows } = region;
  if (kind === 'table') return rows ? blockOf({ kind, rows }, region) : buildTable(region, primitives);
  if (kind === 'formula') return buildFormula(region, primitives);
  if (kind === 'code') return blockOf({ kind, text: listingOf(lines), language: region.language ?? '' }, region);
  // In a figure, a black box or a bare line is a part of the drawing, such as a chart's bar or its axis.
  const written = kind === 'figure' ? replaceWords(lines, (word) => (word.standsFor ? [] : word)) : lines;
  const text = proseOf(written, vocabularyOf(primitives.lines));
  const { level, depth = 0, number, checked = IS_TICKED_BOX.test(text) } = region;
  if (kind === 'figure') return blockOf({ kind, text, rows: [] }, region);
  if (kind === 'heading') return blockOf({ kind, text, level }, region);
  if (kind === 'list') return blockOf({ kind, text: text.replace(ITEM_BULLET, '• '), depth, number }, region);
  if (kind === 'checkbox') return blockOf({ kind, text: text.replace(LEADING_BOX, ''), checked }, region);
  return blockOf({ kind, text }, region);
}

function buildTable(region: RegionWithLines, primitives: PagePrimitives): DraftBlock {
  if (region.lines.length === 0) return blockOf({ kind: 'table', rows: [] }, { ...region, score: DOUBTFUL });
  const { rows, box, score } = shippedDetector.tableOf(region.lines, primitives);
  return blockOf(
    { kind: 'table', rows },
    { ...region, box: union([region.box, box]), score: Math.min(score, region.score) },
  );
}

function buildFormula(region: RegionWithLines, { bars }: PagePrimitives): DraftBlock {
  const words = wordsOf(region.lines);
  if (shareOf(words, ({ glyphs }) => glyphs !== undefined) <= MIN_GLYPH_SHARE)
    return blockOf({ kind: 'formula', text: '' }, { ...region, score: DOUBTFUL });
  const glyphs = words.flatMap((word) => (isUnread(word) ? [] : (word.glyphs ?? [])));
  const { latex, sure } = rebuildLatex(glyphs, bars);
  const score = sure && !words.some(isUnread) ? region.score : DOUBTFUL;
  return blockOf({ kind: 'formula', text: latex }, { ...region, score });
}

function blockOf(content: Content, region: RegionWithLines): DraftBlock {
  const { box, lines } = region;
  const source = textSourceOf(lines);
  const hasWeakWord = wordsOf(lines).some((word) => word.confidence < SURE_WORD && word.source !== 'text-layer');
  // The model can't better the words of a text layer, and a reading of one box settles neither its kind nor its edges.
  const mayGain = source !== 'text-layer' || content.kind === 'table' || content.kind === 'formula';
  return {
    ...content,
    box,
    lines,
    flags: region.doubts ?? [],
    reader: source === 'ink' ? 'line-reader' : source,
    needsModel: content.kind !== 'figure' && (hasWeakWord || (mayGain && isDoubtful(region))),
  };
}
