import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { cancelled, errorCode } from '../../api/failure';
import type { Monitor } from '../../api/progress';

// The holder renews the lock, so one this old belongs to a process that died.
const STALE_MS = 10_000;
const POLL_MS = 250;

/**
 * Runs `work` while no other process works on `folder`.
 * If the lock is lost, as after a long sleep, its signal fires, and it is run again in its turn.
 */
export async function withLock<T>(
  folder: string,
  monitor: Monitor,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  await mkdir(folder, { recursive: true });
  for (;;) {
    const lost = new AbortController();
    const onCompromised = (): void => lost.abort(cancelled());
    monitor.signal.throwIfAborted();
    const release = await lock(folder, { stale: STALE_MS, realpath: false, onCompromised }).catch((error: unknown) => {
      if (errorCode(error) !== 'ELOCKED') throw error;
    });
    if (release) {
      try {
        return await work(AbortSignal.any([monitor.signal, lost.signal]));
      } catch (error) {
        if (!lost.signal.aborted) throw error;
      } finally {
        if (!lost.signal.aborted) await release();
      }
    }
    monitor.report({ stage: 'lock' });
    await sleep(POLL_MS);
  }
}
