// The caches hold what Pagefork can compute again. Downloaded models are not among them.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '../../util/collections';
import { causeOf, errorCode, Failure } from '../../util/failure';
import { removeFolder, replace, temporaryPath, unlessMissing } from '../../util/files';
import { inHome } from './home';

/** These limits are in bytes. The one for tiles applies to each model. */
export const CACHE_LIMITS = { graphs: 6e9, tiles: 512e6 };

export const CACHES = ['graphs', 'tiles', 'devices', 'checked'] as const;

export interface CacheUse {
  name: string;
  folder: string;
  bytes: number;
}

export function listCaches(): Promise<CacheUse[]> {
  return Promise.all(CACHES.map(async (name) => ({ name, folder: inHome(name), bytes: await bytesIn(inHome(name)) })));
}

/** Returns the bytes that it freed. If one cache can't be deleted, it throws once the others are. */
export async function clearCaches(): Promise<number> {
  const caches = await listCaches();
  const kept: string[] = [];
  for (const cache of caches)
    await clear(cache).catch((error: unknown) => kept.push(`${cache.folder} (${errorCode(error) ?? causeOf(error)})`));
  if (kept.length > 0)
    throw new Failure(
      'setup',
      `the caches are cleared except for ${kept.join(' and ')}; close whatever else runs Pagefork, and try again`,
    );
  return sum(caches, ({ bytes }) => bytes);
}

async function clear({ name, folder }: CacheUse): Promise<void> {
  // Windows neither deletes a loaded graph nor renames its folder. So renaming first keeps a loaded model's graphs whole.
  if (name === 'graphs')
    for (const { path } of await byLastUse(folder)) await unlessMissing(replace(path, temporaryPath(folder)));
  await removeFolder(folder);
}

export async function bytesIn(folder: string): Promise<number> {
  const names = (await unlessMissing(readdir(folder, { recursive: true }))) ?? [];
  const entries = await Promise.all(names.map((name) => unlessMissing(stat(join(folder, name)))));
  return sum(entries, (entry) => (entry?.isFile() ? entry.size : 0));
}

/** Lists the entries of `folders`, least recently used first. `idleMs` is the time since an entry's last use. */
export async function byLastUse(...folders: string[]): Promise<{ path: string; idleMs: number }[]> {
  const entries = [];
  for (const folder of folders) {
    for (const path of ((await unlessMissing(readdir(folder))) ?? []).map((name) => join(folder, name))) {
      const stats = await unlessMissing(stat(path));
      if (stats) entries.push({ path, idleMs: Date.now() - stats.mtimeMs });
    }
  }
  return entries.sort((a, b) => b.idleMs - a.idleMs);
}
