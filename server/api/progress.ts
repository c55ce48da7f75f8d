import type { Block } from '../core/block';
import { english, type Translate } from './labels';

/** `done` and `total` count bytes for `download`, tiles for `vision` (with fractions), and tokens for `decode`. */
export type Step =
  | { stage: 'download'; done: number; total: number }
  | { stage: 'vision'; done: number; total: number }
  /** The model sends `finished` whenever it has found or closed another region. The pipeline does not pass it on. */
  | { stage: 'decode'; done: number; finished?: Block[] }
  | { stage: 'queued' | 'lock' | 'build' | 'selfTest' | 'load' | 'render' | 'analysis' | 'prefill' | 'server' };

export interface Progress {
  step: Step;
  /** The page's number, and its index from 0 among the `count` pages of this job. */
  page?: { number: number; index: number; count: number };
}

/** Long work reports to a monitor, and stops on its signal. The signal's reason is the error that is thrown. */
export interface Monitor {
  signal: AbortSignal;
  report: (step: Step) => void;
}

/** This serves work that no one follows or cancels. */
export const UNMONITORED: Monitor = { signal: new AbortController().signal, report: () => {} };

const MEGABYTE = 1e6;
// These are the vision encoder's rough share of a page's time, and a typical page's length. They only move a progress bar.
const VISION_SHARE = 0.7;
const TYPICAL_TOKENS = 700;

/** Estimates how much of a job is done, on 0..1. */
export function shareDone({ step, page }: Progress): number {
  if (!page) return 0;
  const inVision = step.stage === 'vision' ? (VISION_SHARE * step.done) / step.total : 0;
  const inPrefill = step.stage === 'prefill' ? VISION_SHARE : 0;
  const inDecode = step.stage === 'decode' ? 1 - (1 - VISION_SHARE) * Math.exp(-step.done / TYPICAL_TOKENS) : 0;
  return (page.index + inVision + inPrefill + inDecode) / page.count;
}

export function describeProgress({ step, page }: Progress, t: Translate = english): string {
  const doing = describeStep(step, t);
  if (!page) return doing;
  return page.count > 1
    ? t('Page {0} ({1} of {2}): {3}', page.number, page.index + 1, page.count, doing)
    : t('Page {0}: {1}', page.number, doing);
}

function describeStep(step: Step, t: Translate): string {
  switch (step.stage) {
    case 'queued':
      return t('Waiting for another file');
    case 'lock':
      return t('Waiting for another download of the model');
    case 'download':
      return t(
        'Downloading the model, {0} of {1} MB',
        Math.floor(step.done / MEGABYTE),
        Math.floor(step.total / MEGABYTE),
      );
    case 'build':
      return t('Preparing the model for its first use');
    case 'selfTest':
      return t('Testing the model on a built-in sample');
    case 'load':
      return t('Loading the model');
    case 'render':
      return t('rendering');
    case 'analysis':
      return t('reading its lines');
    case 'vision':
      return t('looking at tile {0} of {1}', Math.floor(step.done) + 1, step.total);
    case 'server':
      return t('waiting for the server');
    case 'prefill':
      return t('reading');
    case 'decode':
      return t('reading, {0} tokens', step.done);
  }
}
