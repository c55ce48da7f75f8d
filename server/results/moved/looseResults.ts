// Each source that has no result under its own name asks for these, so a batch must not go through a large folder for each file.
import { existsSync } from 'node:fs';
import { basename, dirname, parse, resolve } from 'node:path';
import { RECORD_SUFFIX } from '../place';
import { labelsAmong, namedSource, sourceHashesIn, type Label } from './labels';
import { pathsIn, type Workspace } from './workspace';

// A list that was made from more records than this is used again, for this many times as long as it took to make.
const REUSE = { leastRecords: 200, lifeOverCost: 20 };

export interface LooseResult extends Label {
  /** Of the files that its pages were read from. */
  hashes: ReadonlySet<string>;
  /** The sources that exist, and that it may belong to. */
  owners: string[];
}

let last: { key: string; until: number; results: LooseResult[] } | undefined;

/** The results in `folder` and in the workspace, other than those that lie under the name of a source that is there. */
export async function looseResults(folder: string, sourceFolder: string, workspace: Workspace): Promise<LooseResult[]> {
  const [key, start] = [JSON.stringify([folder, sourceFolder]), performance.now()];
  if (last?.key === key && start < last.until) return last.results;
  const labels = await labelsAmong([...(await pathsIn(folder)), ...(await workspace.filesEnding(RECORD_SUFFIX))]);
  const results: LooseResult[] = [];
  for (const label of labels) {
    const home = resolve(dirname(label.place.record));
    const beside = resolve(home === resolve(folder) ? sourceFolder : home, label.source);
    const owners = [namedSource(label), beside].filter((path) => existsSync(path));
    if (owners.length > 0 && !label.sourcePath && isNamedAfter(label.place.markdown, label.source)) continue;
    results.push({ ...label, owners, hashes: (await sourceHashesIn(label.place.record)) ?? new Set() });
  }
  const end = performance.now();
  last =
    labels.length > REUSE.leastRecords ? { key, until: end + REUSE.lifeOverCost * (end - start), results } : undefined;
  return results;
}

/** After a result was moved. */
export function forgetLooseResults(): void {
  last = undefined;
}

export function isNamedAfter(markdown: string, source: string): boolean {
  return [parse(source).name, basename(source)].includes(basename(markdown, '.md'));
}
