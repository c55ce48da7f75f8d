// A driver that ends or hangs the model process leaves it no time to keep a verdict, so its parent keeps one.
import { readFile, stat } from 'node:fs/promises';
import { release } from 'node:os';
import { sha256 } from '../../util/files';
import type { ModelPaths } from '../store/catalogue';
import { inHome } from '../store/home';
import { writePrivately } from '../store/privacy';
import { checkpointKey } from './checkpoint';

// The note expires after a week, since the driver may be updated, or the process was lost for another reason.
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

/** It never throws. Without the note, the next run only tries the GPU again. */
export async function noteGpuCrash(paths: ModelPaths, cause: string): Promise<void> {
  try {
    await writePrivately(notePath(checkpointKey(paths)), cause);
  } catch {
    // The cache's folder may be read-only, or the model may have been removed.
  }
}

/** Returns the cause of a recent crash of the model that has this `checkpointKey`. */
export async function recentGpuCrash(key: string): Promise<string | undefined> {
  const stats = await stat(notePath(key)).catch(() => undefined);
  if (!stats || Date.now() - stats.mtimeMs > KEPT_MS) return undefined;
  return readFile(notePath(key), 'utf8').catch(() => undefined);
}

function notePath(key: string): string {
  return inHome('devices', `crash-${sha256(key, release())}`);
}
