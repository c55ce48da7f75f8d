import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { StoredResult } from '../api/protocol';
import { findPlace } from './moved/findPlace';
import { findSource } from './moved/findSource';
import { labelOf, labelsAmong, placeOfRecord, wasReadFrom, type Label } from './moved/labels';
import { moveResult } from './moved/moveResult';
import { findRenamedMarkdown, placeOfMarkdown } from './moved/renamedMarkdown';
import { NO_WORKSPACE, pathsIn, type Workspace } from './moved/workspace';
import { RECORD_SUFFIX } from './place';
import { readRecord } from './record';

/** `path` is a source, its Markdown or its JSON. `isThorough` is for a source that is missing; see `findSource`. */
export async function findResult(
  path: string,
  workspace: Workspace = NO_WORKSPACE,
  isThorough = true,
): Promise<StoredResult | undefined> {
  const isOutput = path.endsWith('.md') || path.endsWith(RECORD_SUFFIX);
  const place = !isOutput
    ? (await findPlace(path, dirname(path), { workspace })).place
    : (path.endsWith('.md') ? placeOfMarkdown : placeOfRecord)(path);
  if (isOutput && !existsSync(place.record) && existsSync(place.markdown)) await fetchRecord(place.markdown, workspace);
  const label = await labelOf(place.record);
  if (!label || (!isOutput && label.source !== basename(path))) return undefined;
  const sourcePath = isOutput ? await findSource(label, workspace, isThorough) : resolve(path);
  const record = await readRecord(place.record);
  return record && { sourcePath, markdownPath: place.markdown, pages: record.pages };
}

/** A Markdown file that was renamed outside the editor has left its record behind, in the same folder. */
async function fetchRecord(markdown: string, workspace: Workspace): Promise<void> {
  const paths = await pathsIn(dirname(markdown));
  const alone = paths.filter((path) => path.endsWith(RECORD_SUFFIX) && !existsSync(placeOfRecord(path).markdown));
  for (const label of await labelsAmong(alone)) {
    const source = await findSource(label, workspace, false);
    if (!(await isStillOf(label, source))) continue;
    if ((await findRenamedMarkdown(label.place, source, workspace)) !== markdown) continue;
    return moveResult({ ...label.place, markdown }, placeOfMarkdown(markdown), source, workspace);
  }
}

/** A scanner gives each new document the same name, and a Markdown file that was put aside must not take in the next one. */
async function isStillOf(label: Label, source: string): Promise<boolean> {
  return !existsSync(source) || wasReadFrom(label, source);
}
