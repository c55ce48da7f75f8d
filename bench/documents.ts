// The sets of real documents: olmocr's pages, icdar2013's tables and readoc's whole documents.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import { groupBy, sum } from '../server/util/collections';
import { isHeldOut, PARTS } from './report';
import { parseWith } from './runCli';
import { scoreTables } from './score/icdar';
import { passes, type PageTest } from './score/olmocr';
import { scoreDocument } from './score/readoc';

const WORST_SHOWN = 10;

/** Scores on 0..1, keyed by the name of the measure. */
export type Measures = Record<string, number>;

export interface SetFile {
  /** The file's name without `.pdf`. */
  name: string;
  path: string;
  /** The index of its document in the set, which decides whether it is held out. */
  index: number;
}

const read = (...path: string[]): string => readFileSync(join(...path), 'utf8');

/** Pages of one document stay together, so that none is tuned on while its neighbour is held out. */
export function filesOf(folder: string): SetFile[] {
  const names = readdirSync(join(folder, 'pdfs'))
    .sort()
    .map((file) => parse(file).name);
  // olmocr names a page by its document's hash or number, and then by its place in it.
  const documents = groupBy(names, (name) => /^([\da-f]{20,}|\d+)/.exec(name)?.[0] ?? name);
  return [...documents.values()].flatMap((names, index) =>
    names.map((name) => ({ name, path: join(folder, 'pdfs', `${name}.pdf`), index })),
  );
}

/** Gives one entry for each of olmocr's tests of the file, and otherwise one for the file. A missing output scores as empty. */
export function scoreFile(folder: string, { name }: SetFile, out: string): Measures[] {
  const markdown = existsSync(join(out, `${name}.md`)) ? read(out, `${name}.md`) : '';
  if (existsSync(join(folder, 'labels'))) return [scoreTables(read(folder, 'labels', `${name}.xml`), markdown)];
  if (existsSync(join(folder, 'markdown'))) return [scoreDocument(read(folder, 'markdown', `${name}.md`), markdown)];
  // That set's tests are all of formulas, whatever type they are given.
  const isMaths = basename(resolve(folder)) === 'old-maths';
  return read(folder, 'tests.jsonl')
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => JSON.parse(line) as PageTest)
    .filter((test) => parse(test.pdf).name === name && test.checked !== 'rejected')
    .map((test) => ({ passed: Number(passes(isMaths ? { ...test, type: 'math' } : test, markdown)) }));
}

export function meansOf(scores: readonly Measures[]): Measures {
  const byName = groupBy(scores.flatMap(Object.entries<number>), ([name]) => name);
  return Object.fromEntries(
    [...byName].map(([name, values]) => [name, sum(values, ([, value]) => value) / values.length]),
  );
}

export function describeMeasures(measures: Measures): string {
  return Object.entries(measures)
    .map(([name, value]) => `${name} ${value.toFixed(3)}`)
    .join('  ');
}

export async function reportDocuments(
  folder: string,
  { every, out, scoreOnly }: { every: number; out: string; scoreOnly?: boolean },
  options: readonly string[],
): Promise<void> {
  const files = filesOf(folder).filter(({ index }) => index % every === 0);
  const paths = files.map(({ path }) => path);
  if (!scoreOnly) await parseWith(paths, out, options);
  const scored = files.map((file) => ({ ...file, scores: scoreFile(folder, file, out) }));
  const lowest = ({ scores }: { scores: Measures[] }): number => Math.min(...Object.values(meansOf(scores)));
  // A held-out file is never named, so that nobody is led to look at it.
  const worst = scored.filter(({ index }) => !isHeldOut(index)).sort((a, b) => lowest(a) - lowest(b));
  for (const { name, scores } of worst.slice(0, WORST_SHOWN))
    console.log(`${name}  ${describeMeasures(meansOf(scores))}`);
  for (const [part, isIn] of PARTS) {
    const inPart = scored.filter(({ index }) => isIn(index));
    console.log(
      `${part}, ${inPart.length} files: ${describeMeasures(meansOf(inPart.flatMap(({ scores }) => scores)))}`,
    );
  }
}
