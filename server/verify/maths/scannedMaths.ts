// Prepares the mathematics of a scan for the page model, and takes in its readings.
import type { Candidate, DraftBlock, PageAnalysis, PagePrimitives } from '../../core/analysis';
import type { Block } from '../../core/block';
import { grow } from '../../core/geometry';
import type { Line } from '../../core/lines';
import { countFormulas, isScannedMaths, withInlineMaths } from '../../extract/maths/fromOcr';
import { reassemble } from '../../layout/assembler/assemble';
import { isInlineMaths } from '../../text/text';
import { memoizeWeakly, sum } from '../../util/collections';
import { withFormulaRows } from './formulaRows';
import { withMathsRead } from './inlineMaths';

/** A page with this many plain formulas is one of mathematics. */
const MIN_FORMULAS = 3;
/** A line's box is read with this margin, in font sizes, which takes in its scripts and its roots. */
const MARGIN = 0.15;
const RUNNING_TEXT: readonly Block['kind'][] = ['text', 'list', 'caption', 'footnote'];

const isAmongMaths = memoizeWeakly(({ lines }: PagePrimitives) => sum(lines, countFormulas) >= MIN_FORMULAS);

/** The page's blocks, with a scan's display formulas cut into rows. */
export function blocksToRead({ blocks, primitives, sort }: PageAnalysis): DraftBlock[] {
  return sort === 'scan' ? withFormulaRows(blocks, primitives, isAmongMaths(primitives)) : blocks;
}

/** Marks the formulas in a scan's running text, with OCR's reading as their LaTeX, unless a model has written its own. */
export function withMathsMarked(candidate: Candidate, { primitives, sort }: PageAnalysis): Candidate {
  const { draft, readings } = candidate;
  const hasOwn = readings.some((reading) => reading.kind !== 'table' && isInlineMaths(reading.text));
  if (sort !== 'scan' || !RUNNING_TEXT.includes(draft.kind) || hasOwn) return candidate;
  const lines = draft.lines.map((line) => withInlineMaths(line, isAmongMaths(primitives)));
  return withLines(candidate, lines, primitives);
}

/** Asks for each line with a formula to be read as LaTeX. The model reads a line from its start, wherever the box starts. */
export function linesToRead(candidates: readonly Candidate[]): Map<Line, Pick<Block, 'kind' | 'box'>> {
  const lines = candidates.flatMap(({ draft }) => draft.lines.filter(({ words }) => words.some(isScannedMaths)));
  return new Map(lines.map((line) => [line, { kind: 'formula', box: grow(line.box, MARGIN * line.size) }]));
}

export function withLinesRead(
  candidate: Candidate,
  readings: ReadonlyMap<Line, Block>,
  primitives: PagePrimitives,
): Candidate {
  const lines = candidate.draft.lines.map((line) =>
    readings.has(line) ? withMathsRead(line, readings.get(line)!) : line,
  );
  return withLines(candidate, lines, primitives);
}

function withLines(candidate: Candidate, lines: Line[], primitives: PagePrimitives): Candidate {
  const { draft } = candidate;
  if (lines.every((line, at) => line === draft.lines[at])) return candidate;
  return { ...candidate, draft: { ...reassemble(draft, lines, primitives), flags: draft.flags } };
}
