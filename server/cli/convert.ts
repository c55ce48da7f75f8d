// The command line's three ways to take a file's pages: to standard output, in place of a result, and merged into a result.
import { basename } from 'node:path';
import { hasCode } from '../util/failure';
import { formatPages } from '../api/pageRanges';
import { parseInto, type DrivenJob, type Outcome, type Parser } from '../pipeline/driver';
import { ModelLack } from '../pipeline/modelLack';
import type { Chunk } from '../results/commit';
import { inspect } from '../results/conflicts';
import { prepareFolderOf } from '../results/folder';
import { withJournal } from '../results/journal';
import { NO_OPEN_FILES } from '../results/markdownFile';
import { MergingWriter } from '../results/mergingWriter';
import type { OutputPaths } from '../results/outputPaths';
import { ReplacingWriter } from '../results/replacingWriter';
import { ResultFile } from '../results/resultFile';
import { Serializer, type ClosingNote } from '../results/serializer';
import type { Tally } from '../results/tally';
import type { JobState, ResultWriter, WriteRequest } from '../results/writer';

// Whoever pipes chosen pages gets their text and no more, so a finished job has no note.
const PRINTED_NOTES: Partial<Record<JobState, ClosingNote>> = { cancelled: 'cancelled', incomplete: 'unread' };

export interface Conversion extends DrivenJob, WriteRequest {
  paths: OutputPaths;
}

export interface Converted {
  /** If it is `cancelled`, the outputs hold the pages that were finished. */
  state: 'written' | 'unchanged' | 'cancelled';
  tally: Tally;
  /** How many of the written pages an earlier run had read. */
  resumed: number;
}

/** Parses a file into its outputs, and reads no page that an earlier run has. */
export async function convert(parser: Parser, job: Conversion): Promise<Converted> {
  const { paths, signal, onProgress } = job;
  await prepareFolderOf(paths.markdown);
  if (job.options.pages) return mergeChosenPages(parser, job);
  return withJournal(
    paths,
    async (journal, signal) => {
      const writer = await ReplacingWriter.open(paths, journal, job);
      const outcome = await parseInto(writer, parser, { ...job, signal });
      return converted(outcome, writer.tally);
    },
    { signal, onWait: () => onProgress({ step: { stage: 'queued' } }) },
  );
}

/** Streams a file's pages to `write`. Whatever ends the job, the finished pages are given, and the JSON is closed. */
export async function print(
  parser: Parser,
  job: DrivenJob & WriteRequest,
  write: (chunk: Chunk) => Promise<void>,
): Promise<Converted> {
  const serializer = new Serializer(job.path, job.options, job.withRaw);
  let pageCount = 0;
  const writer: ResultWriter = {
    pace: { firstGapMs: 0, leastGapMs: 0, gapOverCost: 0 },
    begin(wanted, source) {
      pageCount = source.pageCount;
      return wanted;
    },
    append: (result) => write(serializer.add(result)),
    async commit(state) {
      if (serializer.isEmpty) return false;
      if (state !== 'running') await write(serializer.end(pageCount, PRINTED_NOTES[state]));
      return true;
    },
  };
  const outcome = await parseInto(writer, parser, job);
  if (outcome.stoppedBy) throw outcome.stoppedBy;
  return converted(outcome, serializer.tally);
}

async function mergeChosenPages(parser: Parser, job: Conversion): Promise<Converted> {
  const { path, paths, options } = job;
  const file = new ResultFile(path, paths, NO_OPEN_FILES);
  // If there is nothing to give up, the pages that are current need not be read again.
  const overwrite = job.overwrite && !!(await file.exclusively(() => inspect(paths, basename(path)))).conflict;
  const reuse = options.cache && !overwrite ? 'sameSettings' : undefined;
  const writer = await MergingWriter.open(file, { ...job, overwrite, reuse });
  const outcome = await parseInto(writer, parser, job);

  const map = await file.current();
  const { tally, kept } = writer.report(map);
  const older = map.pages.filter(({ sourceHash }) => sourceHash !== writer.sourceHash).map(({ number }) => number);
  const keptIds = kept.map(({ regionId }) => regionId).join(', ');
  const unread = file.record?.partial?.unread;
  const { notices } = outcome;
  if (unread) notices.push(`${paths.markdown} is partial. Pages that are not read yet: ${unread}.`);
  if (older.length > 0)
    notices.push(`${paths.markdown} keeps pages from an earlier version of its source: ${formatPages(older)}.`);
  if (keptIds) notices.push(`${paths.markdown} keeps your edits in ${keptIds}; --overwrite replaces them.`);
  return converted(outcome, tally);
}

function converted({ isWritten, stoppedBy, reused, failures, notices }: Outcome, tally: Tally): Converted {
  tally.failures = stoppedBy instanceof ModelLack ? [...failures, stoppedBy.message] : failures;
  tally.notices = [...new Set([...tally.notices, ...notices])];
  if (!isWritten) return { state: 'unchanged', tally, resumed: 0 };
  return { state: hasCode(stoppedBy, 'cancelled') ? 'cancelled' : 'written', tally, resumed: reused };
}
