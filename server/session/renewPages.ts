// The command line's `--pages` with `--out`. A conversion replaces a whole result, so chosen pages are merged as in the editor.
import { basename } from 'node:path';
import { formatPages, isInRanges } from '../api/pageRanges';
import type { Conversion, Converted } from '../pipeline/convert';
import { ModelLack } from '../pipeline/modelLack';
import { inspect } from '../results/conflicts';
import { cannotWrite, makeWritable } from '../results/folder';
import { Tally } from '../results/tally';
import type { Pipeline } from '../pipeline/pipeline';
import type { ParseResult } from '../api/protocol';
import { parseInto, type Update } from './parseInto';
import { NO_OPEN_FILES, ResultFile } from '../results/resultFile';

type Outcome = Pick<ParseResult, 'failures' | 'notices' | 'cancelled' | 'kept'>;

/** Adds or renews the chosen pages, and keeps the others as they are. `overwrite` gives up the edits of the chosen ones alone. */
export async function renewPages(pipeline: Pick<Pipeline, 'parse'>, conversion: Conversion): Promise<Converted> {
  const { path, paths, options } = conversion;
  const file = new ResultFile(path, paths, NO_OPEN_FILES);
  await makeWritable(paths).catch(cannotWrite(paths));
  // With nothing to give up, pages that are current need not be read again.
  const isEdited = async (): Promise<boolean> => (await inspect(paths, basename(path))).conflict !== undefined;
  const overwrite = conversion.overwrite && (await file.exclusively(isEdited));
  let [isWritten, toRead, hash] = [false, new Set<number>(), ''];
  const job: Update = {
    ...conversion,
    overwrite,
    rank: 'batch',
    resume: options.cache && !overwrite,
    plan(pages, source) {
      [toRead, hash] = [new Set(pages), source.hash];
      return pages;
    },
    onWritten: () => (isWritten = true),
  };
  const outcome = await parseInto(file, pipeline, job).catch((error: unknown): Outcome => {
    if (!(error instanceof ModelLack && isWritten)) throw error;
    return { failures: [error.message], notices: paths.notice ? [paths.notice] : [], cancelled: false, kept: [] };
  });

  const map = await file.current();
  const chosen = map.pages.filter(({ number }) => isInRanges(options.pages, number));
  const tally = new Tally();
  for (const page of chosen) tally.add({ ...page, regions: page.regions.map((region) => map.current(region)) });
  // These also name the pages whose earlier reading is kept.
  tally.failures.splice(0, Infinity, ...outcome.failures);
  const older = map.pages.filter(({ sourceHash = hash }) => sourceHash !== hash).map(({ number }) => number);
  tally.notices.push(...outcome.notices, ...remarksOn(file, outcome, older));
  return {
    state: outcome.cancelled ? 'cancelled' : isWritten ? 'written' : 'unchanged',
    tally,
    resumed: chosen.filter(({ number }) => !toRead.has(number)).length,
  };
}

/** `older` are the pages that were read from another version of the source. */
function remarksOn({ paths: { markdown }, record }: ResultFile, { kept }: Outcome, older: readonly number[]): string[] {
  const edited = kept.map(({ regionId }) => regionId).join(', ');
  return [
    record?.partial && `${markdown} is partial. Pages that are not read yet: ${record.partial.unread}.`,
    older.length > 0 && `${markdown} keeps pages from an earlier version of its source: ${formatPages(older)}.`,
    edited && `${markdown} keeps your edits in ${edited}; --overwrite replaces them.`,
  ].filter((remark): remark is string => Boolean(remark));
}
