import { existsSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, parse, resolve, sep } from 'node:path';
import { causeOf } from '../util/failure';
import { hasReadableExtension, isLookalike } from '../api/sourceNames';
import { startsAsSource } from '../input/fileType';
import { ASSETS_SUFFIX, outputPathsAt } from '../results/outputPaths';
import { groupBy } from '../util/collections';

export interface BatchItem {
  path: string;
  /** Where its outputs go. */
  folder: string;
  /** Another file of the call has the same name but for its extension. */
  stemIsShared: boolean;
  /** Why it can't be tried. */
  problem?: string;
}

type Found = Omit<BatchItem, 'stemIsShared'>;

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Lists the files of a call, each once. A folder's tree is repeated under `out`, and without that the outputs go beside their sources. */
export async function planBatch(inputs: readonly string[], out?: string): Promise<BatchItem[]> {
  const found: Found[] = [];
  for (const path of inputs) {
    const isTree = await isFolder(path);
    const folder = out ?? (isTree ? path : dirname(path));
    const files = isTree ? await walk(path, folder, []) : [{ path, folder }];
    for (const file of files) found.push(file);
    if (files.length === 0) found.push({ path, folder, problem: 'the folder has no PDF or image' });
  }
  const unique = [...new Map(found.map((item) => [`${resolve(item.path)}\n${item.folder}`, item])).values()];

  // Names that differ only in case are one name on Windows and macOS.
  const key = (item: Found, part: 'name' | 'base'): string => join(item.folder, parse(item.path)[part]).toLowerCase();
  const stems = groupBy(unique, (item) => key(item, 'name'));
  const owners = new Map<string, string>();
  return unique.map((item) => {
    const owner = owners.get(key(item, 'base'));
    owners.set(key(item, 'base'), owner ?? item.path);
    const problem = item.problem ?? (owner && `its output would replace that of ${owner}; parse it with another --out`);
    return { ...item, stemIsShared: stems.get(key(item, 'name'))!.length > 1, problem };
  });
}

/**
 * `trees` gathers the real paths of the first folder and of those that links led to. A link into one of them, or to a folder
 * around one, is not followed. So a loop ends, and no folder is listed twice.
 */
async function walk(path: string, folder: string, trees: string[], isTree = true): Promise<Found[]> {
  try {
    if (isTree) {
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
      if (await isFolder(child)) found.push(await walk(child, join(folder, name), trees, entry.isSymbolicLink()));
      else if (await isSource(child)) found.push([{ path: child, folder }]);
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
