import type { Watch } from '../document/progress';

/** Runs jobs one after another. */
export class JobQueue {
  #last: Promise<unknown> = Promise.resolve();
  #length = 0;

  /** A job that is cancelled while it waits leaves at once. */
  async run<T>({ signal, report }: Watch, job: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (this.#length++ > 0) report({ stage: 'queued' });
    const earlier = this.#last;
    const turn = new Promise<unknown>((resolve) => {
      signal.addEventListener('abort', resolve);
      void earlier.then(resolve);
    });
    const result = turn.then(() => {
      signal.throwIfAborted();
      return job();
    });
    this.#last = Promise.allSettled([earlier, result]).then(() => undefined);
    try {
      return await result;
    } finally {
      this.#length--;
    }
  }
}
