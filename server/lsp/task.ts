import { basename, dirname, relative } from 'node:path';
import { causeOf, hasCode } from '../util/failure';
import { usualFormat } from '../api/taskResult';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { TaskParams, TaskReply } from '../api/protocol';
import { formatResults } from '../tasks/formats';
import { planTask } from '../tasks/plan';
import { TaskRun } from '../tasks/taskRun';

/** In a list, a file that fails or is not reached gets a result that says so. */
export async function performTask(
  pipeline: Pipeline,
  { task, chat, paths, exclusions }: TaskParams,
  job: Omit<Job, 'path'>,
): Promise<TaskReply> {
  const run = new TaskRun(pipeline, task, { ...job, rank: 'hand' }, chat);
  const nameOf = (path: string): string => relative(dirname(paths[0]), path) || basename(path);
  const plan = await planTask(task.task, paths, nameOf, exclusions);
  const { results, stoppedBy } = await run.onAll(plan);
  const format = usualFormat(task.task, plan.isList);
  const cancelled = hasCode(stoppedBy, 'cancelled');
  return {
    results,
    sources: plan.groups.flat(),
    format,
    text: formatResults(results, format, plan.isList),
    notices: [
      ...run.notices,
      ...(plan.skipped?.slice(0, 1) ?? []),
      ...(stoppedBy && !cancelled ? [`Some files were not read: ${causeOf(stoppedBy)}.`] : []),
    ],
    cancelled,
  };
}
