import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { TEMPORARY_PREFIX, temporaryPath, unlessMissing } from '../../files';
import { folderName, inHome } from './home';

const ABANDONED_AFTER_MS = 60 * 60 * 1000;

/**
 * Opens the folder of built graphs that `key` names, and builds it first if it is missing or won't open.
 * It appears by one rename, so two processes that build at once need no lock.
 */
export async function openGraphs<T>(
  model: string,
  key: string,
  build: (folder: string) => Promise<void> | void,
  open: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = inHome('graphs', folderName(model), key);
  if (existsSync(folder)) {
    try {
      return await open(folder);
    } catch {
      await rm(folder, { recursive: true, force: true });
    }
  }
  const draft = temporaryPath(dirname(folder));
  await mkdir(draft, { recursive: true });
  try {
    await removeAbandoned(dirname(folder));
    await build(draft);
    await rename(draft, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return open(folder);
}

async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const draft = name.startsWith(TEMPORARY_PREFIX) ? await unlessMissing(stat(join(parent, name))) : undefined;
    if (draft && Date.now() - draft.mtimeMs > ABANDONED_AFTER_MS)
      await rm(join(parent, name), { recursive: true, force: true });
  }
}
