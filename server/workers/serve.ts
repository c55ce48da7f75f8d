import { createBirpc } from 'birpc';
import pLimit from 'p-limit';
import { cancelled, causeOf, Failure } from '../util/failure';
import type { ChildFunctions, ParentFunctions, Service } from './messages';

/** Answers the parent's calls until the parent exits. The calls run one at a time, unless `isConcurrent`. */
export function serve(service: Service, { isConcurrent = false } = {}): void {
  const running = new Map<number, AbortController>();
  const limit = pLimit(isConcurrent ? Infinity : 1);
  const functions: ChildFunctions = {
    async run({ id, method, input }) {
      const controller = new AbortController();
      running.set(id, controller);
      try {
        const result = await limit(() => {
          const { signal } = controller;
          signal.throwIfAborted();
          return service[method](input as never, { signal, report: (step) => void parent.report(id, step) });
        });
        return { result };
      } catch (error) {
        return { error: { code: error instanceof Failure ? error.code : undefined, message: causeOf(error) } };
      } finally {
        running.delete(id);
      }
    },
    cancel: (id) => running.get(id)?.abort(cancelled()),
  };
  const parent = createBirpc<ParentFunctions, ChildFunctions>(functions, {
    post: (message: object) => process.send?.(message, () => {}),
    on: (receive) => void process.on('message', receive),
    eventNames: ['report'],
  });
  process.on('disconnect', () => process.exit());
  // A terminal sends Ctrl-C to the whole process group, and only the parent decides what it means.
  process.on('SIGINT', () => {});
}
