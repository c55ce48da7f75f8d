import { expect, onTestFinished } from 'vitest';
import { ensureLlamaServer } from '../../scripts/llamaServer';
import { start } from './cli';

// conda-forge's build has no AVX kernels of its own, so pictures go to its BLAS.
// Its threads spin while they wait, so a second one would only starve the other tests.
const env = { MTMD_BACKEND_DEVICE: 'BLAS', MKL_NUM_THREADS: '1', OMP_NUM_THREADS: '1' };

/** Starts a real llama-server for one test, and gives its address. */
export async function llamaServer(...args) {
  const flags = '--host 127.0.0.1 --port 0 --offline --no-warmup --threads 1 --parallel 1 --flash-attn off --fit off';
  const { child, output } = start(ensureLlamaServer(), [...flags.split(' '), ...args], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const listening = () => /listening on (http:\S+)/.exec(output.stdout + output.stderr)?.[1];
  await expect.poll(() => listening() ?? child.exitCode, { timeout: 300_000 }).not.toBeNull();
  expect(listening(), output.stderr).toBeDefined();
  return listening();
}
