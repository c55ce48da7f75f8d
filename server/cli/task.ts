import { existsSync } from 'node:fs';
import { Failure, stopsAll } from '../util/failure';
import type { Progress } from '../api/progress';
import { itemsOf } from '../api/taskItems';
import { usualFormat, type TaskResult, type TaskSource } from '../api/taskResult';
import { english } from '../api/labels';
import { writeAtomically } from '../util/files';
import { isFolder } from '../pipeline/batch';
import { Pipeline } from '../pipeline/pipeline';
import { cannotWrite, prepareFolderOf } from '../results/folder';
import { formatResults } from '../tasks/formats';
import { planTask } from '../tasks/plan';
import { TaskRun, type TaskObserver, type TaskOutcome } from '../tasks/taskRun';
import { pathsOf } from './inputs';
import { causeWithAdvice } from './report';
import type { TaskCall } from './taskArguments';
import type { CurrentFile, Terminal } from './terminal';

/** Returns whether every input was read. Whatever ends the work, the finished files' results are given. */
export async function runTask(call: TaskCall, terminal: Terminal, signal: AbortSignal): Promise<boolean> {
  const { task, out, options } = call;
  const pipeline = new Pipeline(__dirname, { log: () => {}, warn: (text) => terminal.say(`pagefork: ${text}`) });
  let current: CurrentFile | undefined;
  const onProgress = (progress: Progress): void => terminal.progress(progress, current);
  const run = new TaskRun(pipeline, task, { options, signal, onProgress }, call.chat);
  if (out !== undefined) await checkOutputFile(out, call.overwrite);
  const plan = await planTask(task.task, await pathsOf(call.inputs, terminal, signal), terminal.named);
  const { isList, groups, skipped = [] } = plan;
  for (const line of skipped) terminal.say(line);
  const where = (sources: readonly TaskSource[]): string => (sources.length === 1 ? `${sources[0].path}: ` : '');
  const sayFailure = (sources: readonly TaskSource[], error: unknown): void =>
    terminal.say(`pagefork: ${where(sources)}${causeWithAdvice(error)}`);
  const observer: TaskObserver = {
    onStart: ([{ path }], finished) => (current = { path, finished, count: groups.length }),
    onResult(sources, result) {
      for (const notice of run.notices) terminal.notify(notice);
      for (const failure of result.failures) terminal.say(`pagefork: ${where(sources)}${failure}`);
      for (const line of remarksOn(result)) terminal.say(where(sources) + line);
    },
    onFailure: sayFailure,
  };
  let outcome: TaskOutcome;
  try {
    outcome = await run.onAll(plan, observer);
  } catch (error) {
    if (stopsAll(error)) throw error;
    sayFailure(groups[0], error);
    return false;
  } finally {
    pipeline.close();
    terminal.clear();
  }

  const { results, finished, stoppedBy } = outcome;
  if (results.length > 0) {
    const text = formatResults(results, call.format ?? usualFormat(task.task, isList), isList);
    if (out === undefined) process.stdout.write(text);
    // A part must not replace an earlier whole.
    else if (!stoppedBy || !existsSync(out)) {
      await writeAtomically(out, text).catch(cannotWrite(out));
      terminal.say(`Wrote ${out}${stoppedBy ? `, with ${finished} of ${groups.length} files` : ''}`);
    }
  }
  if (stoppedBy) throw stoppedBy;
  return results.every(({ failures }) => failures.length === 0);
}

function remarksOn(result: TaskResult): string[] {
  const items = itemsOf(result, english);
  if (items.length === 0)
    return [result.task === 'chart' ? 'no chart was found; --box names its place' : 'no text was found'];
  return items.flatMap(({ name, page, flags }) => {
    const place = [page && result.task !== 'ask' && `page ${page}`, result.task !== 'spot' && name].filter(Boolean);
    return flags.map(({ code, message }) => `${place.join(', ')}: ${code}: ${message}`);
  });
}

/** Checks the output file first, so that a task fails before its work and not after it. */
async function checkOutputFile(out: string, overwrite: boolean): Promise<void> {
  if (await isFolder(out)) throw new Failure('usage', `${out} is a folder; --out takes the name of a file`);
  if (!overwrite && existsSync(out)) throw new Failure('edited', `${out} exists; --overwrite replaces it`);
  await prepareFolderOf(out);
}
