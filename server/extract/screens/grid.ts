// Grows one monospaced run into the grid of its whole pane: columns, rows and walls.
import { boxAround, centreX, heightOf, overlapX, union, type Box } from '../../core/geometry';
import type { Plane } from '../../image/components';
import { median, minBy, quantile, runsOf, shareOf } from '../../util/collections';
import type { Type } from './cells';
import { agreement, isOnGrid, refitted, type Columns } from './columns';
import type { Run } from './glyphs';
import { isCrossed, wallsAround } from './walls';

// Each pass takes in the runs that the last one's grid explains.
const PASSES = 4;
// A run is on the grid from this agreement. Beside the rest, where it may be another pane's, it takes more,
// and beyond `near` columns it must be in a known row.
const MEMBER = { minGlyphs: 3, minAgreement: 0.6, beside: { minGlyphs: 4, minAgreement: 0.8 }, near: 6 };
// A run gives a row's baseline if this many of its glyphs, and this share of them, stand on it.
const ANCHOR = { minGlyphs: 3, minShare: 0.45 };
// A run of this many glyphs that is not on the grid is other writing.
const MIN_STRANGER_GLYPHS = 4;
// In pitches: the widest line spacing, and the one that is assumed for a lone row.
const LEADING = { most: 3.5, usual: 2.2 };
// How far a baseline may be off its row, in pixels and in rows. Other writing may be further off, and still be in the row.
const OFF_ROW = { pixels: 1.4, rows: 0.08, stranger: 0.2 };
// In rows: the longest step between two anchors, and the longest that holds an editor's note, such as a count of references.
const MAX_STEP = { even: 14, uneven: 3.1 };
// The share of the glyphs that are lower than the rise, the share of their height that is no blur, and the range of a rise in pitches.
const RISE = { share: 0.88, sharp: 0.96, least: 1.05, most: 1.75 };

/** Lengths are in pixels. */
export interface Grid extends Columns, Type {
  leading: number;
  /** From the first row with a few letters to the last, with all rows between them. */
  baselines: number[];
  /** The box around the glyphs that are known to be on the grid. */
  box: Box;
  walls: [left: number, right: number];
}

export function growGrid(seed: Run, first: Columns, runs: readonly Run[], greys: Plane): Grid {
  let grid = gridOf([seed], [seed.baseline], first, LEADING.usual * first.pitch, greys);
  for (let pass = 0; pass < PASSES; pass++) {
    const members = runs.filter((run) => run === seed || isMember(run, grid));
    const anchors = anchorsOf(members, seed, grid);
    const leading = leadingOf(anchors, seed, grid);
    const strangers = runs.filter(
      (run) => run.glyphs.length >= MIN_STRANGER_GLYPHS && overlapX(run.box, grid.box) > 0 && !members.includes(run),
    );
    const stretches = runsOf(withoutStrays(anchors, leading), (above, below) =>
      continues(above.at(-1)!, below, { ...grid, leading }, strangers, greys),
    );
    const own = minBy(stretches, (stretch) => Math.max(stretch[0] - seed.baseline, seed.baseline - stretch.at(-1)!))!;
    const baselines = filled(own, leading);
    const inRows = members.filter((run) => run === seed || isInRow(run, baselines, leading));
    grid = gridOf(inRows, baselines, grid, leading, greys);
  }
  return grid;
}

function gridOf(members: readonly Run[], baselines: number[], last: Columns, leading: number, greys: Plane): Grid {
  const glyphs = members.flatMap((run) => run.glyphs);
  const { left, pitch } = refitted(glyphs, last);
  const rises = members.flatMap((run) => run.glyphs.map((glyph) => run.baseline - glyph[1]));
  const rise = Math.min(RISE.most * pitch, Math.max(RISE.least * pitch, RISE.sharp * quantile(rises, RISE.share)));
  const letters = glyphs.filter((glyph) => isOnGrid(glyph, { left, pitch }) && heightOf(glyph) < leading);
  const box = letters.length > 0 ? union(letters) : boxAround(members);
  // A wall runs on past the text, as the stem of a letter does not.
  const walls = wallsAround(greys, [box[0], box[1] - pitch / 2, box[2], box[3] + pitch / 2], { left, pitch });
  return { left, pitch, rise, leading, baselines, box, walls };
}

function isInRow({ baseline }: Run, baselines: readonly number[], leading: number): boolean {
  return baselines.some((one) => Math.abs(one - baseline) < OFF_ROW.stranger * leading);
}

