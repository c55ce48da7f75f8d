import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { cancelled, causeOf, Failure, hasCode } from '../api/failure';
import { ModelLack } from './modelLack';
import { isCurrent, type Origin } from '../core/pageResult';
import { withClaim, type Confirm } from '../results/claim';
import { inspect, type Inspection } from '../results/conflicts';
import { cannotWrite, makeWritable } from '../results/folder';
import { Journal } from '../results/journal';
import { readPending } from '../results/pending';
import { figurePath, type OutputPaths } from '../results/outputPaths';
import { publish } from '../results/publish';
import type { Tally } from '../results/tally';
import type { Ending } from '../results/serializer';
import { inTurn } from '../results/turn';
import type { Job, Pipeline } from './pipeline';
import type { PageResult } from '../core/pageResult';

// Renewing the outputs costs time in step with the whole document, so quick pages are shown in groups.
const RENEWALS = { leastGapMs: 2000, gapOverCost: 25 };

export interface Conversion extends Omit<Job, 'figurePath' | 'plan'> {
  paths: OutputPaths;
  overwrite: boolean;
  withRaw?: boolean;
}

export interface Converted {
  /** When `cancelled`, the outputs hold the pages that were finished. */
  state: 'written' | 'unchanged' | 'cancelled';
  tally: Tally;
  /** The pages that an unfinished run had read. */
  resumed: number;
}

/**
 * Parses a whole file into its outputs, and reads no page that an earlier run has. Each page is saved as it is finished.
 * The outputs grow meanwhile, unless that would lose part of an earlier result: it then stays until the last page is read,
 * and a cancel throws.
 */
export async function convert(pipeline: Pipeline, job: Conversion): Promise<Converted> {
  const { paths, signal, onProgress } = job;
  await makeWritable(paths).catch(cannotWrite(paths));
  return withClaim(paths, { signal, report: (step) => onProgress({ step }) }, async (confirm) => {
    const earlier = await inTurn(paths, () => inspect(paths, basename(job.path))).catch(cannotWrite(paths));
    return new Converter(job, earlier, confirm).run(pipeline);
  });
}

class Converter {
  readonly #job: Conversion;
  readonly #earlier: Inspection;
  readonly #confirm: Confirm;
  readonly #journal: Journal;
  #origin: Origin = { hash: '', settings: [] };
  #pageCount = 0;
  #wanted: number[] = [];
  /** The wanted pages that the journal has. */
  readonly #saved = new Set<number>();
  readonly #failures: string[] = [];

  constructor(job: Conversion, earlier: Inspection, confirm: Confirm) {
    this.#job = job;
    this.#earlier = earlier;
    this.#confirm = confirm;
    this.#journal = new Journal(job.paths);
  }

