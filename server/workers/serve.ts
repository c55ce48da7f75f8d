import { cancelled, causeOf, Failure } from '../api/failure';
import type { FromChild, Service, ToChild } from './messages';

/** Answers the parent's calls until the parent goes: one at a time, unless `isConcurrent`. */
export function serve(service: Service, { isConcurrent = false } = {}): void {
  const running = new Map<number, AbortController>();
  let queue = Promise.resolve();
  const send = (message: FromChild): void => void process.send?.(message, () => {});

  async function answer(id: number, method: string, input: unknown, signal: AbortSignal): Promise<void> {
    try {
      signal.throwIfAborted();
      send({ id, result: await service[method](input as never, { signal, report: (step) => send({ id, step }) }) });
    } catch (error) {
      send({ id, error: { code: error instanceof Failure ? error.code : undefined, message: causeOf(error) } });
    } finally {
      running.delete(id);
    }
  }

  process.on('message', (message: ToChild) => {
    if ('cancel' in message) return running.get(message.id)?.abort(cancelled());
    const controller = new AbortController();
    running.set(message.id, controller);
    const answered = queue.then(() => answer(message.id, message.method, message.input, controller.signal));
    if (!isConcurrent) queue = answered;
  });
  process.on('disconnect', () => process.exit());
  // A terminal sends Ctrl-C to the whole group, and the parent decides what it means.
  process.on('SIGINT', () => {});
}
