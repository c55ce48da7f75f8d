// The entry point of the process that checks the native module. By hand, `node kernelCheck.js [LEVEL]` prints its findings.
import { Worker } from 'node:worker_threads';
import { chooseLevel, loadAddon, useLevel, type Level } from '../../kernels/native/addon';
import { loadRuntime } from '../../kernels/onnx/runtime';
import { CHECK_LIMIT_MS, type Verdict } from '../models/loading/kernelVerdict';
import { compareKernels, faultIn, type Comparison } from '../models/probes/kernels';
import { causeOf } from '../util/failure';

/** With two, the pool's threads are checked too. */
const THREADS = 2;

async function check(wanted?: string, module?: string): Promise<Verdict & Partial<Comparison>> {
  try {
    const addon = loadAddon(module);
    const level = chooseLevel(addon, wanted as Level | undefined);
    const comparison = await compareKernels(await loadRuntime(), useLevel(addon, level, THREADS));
    const fault = faultIn(comparison);
    return fault ? { fault: `on ${level}, ${fault}`, ...comparison } : { level, ...comparison };
  } catch (error) {
    return { fault: causeOf(error) };
  }
}

// A hung kernel blocks this thread, so another one ends the process if the parent is no longer there to do it.
new Worker(`setTimeout(() => process.kill(process.pid, 'SIGKILL'), ${2 * CHECK_LIMIT_MS})`, { eval: true }).unref();

void check(process.argv[2], process.argv[3]).then((findings) => {
  if (!process.send) return console.log(JSON.stringify(findings));
  // The process waits for the parent to end it, so that its exit can't overtake its message.
  process.on('disconnect', () => process.exit());
  process.send(findings, () => {});
});
