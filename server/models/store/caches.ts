// The caches hold what Pagefork can compute again. Downloaded models are not among them.
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '../../util/collections';
import { unlessMissing } from '../../util/files';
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

/** Returns the bytes that it freed. */
export async function clearCaches(): Promise<number> {
  const caches = await listCaches();
  for (const { folder } of caches) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  return sum(caches, ({ bytes }) => bytes);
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
