// What the pipeline asks of the check: which words to trust, which boxes to read again, and the page's final blocks.
import type { Candidate, PageAnalysis, PagePrimitives } from '../core/analysis';
import { textOf, type Block } from '../core/block';
import { grow } from '../core/geometry';
import { isFromTextLayer, isLevel, type Word } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import { needsReading } from '../core/needsReading';
import { sum } from '../util/collections';
import { adjudicate } from './adjudicate';
import { tidy } from './flags';
import { isIllegible, withIllegibleAsPictures } from './illegible';
import { isForTesseract, isOutsideScripts } from './writingSystems';

const MAX_READINGS = 2;
/** A page with more flags than this has them folded further. */
const MAX_FLAGS = 30;
/** A second reading gets a box that is wider by this many font sizes, since the same box would give the same text. */
const SECOND_MARGIN = 0.35;
/** This many pixels stand in for the font size of a region that has no line. */
const USUAL_SIZE = 12;

/**
 * Whether the word's embedded text would stand, whatever the model read. A word in a script that the model lacks is not
 * trusted, so that the model's layout there is judged by its reading.
 */
export function isTrusted(word: Word, profile: ModelProfile): boolean {
  return isFromTextLayer(word) && !isOutsideScripts(word.text, profile);
}

/** Gives the box in which a fresh reading by the model could resolve a doubt, if there is one. */
export function boxToRead(
  candidate: Candidate,
  primitives: PagePrimitives,
  profile: ModelProfile,
): Pick<Block, 'kind' | 'box'> | undefined {
  const { draft, readings } = candidate;
  if (isForTesseract(draft) || (isIllegible(draft) && !profile.readsHandwriting)) return undefined;
  // OCR takes a formula's integral sign, or a narrow fraction, for a steep line.
  const isUpright = draft.lines.every(isLevel) || (draft.kind === 'formula' && draft.lines.some(isLevel));
  if (draft.kind === 'figure' || !isUpright || isOutsideScripts(textOf(draft), profile)) return undefined;
  if (readings.length === 0) return needsReading(draft) ? { kind: draft.kind, box: draft.box } : undefined;
  const isExact = draft.reader === 'text-layer' && draft.kind !== 'formula';
  if (isExact || readings.length >= MAX_READINGS) return undefined;
  const { flags } = adjudicate(candidate, primitives, profile);
  if (flags.every(({ code }) => code === 'unsupported-script')) return undefined;
  // Where a table came back empty, its words as plain text are better than nothing.
  const isEmptyTable = draft.kind === 'table' && textOf(readings[0]) === '' && textOf(draft).trim() === '';
  const box = grow(draft.box, SECOND_MARGIN * (draft.lines[0]?.size ?? USUAL_SIZE));
  return { kind: isEmptyTable ? 'text' : draft.kind, box };
}

/** A block that has neither text nor a flag is left out, unless it says something without text. */
export function checkedBlocks(
  candidates: readonly Candidate[],
  analysis: PageAnalysis,
  profile: ModelProfile,
): Block[] {
  const saysSomething = (block: Block): boolean =>
    textOf(block) !== '' || block.flags.length > 0 || block.kind === 'figure' || block.kind === 'checkbox';
  const blocks = withFewFlags(candidates.map((candidate) => adjudicate(candidate, analysis.primitives, profile)));
  return [...withIllegibleAsPictures(candidates, blocks).filter(saysSomething), ...analysis.stamps];
}

/** A page with doubts all over has to be read through anyway, so each of its regions gets one flag for its words. */
function withFewFlags(blocks: Block[]): Block[] {
  if (sum(blocks, ({ flags }) => flags.length) <= MAX_FLAGS) return blocks;
  return blocks.map((block) => ({ ...block, flags: tidy(block.flags, block.kind === 'code', 1) }));
}
