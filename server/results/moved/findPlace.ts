// Finds a source's result again after either was renamed or moved outside the editor. No file of the user's is renamed for it.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { causeOf } from '../../api/failure';
import { choosePlace, placeAt, type Place } from '../place';
import { summarise } from '../summary';
import { textChecksum, textFileChecksum } from '../textChecksum';
import { hashOf, labelOf, namedSource, sourceOfLabel, wasReadFrom, type Label } from './labels';
import { isNamedAfter, looseResults, type LooseResult } from './looseResults';
import { moveResult } from './moveResult';
import { findRenamedMarkdown, placeOfMarkdown } from './renamedMarkdown';
import { NO_WORKSPACE, type Workspace } from './workspace';

export interface Search {
  stemIsShared?: boolean;
  /** Scripts count on `a.pdf` giving `a.md`, so the command line leaves that rule only for a result with the user's work. */
  onlyEdited?: boolean;
  workspace?: Workspace;
}

export interface Found {
  place: Place;
  /** What became of an earlier result, where that is not plain to see. */
  notice?: string;
}

/** Where a source's outputs go: with the result that it has, under whatever name, or else under its own name in `folder`. */
export async function findPlace(source: string, folder: string, search: Search = {}): Promise<Found> {
  const { stemIsShared, onlyEdited = false, workspace = NO_WORKSPACE } = search;
  const usual = await usualPlace(source, folder, stemIsShared);
  const own = await labelOf(usual.record);
  if (own ? own.source !== basename(source) || existsSync(usual.markdown) : existsSync(usual.record))
    return { place: usual };

  const loose = own ? [] : await looseResults(folder, dirname(source), workspace);
  const tied = own ?? (await tiedResult(loose, source, workspace));
  if (tied && existsSync(tied.place.markdown)) return { place: tied.place };
  const label = tied ?? (await strayResult(loose, source));
  if (!label) return { place: usual };

  const { place } = label;
  const markdown = existsSync(place.markdown) ? place.markdown : await findRenamedMarkdown(place, source, workspace);
  if (!markdown) {
    const notice = t("{0} can't be found, so the Markdown is written anew, without its edits.", place.markdown);
    const isOpen = workspace.read(place.markdown) !== undefined;
    return { place: tied ? place : usual, notice: tied && isOpen ? undefined : notice };
  }
  const isInFolder = resolve(dirname(place.record)) === resolve(folder);
  const hasOwnName = label.source === basename(source) && markdown === place.markdown;
  const isExpected = isInFolder && (!onlyEdited || hasOwnName || isNamedAfter(markdown, source));
  if (!isExpected && !(await holdsWork(place, markdown, workspace))) return { place: usual };

  const left = (cause: string): Found => ({
    place: usual,
    notice: t('{0} is left as it is, and its edits are not carried over: {1}.', markdown, cause),
  });
  if (!(await wasReadFrom(label, source))) return left(t('it was read from another version of {0}', basename(source)));
  // A folder of outputs does not tell where its sources are, so a renamed source can't be told from a copy.
  if (resolve(dirname(source)) !== resolve(folder) && label.source !== basename(source))
    return left(t('it is the result of {0}, which has the same content', label.source));
  try {
    const to = placeOfMarkdown(markdown);
    await moveResult({ ...place, markdown }, to, source, workspace);
    return { place: to, notice: t('The result of {0} was found again as {1}.', basename(source), markdown) };
  } catch (error) {
    return left(causeOf(error));
  }
}

/** Whether the place holds this source's result, so that there is nothing to look for. */
export async function holdsResultOf(place: Place, source: string, workspace = NO_WORKSPACE): Promise<boolean> {
  const label = await labelOf(place.record);
  return !!label && existsSync(place.markdown) && (await sourceOfLabel(label, workspace)) === resolve(source);
}

/** A result that was moved into the folder may have come from another file of this name. */
async function usualPlace(source: string, folder: string, stemIsShared?: boolean): Promise<Place> {
  const place = await choosePlace(source, folder, stemIsShared);
  const label = await labelOf(place.record);
  const other = label?.sourcePath && namedSource(label);
  const isOthers = other && other !== resolve(source) && existsSync(other) && existsSync(place.markdown);
  return isOthers && resolve(dirname(source)) === resolve(folder) ? placeAt(join(folder, basename(source))) : place;
}

/** One that Pagefork has tied to this path. It stays so when a new edition takes the source's place. */
async function tiedResult(labels: readonly Label[], source: string, workspace: Workspace): Promise<Label | undefined> {
  const tied: Label[] = [];
  for (const label of labels.filter((one) => one.sourcePath && one.source === basename(source)))
    if ((await sourceOfLabel(label, workspace)) === resolve(source)) tied.push(label);
  return likeliest(tied, source);
}

/** One that was read from this content, and whose own source is this file or is gone. So a copy takes nothing from its original. */
async function strayResult(results: readonly LooseResult[], source: string): Promise<Label | undefined> {
  const unowned = results.filter(({ owners }) => owners.every((owner) => owner === resolve(source)));
  const hash = unowned.length > 0 && (await hashOf(source));
  return hash
    ? likeliest(
        unowned.filter(({ hashes }) => hashes.has(hash)),
        source,
      )
    : undefined;
}

function likeliest(labels: readonly Label[], source: string): Label | undefined {
  const whole = labels.filter(({ place }) => existsSync(place.markdown));
  return whole.find(({ place }) => isNamedAfter(place.markdown, source)) ?? whole.at(0) ?? labels.at(0);
}

async function holdsWork({ record }: Place, markdown: string, workspace: Workspace): Promise<boolean> {
  const [summary, open] = [await summarise(record), workspace.read(markdown)];
  const checksum = open === undefined ? await textFileChecksum(markdown) : textChecksum(open);
  return summary !== undefined && (summary.hasCorrections || summary.checksums.markdown !== checksum);
}
