// Which source a record belongs to. Thousands of records may be asked, so they are searched as text and not parsed.
import { createReadStream, existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileStamp, shortHash } from '../../util/files';
import { outputPathsAt, RECORD_SUFFIX, type OutputPaths } from '../outputPaths';
import type { Workspace } from './workspace';

// Bytes. The source's name and path stand first in a record.
const HEAD_BYTES = 8192;
const HASH_FIELD = /"sourceHash":\s*"([\da-f]{16})"/g;
// Characters. A field that two chunks share is whole in the end of the first plus the second.
const CHUNK_OVERLAP = 64;

export interface RecordHead {
  paths: OutputPaths;
  /** The source's file name. */
  source: string;
  /** As in the record. */
  sourcePath?: string;
}

export const pathsOfRecord = (record: string): OutputPaths => outputPathsAt(record.slice(0, -RECORD_SUFFIX.length));

/** Undefined where there is no file, or it is not a record. */
export const headOf = untilChanged(async (record): Promise<RecordHead | undefined> => {
  let head = '';
  for await (const chunk of createReadStream(record, { encoding: 'utf8', end: HEAD_BYTES })) head += chunk as string;
  // A quote inside a JSON string is escaped, so no document's text can pass for a field.
  const field = (name: string): string | undefined => {
    const json = new RegExp(String.raw`"${name}":\s*("(?:[^"\\]|\\.)*")`).exec(head)?.[1];
    return json && (JSON.parse(json) as string);
  };
  const source = field('source');
  if (source) return { paths: pathsOfRecord(record), source: basename(source), sourcePath: field('sourcePath') };
});

/** The labels of the records among some files. */
export async function headsAmong(files: readonly string[]): Promise<RecordHead[]> {
  const heads: RecordHead[] = [];
  for (const path of new Set(files.filter((one) => one.endsWith(RECORD_SUFFIX)))) {
    const head = await headOf(path);
    if (head) heads.push(head);
  }
  return heads;
}

export const sourceHashesIn = untilChanged(async (record) => {
  const hashes = new Set<string>();
  let text = '';
  for await (const chunk of createReadStream(record, 'latin1')) {
    text = text.slice(-CHUNK_OVERLAP) + (chunk as string);
    for (const [, hash] of text.matchAll(HASH_FIELD)) hashes.add(hash);
  }
  return hashes;
});

export const hashOf = untilChanged(shortHash);

/** Whether some page of the result was read from a file with this one's content. */
export async function wasReadFrom({ paths }: RecordHead, path: string): Promise<boolean> {
  const hash = await hashOf(path);
  return hash !== undefined && ((await sourceHashesIn(paths.record))?.has(hash) ?? false);
}

/** Where the record says that its source is. It is not to be read unless `trustedSource` agrees. */
export function namedSource({ paths, source, sourcePath = source }: RecordHead): string {
  return resolve(dirname(paths.record), dirname(sourcePath), source);
}

/**
 * Where a result's source should be. The record may come from anyone, so it leads out of its folder only into the workspace,
 * or to the very content that it was read from.
 */
export async function trustedSource(head: RecordHead, workspace: Workspace): Promise<string> {
  const [named, beside] = [namedSource(head), resolve(join(dirname(head.paths.record), head.source))];
  const isAllowed = named === beside || (await workspace.holds(named)) || (await wasReadFrom(head, named));
  // A result and its source may have been brought together again outside the editor.
  const isReunited = !existsSync(named) && (await wasReadFrom(head, beside));
  return isAllowed && !isReunited ? named : beside;
}

/** Reads each file once for as long as it stays the same. A file that is missing or can't be read gives undefined. */
function untilChanged<T>(read: (path: string) => Promise<T>): (path: string) => Promise<T | undefined> {
  const known = new Map<string, { stamp: string; value: Promise<T | undefined> }>();
  return async (path) => {
    const stamp = await fileStamp(path);
    if (!stamp) return undefined;
    if (known.get(path)?.stamp !== stamp) known.set(path, { stamp, value: read(path).catch(() => undefined) });
    return known.get(path)!.value;
  };
}
