/** `download` counts bytes, `vision` tiles and `decode` tokens. */
export type Step =
  | { stage: 'download'; done: number; total: number }
  | { stage: 'vision'; done: number; total: number }
  | { stage: 'decode'; done: number }
  | { stage: 'queued' | 'lock' | 'build' | 'load' | 'render' | 'survey' | 'prefill' };

export interface Progress {
  step: Step;
  /** The page's number, and its place from 0 among the `count` pages of this job. */
  page?: { number: number; index: number; count: number };
}

/** How long work is watched and stopped. The signal's reason is the error that is thrown. */
export interface Watch {
  signal: AbortSignal;
  report: (step: Step) => void;
}

const MEGABYTE = 1e6;

export function describeProgress({ step, page }: Progress): string {
  if (!page) return describeStep(step);
  return `Page ${page.number}${page.count > 1 ? ` (${page.index + 1} of ${page.count})` : ''}: ${describeStep(step)}`;
}

function describeStep(step: Step): string {
  switch (step.stage) {
    case 'queued':
      return 'Waiting for an earlier file';
    case 'lock':
      return 'Waiting for another download of the model';
    case 'download':
      return `Downloading the model, ${Math.floor(step.done / MEGABYTE)} of ${Math.floor(step.total / MEGABYTE)} MB`;
    case 'build':
      return 'Preparing the model for its first use';
    case 'load':
      return 'Loading the model';
    case 'render':
      return 'rendering';
    case 'survey':
      return 'reading its lines';
    case 'vision':
      return `looking at tile ${step.done + 1} of ${step.total}`;
    case 'prefill':
      return 'reading';
    case 'decode':
      return `reading, ${step.done} tokens`;
  }
}
