import { lock } from 'proper-lockfile';
import { settlePending } from './pending';
import type { OutputPaths } from './outputPaths';
import { settleStaged } from './staged';

// The holder renews the lock, so one this old belongs to a process that died. The wait outlasts that.
const STALE_MS = 10_000;
const WAITING = { retries: 300, factor: 1, minTimeout: 50, maxTimeout: 100, randomize: true };

/** Runs `work` while no other process writes these outputs, as an agent's server and the editor's may both want to. */
export async function inTurn<T>(paths: OutputPaths, work: () => Promise<T>): Promise<T> {
  const lockfilePath = `${paths.work}.lock`;
  // A lock that is lost in a long sleep needs no remedy, since each file is replaced whole.
  const settings = { lockfilePath, realpath: false, stale: STALE_MS, retries: WAITING, onCompromised: (): void => {} };
  const release = await lock(paths.markdown, settings);
  try {
    await settleStaged(paths);
    await settlePending(paths);
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
