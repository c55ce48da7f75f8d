// The network often cuts a listing at a blank line, and may take a part of it for text or a table.
import { boxAround, intersects, union, type Box } from '../../core/geometry';
import { isFromTextLayer, isProse, wordsOf, type Line } from '../../core/lines';
import { minBy, runsOf } from '../../util/collections';
import type { RegionWithLines } from '../detector';
import type { PageGraph } from '../graph/graph';

// In steps between two rows: the most from one part to the next, which holds two blank lines, and how far that may be from a
// whole number. The space between two listings is seldom a whole number of rows.
const STEP = { most: 3, tolerance: 0.06 };
// As a share of the font size.
const SAME_SIZE = 0.02;
const SURE_TABLE = 0.8;
// In body sizes: how far to the right of the rows above a part may start, as a comment in a column of its own does.
const MAX_OVERHANG = 8;

/** Joins the typed regions that go on, row for row, from a listing or into one. The regions are in reading order. */
export function withListingsWhole(regions: readonly RegionWithLines[], graph: PageGraph): RegionWithLines[] {
  return runsOf(regions, (run, next) => continues(run, next, graph)).flatMap((run) => {
    const code = run.filter(({ kind }) => kind === 'code');
    if (run.length === 1 || code.length === 0) return run;
    const surest = minBy(code, ({ score }) => -score)!;
    return { ...surest, lines: run.flatMap(({ lines }) => lines), box: boxAround(run) };
  });
}

function continues(run: readonly RegionWithLines[], next: RegionWithLines, graph: PageGraph): boolean {
  const last = run[run.length - 1];
  if (!mayBeListed(last, graph) || !mayBeListed(next, graph)) return false;
  const [above, below] = [run.flatMap(({ lines }) => lines), next.lines];
  const [{ size }] = above;
  const [bottom, top] = [Math.max(...above.map(baselineOf)), Math.min(...below.map(baselineOf))];
  const rows = (top - bottom) / Math.min(leadingOf(above), leadingOf(below));
  return (
    Math.abs(below[0].size - size) < SAME_SIZE * size &&
    Math.round(rows) >= 1 &&
    Math.round(rows) <= STEP.most &&
    Math.abs(rows - Math.round(rows)) < STEP.tolerance &&
    !areParted(boxAround(run), next.box, graph)
  );
}

/** On a typewritten page, a paragraph has a listing's type too, and a table that the network is sure of stays one. */
function mayBeListed({ kind, lines, box, score }: RegionWithLines, { ruling, body }: PageGraph): boolean {
  const isSureTable = ruling.down.some((rule) => intersects(rule, box)) || (body.monospace && score >= SURE_TABLE);
  const mayBeCode = kind === 'code' || (kind === 'table' && !isSureTable) || (kind === 'text' && !lines.some(isProse));
  return mayBeCode && wordsOf(lines).every((word) => isFromTextLayer(word) && word.monospace && !word.field);
}

const baselineOf = ({ baseline }: Line): number => baseline;

/** The shortest step from one row to the next, in pixels. It is infinite for one row. */
function leadingOf(lines: readonly Line[]): number {
  const baselines = lines.map(baselineOf).sort((a, b) => a - b);
  const steps = baselines.slice(1).map((baseline, at) => baseline - baselines[at]);
  return Math.min(...steps.filter((step) => step > lines[0].size / 2));
}

/** Whether a rule or the edge of a fill lies between two boxes, or the lower one is in another column. */
function areParted(above: Box, below: Box, { ruling, body }: PageGraph): boolean {
  const [left, , right] = union([above, below]);
  const between: Box = [left, above[3], right, below[1]];
  const isElsewhere = below[2] < above[0] || below[0] > above[2] + MAX_OVERHANG * body.size;
  return isElsewhere || ruling.across.some((rule) => intersects(rule, between));
}
