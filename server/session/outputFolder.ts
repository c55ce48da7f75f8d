import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { Failure } from '../util/failure';
import type { ParseResult } from '../api/protocol';
import type { Parser } from '../pipeline/driver';
import type { OpenFiles } from '../results/markdownFile';
import { locateResult } from '../results/moved/locateResult';
import { forgetLooseResults } from '../results/moved/looseResults';
import { headOf, namedSource } from '../results/moved/recordHeads';
import { ResultFile } from '../results/resultFile';
import { updateResult, type Update } from './updateResult';

/**
 * Parses a source into a folder of outputs. It needs no session, whose result may be another one beside the source.
 * The record names the source's path, by which the preview finds it.
 */
export async function parseIntoFolder(
  parser: Parser,
  openFiles: OpenFiles,
  job: Update,
  { folder, stemIsShared }: { folder: string; stemIsShared?: boolean },
): Promise<ParseResult> {
  const { paths, notice } = await locateResult(job.path, folder, { stemIsShared, onlyEdited: true });
  const head = await headOf(paths.record);
  const owner = head?.sourcePath && namedSource(head);
  if (owner && owner !== resolve(job.path) && existsSync(owner))
    throw new Failure('input', `${paths.markdown} holds the result of ${owner}; choose another output folder`);
  const sourcePath = relative(folder, job.path).replaceAll(sep, '/');
  const result = await updateResult(new ResultFile(job.path, paths, openFiles), parser, { ...job, sourcePath });
  forgetLooseResults();
  return { ...result, notices: [...(notice ? [notice] : []), ...result.notices] };
}
