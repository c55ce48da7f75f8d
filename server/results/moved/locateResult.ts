// Finds a source's result again after either was renamed or moved outside the editor. No file of the user's is renamed for it.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { causeOf, Failure } from '../../util/failure';
import { pathsOfMarkdown, chooseOutputPaths, outputPathsAt, type OutputPaths } from '../outputPaths';
import { summarise } from '../summary';
import { textChecksum, textFileChecksum } from '../textChecksum';
import { hashOf, headOf, namedSource, trustedSource, wasReadFrom, type RecordHead } from './recordHeads';
import { isNamedAfter, looseResults, type LooseResult } from './looseResults';
import { moveResult } from './moveResult';
import { findRenamedMarkdown } from './renamedMarkdown';
import { NO_WORKSPACE, type Workspace } from './workspace';

export interface Search {
  stemIsShared?: boolean;
  /** Scripts count on `a.pdf` giving `a.md`, so the command line leaves that rule only for a result with the user's work. */
  onlyEdited?: boolean;
  workspace?: Workspace;
}

export interface LocatedResult {
  paths: OutputPaths;
  /** What became of an earlier result, where that is not plain to see. */
  notice?: string;
}

/** Decides where a source's outputs go: with the result that it has, under whatever name, or else under its own name in `folder`. */
export async function locateResult(source: string, folder: string, search: Search = {}): Promise<LocatedResult> {
  const { stemIsShared, onlyEdited = false, workspace = NO_WORKSPACE } = search;
  const usual = await choosePaths(source, folder, stemIsShared);
  const atUsual = await headOf(usual.record);
  if (atUsual ? atUsual.source !== basename(source) || existsSync(usual.markdown) : existsSync(usual.record))
    return { paths: usual };

  const loose = atUsual ? [] : await looseResults(folder, dirname(source), workspace);
  const tied = atUsual ?? (await tiedResult(loose, source, workspace));
  if (tied && existsSync(tied.paths.markdown)) return { paths: tied.paths };
  const head = tied ?? (await orphanedResult(loose, source));
  if (!head) return { paths: usual };

  const { paths } = head;
  const markdown = existsSync(paths.markdown) ? paths.markdown : await findRenamedMarkdown(paths, source, workspace);
  if (!markdown) {
    const notice = t("{0} can't be found, so the Markdown is written anew, without its edits.", paths.markdown);
    const isOpen = workspace.read(paths.markdown) !== undefined;
    return { paths: tied ? paths : usual, notice: tied && isOpen ? undefined : notice };
  }
  const isInFolder = resolve(dirname(paths.record)) === resolve(folder);
  const hasOwnName = head.source === basename(source) && markdown === paths.markdown;
  const isExpected = isInFolder && (!onlyEdited || hasOwnName || isNamedAfter(markdown, source));
  if (!isExpected && !(await holdsEdits(paths, markdown, workspace))) return { paths: usual };
  try {
    await refuseDoubtful(head, source, folder);
    const to = pathsOfMarkdown(markdown);
    await moveResult({ ...paths, markdown }, to, source, workspace);
    return { paths: to, notice: t('The result of {0} was found again as {1}.', basename(source), markdown) };
  } catch (error) {
    const notice = t('{0} is left as it is, and its edits are not carried over: {1}.', markdown, causeOf(error));
    return { paths: usual, notice };
  }
}

/** Throws unless the result is surely that of this source. */
async function refuseDoubtful(head: RecordHead, source: string, folder: string): Promise<void> {
  if (!(await wasReadFrom(head, source)))
    throw new Failure('input', t('it was read from another version of {0}', basename(source)));
  // A folder of outputs does not tell where its sources are, so a renamed source can't be told from a copy.
  if (resolve(dirname(source)) !== resolve(folder) && head.source !== basename(source))
    throw new Failure('input', t('it is the result of {0}, which has the same content', head.source));
}

/** Whether these paths hold this source's result, so that there is nothing to look for. */
export async function holdsResultOf(paths: OutputPaths, source: string, workspace = NO_WORKSPACE): Promise<boolean> {
  const head = await headOf(paths.record);
  return !!head && existsSync(paths.markdown) && (await trustedSource(head, workspace)) === resolve(source);
}

/** A result that was moved into the folder may have come from another file of this name. */
async function choosePaths(source: string, folder: string, stemIsShared?: boolean): Promise<OutputPaths> {
  const paths = await chooseOutputPaths(source, folder, stemIsShared);
  const head = await headOf(paths.record);
  const other = head?.sourcePath && namedSource(head);
  const isOthers = other && other !== resolve(source) && existsSync(other) && existsSync(paths.markdown);
  return isOthers && resolve(dirname(source)) === resolve(folder)
    ? outputPathsAt(join(folder, basename(source)))
    : paths;
}

/** Finds a result that Pagefork has tied to this path. It stays so when a new edition takes the source's place. */
async function tiedResult(
  heads: readonly RecordHead[],
  source: string,
  workspace: Workspace,
): Promise<RecordHead | undefined> {
  const tied: RecordHead[] = [];
  for (const head of heads.filter((one) => one.sourcePath && one.source === basename(source)))
    if ((await trustedSource(head, workspace)) === resolve(source)) tied.push(head);
  return likeliest(tied, source);
}

/** Finds a result that was read from this content, and has no other source. So a copy takes nothing from its original. */
async function orphanedResult(results: readonly LooseResult[], source: string): Promise<RecordHead | undefined> {
  const unowned = results.filter(({ owners }) => owners.every((owner) => owner === resolve(source)));
  const hash = unowned.length > 0 && (await hashOf(source));
  const sameContent = unowned.filter(({ hashes }) => hash && hashes.has(hash));
  return likeliest(sameContent, source);
}

function likeliest(heads: readonly RecordHead[], source: string): RecordHead | undefined {
  const whole = heads.filter(({ paths }) => existsSync(paths.markdown));
  return whole.find(({ paths }) => isNamedAfter(paths.markdown, source)) ?? whole.at(0) ?? heads.at(0);
}

async function holdsEdits({ record }: OutputPaths, markdown: string, workspace: Workspace): Promise<boolean> {
  const summary = await summarise(record);
  const open = workspace.read(markdown);
  const checksum = open === undefined ? await textFileChecksum(markdown) : textChecksum(open);
  return summary !== undefined && (summary.hasCorrections || summary.checksums.markdown !== checksum);
}
