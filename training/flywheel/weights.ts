import { sum } from '../../server/util/collections';
import type { Scores } from '../../bench/score/dpBench';
import { KIND_NAMES, KINDS, type Kind } from '../generator/kinds';

/** How the product did on one page. */
export interface PageResult {
  kind: Kind;
  scores: Scores;
  /** The model's first reading repeated itself, or was cut short. */
  looped: boolean;
  tokens: number;
  passes: number;
  markdown: string;
}

// The error at which a kind's share has doubled. It grows no further: the frozen model teaches little on what it can't read.
const DOUBLING_ERROR = 0.2;

/** The error is on 0..1: the worse of text and table structure, and 1 for a loop. */
export function errorOf({ scores: { nid = 1, teds = 1 }, looped }: PageResult): number {
  return looped ? 1 : 1 - Math.min(nid, teds);
}

/** Each kind's share of the training pages, raised where the product fails. They sum to 1. */
export function weightsFrom(results: readonly PageResult[]): Record<Kind, number> {
  const raised = KIND_NAMES.map((kind) => {
    const ofKind = results.filter((result) => result.kind === kind);
    return KINDS[kind].share * (1 + Math.min(1, sum(ofKind, errorOf) / (ofKind.length || 1) / DOUBLING_ERROR));
  });
  const total = sum(raised, (share) => share);
  return Object.fromEntries(KIND_NAMES.map((kind, at) => [kind, raised[at] / total])) as Record<Kind, number>;
}
