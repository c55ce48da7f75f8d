// Tells Pagefork's own output from the user's work, by the checksums in the record.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../util/failure';
import { BYTE_ORDER_MARK } from '../markdown/csv';
import { sha256, unlessMissing } from '../util/files';
import { assetNames } from './folder';
import type { OutputPaths } from './outputPaths';
import type { Checksums } from './record';
import { summarise, type Summary } from './summary';
import { textFileChecksum } from './textChecksum';

export interface Inspection {
  summary?: Summary;
  /** Tells what a write would lose, other than Pagefork's own result for this source. */
  conflict?: Failure;
}

export function foreignChanges(path: string): Failure {
  return new Failure('edited', `${path} has changes that Pagefork did not write`);
}

/**
 * `source` is a file's name. A writer that `keepsEdits` merges with the corrections and with the edits of a result's Markdown
 * and figures, so those are no conflict for it.
 */
export async function inspect(paths: OutputPaths, source: string, keepsEdits = false): Promise<Inspection> {
  const summary = await summarise(paths.record);
  const refusal = (cause: string): Inspection => ({ summary, conflict: new Failure('edited', cause) });
  if (summary && summary.source !== source) return refusal(`${paths.markdown} holds the result of ${summary.source}`);
  const edited = await findEdited(paths, summary, keepsEdits);
  if (edited) return { summary, conflict: foreignChanges(edited) };
  if (!keepsEdits && existsSync(paths.markdown) && summary?.hasCorrections)
    return refusal(`${paths.markdown} has corrections that were made in the editor`);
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
  const checksums = summary?.checksums;
  for (const file of keepsEdits && summary ? [] : (['markdown', 'raw'] as const)) {
    const checksum = await unlessMissing(textFileChecksum(paths[file]));
    if (checksum !== undefined && checksum !== checksums?.[file]) return paths[file];
  }
  const guarded = (await assetNames(paths)).filter((name) => !(keepsEdits && checksums?.figures[name]));
  const [name] = await editedAssets(paths, checksums, guarded);
  return name && join(paths.assets, name);
}

/** Returns those of the names whose files exist, and are not as Pagefork wrote them. */
export async function editedAssets(
  { assets }: OutputPaths,
  checksums: Checksums | undefined,
  names: readonly string[],
): Promise<string[]> {
  const edited: string[] = [];
  for (const name of names) {
    const content = await unlessMissing(readFile(join(assets, name)));
    if (!content) continue;
    const versions = name.endsWith('.csv') ? [content, csvAsWritten(content)] : [content];
    if (!versions.some((version) => sha256(version) === checksums?.figures[name])) edited.push(name);
  }
  return edited;
}

/** Restores the byte order mark and the line ends, which Git or an editor may have changed. */
function csvAsWritten(content: Buffer): string {
  const text = content.toString().replace(/^\uFEFF/, '');
  // A line break inside quotes is part of a cell.
  return (
    BYTE_ORDER_MARK +
    text.replace(/("[^"]*")|\r?\n/g, (_, quoted?: string) => quoted?.replaceAll('\r\n', '\n') ?? '\r\n')
  );
}
