import { groupBy } from '../../util/collections';

/** The lines of one run are this many pixels wide in all. More only costs memory. */
const BATCH_WIDTH = 1600;

interface Request<Line, Result> {
  line: Line;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Lines that are asked for at the same time, and are equally wide, go through `readAll` together. */
export function batchedByWidth<Line extends { width: number }, Result>(
  readAll: (lines: Line[]) => Promise<Result[]>,
): (line: Line) => Promise<Result> {
  const waiting: Request<Line, Result>[] = [];
  let running = Promise.resolve();

  async function flush(): Promise<void> {
    for (const [width, requests] of groupBy(waiting.splice(0), ({ line }) => line.width)) {
      while (requests.length > 0) {
        const batch = requests.splice(0, Math.max(1, Math.floor(BATCH_WIDTH / width)));
        await readAll(batch.map(({ line }) => line)).then(
          (results) => batch.forEach(({ resolve }, at) => resolve(results[at])),
          (error: unknown) => batch.forEach(({ reject }) => reject(error)),
        );
      }
    }
  }

  return (line) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ line, resolve, reject }) === 1) running = running.then(flush);
    });
}
