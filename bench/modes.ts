// Compares the ways of decoding, with no OCR engine. One prefill serves all readings of a page.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, sum } from '../server/util/collections';
import { layoutHintsOf } from '../server/core/layoutHints';
import { DEFAULT_OPTIONS, type ModelOptions, type ReadOptions } from '../server/api/options';
import { UNMONITORED } from '../server/api/progress';
import { writeAtomically } from '../server/util/files';
import { prefillPage } from '../server/models/granite/granite';
import { pageReader } from '../server/models/granite/pageReader';
import { labelMarkdown, parseOpenPage, shippedGranite, analyseFile } from './inProcess';
import type { LabelledPage } from './labelledPages';
import { PARTS } from './report';
import { scorePage } from './score/dpBench';

/** A mode, then any drafters: `forked:grammar,ngram`. The first way is what the others are compared with. */
export const WAYS = [
  'serial',
  'speculative:grammar',
  'speculative:grammar,ngram',
  'speculative:grammar,ngram,dflash',
  'forked:grammar',
  'forked:grammar,ngram',
  'forked',
  'hierarchical',
  'auto',
];

interface Outcome {
  raw: string;
  overall: number;
  tokens: number;
  /** The passes of the page's first reading. */
  passes: number;
  seconds: number;
  /** This also counts the passes of the regions that were read again. */
  allPasses: number;
  allSeconds: number;
}

const outcomePath = (out: string, { name }: LabelledPage, way: string): string =>
  join(out, `${name}.${way.replace(/\W/g, '-')}.json`);

/** Writes a file in `out` for each page and way that has none yet. */
export async function readInAllWays(
  pages: readonly LabelledPage[],
  ways: readonly string[],
  out: string,
  options: Pick<ModelOptions, 'precision' | 'threads'> & { withText: boolean },
): Promise<void> {
  const granite = await shippedGranite(options);
  for (const labelled of pages) {
    const missing = ways.filter((way) => !existsSync(outcomePath(out, labelled, way)));
    if (missing.length === 0) continue;
    const { analysis, raster } = await analyseFile(labelled.path, options.withText);
    const { page } = await prefillPage(granite, { raster, hints: layoutHintsOf(analysis) }, true, UNMONITORED);
    for (const way of missing) {
      const [decode, drafters = DEFAULT_OPTIONS.drafters.join()] = way.split(':');
      const reading = { ...DEFAULT_OPTIONS, decode, drafters: drafters.split(',') } as ReadOptions;
      const { blocks, raw, stats, firstSeconds, allPasses } = await parseOpenPage(
        analysis,
        pageReader(granite, page, reading),
      );
      const outcome: Outcome = {
        raw,
        overall: scorePage(readFileSync(labelled.label, 'utf8'), labelMarkdown(blocks)).overall ?? 0,
        tokens: stats.tokens,
        passes: stats.passes,
        seconds: firstSeconds,
        allPasses,
        allSeconds: stats.seconds.decode,
      };
      await writeAtomically(outcomePath(out, labelled, way), JSON.stringify(outcome));
    }
    page.prefix.close();
  }
}

/** Reports on the pages that have been read in all the ways. */
export function reportWays(pages: readonly LabelledPage[], ways: readonly string[], out: string): void {
  const done = pages
    .filter((page) => ways.every((way) => existsSync(outcomePath(out, page, way))))
    .map((page) => ({
      ...page,
      outcomes: ways.map((way) => JSON.parse(readFileSync(outcomePath(out, page, way), 'utf8')) as Outcome),
    }));
  const byLength = done.toSorted((a, b) => b.outcomes[0].tokens - a.outcomes[0].tokens);
  const groups = [
    ...PARTS.map(([name, isIn]) => [name, done.filter(({ index }) => isIn(index))] as const),
    ...groupBy(done, ({ label }) => sortOf(readFileSync(label, 'utf8'))),
    ['Longest quarter', byLength.slice(0, Math.ceil(done.length / 4))] as const,
  ];
  for (const [name, members] of groups.filter(([, { length }]) => length > 0)) {
    console.log(`${name}, ${members.length} pages`);
    const rows = ways.map((way, at) => {
      const mean = (key: Exclude<keyof Outcome, 'raw'>, index = at): number =>
        sum(members, ({ outcomes }) => outcomes[index][key]) / members.length;
      const gain = (key: Exclude<keyof Outcome, 'raw'>): number => Number((mean(key, 0) / mean(key)).toFixed(2));
      const figures = {
        overall: Number(mean('overall').toFixed(3)),
        passes: Math.round(mean('passes')),
        'tokens a pass': Number((mean('tokens') / mean('passes')).toFixed(2)),
        seconds: Number(mean('seconds').toFixed(2)),
        'fewer passes': gain('passes'),
        faster: gain('seconds'),
        'fewer, with retries': gain('allPasses'),
        'faster, with retries': gain('allSeconds'),
        'same tokens': members.filter(({ outcomes }) => outcomes[at].raw === outcomes[0].raw).length,
      };
      return [way, figures] as const;
    });
    console.table(Object.fromEntries(rows));
  }
}

function sortOf(label: string): string {
  if (label.includes('<table')) return 'Table';
  return /\\[a-z]{3,}\{/.test(label) ? 'Formula' : 'Text';
}
