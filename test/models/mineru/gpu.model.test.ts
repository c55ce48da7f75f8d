import { expect, test } from 'vitest';
import { loadRuntime } from '../../../kernels/onnx/runtime';
import { ensureSoftwareGpu } from '../../../scripts/softwareGpu';
import { gpuBackend } from '../../../server/models/loading/backend';
import { openNetwork, openPrompt } from '../../../server/models/mineru/network';
import { cropPicture } from '../../../server/models/mineru/pictures';
import { openingOf, tinyFolder, tinyPicture, tinyReference } from '../../support/families';
import { watching } from '../../support/watch';

const environment = ensureSoftwareGpu();

test.runIf(environment)('on a software adapter, diffusion gives the tokens of transformers', async () => {
  Object.assign(process.env, environment);
  const [cpu, ...rest] = await openingOf(tinyFolder('mineru'));
  const network = await openNetwork(await gpuBackend(await loadRuntime(), 'f32', cpu), ...rest);
  const crop = cropPicture(tinyPicture(150, 61), { box: [0, 0, 150, 61], quarterTurns: 0 });
  const prompt = await openPrompt(network, crop, 'text', watching());
  const { threshold, tokens } = tinyReference('mineru').answers.at(-1);
  expect((await prompt.answer(threshold)).tokens).toEqual(tokens);
});
