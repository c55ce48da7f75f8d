import { causeOf, Failure, stopsAll } from '../util/failure';
import type { Converted } from './convert';
import { ModelLack } from '../pipeline/modelLack';
import type { Job } from '../pipeline/pipeline';
import { stopwatch } from '../util/stopwatch';
import { FIRST_USE_STAGES, type Terminal } from './terminal';

// A longer time is shown in minutes.
const MOST_SECONDS_SHOWN = 120;
const ADVICE: Partial<Record<Failure['code'], string>> = {
  password: '; give it with --password',
  edited: '; --overwrite replaces it',
};

/** Reports on each file of one call, and sums them up at the end. */
export class Report {
  readonly #terminal: Terminal;
  readonly #count: number;
  readonly #time = stopwatch();
  readonly #totals = { converted: 0, unchanged: 0, failed: 0, pages: 0, flags: 0 };
  readonly #running: string[] = [];

  constructor(terminal: Terminal, count: number) {
    this.#terminal = terminal;
    this.#count = count;
  }

  get hasFailures(): boolean {
    return this.#totals.failed > 0;
  }

  get #finished(): number {
    return this.#totals.converted + this.#totals.unchanged + this.#totals.failed;
  }

  /** A fault of one file is reported, and the rest go on. It throws what would stop every file. */
  async attempt(path: string, work: (onProgress: Job['onProgress']) => Promise<Converted>): Promise<void> {
    this.#running.push(path);
    try {
      const converted = await work((progress) => {
        // Only the oldest file's progress is shown, but any file may be the one that fetches the model.
        if (this.#running[0] === path || FIRST_USE_STAGES.includes(progress.step.stage))
          this.#terminal.progress(progress, { path, finished: this.#finished, count: this.#count });
      });
      this.#tell(path, converted);
    } catch (error) {
      if (stopsAll(error) && !(error instanceof ModelLack)) throw error;
      this.#terminal.say(`pagefork: ${path}: ${causeWithAdvice(error)}`);
      this.#totals.failed++;
    } finally {
      this.#running.splice(this.#running.indexOf(path), 1);
    }
  }

  summarise(): void {
    const { converted, unchanged, failed, pages, flags } = this.#totals;
    const files = Object.entries({ converted, unchanged, failed, unfinished: this.#count - this.#finished })
      .filter(([, count]) => count > 0)
      .map(([state, count]) => `${count} ${state}`);
    this.#terminal.summarise(
      `${counted(this.#count, 'file')}: ${files.join(', ')}. ` +
        `${counted(pages, 'page')} and ${counted(flags, 'flag')} in ${duration(this.#time())}.`,
    );
  }

  #tell(path: string, { state, tally }: Converted): void {
    if (state === 'unchanged') return void this.#totals.unchanged++;
    const { pages, regions, notices, failures, flags } = tally;
    for (const notice of notices) this.#terminal.notify(notice);
    if (regions === 0) this.#terminal.say(`${path}: every page is blank`);
    for (const failure of failures) this.#terminal.say(`pagefork: ${path}: ${failure}`);
    for (const flag of flags) this.#terminal.say(`${path}: ${flag}`);
    if (state === 'written') this.#totals[failures.length > 0 ? 'failed' : 'converted']++;
    this.#totals.pages += pages;
    this.#totals.flags += flags.length;
  }
}

/** Returns an error's cause, and the option that would help. */
export function causeWithAdvice(error: unknown): string {
  return causeOf(error) + ((error instanceof Failure && ADVICE[error.code]) || '');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function duration(seconds: number): string {
  return seconds < MOST_SECONDS_SHOWN ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;
}
