import { join } from 'node:path';
import { Child } from './child';
import type { InputService } from './inputProcess';
import type { ModelService } from './modelProcess';

const RENDER_SILENCE_MS = 120_000;
const MODEL_SILENCE_MS = 600_000;

export type Log = (text: string) => void;

/** `scripts` is the folder of the built child processes. */
export function inputChild(scripts: string, log: Log): Child<InputService> {
  return new Child({
    script: join(scripts, 'inputProcess.js'),
    role: 'the renderer',
    silenceMs: RENDER_SILENCE_MS,
    log,
  });
}

export function modelChild(scripts: string, log: Log): Child<ModelService> {
  return new Child({
    script: join(scripts, 'modelProcess.js'),
    role: 'the model process',
    silenceMs: MODEL_SILENCE_MS,
    log,
  });
}
