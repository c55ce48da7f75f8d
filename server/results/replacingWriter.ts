import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isCurrent, type Origin, type PageResult, type Provenance } from '../core/pageResult';
import { commit, withResultLock } from './commit';
import { inspect, type Inspection } from './conflicts';
import { cannotWrite, WriteFailure } from './folder';
import type { Journal } from './journal';
import type { OutputPaths } from './outputPaths';
import { Serializer } from './serializer';
import { Tally } from './tally';
import type { JobState, Pace, ResultWriter, WriteRequest } from './writer';

/**
 * Replaces a result whole, and refuses one that holds the user's work. The pages wait in the journal and are streamed from
 * there, so that memory does not grow with the document, and the next job can go on where this one stopped.
 *
 * The outputs grow while the job runs, unless that would lose part of the earlier result, which then stays until the end.
 */
export class ReplacingWriter implements ResultWriter {
  readonly pace: Pace = { firstGapMs: 2000, leastGapMs: 2000, gapOverCost: 25 };
  readonly paths: OutputPaths;
  /** Describes the result as it was last written or found. */
  tally = new Tally();
  readonly #request: WriteRequest;
  readonly #journal: Journal;
  #earlier: Inspection = {};
  /** The pages that an unfinished job has left in the journal. */
  #resumable = new Map<number, Provenance>();
  #source: Origin & { pageCount: number } = { hash: '', settings: [], pageCount: 0 };
  #wanted: number[] = [];
  /** The wanted pages that the journal has. */
  #journaled = new Set<number>();
  #hasSoundPage = false;

  private constructor(paths: OutputPaths, journal: Journal, request: WriteRequest) {
    this.paths = paths;
    this.#journal = journal;
    this.#request = request;
  }

  static async open(paths: OutputPaths, journal: Journal, request: WriteRequest): Promise<ReplacingWriter> {
    const writer = new ReplacingWriter(paths, journal, request);
    await writer.#load().catch(cannotWrite(paths.markdown));
    return writer;
  }

  begin(wanted: number[], source: Origin & { pageCount: number }): number[] {
    this.#wanted = wanted;
    this.#source = source;
    this.#journaled = new Set(wanted.filter((number) => isCurrent(this.#resumable.get(number), source)));
    this.#hasSoundPage = this.#journaled.size > 0;
    if (this.#request.options.cache && !this.#hasSoundPage && this.#isUpToDate()) return [];
    return wanted.filter((number) => !this.#journaled.has(number));
  }

  protects(number: number): 'stop' | undefined {
    const hadText = this.#earlier.summary?.pages.some((page) => page.number === number && page.hasText);
    return hadText && !this.#request.overwrite ? 'stop' : undefined;
  }

  async append(result: PageResult): Promise<void> {
    await this.#journal.append(result).catch(cannotWrite(this.paths.markdown));
    this.#journaled.add(result.page.number);
    this.#hasSoundPage ||= !result.page.failure;
  }

  async commit(state: JobState): Promise<boolean> {
    this.#journal.assertHeld();
    if (state === 'finished') {
      if (this.#hasSoundPage) await this.#write(state).catch(cannotWrite(this.paths.markdown));
      await this.#journal.discard().catch(cannotWrite(this.paths.markdown));
      return this.#hasSoundPage;
    }
    if (state === 'failed' || !this.#hasSoundPage || !this.#covers(this.#earlier)) return false;
    // The journal has the pages whatever goes wrong here, and the last commit reports any fault that remains.
    return this.#write(state).catch(() => false);
  }

  async #load(): Promise<void> {
    this.#earlier = await withResultLock(this.paths, () => this.#inspect());
    this.tally = this.#earlier.summary?.tally ?? this.tally;
    if (!this.#request.options.cache) await this.#journal.discard();
    this.#resumable = await this.#journal.list();
  }

  async #write(state: JobState): Promise<boolean> {
    const { path, options, withRaw } = this.#request;
    const { summary } = this.#earlier;
    const sourcePath = summary?.source === basename(path) ? summary.sourcePath : undefined;
    const numbers = this.#wanted.filter((number) => this.#journaled.has(number));
    const note = state === 'cancelled' ? 'cancelled' : 'unread';
    // The user or another writer may have changed the result since the job began.
    const approve = async (): Promise<void> => {
      const inspection = await this.#inspect();
      this.#journal.assertHeld();
      if (state !== 'finished' && !this.#covers(inspection)) throw new WriteFailure('the result has more pages');
    };
    return withResultLock(this.paths, async () => {
      const serializer = new Serializer(path, options, withRaw, sourcePath);
      const chunks = serializer.all(this.#journal.replay(numbers), this.#source.pageCount, note);
      await commit(this.paths, chunks, { replacesAll: true, approve });
      this.tally = serializer.tally;
      return true;
    });
  }

  /** Throws the conflict, if there is one that the job may not overwrite. */
  async #inspect(): Promise<Inspection> {
    const inspection = await inspect(this.paths, basename(this.#request.path));
    if (inspection.conflict && !this.#request.overwrite) throw inspection.conflict;
    return inspection;
  }

  /** Whether the journal holds all that the outputs do, so that a partial result may replace them. */
  #covers({ summary, conflict }: Inspection): boolean {
    if (!existsSync(this.paths.markdown)) return true;
    const read = summary?.pages.filter(({ failure }) => !failure) ?? [];
    return !conflict && read.every((page) => isCurrent(page, this.#source) && this.#journaled.has(page.number));
  }

  /** Whether the outputs are already what this job would write. */
  #isUpToDate(): boolean {
    const { summary, conflict } = this.#earlier;
    if (!summary || conflict || summary.pages.length !== this.#wanted.length) return false;
    const { markdown, raw, assets } = this.paths;
    const files = [markdown, ...Object.keys(summary.checksums.figures).map((name) => join(assets, name))];
    if (this.#request.withRaw) files.push(raw);
    return (
      summary.pages.every((page, at) => page.number === this.#wanted[at] && isCurrent(page, this.#source)) &&
      files.every((file) => existsSync(file))
    );
  }
}
