// The caches tell what was read on this machine, so only their owner may look into them.
import { chmod, mkdir, readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unlessMissing, writeAtomically } from '../../util/files';
import { PRIVATE_MODES } from '../../util/permissions';
import { CACHES } from './caches';
import { inHome } from './home';

const OTHERS_RIGHTS = 0o077;

export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: PRIVATE_MODES.folder });
}

export async function writePrivately(path: string, content: string): Promise<void> {
  await makePrivateFolder(dirname(path));
  await writeAtomically(path, content, PRIVATE_MODES.file);
}

/** Makes a folder and its content private. The folder's own mode is set last, so a private folder is known to be done. */
export async function makeTreePrivate(folder: string): Promise<void> {
  for (const entry of (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? []) {
    // A link is passed over, since what it leads to is not the cache's.
    if (entry.isDirectory()) await makeTreePrivate(join(folder, entry.name));
    else if (entry.isFile()) await setMode(join(folder, entry.name), PRIVATE_MODES.file);
  }
  await setMode(folder, PRIVATE_MODES.folder);
}

/** Takes other users' rights off any cache that has them, such as one that was copied here. It never throws. */
export async function makeCachesPrivate(): Promise<void> {
  // Windows has no such modes, and a user's own folders are private there.
  if (process.platform === 'win32') return;
  for (const folder of CACHES.map((name) => inHome(name))) {
    const stats = await stat(folder).catch(() => undefined);
    if (stats && stats.mode & OTHERS_RIGHTS) await makeTreePrivate(folder).catch(() => {});
  }
}

/** A failure is ignored, since some disks, such as FAT, have no modes, and another process may have removed the file. */
function setMode(path: string, mode: number): Promise<void> {
  return chmod(path, mode).catch(() => {});
}
