import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { cancelled, errorCode } from './failure';

// The holder renews its lock this often, and learns at the same time whether another process has taken it.
const HEARTBEAT_MS = 1000;
// A lock that was not renewed for this long belongs to a process that died or sleeps.
const STALE_MS = 10_000;
// No event tells that another process has released a lock, so it is tried again at this interval.
const RETRY_MS = 100;

export interface LockOptions {
  /** Ends the wait for the lock, and is passed on to the work. */
  signal?: AbortSignal;
  /** Is called each time that another holder is found to have the lock. It may throw to give up. */
  onWait?: () => void;
}

/**
 * Runs `work` while no one else, in this process or another, holds the lock at `path`, whose folder must exist.
 *
 * A holder that sleeps may lose the lock. Its signal then fires and `assertHeld` throws. If `work` fails after that,
 * it is run again once the lock is free, so it must be safe to repeat.
 */
export async function withLock<T>(
  path: string,
  work: (signal: AbortSignal, assertHeld: () => void) => Promise<T>,
  { signal, onWait }: LockOptions = {},
): Promise<T> {
  for (;;) {
    signal?.throwIfAborted();
    const lost = new AbortController();
    const release = await tryLock(path, () => lost.abort(cancelled()));
    if (!release) {
      onWait?.();
      await sleep(RETRY_MS);
      continue;
    }
    // The process that took over may have finished and removed the lock before this one's next heartbeat.
    const isLost = (): boolean => lost.signal.aborted || !existsSync(path);
    const assertHeld = (): void => {
      if (isLost()) throw cancelled();
    };
    try {
      return await work(signal ? AbortSignal.any([signal, lost.signal]) : lost.signal, assertHeld);
    } catch (error) {
      if (!isLost()) throw error;
    } finally {
      // A lock that can't be released is either lost already or will go stale.
      await release().catch(() => {});
    }
  }
}

/** Returns the function that releases the lock, or undefined if someone else holds it. */
async function tryLock(path: string, onCompromised: () => void): Promise<(() => Promise<void>) | undefined> {
  try {
    return await lock(path, {
      lockfilePath: path,
      realpath: false,
      stale: STALE_MS,
      update: HEARTBEAT_MS,
      onCompromised,
    });
  } catch (error) {
    if (errorCode(error) === 'ELOCKED') return undefined;
    throw error;
  }
}
