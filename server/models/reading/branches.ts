// What the families that decode on a shared prefix have in common: their drafters, their branches and their progress.
import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import type { DecodeCounts } from '../../core/page';
import type { BranchRequest, Ending } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import type { Prefix } from '../../decode/engine';
import { sum } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import type { ScoredTokens } from './unsure';

/** A child that has outrun its estimated length is taken to have this share of its length still to go. */
const OVERRUN = 0.15;

/** A branch that has no `ending` is still being decoded. */
export type DecodedBranch = ScoredTokens & { ending?: Ending };

export interface Decoded extends Omit<DecodeCounts, 'tokens'> {
  /** The branches that were asked for come first, and then their children in the order of forking. */
  written: (ScoredTokens & { ending: Ending })[];
  seconds: number;
}

/** How a reading tells the user what it has found so far. */
export interface PartialReading {
  /** This is asked after every pass. `blocksOf` costs more, and is asked only when this count changes. */
  milestones(live: readonly DecodedBranch[]): number;
  blocksOf(live: readonly DecodedBranch[]): Block[] | undefined;
}

/** Runs the branches to their ends. With `partial`, it reports progress after every pass. */
export async function decodeBranches(
  prefix: Pick<Prefix, 'decode'>,
  requests: readonly BranchRequest[],
  { signal, report }: Monitor,
  partial?: PartialReading,
): Promise<Decoded> {
  const time = stopwatch();
  const forced = sum(requests, ({ opening }) => opening.length);
  let milestones = 0;
  const { branches, confidences, ...counts } = await prefix.decode(requests, signal, (live) => {
    if (!partial) return;
    const before = milestones;
    milestones = partial.milestones(live);
    const done = sum(live, ({ tokens }) => tokens.length) - forced;
    report({ stage: 'decode', done, finished: milestones === before ? undefined : partial.blocksOf(live) });
  });
  const written = branches.map((branch, index) => ({ ...branch, confidences: confidences[index] }));
  return { ...counts, branches: written.length, written, seconds: time() };
}

export function countEnded(branches: readonly DecodedBranch[]): number {
  return branches.filter(({ ending }) => ending).length;
}

/** Keeps those of a family's drafters that the options allow. */
export function allowedDrafters(all: readonly (Drafter | undefined)[], { decode, drafters }: ReadOptions): Drafter[] {
  const names: readonly string[] = decode === 'serial' ? [] : drafters;
  return all.flatMap((drafter) => (drafter && names.includes(drafter.name) ? drafter : []));
}

/** Estimates the tokens that a branch has still to write, from the length that it is expected to reach. */
export function remainingOf(expectedLength: number): BranchRequest['remaining'] {
  return ({ length }) => Math.max(expectedLength - length, OVERRUN * length);
}
