import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { t } from '@vscode/l10n';
import { Failure } from '../../util/failure';
import { replace, unlessMissing, writeAtomically } from '../../util/files';
import { withResultLock } from '../commit';
import { discardUnusedJournal } from '../journal';
import { ASSETS_SUFFIX, RECORD_SUFFIX, type OutputPaths } from '../outputPaths';
import { formatRecord, readRecord, withPages, type OutputRecord } from '../record';
import { textChecksum } from '../textChecksum';
import { linkedAssets, relinkPages, relinkText } from './figureLinks';
import { forgetLooseResults } from './looseResults';
import type { Workspace } from './workspace';

const PARTS = ['markdown', 'record', 'assets', 'raw'] as const;

/** Returns the first of `to`'s paths that is taken by something other than the file that would be moved there. */
export function obstacle(from: OutputPaths, to: OutputPaths): string | undefined {
  const part = PARTS.find(
    (one) => existsSync(from[one]) && ![undefined, entryAt(from[one])].includes(entryAt(to[one])),
  );
  return part && to[part];
}

/** Identifies a file apart from its name, since names that differ only in case are one file on Windows and macOS. */
export function entryAt(path: string): string | undefined {
  const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev} ${stats.ino}`;
}

/**
 * Brings a result's files together in `to`, and ties them to `source`. `from` says where each of them is now, and may be `to`.
 * It replaces no other file.
 */
export async function moveResult(
  from: OutputPaths,
  to: OutputPaths,
  source: string,
  workspace: Workspace,
): Promise<void> {
  await withResultLock(from, async () => {
    const record = await readRecord(from.record);
    if (!record) throw new Failure('input', t('{0} is damaged', basename(from.record)));
    const oldName = linkedAssets(record.pages) ?? basename(from.assets);
    const found = { ...from, assets: assetsOf(from, oldName) };
    const inTheWay = obstacle(found, to);
    if (inTheWay) throw new Failure('input', t('{0} is in the way', basename(inTheWay)));

    // Links to a folder that is not this result's own stay as they are.
    const isRelinked = oldName !== basename(to.assets) && [found, to].some(({ assets }) => existsSync(assets));
    const relinked = isRelinked ? await relink(record, from, oldName, basename(to.assets), workspace) : record;
    for (const part of ['assets', 'raw'] as const) await unlessMissing(replace(found[part], to[part]));
    // This path shows that Pagefork itself tied the two, whatever their names and folders.
    const sourcePath = relative(dirname(to.record), resolve(source)).replaceAll(sep, '/');
    // The record is renamed and not written anew, so that it keeps its mode.
    await writeAtomically(from.record, formatRecord({ ...relinked, source: basename(source), sourcePath }));
    await replace(from.record, to.record);
    forgetLooseResults();
    // No run would find the journal under the old name.
    if (from.journal !== to.journal) await discardUnusedJournal(from);
    if (from.markdown !== to.markdown && existsSync(from.markdown)) await workspace.rename(from.markdown, to.markdown);
  });
}

/** Whoever renames a result by hand may leave its assets folder behind. One that has its own record is another result's. */
function assetsOf({ assets, record }: OutputPaths, linkedName: string): string {
  const linked = join(dirname(assets), linkedName);
  const hasOwner = existsSync(linked.slice(0, -ASSETS_SUFFIX.length) + RECORD_SUFFIX);
  return existsSync(assets) || hasOwner || dirname(assets) !== dirname(record) ? assets : linked;
}

/** Rewrites the Markdown, and returns the record that goes with it. A checksum vouches afterwards only if it did before. */
async function relink(
  record: OutputRecord,
  paths: OutputPaths,
  from: string,
  to: string,
  workspace: Workspace,
): Promise<OutputRecord> {
  const { markdown } = paths;
  const open = workspace.read(markdown);
  const bytes = await unlessMissing(readFile(markdown));
  const before = open ?? bytes?.toString() ?? '';
  const after = relinkText(before, from, to);
  if (after !== before && open !== undefined) {
    if (!(await workspace.write(markdown, before, after)))
      throw new Failure('input', t('{0} was changed meanwhile', basename(markdown)));
  } else if (after !== before) {
    if (!isUtf8(bytes!)) throw new Failure('input', t('{0} is not saved as UTF-8', basename(markdown)));
    await writeAtomically(markdown, after);
  }
  const renewed = withPages(record, relinkPages(record.pages, from, to));
  const { checksums } = renewed;
  // The links may have been renewed already, ahead of the rename.
  const isUnedited = [before, relinkText(before, to, from)].some((text) => textChecksum(text) === checksums.markdown);
  return isUnedited ? { ...renewed, checksums: { ...checksums, markdown: textChecksum(after) } } : renewed;
}
