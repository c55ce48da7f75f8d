import type { ParseResult } from '../api/protocol';
import { parseInto, type DrivenJob, type Parser } from '../pipeline/driver';
import { ModelLack } from '../pipeline/modelLack';
import { MergingWriter } from '../results/mergingWriter';
import type { ResultFile } from '../results/resultFile';
import type { WriteRequest } from '../results/writer';

export interface Update extends DrivenJob, WriteRequest {
  /** Skips the pages that the result already has from this source. */
  resume?: boolean;
}

/** Parses pages into a result for the editor or an agent. The finished pages are kept, whatever ends the job. */
export async function updateResult(file: ResultFile, parser: Parser, job: Update): Promise<ParseResult> {
  // A batch, like the command line, reads again what was read with other settings, or has lost a file.
  const reuse = job.rank === 'batch' ? 'sameSettings' : 'sameSource';
  const writer = await MergingWriter.open(file, { ...job, reuse: job.resume ? reuse : undefined });
  const { isWritten, stoppedBy, failures, notices } = await parseInto(writer, parser, job);
  if (stoppedBy instanceof ModelLack) throw stoppedBy;
  const { tally, kept } = writer.report(await file.current());
  return {
    markdownPath: file.paths.markdown,
    pages: tally.pages,
    regions: tally.regions,
    flags: tally.flags.length,
    failures,
    notices,
    cancelled: stoppedBy !== undefined,
    unchanged: !isWritten,
    kept,
  };
}