function isMember(run: Run, grid: Grid): boolean {
  const { glyphs, box } = run;
  const isBeside = overlapX(box, grid.box) <= 0;
  const { minGlyphs, minAgreement } = isBeside ? MEMBER.beside : MEMBER;
  if (glyphs.length < minGlyphs || agreement(glyphs, grid) < minAgreement) return false;
  const isWithinWalls = centreX(box) > grid.walls[0] && centreX(box) < grid.walls[1];
  const isNear = overlapX(box, grid.box) > -MEMBER.near * grid.pitch;
  return !isBeside || (isWithinWalls && (isNear || isInRow(run, grid.baselines, grid.leading)));
}

/** The baselines that the runs show surely, from the top. */
function anchorsOf(members: readonly Run[], seed: Run, { pitch }: Grid): number[] {
  const sure = members.filter((run) => {
    const stands = (glyph: Box): boolean => Math.abs(glyph[3] - run.baseline) <= 1 && heightOf(glyph) > pitch / 2;
    const share = shareOf(run.glyphs, stands);
    return run === seed || (share >= ANCHOR.minShare && share * run.glyphs.length >= ANCHOR.minGlyphs);
  });
  const rows = runsOf(
    sure.toSorted((a, b) => a.baseline - b.baseline),
    ([first], next) => next.baseline - first.baseline < pitch,
  );
  return rows.map((row) => minBy(row, ({ glyphs }) => -glyphs.length)!.baseline);
}

/** The step that the most pairs of neighbouring anchors are a multiple of. */
function leadingOf(anchors: readonly number[], seed: Run, { pitch }: Grid): number {
  const steps = anchors.slice(1).map((anchor, at) => anchor - anchors[at]);
  const guesses = steps.map((step) => step / Math.ceil(step / (LEADING.most * pitch)));
  // Another pane may have another spacing, so the steps near the seed count for more.
  const weightOf = (at: number): number => 1 / (MAX_STEP.even * pitch + Math.abs(anchors[at] - seed.baseline));
  const supportOf = (guess: number): number =>
    steps.reduce((total, step, at) => total + (isEven(step, guess) ? weightOf(at) / Math.round(step / guess) : 0), 0);
  const guess = minBy(guesses, (one) => -supportOf(one));
  if (guess === undefined) return LEADING.usual * pitch;
  const even = steps.filter((step) => isEven(step, guess));
  const rows = even.reduce((total, step) => total + Math.round(step / guess), 0);
  return even.reduce((total, step) => total + step, 0) / rows || median(guesses);
}

function isEven(step: number, leading: number): boolean {
  const rows = Math.max(1, Math.round(step / leading));
  return Math.abs(step - rows * leading) <= Math.max(OFF_ROW.pixels, OFF_ROW.rows * leading);
}

/** A run of brackets or quotes gives a wrong baseline, which shows in that its neighbours agree with each other and not with it. */
function withoutStrays(anchors: readonly number[], leading: number): number[] {
  const agree = (a: number, b: number): boolean => isEven(anchors[b] - anchors[a], leading);
  const isNear = (a: number, b: number): boolean => anchors[b] - anchors[a] < (1 + 1 / 3) * leading;
  return anchors.filter((_, at) => {
    if (at === 0) return agree(0, 1) || !agree(1, 2) || !isNear(0, 1);
    if (at === anchors.length - 1) return agree(at - 1, at) || !agree(at - 2, at - 1) || !isNear(at - 1, at);
    return agree(at - 1, at) || !agree(at - 1, at + 1);
  });
}

/** Whether two anchors are in one listing. An edge alone does not part them, since the current line's band has edges too. */
function continues(above: number, below: number, grid: Grid, strangers: readonly Run[], greys: Plane): boolean {
  const { leading, rise, box } = grid;
  const between = strangers.filter(({ baseline }) => baseline > above + leading / 2 && baseline < below - leading / 2);
  const hasEdge = (): boolean => isCrossed(greys, [box[0], above + 1, box[2], below - rise]);
  const rows = (below - above) / leading;
  if (!isEven(below - above, leading)) return rows < MAX_STEP.uneven && !hasEdge();
  if (rows > MAX_STEP.even) return false;
  const baselines = filled([above, below], leading);
  return between.length === 0 || (between.every((run) => isInRow(run, baselines, leading)) && !hasEdge());
}

/** Adds the rows between the anchors. Room that is left over lies above the lower anchor, where editors put their notes. */
function filled(anchors: readonly number[], leading: number): number[] {
  return anchors.flatMap((anchor, at) => {
    if (at === anchors.length - 1) return anchor;
    const step = anchors[at + 1] - anchor;
    const rows = Math.max(1, isEven(step, leading) ? Math.round(step / leading) : Math.floor(step / leading));
    return Array.from(
      { length: rows },
      (_, row) => anchor + Math.round(row * (isEven(step, leading) ? step / rows : leading)),
    );
  });
}
