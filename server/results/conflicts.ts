import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BYTE_ORDER_MARK } from '../markdown/csv';
import { Failure } from '../api/failure';
import { sha256, unlessMissing } from '../util/files';
import { assetNames } from './folder';
import { readPending } from './pending';
import type { OutputPaths } from './outputPaths';
import type { Checksums, OutputRecord } from './record';
import { summarise, type Summary } from './summary';
import { textFileChecksum } from './textChecksum';

/** What lies in a place. */
export interface Inspection {
  summary?: Summary;
  /** Why a write would lose something that is not Pagefork's own result for this source. */
  conflict?: Failure;
}

/**
 * `source` is a file's name. With `keepsEdits`, the writer keeps corrections and edits of its own Markdown and figures,
 * so those are no hindrance.
 */
export async function inspect(paths: OutputPaths, source: string, keepsEdits = false): Promise<Inspection> {
  const summary = await summarise(paths.record);
  const hindered = (cause: string): Inspection => ({ summary, conflict: new Failure('edited', cause) });
  if (summary && summary.source !== source) return hindered(`${paths.markdown} holds the result of ${summary.source}`);
  const edited = await findEdited(paths, summary, keepsEdits);
  if (edited) return hindered(`${edited} has changes that Pagefork did not write`);
  if (!keepsEdits && existsSync(paths.markdown) && summary?.hasCorrections)
    return hindered(`${paths.markdown} has corrections that were made in the editor`);
  return { summary };
}

export async function refuseEdited(paths: OutputPaths, source: string, keepsEdits = false): Promise<void> {
  const { conflict } = await inspect(paths, source, keepsEdits);
  if (conflict) throw conflict;
}

async function findEdited(
  paths: OutputPaths,
  summary: Summary | undefined,
  keepsEdits: boolean,
): Promise<string | undefined> {
  if (summary ? !summary.isIntact : existsSync(paths.record)) return paths.record;
  const own = await ownChecksums(paths, summary);
  for (const part of keepsEdits && summary ? [] : (['markdown', 'raw'] as const)) {
    const checksum = await unlessMissing(textFileChecksum(paths[part]));
    if (checksum !== undefined && !own.some((sums) => sums[part] === checksum)) return paths[part];
  }
  const name = (await editedFigures(paths, summary)).find((one) => !(keepsEdits && summary?.checksums.figures[one]));
  return name && join(paths.assets, name);
}

/** The names of the figures' and tables' files that are not as Pagefork wrote them. */
export async function editedFigures(
  paths: OutputPaths,
  record: Pick<OutputRecord, 'checksums'> | undefined,
  among?: readonly string[],
): Promise<string[]> {
  const [edited, own] = [[] as string[], await ownChecksums(paths, record)];
  for (const name of (await assetNames(paths)).filter((one) => among?.includes(one) ?? true)) {
    const content = await readFile(join(paths.assets, name));
    const checksums = (name.endsWith('.csv') ? [content, csvAsWritten(content)] : [content]).map((one) => sha256(one));
    if (!own.some(({ figures }) => checksums.includes(figures[name]))) edited.push(name);
  }
  return edited;
}

/** With the byte order mark and the line ends that Git or an editor may have changed. */
function csvAsWritten(content: Buffer): string {
  const text = content.toString().replace(/^\uFEFF/, '');
  // A line break inside quotes is part of a cell.
  return (
    BYTE_ORDER_MARK +
    text.replace(/("[^"]*")|\r?\n/g, (_, quoted?: string) => quoted?.replaceAll('\r\n', '\n') ?? '\r\n')
  );
}

async function ownChecksums(
  paths: OutputPaths,
  record: Pick<OutputRecord, 'checksums'> | undefined,
): Promise<Checksums[]> {
  return [...(record ? [record.checksums] : []), ...(await readPending(paths))];
}
