import { existsSync } from 'node:fs';
import { readdir, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import {
  readWithChecksum,
  removeFolder,
  replace,
  TEMPORARY_PREFIX,
  temporaryPath,
  writeWithChecksum,
} from '../../util/files';
import { byLastUse, bytesIn, CACHE_LIMITS } from './caches';
import type { ModelFile } from './catalogue';
import { folderName, inHome } from './home';
import { makePrivateFolder, makeTreePrivate } from './privacy';
import { hashOf, isIntact } from './verify';

// A folder that was touched within this time is never dropped, since a process may be loading or building it.
const IN_USE_MS = 60 * 60 * 1000;
const MANIFEST = 'manifest';

/**
 * Opens the folder of built graphs that `key` names, and builds it first if it is missing, damaged or won't open.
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
      // Damaged weights would open, and read nonsense.
      if (await isAsBuilt(folder)) {
        await utimes(folder, new Date(), new Date()).catch(() => {});
        return await open(folder);
      }
    } catch {
      // A folder that can't be opened is built again below.
    }
    await removeFolder(folder);
  }
  const draft = temporaryPath(dirname(folder));
  await makePrivateFolder(draft);
  try {
    await build(draft);
    await writeManifest(draft);
    await makeTreePrivate(draft);
    await replace(draft, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await removeFolder(draft);
    await trimGraphs().catch(() => {});
  }
  return open(folder);
}

async function writeManifest(folder: string): Promise<void> {
  const files: ModelFile[] = [];
  for (const name of await readdir(folder, { recursive: true })) {
    const stats = await stat(join(folder, name));
    if (stats.isFile()) files.push({ name, bytes: stats.size, sha256: await hashOf(join(folder, name)) });
  }
  await writeWithChecksum(join(folder, MANIFEST), Buffer.from(JSON.stringify(files)));
}

async function isAsBuilt(folder: string): Promise<boolean> {
  const manifest = await readWithChecksum(join(folder, MANIFEST));
  if (!manifest) return false;
  const files = JSON.parse(manifest.toString()) as ModelFile[];
  return (await Promise.all(files.map((file) => isIntact(join(folder, file.name), file)))).every(Boolean);
}

/** Drops abandoned builds, and the least recently used graphs beyond the limit. */
async function trimGraphs(): Promise<void> {
  const models = (await readdir(inHome('graphs'))).map((name) => inHome('graphs', name));
  for (const { path, idleMs } of await byLastUse(...models)) {
    if (idleMs < IN_USE_MS) return;
    if (basename(path).startsWith(TEMPORARY_PREFIX) || (await bytesIn(inHome('graphs'))) > CACHE_LIMITS.graphs)
      await removeFolder(path);
  }
}
