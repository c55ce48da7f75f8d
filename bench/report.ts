import { cpus } from 'node:os';
import type { PageStats } from '../server/document/page';
import { SCORE_NAMES, type Scores } from './score/dpBench';

const STAGES = ['total', 'survey', 'vision', 'prefill', 'decode'] as const;

export function total<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((sum, item) => sum + value(item), 0);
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
  const mean = (value: (page: PageStats) => number): number => total(pages, value) / pages.length;
  return [
    ...STAGES.map((stage) => `${stage} ${mean(({ seconds }) => seconds[stage]).toFixed(1)} s`),
    `${mean(({ tiles }) => tiles).toFixed(1)} tiles`,
    `${mean(({ tokens }) => tokens).toFixed(0)} tokens`,
    `${(mean(({ tokens }) => tokens) / (mean(({ passes }) => passes) || 1)).toFixed(2)} tokens a pass`,
  ].join('  ');
}
