// Lists the results that may have lost their source. Each new source of a batch asks for them, so a long list is cached.
import { existsSync } from 'node:fs';
import { basename, dirname, parse, resolve } from 'node:path';
import { RECORD_SUFFIX } from '../outputPaths';
import { headsAmong, namedSource, sourceHashesIn, type RecordHead } from './recordHeads';
import { pathsIn, type Workspace } from './workspace';

// A list that was made from more records than this is used again, for this many times as long as it took to make.
const REUSE = { leastRecords: 200, lifeOverCost: 20 };

export interface LooseResult extends RecordHead {
  /** The hashes of the files that its pages were read from. */
  hashes: ReadonlySet<string>;
  /** The sources that exist, and that it may belong to. */
  owners: string[];
}

let last: { key: string; until: number; results: LooseResult[] } | undefined;

/** Returns the results in `folder` and in the workspace, other than those that lie under the name of a source that is there. */
export async function looseResults(folder: string, sourceFolder: string, workspace: Workspace): Promise<LooseResult[]> {
  const key = JSON.stringify([folder, sourceFolder]);
  const start = performance.now();
  if (last?.key === key && start < last.until) return last.results;
  const heads = await headsAmong([...(await pathsIn(folder)), ...(await workspace.filesEnding(RECORD_SUFFIX))]);
  const results: LooseResult[] = [];
  for (const head of heads) {
    const home = resolve(dirname(head.paths.record));
    const beside = resolve(home === resolve(folder) ? sourceFolder : home, head.source);
    const owners = [namedSource(head), beside].filter((path) => existsSync(path));
    if (owners.length > 0 && !head.sourcePath && isNamedAfter(head.paths.markdown, head.source)) continue;
    results.push({ ...head, owners, hashes: (await sourceHashesIn(head.paths.record)) ?? new Set() });
  }
  const end = performance.now();
  last =
    heads.length > REUSE.leastRecords ? { key, until: end + REUSE.lifeOverCost * (end - start), results } : undefined;
  return results;
}

/** Drops the cached list, which a moved result makes wrong. */
export function forgetLooseResults(): void {
  last = undefined;
}

export function isNamedAfter(markdown: string, source: string): boolean {
  return [parse(source).name, basename(source)].includes(basename(markdown, '.md'));
}
