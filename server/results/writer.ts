// The interface between the driver (pipeline/driver.ts) and whatever keeps the pages that it reads.
import type { ParseOptions } from '../api/options';
import type { Origin, PageResult } from '../core/pageResult';
import type { OutputPaths } from './outputPaths';

/** How a job stands at a commit. It is `incomplete` if some pages need a model that can't be had. */
export type JobState = 'running' | 'finished' | 'cancelled' | 'incomplete' | 'failed';

/** A commit costs time in proportion to the whole document, so quick pages are committed in groups. */
export interface Pace {
  /** The time from the start of the job to its first commit. */
  firstGapMs: number;
  leastGapMs: number;
  /** The gap after a commit is at least this many times as long as that commit took. */
  gapOverCost: number;
}

/** A policy for putting pages into a result. One writer serves one job. */
export interface ResultWriter {
  readonly pace: Pace;
  /** The files that it writes. Without them no figures are cut out, since nothing could link to those. */
  readonly paths?: OutputPaths;
  /** Is called once the source is open, and returns those of the wanted pages that have to be read. */
  begin(wanted: number[], source: Origin & { pageCount: number }): number[];
  /** Tells what to do about a page that failed, if storing it would wipe out an earlier reading: to skip it, or to stop the job. */
  protects?(page: number): 'skip' | 'stop' | undefined;
  append(result: PageResult): Promise<void> | void;
  /** Makes the appended pages visible, and returns whether it wrote any. `pending` are the pages that are yet to be read. */
  commit(state: JobState, pending: number[]): Promise<boolean> | boolean;
}

/** What a writer of files must know about its job. */
export interface WriteRequest {
  /** The path of the source. */
  path: string;
  options: ParseOptions;
  /** Gives up the user's edits. If the options choose pages, it gives up only the edits of those. */
  overwrite?: boolean;
  /** Writes the model's raw text too. */
  withRaw?: boolean;
  /** The source's path relative to the record, for a result that is to lead back to a source in another folder. */
  sourcePath?: string;
}
