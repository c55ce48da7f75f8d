// Finds a source's result again after either was renamed or moved outside the editor. No file of the user's is renamed for it.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { causeOf } from '../../api/failure';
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

/** Where a source's outputs go: with the result that it has, under whatever name, or else under its own name in `folder`. */
export async function locateResult(source: string, folder: string, search: Search = {}): Promise<LocatedResult> {
  const { stemIsShared, onlyEdited = false, workspace = NO_WORKSPACE } = search;
  const usual = await usualPaths(source, folder, stemIsShared);
  const own = await headOf(usual.record);
  if (own ? own.source !== basename(source) || existsSync(usual.markdown) : existsSync(usual.record))
    return { paths: usual };

  const loose = own ? [] : await looseResults(folder, dirname(source), workspace);
  const tied = own ?? (await tiedResult(loose, source, workspace));
  if (tied && existsSync(tied.paths.markdown)) return { paths: tied.paths };
  const head = tied ?? (await strayResult(loose, source));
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
  if (!isExpected && !(await holdsWork(paths, markdown, workspace))) return { paths: usual };

  const left = (cause: string): LocatedResult => ({
    paths: usual,
    notice: t('{0} is left as it is, and its edits are not carried over: {1}.', markdown, cause),
  });
  if (!(await wasReadFrom(head, source))) return left(t('it was read from another version of {0}', basename(source)));
  // A folder of outputs does not tell where its sources are, so a renamed source can't be told from a copy.
  if (resolve(dirname(source)) !== resolve(folder) && head.source !== basename(source))
    return left(t('it is the result of {0}, which has the same content', head.source));
  try {
    const to = pathsOfMarkdown(markdown);
    await moveResult({ ...paths, markdown }, to, source, workspace);
    return { paths: to, notice: t('The result of {0} was found again as {1}.', basename(source), markdown) };
  } catch (error) {
    return left(causeOf(error));
  }
}

/** Whether the place holds this source's result, so that there is nothing to look for. */
export async function holdsResultOf(paths: OutputPaths, source: string, workspace = NO_WORKSPACE): Promise<boolean> {
  const head = await headOf(paths.record);
  return !!head && existsSync(paths.markdown) && (await trustedSource(head, workspace)) === resolve(source);
}

/** A result that was moved into the folder may have come from another file of this name. */
async function usualPaths(source: string, folder: string, stemIsShared?: boolean): Promise<OutputPaths> {
  const paths = await chooseOutputPaths(source, folder, stemIsShared);
  const head = await headOf(paths.record);
  const other = head?.sourcePath && namedSource(head);
  const isOthers = other && other !== resolve(source) && existsSync(other) && existsSync(paths.markdown);
  return isOthers && resolve(dirname(source)) === resolve(folder)
    ? outputPathsAt(join(folder, basename(source)))
    : paths;
}

/** One that Pagefork has tied to this path. It stays so when a new edition takes the source's place. */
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

/** One that was read from this content, and whose own source is this file or is gone. So a copy takes nothing from its original. */
async function strayResult(results: readonly LooseResult[], source: string): Promise<RecordHead | undefined> {
  const unowned = results.filter(({ owners }) => owners.every((owner) => owner === resolve(source)));
  const hash = unowned.length > 0 && (await hashOf(source));
  return hash
    ? likeliest(
        unowned.filter(({ hashes }) => hashes.has(hash)),
        source,
      )
    : undefined;
}

function likeliest(heads: readonly RecordHead[], source: string): RecordHead | undefined {
  const whole = heads.filter(({ paths }) => existsSync(paths.markdown));
  return whole.find(({ paths }) => isNamedAfter(paths.markdown, source)) ?? whole.at(0) ?? heads.at(0);
}

async function holdsWork({ record }: OutputPaths, markdown: string, workspace: Workspace): Promise<boolean> {
  const [summary, open] = [await summarise(record), workspace.read(markdown)];
  const checksum = open === undefined ? await textFileChecksum(markdown) : textChecksum(open);
  return summary !== undefined && (summary.hasCorrections || summary.checksums.markdown !== checksum);
}
