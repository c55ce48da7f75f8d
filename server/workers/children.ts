import { join } from 'node:path';
import { Child, type ChildSettings } from './child';
import type { InputService } from './inputProcess';
import type { ModelService } from './modelProcess';

const RENDER_SILENCE_MS = 120_000;
const MODEL_SILENCE_MS = 600_000;
/** The model's time goes to its kernels, so each half of V8's young generation can have 2 MB and not 16. */
const LEAN_HEAP = ['--max-semi-space-size=2', '--expose-gc'];

export type Launching = Pick<ChildSettings, 'log' | 'yields' | 'onCrash'> & {
  /** Receives warnings that the user should see even without the log. By default they go to the log. */
  warn?: (text: string) => void;
};

/** `scripts` is the folder of the built child processes. */
export function inputChild(scripts: string, launching: Launching): Child<InputService> {
  const script = join(scripts, 'inputProcess.js');
  return new Child({ ...launching, script, role: 'the renderer', silenceMs: RENDER_SILENCE_MS });
}

export function modelChild(scripts: string, launching: Launching): Child<ModelService> {
  const script = join(scripts, 'modelProcess.js');
  const role = 'the model process';
  return new Child({
    ...launching,
    script,
    role,
    silenceMs: MODEL_SILENCE_MS,
    isConcurrent: true,
    execArgv: LEAN_HEAP,
  });
}
