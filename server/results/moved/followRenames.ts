// After the user has renamed or moved files in the editor, the rest of each result goes where they went.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { causeOf, Failure } from '../../util/failure';
import { renamed, type Rename } from '../../api/rename';
import { hasReadableExtension } from '../../api/sourceNames';
import { pathsOfRecord, pathsOfMarkdown, RECORD_SUFFIX, usualPathsOf, type OutputPaths } from '../outputPaths';
import { relinkText } from './figureLinks';
import { headOf, headsAmong, namedSource, type RecordHead } from './recordHeads';
import { entryAt, moveResult, obstacle } from './moveResult';
import { pathsIn, type Workspace } from './workspace';

/**
 * Gives the figures' links of an open Markdown file their new folder, just before the user renames that file.
 * The editor refuses to undo a rename once the text has been changed after it.
 */
export async function prepareRenames(renames: readonly Rename[], workspace: Workspace): Promise<void> {
  for (const { from, to } of renames.filter((rename) => rename.from.endsWith('.md') && rename.to.endsWith('.md'))) {
    const [old, next] = [from, to].map(pathsOfMarkdown);
    const text = workspace.read(from);
    if (text === undefined || !existsSync(old.assets) || !(await headOf(old.record)) || obstacle(old, next)) continue;
    const relinked = relinkText(text, basename(old.assets), basename(next.assets));
    if (basename(from) !== basename(to) && relinked !== text) await workspace.write(from, text, relinked);
  }
}

/** Returns a message for each result that could not follow. To undo a rename is to rename again, so nothing is remembered. */
export async function followRenames(renames: readonly Rename[], workspace: Workspace): Promise<string[]> {
  const folders = new Set(renames.flatMap(({ from, to }) => [dirname(from), dirname(to)]));
  const beside = (await Promise.all([...folders].map(pathsIn))).flat();
  const problems: string[] = [];
  for (const head of await headsAmong([...beside, ...(await workspace.filesEnding(RECORD_SUFFIX))])) {
    await follow(head, renames, workspace).catch((error: unknown) =>
      problems.push(
        t(
          'The result of {0} could not follow the rename: {1}. Undo it to go on with your edits.',
          head.source,
          causeOf(error),
        ),
      ),
    );
  }
  return problems;
}

async function follow(head: RecordHead, renames: readonly Rename[], workspace: Workspace): Promise<void> {
  const undone = renames.map(({ from, to }) => ({ from: to, to: from }));
  const { record } = head.paths;
  const old = pathsOfRecord(renamed(record, undone));
  // A preview that opened on the new name may have tied the result to it already.
  const oldSource = renamed(namedSource({ ...head, paths: old }), undone);
  const [source, markdown] = [renamed(oldSource, renames), renamed(old.markdown, renames)];
  const now = { ...head.paths, markdown, assets: renamed(old.assets, renames), raw: renamed(old.raw, renames) };
  const isConsistent = markdown === head.paths.markdown && source === namedSource(head);

  if (markdown !== old.markdown) {
    if (isConsistent && now.assets === head.paths.assets && basename(markdown) === basename(old.markdown)) return;
    if (!existsSync(markdown)) return;
    if (!markdown.endsWith('.md')) throw new Failure('input', t('{0} does not end in .md', basename(markdown)));
    return moveResult(now, pathsOfMarkdown(markdown), source, workspace);
  }
  if (source !== oldSource && record === old.record && existsSync(source))
    await followSource({ from: oldSource, to: source }, now, isConsistent, workspace);
}

/** `now` says where the result's files are. It `isConsistent` if its record names the new source already. */
async function followSource(
  { from, to }: Rename,
  now: OutputPaths,
  isConsistent: boolean,
  workspace: Workspace,
): Promise<void> {
  if (hasReadableExtension(from) && !hasReadableExtension(to))
    throw new Failure('input', t('{0} is not named as a PDF or an image', basename(to)));
  // The file has replaced another, as a new edition does. That one's result has the edits that go with the name.
  const hasRival = await hasOtherResult(to, now.record);
  if (hasRival && !isConsistent) throw new Failure('input', t('{0} has a result already', basename(to)));
  if (!hasRival) await moveResult(now, pathsBeside(to, from, now), to, workspace);
}

async function hasOtherResult(source: string, record: string): Promise<boolean> {
  const heads = await headsAmong(usualPathsOf(source).map((paths) => paths.record));
  return heads.some((head) => namedSource(head) === source && entryAt(head.paths.record) !== entryAt(record));
}

/**
 * A result that lay beside its source goes with it, under the source's new name unless the user gave it another.
 * Where no name is free, it stays.
 */
function pathsBeside(source: string, oldSource: string, now: OutputPaths): OutputPaths {
  const staying = pathsOfRecord(now.record);
  if (dirname(now.record) !== dirname(oldSource)) return staying;
  const hasUsualName = usualPathsOf(oldSource).some(({ record }) => record === now.record);
  const sameName = pathsOfRecord(join(dirname(source), basename(now.record)));
  const isFree = (paths: OutputPaths): boolean =>
    !obstacle(now, paths) && (existsSync(now.markdown) || !existsSync(paths.markdown));
  return [...(hasUsualName ? usualPathsOf(source) : []), sameName].find(isFree) ?? staying;
}