  async run(pipeline: Pipeline): Promise<Converted> {
    const { paths, options } = this.#job;
    // Before the work, and not only after it.
    this.#refuseEdited(this.#earlier);
    if (!options.cache) await this.#journal.discard().catch(cannotWrite(paths));
    const found = await this.#journal.list();
    const maySkip = options.cache && (await readPending(paths)).length === 0;

    let [isUnchanged, resumed] = [false, 0];
    const plan: Job['plan'] = (pages, origin) => {
      [this.#wanted, this.#origin, this.#pageCount] = [pages, origin, origin.pageCount];
      for (const number of pages)
        if (found.has(number) && isCurrent(found.get(number)!, origin)) this.#saved.add(number);
      resumed = this.#saved.size;
      isUnchanged = maySkip && resumed === 0 && this.#isAllThere();
      return isUnchanged ? [] : this.#unread();
    };
    const withFigures = options.figures === 'files' ? (id: string): string => figurePath(paths, id) : undefined;
    try {
      await this.#save(pipeline.parse({ ...this.#job, plan, figurePath: withFigures }));
    } catch (error) {
      return { ...(await this.#endShort(error)), resumed };
    }

    const tally = isUnchanged
      ? this.#earlier.summary!.tally
      : this.#hasSoundPage() && (await this.#publish((earlier) => this.#refuseEdited(earlier)));
    await this.#confirm();
    await this.#journal.discard().catch(cannotWrite(paths));
    if (!tally) throw new Failure('input', this.#failures[0]);
    return { state: isUnchanged ? 'unchanged' : 'written', tally, resumed };
  }

  async #save(results: AsyncIterable<PageResult>): Promise<void> {
    let nextRenewal = performance.now() + RENEWALS.leastGapMs;
    for await (const result of results) {
      const { number, failure } = result.page;
      if (failure) this.#noteFailure(number, failure);
      await this.#confirm();
      await this.#journal.add(result).catch(cannotWrite(this.#job.paths));
      this.#saved.add(number);

      const start = performance.now();
      if (start < nextRenewal || this.#saved.size === this.#wanted.length) continue;
      await this.#publishPart('unread');
      const end = performance.now();
      nextRenewal = end + Math.max(RENEWALS.leastGapMs, RENEWALS.gapOverCost * (end - start));
    }
  }

  /** After a cancel, or for want of the model, what was read is written. The journal stays, so the next run reads only the rest. */
  async #endShort(error: unknown): Promise<Omit<Converted, 'resumed'>> {
    const isCancelled = hasCode(error, 'cancelled');
    if (!isCancelled && !(error instanceof ModelLack)) throw error;
    const tally = await this.#publishPart(isCancelled ? 'cancelled' : 'unread');
    if (!tally) throw error;
    if (!isCancelled) tally.failures.push(causeOf(error));
    return { state: isCancelled ? 'cancelled' : 'written', tally };
  }

  /** A page that fails now must not wipe out an earlier reading of it. */
  #noteFailure(number: number, cause: string): void {
    const failure = `page ${number}: ${cause}`;
    if (!this.#job.overwrite && this.#earlier.summary?.pages.some((page) => page.number === number && page.hasText))
      throw new Failure('input', `${failure}; the earlier result is kept`);
    this.#failures.push(failure);
  }

  /** Undefined where nothing was written. The journal has the pages all the same, and the last write reports any fault. */
  async #publishPart(note: Ending['note']): Promise<Tally | undefined> {
    if (!this.#hasSoundPage() || !this.#covers(this.#earlier)) return undefined;
    const approve = (earlier: Inspection): void => {
      this.#refuseEdited(earlier);
      if (!this.#covers(earlier)) throw cancelled();
    };
    return this.#publish(approve, note).catch(() => undefined);
  }

  #publish(approve: (earlier: Inspection) => void, note: Ending['note'] = 'unread'): Promise<Tally> {
    const results = this.#journal.replay(this.#wanted.filter((number) => this.#saved.has(number)));
    const approveAsOwner = (earlier: Inspection): Promise<void> => this.#confirm().then(() => approve(earlier));
    const { summary } = this.#earlier;
    const sourcePath = summary?.source === basename(this.#job.path) ? summary.sourcePath : undefined;
    return publish({ ...this.#job, sourcePath }, results, approveAsOwner, { pageCount: this.#pageCount, note }).catch(
      cannotWrite(this.#job.paths),
    );
  }

  #refuseEdited({ conflict }: Inspection): void {
    if (conflict && !this.#job.overwrite) throw conflict;
  }

  /** Whether the saved pages hold all that the outputs do. */
  #covers({ summary, conflict }: Inspection): boolean {
    if (!existsSync(this.#job.paths.markdown)) return true;
    const read = summary?.pages.filter(({ failure }) => !failure) ?? [];
    return !conflict && read.every((page) => isCurrent(page, this.#origin) && this.#saved.has(page.number));
  }

  /** Whether the outputs are already what this job would write. */
  #isAllThere(): boolean {
    const [{ summary, conflict }, { paths, withRaw }] = [this.#earlier, this.#job];
    if (!summary || conflict || summary.pages.length !== this.#wanted.length) return false;
    const assets = Object.keys(summary.checksums.figures).map((name) => join(paths.assets, name));
    return (
      summary.pages.every((page, at) => page.number === this.#wanted[at] && isCurrent(page, this.#origin)) &&
      [paths.markdown, ...(withRaw ? [paths.raw] : []), ...assets].every((path) => existsSync(path))
    );
  }

  #unread(): number[] {
    return this.#wanted.filter((number) => !this.#saved.has(number));
  }

  #hasSoundPage(): boolean {
    return this.#saved.size > this.#failures.length;
  }
}
