import type { TaskName } from '../api/task';
import type { TaskSource } from '../api/taskResult';
import { isFolder, planBatch } from '../pipeline/batch';

export interface TaskPlan {
  /** This is true if the inputs are a folder, or several files that each get a result. */
  isList: boolean;
  /** Each group of sources gives one result. */
  groups: TaskSource[][];
}

export async function planTask(
  task: TaskName,
  inputs: readonly string[],
  nameOf = (path: string): string => path,
): Promise<TaskPlan> {
  const files = (await planBatch(inputs)).map(({ path, problem }) => ({ path, name: nameOf(path), problem }));
  if (task === 'ask') return { isList: false, groups: [files] };
  return { isList: inputs.length > 1 || (await isFolder(inputs[0])), groups: files.map((file) => [file]) };
}
