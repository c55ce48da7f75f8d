// The names of a result's files, and the choice between `a.md` and `a.pdf.md`.
import { lstat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import type { ComposeOptions } from '../api/options';
import { sha256, SHORT_HASH_DIGITS, TEMPORARY_PREFIX } from '../util/files';
import { readHead } from './summary';

export const RECORD_SUFFIX = '.pagefork.json';
export const ASSETS_SUFFIX = '.assets';

/** The paths of one source's result. The last four are hidden, and exist only while work is unfinished. */
export interface OutputPaths {
  markdown: string;
  /** The JSON file. */
  record: string;
  raw: string;
  /** The folder of the figures' and the tables' files. */
  assets: string;
  /** The folder in which new files wait for their commit. */
  staging: string;
  /** The lock that is held for each commit. */
  lock: string;
  /** The folder of the page journal. */
  journal: string;
  /** A run holds this lock for as long as it uses the journal. That may be hours, for which `lock` would shut the editor out. */
  journalLock: string;
  /** Tells the user why the result is not under the name that they expect. */
  notice?: string;
}

/** `stem` is the Markdown's path without its extension. */
export function outputPathsAt(stem: string): OutputPaths {
  const markdown = `${stem}.md`;
  const hidden = join(dirname(markdown), TEMPORARY_PREFIX + sha256(basename(markdown)).slice(0, SHORT_HASH_DIGITS));
  return {
    markdown,
    record: stem + RECORD_SUFFIX,
    raw: `${stem}.raw.txt`,
    assets: stem + ASSETS_SUFFIX,
    staging: `${hidden}.staging`,
    lock: `${hidden}.lock`,
    journal: hidden,
    journalLock: `${hidden}.journal.lock`,
  };
}

export const pathsOfMarkdown = (markdown: string): OutputPaths => outputPathsAt(markdown.slice(0, -'.md'.length));
export const pathsOfRecord = (record: string): OutputPaths => outputPathsAt(record.slice(0, -RECORD_SUFFIX.length));

/** Returns the two places that a source's name gives in a folder: that of `a.md`, and that of `a.pdf.md`. */
export function usualPathsOf(source: string, folder = dirname(source)): OutputPaths[] {
  return [parse(source).name, basename(source)].map((stem) => outputPathsAt(join(folder, stem)));
}

/**
 * `a.pdf` goes to `a.md`, or to `a.pdf.md` if that name is taken: by another source of this job or an earlier one, or by a file
 * of the user's own, unless `overwrite` allows to replace that. A result that exists keeps its name.
 */
export async function chooseOutputPaths(
  source: string,
  folder: string,
  stemIsShared = false,
  overwrite = false,
): Promise<OutputPaths> {
  const base = basename(source);
  const [short, long] = usualPathsOf(source, folder);
  const foreign = await foreignFileAt(short);
  const aside = foreign
    ? { ...long, notice: `${foreign} is not Pagefork's and is left as it is, so the result is in ${long.markdown}.` }
    : long;
  if ((await readHead(long.record))?.source === base) return aside;
  const owner = (await readHead(short.record))?.source;
  if (owner === base) return short;
  if (stemIsShared || owner !== undefined) return aside;
  // If both names are taken, the refusal must name the file that `overwrite` would replace.
  return foreign && !overwrite && !(await foreignFileAt(long)) ? aside : short;
}

/** Returns a file that has the name of an output, although Pagefork has written no result there. */
async function foreignFileAt({ markdown, raw, staging, record }: OutputPaths): Promise<string | undefined> {
  const found = await firstExisting(markdown, raw);
  // A commit moves the record out of its staging folder, so in this order a writer that is at work always shows one of the two.
  return found && !(await firstExisting(staging, record)) ? found : undefined;
}

async function firstExisting(...paths: string[]): Promise<string | undefined> {
  for (const path of paths) if (await lstat(path).catch(() => undefined)) return path;
  return undefined;
}

/** Returns the function that gives the link to a region's figure, or undefined if the options ask for no figures. */
export function figureLinker(
  { assets }: OutputPaths,
  { figures }: ComposeOptions,
): ((regionId: string) => string) | undefined {
  return figures === 'files' ? (regionId) => `${basename(assets)}/${regionId}.png` : undefined;
}

/** An asset is the file of a figure or a table, and is named after its region. A table's caption may come before that. */
export function isAssetName(name: string): boolean {
  return /^(p\d+r\d+\.png|([\p{L}\p{N}\p{M}-]+\.)?p\d+r\d+\.csv)$/u.test(name);
}

export function pageOfAsset(name: string): number {
  return Number(/(\d+)r\d+\.\w+$/.exec(name)?.[1]);
}
