import { cancelled } from '../util/failure';
import type { Progress } from '../api/progress';

/** Starts one item. */
type Start<T> = (index: number, signal: AbortSignal, onProgress: (progress: Progress) => void) => Promise<T>;

/** Works on up to `window()` of `count` items at once, and gives them in order. Only the oldest one's progress is reported. */
export async function* inOrder<T>(
  { count, window }: { count: number; window: () => number },
  { signal, onProgress }: { signal: AbortSignal; onProgress: (progress: Progress) => void },
  start: Start<T>,
): AsyncGenerator<T> {
  const ending = new AbortController();
  const stop = AbortSignal.any([signal, ending.signal]);
  const results: Promise<T>[] = [];
  const latest = new Map<number, Progress>();
  let oldest = 0;
  let started = 0;
  try {
    while (oldest < count) {
      for (; started < Math.min(count, oldest + window()); started++) {
        const index = started;
        const result = start(index, stop, (progress) =>
          index === oldest ? onProgress(progress) : void latest.set(index, progress),
        );
        // A failure is thrown when its item is the oldest, and must not count as unhandled before that.
        result.catch(() => {});
        results.push(result);
      }
      if (latest.has(oldest)) onProgress(latest.get(oldest)!);
      latest.delete(oldest);
      yield await results.shift()!;
      oldest++;
    }
  } finally {
    ending.abort(cancelled());
    await Promise.allSettled(results);
  }
}
