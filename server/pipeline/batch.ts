import { existsSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, parse, resolve, sep } from 'node:path';
import { causeOf } from '../util/failure';
import type { Exclusions, PlannedFile } from '../api/plan';
import { adviceOnType } from '../core/otherDocuments';
import { hasReadableExtension, isLookalike } from '../api/sourceNames';
import { startsAsSource } from '../input/fileType';
import { ASSETS_SUFFIX, outputPathsAt } from '../results/outputPaths';
import { groupBy } from '../util/collections';
import { Filter } from './exclusions';

type Found = Omit<PlannedFile, 'stemIsShared'>;

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Lists the files of a call, each once. A folder's tree is repeated under `out`, and without that the outputs go beside their sources. */
export async function planBatch(
  inputs: readonly string[],
  out?: string,
  exclusions?: readonly Exclusions[],
): Promise<PlannedFile[]> {
  const found: Found[] = [];
  for (const path of inputs) {
    const isTree = await isFolder(path);
    const folder = out ?? (isTree ? path : dirname(path));
    const filter = isTree && exclusions ? await Filter.around(path, exclusions) : undefined;
    const files: Found[] = isTree ? await walk(path, folder, { trees: [], filter }) : [{ path, folder }];
    for (const file of files) found.push(file);
    if (files.every(({ skipped }) => skipped === 'type'))
      found.push({ path, folder, problem: 'the folder has no PDF or image' });
  }
  const unique = [...new Map(found.map((item) => [`${resolve(item.path)}\n${item.folder}`, item])).values()];

  // Names that differ only in case are one name on Windows and macOS.
  const key = (item: Found, part: 'name' | 'base'): string => join(item.folder, parse(item.path)[part]).toLowerCase();
  const stems = groupBy(
    unique.filter(({ skipped }) => !skipped),
    (item) => key(item, 'name'),
  );
  const owners = new Map<string, string>();
  return unique.map((item) => {
    if (item.skipped) return { ...item, stemIsShared: false };
    const owner = owners.get(key(item, 'base'));
    owners.set(key(item, 'base'), owner ?? item.path);
    const problem =
      item.problem ?? (owner && `its output would replace that of ${owner}; give it another output folder`);
    return { ...item, stemIsShared: stems.get(key(item, 'name'))!.length > 1, problem };
  });
}

interface Search {
  /**
   * The real paths of the first folder and of those that links led to. A link into one of them, or to a folder around one, is
   * not followed. So a loop ends, and no folder is listed twice.
   */
  trees: string[];
  filter?: Filter;
}

async function walk(
  path: string,
  folder: string,
  { trees, filter: outer }: Search,
  startsTree = true,
): Promise<Found[]> {
  try {
    const filter = await outer?.inside(path);
    if (startsTree) {
      const real = join(await realpath(path), sep);
      if (trees.some((tree) => real.startsWith(tree) || tree.startsWith(real))) return [];
      trees.push(real);
    }
    const found: Found[][] = [];
    const entries = (await readdir(path, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      const { name } = entry;
      const child = join(path, name);
      if (name.startsWith('.') || isOwnAssets(child)) continue;
      const isTree = await isFolder(child);
      const isWanted = isTree || (await isSource(child));
      if (filter?.excludes(child, isTree)) found.push(isWanted ? [{ path: child, folder, skipped: 'excluded' }] : []);
      else if (isTree) found.push(await walk(child, join(folder, name), { trees, filter }, entry.isSymbolicLink()));
      else if (isWanted) found.push([{ path: child, folder }]);
      else if (adviceOnType(name)) found.push([{ path: child, folder, skipped: 'type', problem: adviceOnType(name) }]);
    }
    return found.flat();
  } catch (error) {
    return [{ path, folder, problem: causeOf(error) }];
  }
}

async function isSource(path: string): Promise<boolean> {
  if (hasReadableExtension(path)) return true;
  // Opening a pipe would wait for ever.
  const isFile = (await stat(path).catch(() => undefined))?.isFile() ?? false;
  return isFile && !isLookalike(path) && startsAsSource(path);
}

/** After a kill, figures may be there before their record. */
function isOwnAssets(path: string): boolean {
  if (!path.endsWith(ASSETS_SUFFIX)) return false;
  const { record, staging } = outputPathsAt(path.slice(0, -ASSETS_SUFFIX.length));
  return existsSync(record) || existsSync(staging);
}
