import { lstat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { sha256, TEMPORARY_PREFIX } from '../util/files';
import { sourceOf } from './summary';

export const RECORD_SUFFIX = '.pagefork.json';
export const ASSETS_SUFFIX = '.assets';

/** The paths of one source's outputs. */
export interface OutputPaths {
  markdown: string;
  record: string;
  raw: string;
  assets: string;
  /** A hidden folder, there only until a conversion is finished. */
  work: string;
  /** A file in `work`, there while a conversion replaces the outputs. */
  pending: string;
  /** A hidden folder, there while a session replaces them. */
  staged: string;
  /** Why they are not where the user would look for them. */
  notice?: string;
}

/** `stem` is a path without its extension. */
export function outputPathsAt(stem: string): OutputPaths {
  const markdown = `${stem}.md`;
  const work = join(dirname(markdown), TEMPORARY_PREFIX + sha256(basename(markdown)).slice(0, 16));
  const hidden = { work, pending: join(work, 'pending'), staged: `${work}.staged` };
  return { markdown, record: stem + RECORD_SUFFIX, raw: `${stem}.raw.txt`, assets: stem + ASSETS_SUFFIX, ...hidden };
}

/**
 * `a.pdf` goes to `a.md`, or to `a.pdf.md` if that name is taken: by another source of this job or an earlier one, or by a file
 * of the user's own, unless `overwrite` allows to replace that. A result that is there keeps its place.
 */
export async function chooseOutputPaths(
  source: string,
  folder: string,
  stemIsShared = false,
  overwrite = false,
): Promise<OutputPaths> {
  const { name, base } = parse(source);
  const [short, long] = [outputPathsAt(join(folder, name)), outputPathsAt(join(folder, base))];
  const taken = await foreignFileIn(short);
  const aside = taken
    ? { ...long, notice: `${taken} is not Pagefork's and is left as it is, so the result is in ${long.markdown}.` }
    : long;
  if ((await ownerOf(long)) === base) return aside;
  const owner = await ownerOf(short);
  if (owner === base) return short;
  if (stemIsShared || owner !== undefined) return aside;
  // Where both names are taken, the refusal must name the file that `overwrite` would replace.
  return taken && !overwrite && !(await foreignFileIn(long)) ? aside : short;
}

/** A record that can't be read is reported by whoever would replace it. */
function ownerOf({ record }: OutputPaths): Promise<string | undefined> {
  return sourceOf(record).catch(() => undefined);
}

/** What lies under the name of an output, in a place where Pagefork has written nothing. */
async function foreignFileIn(paths: OutputPaths): Promise<string | undefined> {
  const isThere = async (path: string): Promise<boolean> => (await lstat(path).catch(() => undefined)) !== undefined;
  const found = (await isThere(paths.markdown)) ? paths.markdown : (await isThere(paths.raw)) ? paths.raw : undefined;
  if (!found) return undefined;
  // The record is written last, so it is looked for last: a writer that is at work has by then left one sign or the other.
  for (const sign of [paths.pending, paths.staged, paths.record]) if (await isThere(sign)) return undefined;
  return found;
}

/** Relative to the Markdown, with forward slashes. */
export function figurePath({ assets }: OutputPaths, regionId: string): string {
  return `${basename(assets)}/${regionId}.png`;
}

/** A figure or a table, named by its region. */
export function isAssetName(name: string): boolean {
  return /^p\d+r\d+\.(png|csv)$/.test(name);
}

export function pageOfAsset(name: string): number {
  return parseInt(name.slice(1));
}
