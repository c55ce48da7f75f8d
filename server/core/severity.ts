import type { Flag, FlagCode, Region } from './page';

/**
 * From the worst down. `high`: text may be missing or made up, or a number may be wrong. `medium`: any other doubt.
 * `low`: a doubt outside the document's running text, which is in the record but is not reported as a problem.
 */
export const SEVERITIES = ['high', 'medium', 'low'] as const;

export type Severity = (typeof SEVERITIES)[number];

const CHANGES_CONTENT: readonly FlagCode[] = ['invented', 'omitted', 'repetition', 'truncated', 'untrusted-text-layer'];

/** Only with its `region` is a flag known to be about a picture's lettering, or about furniture that is left out. */
export function severityOf(flag: Flag, region?: Pick<Region, 'kind' | 'leftOut'>): Severity {
  const { code, span, other, mergeReason } = flag;
  if (mergeReason) return 'high';
  if (region?.leftOut || (region?.kind === 'figure' && code !== 'structure')) return 'low';
  return CHANGES_CONTENT.includes(code) || /\d/.test((span?.text ?? '') + (other?.text ?? '')) ? 'high' : 'medium';
}

/** Whether the flag is listed in the editor's Problems and on the command line. */
export function isProblem(flag: Flag, region: Pick<Region, 'kind' | 'leftOut'>): boolean {
  return severityOf(flag, region) !== 'low';
}
