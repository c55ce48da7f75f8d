// A file is replaced by renaming a new one over it, so the new file must be given the old one's permissions.
import type { Stats } from 'node:fs';
import { chmod, chown, stat } from 'node:fs/promises';

export const PRIVATE_MODES = { file: 0o600, folder: 0o700 };
const MODE_BITS = { all: 0o777, group: 0o070 };
/** `chown` leaves the owner as it is when it gets this id. */
const SAME_OWNER = -1;

export type Permissions = Pick<Stats, 'uid' | 'gid' | 'mode'>;

/** Returns the permissions of the first of these paths that is a file. */
export async function permissionsOf(...paths: string[]): Promise<Permissions | undefined> {
  for (const path of paths) {
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isFile()) return stats;
  }
  return undefined;
}

/** Gives a file the mode, and also the owner and the group as far as the system allows that. */
export async function setPermissions(path: string, permissions: Permissions | undefined): Promise<void> {
  // Windows has no such modes.
  if (!permissions || process.platform === 'win32') return;
  const { uid, gid, mode } = permissions;
  // Only root may give a file away.
  await chown(path, uid, gid)
    .catch(() => chown(path, SAME_OWNER, gid))
    .catch(() => {});
  // The rights of one group must not pass to another.
  const mask = (await stat(path)).gid === gid ? MODE_BITS.all : MODE_BITS.all & ~MODE_BITS.group;
  // Some disks, such as FAT, refuse every change of mode.
  await chmod(path, mode & mask).catch(() => {});
}
