import { describeProgress, type Progress } from '../document/progress';

export const FIRST_USE_STAGES = ['download', 'lock', 'build'];

const REDRAW_MS = 100;
const DOWNLOAD_LINES = 10;

/** Messages and progress, on standard error. A terminal gets one changing line; a log gets only the slow first-use steps. */
export class Terminal {
  #shown = { milestone: '', at: 0 };

  say(message: string): void {
    this.clear();
    process.stderr.write(`${printable(message)}\n`);
  }

  progress(progress: Progress, subject?: string): void {
    const { step } = progress;
    const milestone =
      step.stage === 'download' ? `download ${Math.floor((DOWNLOAD_LINES * step.done) / step.total)}` : step.stage;
    const isNew = milestone !== this.#shown.milestone;
    if (!isNew && performance.now() - this.#shown.at < REDRAW_MS) return;
    this.#shown = { milestone, at: performance.now() };
    if (process.stderr.isTTY) {
      const line = describeProgress(progress) + (subject ? ` - ${subject}` : '');
      this.clear();
      process.stderr.write(printable(line).slice(0, (process.stderr.columns || 80) - 1));
    } else if (isNew && FIRST_USE_STAGES.includes(step.stage)) {
      this.say(describeProgress(progress));
    }
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}

/** A file's name may hold line breaks or terminal commands. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '?');
}
