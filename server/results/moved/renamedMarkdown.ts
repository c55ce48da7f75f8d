// A Markdown file holds no marker, so one that was renamed outside the editor is known by its words.
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, parse } from 'node:path';
import { writtenText } from '../../markdown/markdown';
import { hasReadableExtension } from '../../api/sourceNames';
import { pathsOfMarkdown, type OutputPaths } from '../outputPaths';
import { readRecord } from '../record';
import { pathsIn, type Workspace } from './workspace';

// The similarity is Dice's coefficient of the word bigrams. This much allows for many edits, and not for a file that only quotes the result.
const MIN_SIMILARITY = 0.6;
// A file this many times the result's size can't be alike enough, and is not read.
const MAX_GROWTH = 10;
const WORD = /\p{sc=Han}|[\p{L}\p{N}]+/gu;

/** Looks for a result's missing Markdown under any name in its folder, and under the same name in the workspace. */
export async function findRenamedMarkdown(
  paths: OutputPaths,
  source: string,
  workspace: Workspace,
): Promise<string | undefined> {
  const beside = await pathsIn(dirname(paths.record));
  // A file that is named after another source is that source's text, however alike two filled forms are.
  const others = beside.filter((path) => hasReadableExtension(path) && basename(path) !== basename(source));
  const taken = new Set(others.flatMap((path) => [`${parse(path).name}.md`, `${basename(path)}.md`]));
  const elsewhere = (await workspace.filesEnding('.md')).filter((path) => basename(path) === basename(paths.markdown));
  const free = [...beside.filter((path) => path.endsWith('.md') && !taken.has(basename(path))), ...elsewhere].filter(
    (path) => !existsSync(pathsOfMarkdown(path).record),
  );
  const record = free.length > 0 ? await readRecord(paths.record) : undefined;
  if (!record) return undefined;

  const written = record.pages.flatMap(({ regions }) => regions.map(writtenText)).join('\n');
  const pairs = wordBigrams(written);
  const alike: string[] = [];
  for (const path of free) {
    const stats = await stat(path).catch(() => undefined);
    if (!stats?.isFile() || stats.size > MAX_GROWTH * Buffer.byteLength(written)) continue;
    const found = wordBigrams(await readFile(path, 'utf8').catch(() => ''));
    const similarity = (2 * [...found].filter((pair) => pairs.has(pair)).length) / (found.size + pairs.size);
    if (similarity >= MIN_SIMILARITY) alike.push(path);
  }
  // If there are two versions, there is no telling which one the user goes on with.
  return alike.length === 1 ? alike[0] : undefined;
}

function wordBigrams(text: string): Set<string> {
  const words = text.match(WORD) ?? [];
  return new Set(words.map((word, at) => `${words[at - 1] ?? ''} ${word}`));
}
