import { expect, test } from 'vitest';
import { gpuLinear } from '../../kernels/webgpu/halfLinear';
import { floatLinear } from '../../kernels/linear';
import { loadRuntime } from '../../kernels/onnx/runtime';
import { ensureSoftwareGpu } from '../../scripts/softwareGpu';
import { relativeError } from '../support/tinyModel';
import { flat, noisyPicture, tinyVit, VITS } from '../support/tinyVit';

const environment = ensureSoftwareGpu();

test.runIf(environment).each([
  ['learned', 'float16', 0.01],
  ['rotary', 'float32', 1e-4],
])('on a software adapter, a tower with %s positions gives at %s what the CPU does', async (name, float, error) => {
  Object.assign(process.env, environment);
  const runtime = await loadRuntime();
  const encode = async (isGpu, kernel) =>
    flat(
      await (
        await tinyVit({ runtime, threads: 1, isGpu, maxScores: 6000 }, VITS[name], kernel)
      ).encode(noisyPicture(20, 12)),
    );
  expect(relativeError(await encode(true, gpuLinear(float)), await encode(false, floatLinear))).toBeLessThan(error);
});
