import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { StoredResult } from '../api/protocol';
import { locateResult } from './moved/locateResult';
import { findSource } from './moved/findSource';
import { headOf, headsAmong, wasReadFrom, type RecordHead } from './moved/recordHeads';
import { moveResult } from './moved/moveResult';
import { findRenamedMarkdown } from './moved/renamedMarkdown';
import { NO_WORKSPACE, pathsIn, type Workspace } from './moved/workspace';
import { pathsOfRecord, pathsOfMarkdown, RECORD_SUFFIX } from './outputPaths';
import { readRecord } from './record';

/** Finds the result that belongs to a source, a Markdown file or a record. `isThorough` is passed on to `findSource`. */
export async function findResult(
  path: string,
  workspace: Workspace = NO_WORKSPACE,
  isThorough = true,
): Promise<StoredResult | undefined> {
  const isOutput = path.endsWith('.md') || path.endsWith(RECORD_SUFFIX);
  const paths = !isOutput
    ? (await locateResult(path, dirname(path), { workspace })).paths
    : (path.endsWith('.md') ? pathsOfMarkdown : pathsOfRecord)(path);
  if (isOutput && !existsSync(paths.record) && existsSync(paths.markdown)) await fetchRecord(paths.markdown, workspace);
  const head = await headOf(paths.record);
  if (!head || (!isOutput && head.source !== basename(path))) return undefined;
  const sourcePath = isOutput ? await findSource(head, workspace, isThorough) : resolve(path);
  const record = await readRecord(paths.record);
  return record && { sourcePath, markdownPath: paths.markdown, pages: record.pages };
}

/** A Markdown file that was renamed outside the editor has left its record behind, in the same folder. */
async function fetchRecord(markdown: string, workspace: Workspace): Promise<void> {
  const files = await pathsIn(dirname(markdown));
  const orphans = files.filter((path) => path.endsWith(RECORD_SUFFIX) && !existsSync(pathsOfRecord(path).markdown));
  for (const head of await headsAmong(orphans)) {
    const source = await findSource(head, workspace, false);
    if (!(await isStillOf(head, source))) continue;
    if ((await findRenamedMarkdown(head.paths, source, workspace)) !== markdown) continue;
    return moveResult({ ...head.paths, markdown }, pathsOfMarkdown(markdown), source, workspace);
  }
}

/** A scanner gives each new document the same name, and a Markdown file that was put aside must not take in the next one. */
async function isStillOf(head: RecordHead, source: string): Promise<boolean> {
  return !existsSync(source) || wasReadFrom(head, source);
}
