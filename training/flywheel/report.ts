import { meanScores } from '../../bench/score/dpBench';
import { sum } from '../../server/util/collections';
import { KIND_NAMES } from '../generator/kinds';
import type { WorkFolder } from './folder';
import { realPagesIn } from './realPages';
import { weightsFrom, type PageResult } from './weights';

type Row = readonly (string | number)[];

export function markdownTable(head: Row, rows: readonly Row[]): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/** Writes the report of a round, by kind of page. */
export function reportOf(folder: WorkFolder): string {
  const [before, after] = [folder.results('before'), folder.results('after')];
  const [weights, trained] = [weightsFrom(before), folder.pages('train')];
  const rows = [...KIND_NAMES, 'all'].map((name) => {
    const isOfKind = ({ kind }: { kind: string }): boolean => name === 'all' || kind === name;
    const both = (figure: (results: PageResult[]) => string | number | undefined): string =>
      [before, after].flatMap((results) => figure(results.filter(isOfKind)) ?? []).join(' → ');
    const score = (key: 'nid' | 'teds'): string =>
      both((results) => meanScores(results.map(({ scores }) => scores))[key]?.toFixed(2));
    const ofKind = after.filter(isOfKind);
    return [
      name,
      score('nid'),
      score('teds'),
      both((results) => results.filter(({ looped }) => looped).length),
      (sum(ofKind, ({ tokens }) => tokens) / (sum(ofKind, ({ passes }) => passes) || 1)).toFixed(1),
      `${(100 * sum(KIND_NAMES, (kind) => (isOfKind({ kind }) ? weights[kind] : 0))).toFixed(1)}%`,
      trained.filter(isOfKind).length,
    ];
  });
  const head = ['Kind', 'Text (NID)', 'Tables (TEDS)', 'Loops', 'Tokens a pass, after', 'Weight', 'Pages trained on'];
  return `# The flywheel's report

\`npm run flywheel\` writes this file. It scores ${before.length} generated pages that are never trained on, from pixels and with no OCR engine.
Each arrow runs from the serial reading before training to the forked reading after it.
Training had ${realPagesIn(folder).length} real pages and ${trained.length} generated ones. Another ${folder.entries('train').length - trained.length} generated pages were dropped as near-duplicates.

${markdownTable(head, rows)}
`;
}
