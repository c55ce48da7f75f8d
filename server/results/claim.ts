import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { errorCode } from '../api/failure';
import type { Monitor } from '../api/progress';
import { TEMPORARY_PREFIX, unlessMissing } from '../util/files';
import { PRIVATE_MODES } from '../util/permissions';
import { cannotWrite } from './folder';
import type { OutputPaths } from './outputPaths';
import { makeScratchFolder } from './scratch';

// The holder renews the lock, so one this old belongs to a process that died or sleeps.
const STALE_MS = 10_000;
const POLL_MS = 200;

/** Throws if another run has taken over. */
export type Confirm = () => Promise<void>;

/**
 * Runs `work` while no other run converts into this place, and so has its work folder to itself.
 * A run that was taken for dead, as after a sleep, waits for the one that took over, and then starts `work` again.
 */
export async function withClaim<T>(
  paths: OutputPaths,
  monitor: Monitor,
  work: (confirm: Confirm) => Promise<T>,
): Promise<T> {
  const [lockfilePath, ownerPath] = [join(paths.work, 'lock'), join(paths.work, 'owner')];
  const name = [hostname(), process.pid, randomUUID()].join('\n');
  const owner = (): Promise<string | undefined> => unlessMissing(readFile(ownerPath, 'utf8'));
  const confirm: Confirm = async () => {
    if ((await owner()) !== name) throw new Error('another run has taken over');
  };
  const free = async (): Promise<void> => {
    for (const path of [ownerPath, lockfilePath]) await rm(path, { recursive: true, force: true });
  };

  for (let wasOusted = false; ;) {
    monitor.signal.throwIfAborted();
    await makeScratchFolder(paths.work).catch(cannotWrite(paths));
    // Two containers with one host name can't see each other's processes, and must not oust each other for ever.
    if (!wasOusted && hasDied(await owner())) await free();
    const settings = { lockfilePath, realpath: false, stale: STALE_MS, onCompromised: (): void => {} };
    const release = await lock(name, settings).catch((error: unknown) => {
      // The holder removes the folder as it ends.
      if (errorCode(error) !== 'ELOCKED' && errorCode(error) !== 'ENOENT') cannotWrite(paths)(error);
    });
    if (!release) {
      monitor.report({ stage: 'queued' });
      await sleep(POLL_MS);
      continue;
    }
    let isHeld = false;
    const isOusted = async (): Promise<boolean> => isHeld && (await owner()) !== name;
    try {
      await writeFile(ownerPath, name, { mode: PRIVATE_MODES.file }).catch(cannotWrite(paths));
      isHeld = true;
      await removeTemporaries(paths.work);
      return await work(confirm);
    } catch (error) {
      if (!(wasOusted = await isOusted())) throw error;
    } finally {
      if (!(await isOusted())) {
        await rm(ownerPath, { force: true });
        await release().catch(free);
        // This succeeds only where no pages wait for the next run.
        await rmdir(paths.work).catch(() => {});
      }
    }
  }
}

/** So that the run after a kill need not wait until the lock is stale. */
function hasDied(owner = ''): boolean {
  const [host, pid] = owner.split('\n');
  if (host !== hostname() || !/^[1-9]\d*$/.test(pid)) return false;
  try {
    // Signal 0 only asks.
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

async function removeTemporaries(folder: string): Promise<void> {
  for (const name of await readdir(folder))
    if (name.startsWith(TEMPORARY_PREFIX)) await rm(join(folder, name), { recursive: true, force: true });
}
