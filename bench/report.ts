import { cpus } from 'node:os';
import { sum } from '../server/util/collections';
import type { PageStats } from '../server/core/page';
import { SCORE_NAMES, type Scores } from './score/dpBench';

const STAGES = ['total', 'survey', 'vision', 'prefill', 'decode'] as const;

/** `index` is a page's or a document's place among its folder's names. No rule is tuned on one that is held out. */
export function isHeldOut(index: number): boolean {
  return index % 3 === 2;
}

export const PARTS: [name: string, isIn: (index: number) => boolean][] = [
  ['All', () => true],
  ['Tuned on', (index) => !isHeldOut(index)],
  ['Held out', isHeldOut],
];

export function percent(some: number, all: number): string {
  return `${((100 * some) / (all || 1)).toFixed(1)}% (${some} of ${all})`;
}

export function describeMachine(): string {
  return `${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.versions.node}`;
}

export function describeScores(scores: Scores): string {
  return SCORE_NAMES.flatMap((name) => (scores[name] === undefined ? [] : `${name} ${scores[name].toFixed(3)}`)).join(
    '  ',
  );
}

/** Means for one page. */
export function describeStats(pages: readonly PageStats[]): string {
  const mean = (value: (page: PageStats) => number): number => sum(pages, value) / pages.length;
  return [
    ...STAGES.map((stage) => `${stage} ${mean(({ seconds }) => seconds[stage]).toFixed(2)} s`),
    `${mean(({ tiles }) => tiles).toFixed(1)} tiles`,
    `${mean(({ tokens }) => tokens).toFixed(0)} tokens`,
    `${(mean(({ tokens }) => tokens) / (mean(({ passes }) => passes) || 1)).toFixed(2)} tokens a pass`,
  ].join('  ');
}
