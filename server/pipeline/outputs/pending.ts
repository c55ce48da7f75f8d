// Outputs are renamed into place one by one. Their checksums are noted first, so that after a kill in between,
// the files of both versions are known to be Pagefork's own.
import { rm } from 'node:fs/promises';
import { readSealed, writeSealed } from '../../files';
import type { Place } from './place';
import type { Checksums } from './record';

/** One for each replacement that was begun and not finished. */
export async function readPending(place: Place): Promise<Checksums[]> {
  return JSON.parse((await readSealed(place.pending))?.toString() ?? '[]') as Checksums[];
}

export async function whilePending(place: Place, checksums: Checksums, replace: () => Promise<void>): Promise<void> {
  await writeSealed(place.pending, Buffer.from(JSON.stringify([...(await readPending(place)), checksums])));
  await replace();
  await rm(place.pending);
}
