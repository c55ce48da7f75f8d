// Finds a result's source again by its hash, after it was renamed or moved outside the editor.
import { existsSync } from 'node:fs';
import { basename, dirname, extname, parse } from 'node:path';
import { hasReadableExtension } from '../../api/sourceNames';
import { RECORD_SUFFIX } from '../outputPaths';
import { headsAmong, namedSource, trustedSource, wasReadFrom, type RecordHead } from './recordHeads';
import { moveResult } from './moveResult';
import { pathsIn, type Workspace } from './workspace';

/**
 * Returns the source's path, or the one that it should have if it can't be found. Its folder is searched, and the workspace for its name.
 * With `isThorough`, so are all the workspace's files of its type, which may take long.
 */
export async function findSource(head: RecordHead, workspace: Workspace, isThorough: boolean): Promise<string> {
  const expected = await trustedSource(head, workspace);
  if (existsSync(expected)) return expected;
  const { paths, source } = head;
  const beside = [...(await pathsIn(dirname(paths.record))), ...(await pathsIn(dirname(expected)))];
  const ofType = hasReadableExtension(source) ? await workspace.filesEnding(extname(source)) : [];
  const candidates = new Set([
    ...beside.filter((path) => parse(path).name === parse(paths.markdown).name && hasReadableExtension(path)),
    ...ofType.filter((path) => basename(path) === source),
    ...beside.filter((path) => extname(path).toLowerCase() === extname(source).toLowerCase()),
    ...(isThorough ? ofType : []),
  ]);
  for (const path of candidates) {
    if (!(await wasReadFrom(head, path)) || (await hasResult(path, head, workspace))) continue;
    // A result that can't be written to stays as it is, and still shows its flags.
    return moveResult(paths, paths, path, workspace).then(
      () => path,
      () => expected,
    );
  }
  return expected;
}

/** A copy that was parsed by itself keeps its own result. */
async function hasResult(source: string, except: RecordHead, workspace: Workspace): Promise<boolean> {
  const heads = await headsAmong([
    ...(await pathsIn(dirname(source))),
    ...(await workspace.filesEnding(RECORD_SUFFIX)),
  ]);
  return heads.some((head) => head.paths.record !== except.paths.record && namedSource(head) === source);
}
