// Outputs are renamed into place one by one. Their checksums are noted first, so that after a kill in between,
// the files of both versions are known to be Pagefork's own.
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readWithChecksum, writeWithChecksum } from '../util/files';
import { pruneFigures } from './folder';
import type { OutputPaths } from './outputPaths';
import type { Checksums } from './record';
import { putInPlace } from './scratch';

interface Pending extends Checksums {
  /** The name of the folder in `work` that holds the new outputs. */
  folder?: string;
}

/** One for each replacement that was begun and not finished. */
export async function readPending(paths: OutputPaths): Promise<Pending[]> {
  return JSON.parse((await readWithChecksum(paths.pending))?.toString() ?? '[]') as Pending[];
}

/** `folder` holds `md`, `json`, perhaps `raw`, and the `assets` that differ from those in place. The caller has the turn. */
export async function replaceOutputs(
  paths: OutputPaths,
  folder: string,
  assets: readonly string[],
  checksums: Checksums,
): Promise<void> {
  const pending = [...(await readPending(paths)), { ...checksums, folder: basename(folder) }];
  await writeWithChecksum(paths.pending, Buffer.from(JSON.stringify(pending)));
  if (assets.length > 0) await mkdir(paths.assets, { recursive: true });
  for (const name of assets) await putInPlace(paths, join(folder, name), join(paths.assets, name));
  await putInPlace(paths, join(folder, 'md'), paths.markdown);
  await finish(paths, folder, checksums);
}

/** Whether the Markdown of this folder is in place, and its record is not. */
export function isHalfInPlace(folder: string): boolean {
  return existsSync(join(folder, 'json')) && !existsSync(join(folder, 'md'));
}

/** Beside the old record, the new Markdown would pass for the user's edits of it. The caller has the turn. */
export async function settlePending(paths: OutputPaths): Promise<void> {
  const last = (await readPending(paths)).at(-1);
  if (!last?.folder) return;
  const folder = join(paths.work, basename(last.folder));
  if (isHalfInPlace(folder)) await finish(paths, folder, last);
}

async function finish(paths: OutputPaths, folder: string, { raw, figures }: Checksums): Promise<void> {
  if (raw === undefined) await rm(paths.raw, { force: true });
  else if (existsSync(join(folder, 'raw'))) await putInPlace(paths, join(folder, 'raw'), paths.raw);
  await pruneFigures(paths, (name) => name in figures);
  // The old record goes last, since it alone shows that the old files are Pagefork's own.
  await putInPlace(paths, join(folder, 'json'), paths.record);
  await rm(paths.pending);
}
