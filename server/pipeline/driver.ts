// The one loop that takes pages from the pipeline to a result, for the command line, the editor and agents.
import { Failure, hasCode } from '../util/failure';
import type { Page } from '../core/page';
import type { PageResult } from '../core/pageResult';
import { figureLinker } from '../results/outputPaths';
import type { JobState, ResultWriter } from '../results/writer';
import { ModelLack } from './modelLack';
import type { Job, Pipeline } from './pipeline';

export type Parser = Pick<Pipeline, 'parse'>;

export interface DrivenJob extends Omit<Job, 'figurePath'> {
  /** Is called for each finished page, before that is committed. */
  onPage?: (page: Page) => void;
  onCommit?: () => void;
}

export interface Outcome {
  isWritten: boolean;
  /** The cancel or the ModelLack that ended the job early, after some pages were written. */
  stoppedBy?: Failure;
  /** How many of the wanted pages an earlier job had read. */
  reused: number;
  /** One line for each page that could not be read. */
  failures: string[];
  /** What the user should know about the set-up. */
  notices: string[];
}

/** Reads the pages that the writer lacks, and commits them as they come. It throws if it had pages to read and wrote none. */
export function parseInto(writer: ResultWriter, parser: Parser, job: DrivenJob): Promise<Outcome> {
  return new Driver(writer, job).run(parser);
}

class Driver {
  readonly #writer: ResultWriter;
  readonly #job: DrivenJob;
  readonly #outcome: Outcome = { isWritten: false, reused: 0, failures: [], notices: [] };
  #pending = new Set<number>();
  /** The time, by `performance.now()`, before which no commit is made while the job runs. */
  #nextCommitMs: number;
  /** Ends the gap between two commits if no page does, since the next page may take minutes. */
  #timer: NodeJS.Timeout | undefined;
  #timedCommit: Promise<void> | undefined;

  constructor(writer: ResultWriter, job: DrivenJob) {
    this.#writer = writer;
    this.#job = job;
    this.#nextCommitMs = performance.now() + writer.pace.firstGapMs;
  }

  async run(parser: Parser): Promise<Outcome> {
    const outcome = this.#outcome;
    try {
      await this.#takeAll(parser).finally(() => this.#stopTimer());
    } catch (error) {
      const state = stateAfter(error);
      await this.#commit(state);
      if (state === 'failed' || !outcome.isWritten) throw error;
      outcome.stoppedBy = error as Failure;
    }
    if (!outcome.stoppedBy) await this.#commit('finished');
    if (!outcome.isWritten && outcome.failures.length > 0) throw new Failure('input', outcome.failures[0]);
    if (outcome.isWritten) this.#notice(this.#writer.paths?.notice);
    return outcome;
  }

  async #takeAll(parser: Parser): Promise<void> {
    const { paths } = this.#writer;
    const figurePath = paths && figureLinker(paths, this.#job.options);
    for await (const result of parser.parse({ ...this.#job, plan: this.#plan, figurePath })) {
      await this.#stopTimer();
      await this.#take(result);
      if (this.#pending.size > 0) await this.#commitWhenDue();
    }
  }

  readonly #plan: Job['plan'] = (wanted, source) => {
    const lacking = this.#writer.begin(wanted, source);
    this.#outcome.reused = wanted.length - lacking.length;
    this.#pending = new Set(this.#job.plan?.(lacking, source) ?? lacking);
    return [...this.#pending];
  };

  async #take(result: PageResult): Promise<void> {
    const { page, notice } = result;
    this.#pending.delete(page.number);
    this.#notice(notice);
    if (page.failure) {
      const protection = this.#writer.protects?.(page.number);
      const failure = `page ${page.number}: ${page.failure}${protection ? '; the earlier result is kept' : ''}`;
      if (protection === 'stop') throw new Failure('input', failure);
      this.#outcome.failures.push(failure);
      if (protection === 'skip') return;
    }
    await this.#writer.append(result);
    this.#job.onPage?.(page);
  }

  async #commitWhenDue(): Promise<void> {
    const waitMs = this.#nextCommitMs - performance.now();
    if (waitMs <= 0) return this.#commit('running');
    this.#timer = setTimeout(() => {
      this.#timedCommit = this.#commit('running');
      this.#timedCommit.catch(() => {});
    }, waitMs);
  }

  /** Waits for a commit that the timer has started, and throws its fault. */
  async #stopTimer(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#timedCommit;
  }

  async #commit(state: JobState): Promise<void> {
    const { leastGapMs, gapOverCost } = this.#writer.pace;
    const start = performance.now();
    const hasWritten = await this.#writer.commit(state, [...this.#pending]);
    const end = performance.now();
    this.#nextCommitMs = end + Math.max(hasWritten ? leastGapMs : 0, gapOverCost * (end - start));
    this.#outcome.isWritten ||= hasWritten;
    if (hasWritten) this.#job.onCommit?.();
  }

  #notice(notice: string | undefined): void {
    const { notices } = this.#outcome;
    if (notice && !notices.includes(notice)) notices.push(notice);
  }
}

function stateAfter(error: unknown): JobState {
  if (hasCode(error, 'cancelled')) return 'cancelled';
  return error instanceof ModelLack ? 'incomplete' : 'failed';
}
