import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '../server/document/page';
import { placeAt } from '../server/pipeline/outputs/place';
import { readRecord } from '../server/pipeline/outputs/record';
import type { LabelledPage } from './labelledPages';
import { describeScores, describeStats } from './report';
import { runCli } from './runCli';
import { meanScores, scorePage, type Scores } from './score/dpBench';

/** From pixels alone, and in the form of dp-bench's labels. */
const SCORED_OPTIONS = '--ocr always --effort thorough --keep-furniture --tables html --figures none'.split(' ');

/** Later `options` win over the scored ones. */
export async function parsePages(
  pages: readonly LabelledPage[],
  out: string,
  options: readonly string[],
): Promise<void> {
  const call = ['parse', ...pages.map(({ path }) => path), '--out', out, ...SCORED_OPTIONS, ...options];
  const { status } = await runCli(call);
  // At 1 some page failed, and it scores as empty.
  if (status !== 0 && status !== 1) throw new Error(`pagefork ended with status ${status}`);
}

/** Scores any parser's `NAME.md` files in `out`. Pagefork's JSON beside them adds the time of each stage. */
export async function reportAccuracy(pages: readonly LabelledPage[], out: string): Promise<void> {
  const scores: Scores[] = [];
  const parsed: Page[] = [];
  for (const { name, label } of pages) {
    const { markdown, record } = placeAt(join(out, name));
    const isWritten = existsSync(markdown);
    scores.push(scorePage(readFileSync(label, 'utf8'), isWritten ? readFileSync(markdown, 'utf8') : ''));
    parsed.push(...((await readRecord(record))?.pages ?? []));
    console.log(`${name}  ${describeScores(scores[scores.length - 1])}${isWritten ? '' : '  (no output)'}`);
  }
  console.log(`${pages.length} pages: ${describeScores(meanScores(scores))}`);
  if (parsed.length > 0) console.log(`A page: ${describeStats(parsed.map(({ stats }) => stats))}`);
}
