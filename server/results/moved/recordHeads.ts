// Tells which source a record belongs to, without parsing the record.
import { createReadStream, existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileStamp, shortHash } from '../../util/files';
import { pathsOfRecord, RECORD_SUFFIX, type OutputPaths } from '../outputPaths';
import type { OutputRecord } from '../record';
import { readHead } from '../summary';
import type { Workspace } from './workspace';

const HASH_FIELD = /"sourceHash":\s*"([\da-f]{16})"/g;
// This many characters of a chunk are searched again with the next, so that a field on their border is found.
const CHUNK_OVERLAP = 64;

export interface RecordHead extends Pick<OutputRecord, 'source' | 'sourcePath'> {
  paths: OutputPaths;
}

/** Returns undefined if the file is missing, or is not a record. */
export const headOf = cachedUntilChanged(async (record): Promise<RecordHead | undefined> => {
  const head = await readHead(record);
  return head && { ...head, paths: pathsOfRecord(record) };
});

/** Returns the heads of those of these files that are records. */
export async function headsAmong(files: readonly string[]): Promise<RecordHead[]> {
  const heads: RecordHead[] = [];
  for (const path of new Set(files.filter((one) => one.endsWith(RECORD_SUFFIX)))) {
    const head = await headOf(path);
    if (head) heads.push(head);
  }
  return heads;
}

export const sourceHashesIn = cachedUntilChanged(async (record) => {
  const hashes = new Set<string>();
  let text = '';
  for await (const chunk of createReadStream(record, 'latin1')) {
    text = text.slice(-CHUNK_OVERLAP) + (chunk as string);
    for (const [, hash] of text.matchAll(HASH_FIELD)) hashes.add(hash);
  }
  return hashes;
});

export const hashOf = cachedUntilChanged(shortHash);

/** Whether some page of the result was read from a file with this one's content. */
export async function wasReadFrom({ paths }: RecordHead, path: string): Promise<boolean> {
  const hash = await hashOf(path);
  return hash !== undefined && ((await sourceHashesIn(paths.record))?.has(hash) ?? false);
}

/** Returns where the record says that its source is. That file must not be read unless `trustedSource` agrees. */
export function namedSource({ paths, source, sourcePath = source }: RecordHead): string {
  return resolve(dirname(paths.record), dirname(sourcePath), source);
}

/**
 * Returns where a result's source should be. The record may come from anyone, so it leads out of its folder only into the workspace,
 * or to the very content that it was read from.
 */
export async function trustedSource(head: RecordHead, workspace: Workspace): Promise<string> {
  const named = namedSource(head);
  const beside = resolve(dirname(head.paths.record), head.source);
  const isAllowed = named === beside || (await workspace.holds(named)) || (await wasReadFrom(head, named));
  // A result and its source may have been brought together again outside the editor.
  const isReunited = !existsSync(named) && (await wasReadFrom(head, beside));
  return isAllowed && !isReunited ? named : beside;
}

/** Reads each file once for as long as it stays the same. A file that is missing or can't be read gives undefined. */
function cachedUntilChanged<T>(read: (path: string) => Promise<T>): (path: string) => Promise<T | undefined> {
  const known = new Map<string, { stamp: string; value: Promise<T | undefined> }>();
  return async (path) => {
    const stamp = await fileStamp(path);
    if (!stamp) return undefined;
    if (known.get(path)?.stamp !== stamp) known.set(path, { stamp, value: read(path).catch(() => undefined) });
    return known.get(path)!.value;
  };
}
