// The program in the GPU bundle. It runs from the bundle's dist/, and its arguments name the models.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { dflashSpec, type DFlashConfig } from '../../kernels/dflashSpec';
import { causeOf } from '../../server/util/failure';
import { differenceOf } from '../../server/models/loading/device';
import { DECODER } from '../../server/models/granite/graphs';
import { drafterShapes } from '../../server/models/hunyuan/drafter';
import { inChild } from '../families/child';
import { FULL_SIZES } from '../families/fullSizes';
import { GRANITE } from '../families/granite';
import { writeSeededModel, writeSeededWeights } from '../families/seededWeights';
import { describeMachine } from '../report';
import type { Job, Outputs, Times } from './measure';
import { compareChoices } from './scripted';

const BUNDLE = join(__dirname, '..');
const SEEDED = { granite: GRANITE, ...FULL_SIZES };
const WAYS = {
  reference: { device: 'cpu', precision: 'f32' },
  cpu: { device: 'cpu', precision: 'auto' },
  gpu: { device: 'gpu', precision: 'auto' },
} as const;
/** With this many bytes of memory, the largest model is built in all three ways at once. */
const MEMORY_FOR_ALL_WAYS = 48e9;
/** Beyond these the GPU is wrong. Features have a relative error, and seeded logits have a spread of about 1. */
const MAX_ERRORS = { features: 0.05, logit: 0.25 };

/** The trained drafter would not fit in the archive, and only its sizes matter here. */
function seedDrafter(): void {
  const folder = join(BUNDLE, 'trained', 'dflash');
  const config = JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8')) as DFlashConfig & {
    intermediate_size: number;
  };
  const path = join(folder, 'model.safetensors');
  if (!existsSync(path)) writeSeededWeights(path, drafterShapes(dflashSpec(config, DECODER), config.intermediate_size));
}

function folderOf(model: string, scratch: string): string {
  const fullSize = Object.entries(SEEDED).find(([name]) => name === model)?.[1];
  if (!fullSize) {
    if (!existsSync(model)) throw new Error(`it is neither a folder nor one of: ${Object.keys(SEEDED).join(', ')}`);
    return resolve(model);
  }
  const folder = join(scratch, 'model');
  writeSeededModel(folder, fullSize, join(BUNDLE, 'tokenizers', `${model}.json`));
  console.log('The weights are seeded.');
  return folder;
}

/** Returns whether it is within the bounds. */
function printDifference({ kernels, features, choices }: Outputs, reference: Outputs): boolean {
  const featureError = differenceOf(
    { features, probabilities: [] },
    { features: reference.features, probabilities: [] },
  ).features;
  const { meanError, maxError, sameToken } = compareChoices(choices, reference.choices);
  console.log(
    `${kernels} against f32: features ${(100 * featureError).toFixed(2)}% off; over ${choices.length} rows of forks and ` +
      `draft trees, the top logit ${meanError.toFixed(4)} off, at most ${maxError.toFixed(4)}, ` +
      `and ${(100 * sameToken).toFixed(1)}% the same token`,
  );
  return featureError <= MAX_ERRORS.features && maxError <= MAX_ERRORS.logit;
}

async function reportModel(model: string, scratch: string): Promise<void> {
  const folder = folderOf(model, scratch);
  const measure = <Result>(task: Job['task'], way: keyof typeof WAYS): Promise<Result> =>
    inChild(join(__dirname, 'measure.js'), { ...WAYS[way], folder, task } satisfies Job, scratch);

  // The GPU goes first, so that a machine without one fails soon.
  const started: Promise<Outputs>[] = [];
  for (const way of ['gpu', 'cpu', 'reference'] as const) {
    started.push(measure('outputs', way));
    if (totalmem() < MEMORY_FOR_ALL_WAYS) await started.at(-1);
  }
  await Promise.allSettled(started);
  const [gpu, cpu, reference] = await Promise.all(started);
  printDifference(cpu, reference);
  const agrees = printDifference(gpu, reference);

  const [onCpu, onGpu] = [await measure<Times>('times', 'cpu'), await measure<Times>('times', 'gpu')];
  const rounded = (value: number): number => Number(value.toPrecision(3));
  const rows = Object.keys(onCpu).map((name) => [
    name,
    {
      'CPU, ms': rounded(1000 * onCpu[name]),
      'GPU, ms': rounded(1000 * onGpu[name]),
      ratio: rounded(onCpu[name] / onGpu[name]),
    },
  ]);
  console.table(Object.fromEntries(rows));
  if (!agrees) throw new Error('the GPU does not agree with the CPU');
}

async function main(models: readonly string[]): Promise<void> {
  console.log(describeMachine());
  seedDrafter();
  for (const model of models) {
    console.log(`\n${model}`);
    const scratch = mkdtempSync(join(tmpdir(), 'pagefork-bench-'));
    try {
      await reportModel(model, scratch);
    } catch (error) {
      console.error(`${model}: ${causeOf(error)}`);
      process.exitCode = 1;
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}

void main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SEEDED));
