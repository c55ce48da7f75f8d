import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { LabelledPage } from './labelledPages';
import { describeScores, describeStats, isHeldOut, PARTS } from './report';
import { readOutput } from './runCli';
import { meanScores, scorePage } from './score/dpBench';
import { describeFlags, flagCounts, labelOf, type LabelledElement } from './score/flags';

/** Scores any parser's `NAME.md` files in `out`. Pagefork's JSON beside them adds its flags, and the time of each stage. */
export async function reportAccuracy(pages: readonly LabelledPage[], out: string): Promise<void> {
  const regionsPath = join(dirname(pages[0].label), '..', 'regions.json');
  const labelled = (existsSync(regionsPath) ? JSON.parse(readFileSync(regionsPath, 'utf8')) : {}) as Record<
    string,
    { elements: LabelledElement[] } | undefined
  >;
  const results = [];
  for (const { name, path, label, index } of pages) {
    const { markdown, regions, stats } = await readOutput(path, out);
    const truth = readFileSync(label, 'utf8');
    const elements = labelled[basename(path)]?.elements;
    const scores = scorePage(truth, markdown);
    results.push({
      index,
      scores,
      stats,
      flags: elements && stats.length > 0 ? [flagCounts(regions, labelOf(truth, elements))] : [],
    });
    // A held-out page is never named, so that nobody is led to look at it.
    if (!isHeldOut(index)) console.log(`${name}  ${describeScores(scores)}${markdown === '' ? '  (no output)' : ''}`);
  }
  for (const [part, isIn] of PARTS) {
    const inPart = results.filter(({ index }) => isIn(index));
    if (inPart.length > 0)
      console.log(`${part}, ${inPart.length} pages: ${describeScores(meanScores(inPart.map(({ scores }) => scores)))}`);
    const flags = inPart.flatMap((result) => result.flags);
    if (flags.length > 0) console.log(`  ${describeFlags(flags)}`);
  }
  const stats = results.flatMap((result) => result.stats);
  if (stats.length > 0) console.log(`A page: ${describeStats(stats)}`);
}
