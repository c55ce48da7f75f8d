// A model is measured in a process of its own, so that its memory is measured alone and is free again afterwards.
import { fork } from 'node:child_process';
import { once } from 'node:events';

/** Runs a script that calls `asChild`. Graphs are built in `home`. */
export async function inChild<Result>(script: string, job: object, home: string): Promise<Result> {
  const child = fork(script, [JSON.stringify(job)], {
    env: { ...process.env, PAGEFORK_HOME: home },
    serialization: 'advanced',
  });
  let result: Result | undefined;
  child.on('message', (message: Result) => (result = message));
  const [status, signal] = (await once(child, 'close')) as [number | null, string | null];
  if (!result) throw new Error(`the model's process ended with ${signal ?? `status ${status}`}`);
  return result;
}

export function asChild<Job>(work: (job: Job) => Promise<object>): void {
  void work(JSON.parse(process.argv[2]) as Job).then((result) => process.send!(result, () => process.disconnect()));
}
