import type { Exclusions } from '../api/plan';
import type { TaskName } from '../api/task';
import type { TaskSource } from '../api/taskResult';
import { isFolder, planBatch } from '../pipeline/batch';

export interface TaskPlan {
  /** This is true if the inputs are a folder, or several files that each get a result. */
  isList: boolean;
  /** Each group of sources gives one result. */
  groups: TaskSource[][];
  /** A line for each document of a type that is not read. */
  skipped?: string[];
}

export async function planTask(
  task: TaskName,
  inputs: readonly string[],
  nameOf = (path: string): string => path,
  exclusions?: readonly Exclusions[],
): Promise<TaskPlan> {
  const planned = await planBatch(inputs, undefined, exclusions);
  const files = planned.flatMap(({ path, problem, skipped }) => (skipped ? [] : { path, name: nameOf(path), problem }));
  const skipped = planned.flatMap(({ path, problem, skipped }) =>
    skipped === 'type' ? `Skipped ${nameOf(path)}: ${problem}` : [],
  );
  if (task === 'ask') return { isList: false, groups: [files], skipped };
  return { isList: inputs.length > 1 || (await isFolder(inputs[0])), groups: files.map((file) => [file]), skipped };
}
