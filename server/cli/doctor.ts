import { cpus, totalmem } from 'node:os';
import { version } from '../../package.json';
import type { ModelOptions } from '../api/options';
import type { Monitor } from '../api/progress';
import { Pipeline } from '../pipeline/pipeline';
import type { Terminal } from './terminal';

/** Prints the device, the kernels in use and a short timing. */
export async function runDoctor(options: ModelOptions, terminal: Terminal, signal: AbortSignal): Promise<void> {
  const print = (name: string, value: string): void => {
    terminal.clear();
    console.log(`${name.padEnd(10)}${value}`);
  };
  print('Pagefork', `${version}, on Node.js ${process.versions.node}, ${process.platform}-${process.arch}`);
  print('Machine', `${cpus().at(0)?.model.trim() ?? 'an unknown CPU'}, ${(totalmem() / 1e9).toFixed(0)} GB`);
  print('Model', options.model);
  const pipeline = new Pipeline(__dirname);
  const monitor: Monitor = { signal, report: (step) => terminal.progress({ step }) };
  if (options.server) {
    await pipeline.prepare(options, monitor).finally(() => pipeline.close());
    return print('Device', `the server ${options.server}, which answers`);
  }
  const found = await pipeline.diagnose(options, monitor).finally(() => pipeline.close());
  const milliseconds = (seconds: number): string => `${(1000 * seconds).toFixed(1)} ms`;
  print('Device', found.device.toUpperCase());
  print('Threads', found.threads > 0 ? String(found.threads) : 'one for each core');
  print('Vision', `${found.tower}: ${found.tile.toFixed(2)} s a tile`);
  print('Prefill', `${found.decoder}: ${milliseconds(found.promptRow)} a row`);
  print('Decoding', `${found.decoder}: ${milliseconds(found.pass)} a pass, and ${milliseconds(found.row)} a row`);
  for (const note of found.notes) print('Note', note);
}
