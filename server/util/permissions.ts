// A file is replaced by renaming a new one over it, which would lose who may read it.
import type { Stats } from 'node:fs';
import { chmod, chown, stat } from 'node:fs/promises';

export const PRIVATE_MODES = { file: 0o600, folder: 0o700 };
/** What a file gets where no mode is asked for. The umask is taken from it. */
const USUAL_MODE = 0o666;
const RIGHTS = { all: 0o777, group: 0o070 };
/** For `chown`. */
const SAME_OWNER = -1;

/** The mode to create a file with that will get the permissions of `templates`. It is private until then. */
export async function draftMode(templates: readonly string[]): Promise<number> {
  return (await firstFile(templates)) ? PRIVATE_MODES.file : USUAL_MODE;
}

/** Gives a file the mode of the first of `templates` that exists, and its owner and group as far as that is allowed. */
export async function copyPermissions(templates: readonly string[], path: string): Promise<void> {
  const template = await firstFile(templates);
  // Windows has no such modes.
  if (!template || process.platform === 'win32') return;
  const { uid, gid, mode } = template;
  // Only root may give a file away.
  await chown(path, uid, gid)
    .catch(() => chown(path, SAME_OWNER, gid))
    .catch(() => {});
  // The rights of one group must not pass to another.
  const rights = (await stat(path)).gid === gid ? RIGHTS.all : RIGHTS.all & ~RIGHTS.group;
  // Some disks, such as FAT, refuse every change of mode.
  await chmod(path, mode & rights).catch(() => {});
}

async function firstFile(paths: readonly string[]): Promise<Stats | undefined> {
  for (const path of paths) {
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isFile()) return stats;
  }
  return undefined;
}
