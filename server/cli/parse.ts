import { coreCount } from '../util/cores';
import { Failure } from '../util/failure';
import type { PlannedFile } from '../api/plan';
import { isFolder, planBatch } from '../pipeline/batch';
import { convert, print, type Converted } from './convert';
import type { ModelFault } from '../pipeline/modelLack';
import { locateResult, type LocatedResult } from '../results/moved/locateResult';
import { chooseOutputPaths } from '../results/outputPaths';
import type { Chunk } from '../results/commit';
import { filesInFlight, Pipeline, type Job } from '../pipeline/pipeline';
import { MAX_RENDERERS, PAGES_A_RENDERER } from '../pipeline/renderers';
import { pathsOf } from './inputs';
import type { ParseCall } from './parseArguments';
import { counted, Report } from './report';
import type { Terminal } from './terminal';

// A file that has not been opened yet is taken to have this many pages.
const PAGES_A_FILE = 3;

/** Returns whether every input was parsed. */
export async function runParse(call: ParseCall, terminal: Terminal, signal: AbortSignal): Promise<boolean> {
  const { out, format, overwrite, options } = call;
  if (out === undefined && (call.inputs.length > 1 || (await isFolder(call.inputs[0]))))
    throw new Failure('usage', 'a folder or several files need --out DIR');
  if (out === undefined && options.csv) throw new Failure('usage', '--csv writes files, and so needs --out DIR');
  const inputs = await pathsOf(call.inputs, terminal, signal);

  const pipelines: Pipeline[] = [];
  const startPipeline = (): Pipeline => {
    const pipeline = new Pipeline(__dirname, { log: () => {}, warn: (text) => terminal.say(`pagefork: ${text}`) });
    pipelines.push(pipeline);
    return pipeline;
  };
  const planned = out === undefined ? [] : await planBatch(inputs, out);
  for (const { path, skipped, problem } of planned) if (skipped) terminal.say(`Skipped ${path}: ${problem}`);
  const waiting = planned.filter(({ skipped }) => !skipped);
  const report = new Report(terminal, out === undefined ? 1 : waiting.length);
  const modelFault: ModelFault = {};

  async function convertOne(pipeline: Pipeline, item: PlannedFile, onProgress: Job['onProgress']): Promise<Converted> {
    const { path, folder, stemIsShared, problem } = item;
    if (problem) throw new Failure('input', problem);
    // A result that was put aside under another name is never replaced whole.
    const { paths, notice }: LocatedResult =
      overwrite && !options.pages
        ? { paths: await chooseOutputPaths(path, folder, stemIsShared, overwrite) }
        : await locateResult(path, folder, { stemIsShared, onlyEdited: true });
    if (notice) terminal.say(`pagefork: ${notice}`);
    const job = { path, options, signal, onProgress, paths, overwrite, modelFault, withRaw: format === 'raw' };
    const converted = await convert(pipeline, job);
    const { state, resumed } = converted;
    if (state === 'unchanged') terminal.say(`Skipped ${path}: it is unchanged since ${paths.markdown} was written`);
    else terminal.say(`Wrote ${paths.markdown}${resumed > 0 ? `, resumed after ${counted(resumed, 'page')}` : ''}`);
    return converted;
  }

  /** Gives a pipeline for each file that is to be at work at once. */
  function startLanes(): Pipeline[] {
    const pagesToCome = (): number => PAGES_A_FILE * waiting.length;
    const cores = options.threads || coreCount();
    const count = Math.min(cores, MAX_RENDERERS, Math.floor(pagesToCome() / PAGES_A_RENDERER));
    // With no model to share, each lane can have a pipeline of its own, and then scans are read side by side too.
    if (options.effort === 'fast' && count > 1)
      return Array.from({ length: count }, () => Object.assign(startPipeline(), { mostRenderers: 1 }));
    const shared = Object.assign(startPipeline(), { pagesToCome });
    return Array<Pipeline>(options.effort === 'fast' ? 1 : filesInFlight(options)).fill(shared);
  }

  /** Takes files until none is left, or a fault stops them all. */
  async function convertAll(pipeline: Pipeline): Promise<void> {
    try {
      for (let item: PlannedFile | undefined; (item = waiting.shift()); signal.throwIfAborted())
        await report.attempt(item.path, (onProgress) => convertOne(pipeline, item, onProgress));
    } finally {
      waiting.length = 0;
    }
  }

  try {
    if (out === undefined) {
      const job = { path: inputs[0], options, signal, withRaw: format === 'raw' };
      const write = (chunk: Chunk): Promise<void> => writeOut(chunk, format, terminal);
      await report.attempt(job.path, (onProgress) => print(startPipeline(), { ...job, onProgress }, write));
    } else {
      for (const lane of await Promise.allSettled(startLanes().map(convertAll)))
        if (lane.status === 'rejected') throw lane.reason;
    }
  } finally {
    for (const pipeline of pipelines) pipeline.close();
    report.summarise();
  }
  return !report.hasFailures;
}

/** It waits until the text is taken, so that a slow reader holds up the parse and no text piles up. */
function writeOut(chunk: Chunk, format: ParseCall['format'], terminal: Terminal): Promise<void> {
  const text = { md: chunk.markdown, json: chunk.record, raw: chunk.raw ?? '' }[format];
  terminal.clear();
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}
