import { describeProgress, shareDone, type Progress } from '../api/progress';

export const FIRST_USE_STAGES = ['download', 'lock', 'build', 'selfTest'];

const REDRAW_MS = 100;
// A log gets this many lines for a download.
const DOWNLOAD_LINES = 10;
const BAR_CELLS = 20;

/** The file whose progress is shown, and how many of the call's `count` files are finished. */
export interface CurrentFile {
  path: string;
  finished: number;
  count: number;
}

/** Shows messages and progress. A terminal gets a bar and a summary; a log gets only the slow first-use steps. */
export class Terminal {
  /** A temporary file that is shown by another name. */
  alias: { path: string; name: string } | undefined;
  readonly #stream: NodeJS.WriteStream;
  #shown = { milestone: '', at: 0 };
  /** Files overlap, and the bar must not step back when another is shown. */
  #share = 0;
  readonly #notices = new Set<string>();

  constructor(stream: NodeJS.WriteStream = process.stderr) {
    this.#stream = stream;
  }

  say(message: string): void {
    this.clear();
    this.#stream.write(`${printable(this.named(message))}\n`);
  }

  readonly named = (text: string): string => (this.alias ? text.replaceAll(this.alias.path, this.alias.name) : text);

  /** Shows a notice once, however many pages or files carry it. */
  notify(notice: string): void {
    if (!this.#notices.has(notice)) this.say(`pagefork: ${notice}`);
    this.#notices.add(notice);
  }

  summarise(message: string): void {
    if (this.#stream.isTTY) this.say(message);
  }

  progress(progress: Progress, current?: CurrentFile): void {
    const { step } = progress;
    const milestone =
      step.stage === 'download' ? `download ${Math.floor((DOWNLOAD_LINES * step.done) / step.total)}` : step.stage;
    const isNew = milestone !== this.#shown.milestone;
    if (!isNew && performance.now() - this.#shown.at < REDRAW_MS) return;
    this.#shown = { milestone, at: performance.now() };
    if (this.#stream.isTTY) {
      // With wrapping off, the terminal cuts the line to its width, which wide letters make hard to count.
      this.#stream.write(`\r\x1b[K\x1b[?7l${printable(this.#line(progress, current))}\x1b[?7h`);
    } else if (isNew && FIRST_USE_STAGES.includes(step.stage)) {
      this.say(describeProgress(progress));
    }
  }

  clear(): void {
    if (this.#stream.isTTY) this.#stream.write('\r\x1b[K');
  }

  #line(progress: Progress, current?: CurrentFile): string {
    const { step } = progress;
    const doing = describeProgress(progress);
    if (step.stage === 'download') return `${bar(step.done / step.total)} ${doing}`;
    if (!current) return doing;
    const { path, finished, count } = current;
    this.#share = Math.max(this.#share, (finished + shareDone(progress)) / count);
    return `${bar(this.#share)} ${count > 1 ? `${finished}/${count} files, ` : ''}${doing} - ${this.named(path)}`;
  }
}

function bar(share: number): string {
  const cells = '#'.repeat(Math.floor(BAR_CELLS * share)).padEnd(BAR_CELLS, '-');
  return `[${cells}] ${String(Math.floor(100 * share)).padStart(3)}%`;
}

/** A file's name may hold line breaks or terminal commands. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '?');
}
