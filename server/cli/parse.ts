import { availableParallelism } from 'node:os';
import { usableCores } from '../cores';
import { cancelled, causeOf, Failure, hasCode } from '../document/failure';
import { isFolder, planBatch, type BatchItem } from '../pipeline/batch';
import { convert } from '../pipeline/convert';
import { choosePlace } from '../pipeline/outputs/place';
import { formatRecord } from '../pipeline/outputs/record';
import { Transcript } from '../pipeline/outputs/transcript';
import { PAGES_IN_FLIGHT, Pipeline, type Job } from '../pipeline/pipeline';
import type { ParseCall } from './parseArguments';
import { FIRST_USE_STAGES, type Terminal } from './terminal';

// Files that are parsed side by side at `fast`. Each lane is a process, which takes a second to start.
const MAX_LANES = 4;
const FILES_A_LANE = 8;

const ADVICE: Partial<Record<Failure['code'], string>> = {
  password: '; give it with --password',
  edited: '; --overwrite replaces it',
};

/** Returns whether every input was parsed. */
export async function runParse(call: ParseCall, terminal: Terminal, signal: AbortSignal): Promise<boolean> {
  const { inputs, out, format, overwrite, options } = call;
  if (out === undefined && (inputs.length > 1 || (await isFolder(inputs[0])))) {
    throw new Failure('usage', 'a folder or several files need --out DIR');
  }
  const pipelines: Pipeline[] = [];
  const startPipeline = (): Pipeline =>
    pipelines[
      pipelines.push(new Pipeline(__dirname, { log: () => {}, warn: (text) => terminal.say(`pagefork: ${text}`) })) - 1
    ];
  // Every page that lacks something says so, and it is told once.
  const noticed = new Set<string>();
  // Only the oldest file's progress is shown, but any file may be the one that fetches the model.
  const running: string[] = [];
  let allParsed = true;

  /** A fault of one file is reported, and the rest go on. */
  async function attempt(path: string, work: (job: Job) => Promise<Transcript>): Promise<void> {
    const fail = (cause: string): void => {
      terminal.say(`pagefork: ${path}: ${cause}`);
      allParsed = false;
    };
    running.push(path);
    try {
      const onProgress: Job['onProgress'] = (progress) => {
        if (running[0] === path || FIRST_USE_STAGES.includes(progress.step.stage)) terminal.progress(progress, path);
      };
      const { failures, doubts, notices, regionCount } = await work({ path, options, signal, onProgress });
      for (const notice of notices.filter((text) => !noticed.has(text) && noticed.add(text)))
        terminal.say(`pagefork: ${notice}`);
      if (regionCount === 0) terminal.say(`${path}: every page is blank`);
      for (const failure of failures) fail(failure);
      for (const doubt of doubts) terminal.say(`${path}: ${doubt}`);
    } catch (error) {
      if (hasCode(error, 'cancelled', 'setup', 'usage')) throw error;
      fail(causeOf(error) + (error instanceof Failure ? (ADVICE[error.code] ?? '') : ''));
    } finally {
      running.splice(running.indexOf(path), 1);
    }
  }

  async function print(job: Job): Promise<Transcript> {
    const transcript = new Transcript(job.path);
    for await (const result of startPipeline().parse(job)) {
      const added = transcript.add(result);
      terminal.clear();
      if (format !== 'json') process.stdout.write(added[format]);
    }
    if (format === 'json') process.stdout.write(formatRecord(transcript.record()));
    return transcript;
  }

  /** Takes files from `waiting` until none is left. */
  async function convertAll(pipeline: Pipeline, waiting: BatchItem[]): Promise<void> {
    for (let item = waiting.shift(); item; item = waiting.shift()) {
      const { path, folder, stemIsShared, problem } = item;
      await attempt(path, async (job) => {
        if (problem) throw new Failure('input', problem);
        const place = await choosePlace(path, folder, stemIsShared);
        const result = await convert(pipeline, { ...job, place, overwrite, withRaw: format === 'raw' });
        terminal.say(`Wrote ${place.markdown}`);
        if (result.cancelled) throw cancelled();
        return result.transcript;
      }).catch((error: unknown) => {
        waiting.length = 0;
        throw error;
      });
    }
  }

  try {
    if (out === undefined) await attempt(inputs[0], print);
    else {
      const waiting = await planBatch(inputs, out);
      // A survey keeps one core busy, where the model takes them all. Its lanes share one pipeline, in which their pages overlap.
      const cores = options.threads || usableCores() || availableParallelism();
      const lanes =
        options.effort === 'fast'
          ? Array.from({ length: Math.min(cores, MAX_LANES, Math.ceil(waiting.length / FILES_A_LANE)) }, startPipeline)
          : Array<Pipeline>(PAGES_IN_FLIGHT).fill(startPipeline());
      for (const lane of await Promise.allSettled(lanes.map((pipeline) => convertAll(pipeline, waiting))))
        if (lane.status === 'rejected') throw lane.reason;
    }
  } finally {
    for (const pipeline of pipelines) pipeline.close();
  }
  return allParsed;
}
