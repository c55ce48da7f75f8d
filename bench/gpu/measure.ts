// The child process of run.ts: one model on one device.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../../server/util/collections';
import type { ModelOptions } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { familyOf } from '../../server/models/families';
import type { LoadedModel } from '../../server/models/family';
import { timePass, timePrefill } from '../../server/models/loading/passCosts';
import { GRANITE } from '../../server/models/store/catalogue';
import { filesInFolder } from '../../server/models/store/checkpointFiles';
import { backendOn } from '../backendOn';
import { asChild } from '../families/child';
import { scriptedChoices, type Choice } from './scripted';

const CONTEXT_ROWS = 1024;
const PASS_ROWS = [1, 2, 4, 8, 16, 32, 64, 128, 256];
/** The median is taken, which leaves out the first try, in which a GPU compiles its shaders. */
const TRIES = 3;

export interface Job extends Pick<ModelOptions, 'precision' | 'device'> {
  folder: string;
  task: 'outputs' | 'times';
}

export interface Outputs {
  kernels: string;
  features: Float32Array;
  choices: Choice[];
}

/** Seconds, by the name of what was timed. */
export type Times = Record<string, number>;

async function timesOf(model: LoadedModel): Promise<Times> {
  const { target } = model;
  const timed = async (run: () => Promise<number>): Promise<number> => {
    const seconds: number[] = [];
    while (seconds.length < TRIES) seconds.push(await run());
    return median(seconds);
  };
  const context = Math.min(CONTEXT_ROWS, target.maxPositions - Math.max(...PASS_ROWS));
  const times: Times = {
    'A tile': (await model.trial()).tile,
    [`A prefill of ${context}`]: await timed(() => timePrefill(target, context)),
  };
  for (const rows of PASS_ROWS) times[`A pass of ${rows}`] = await timed(() => timePass(target, context, rows));
  return times;
}

async function measure({ folder, task, ...options }: Job): Promise<Outputs | Times> {
  // The default model has no config, which `filesInFolder` asks for.
  const paths = existsSync(join(folder, 'config.json'))
    ? await filesInFolder(folder)
    : Object.fromEntries(GRANITE.files.map(({ name }) => [name, join(folder, name)]));
  const model = await familyOf(folder).open(await backendOn({ ...options, threads: 0 }), paths, UNMONITORED.report);
  if (task === 'times') return timesOf(model);
  const { features } = await model.trial();
  return { kernels: model.kernels.decoder.name, features, choices: await scriptedChoices(model.target) };
}

asChild(measure);
