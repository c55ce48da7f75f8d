import { expect, test } from 'vitest';
import { GpuDecoder } from '../../kernels/webgpu/decoder';
import { gpuDecoderGraph, TOP_TOKENS } from '../../kernels/webgpu/decoderGraph';
import { inlineGraph } from '../../kernels/onnx/graph';
import { loadRuntime } from '../../kernels/onnx/runtime';
import { ensureSoftwareGpu } from '../../scripts/softwareGpu';
import { decodePenalised, PENALISED, plainlyPenalised } from '../support/penalty';
import { logitsAfterEach, targetOn, TINY, tinyTarget, weights } from '../support/tinyModel';

const environment = ensureSoftwareGpu();

test.runIf(environment)('on a software adapter, a penalty finds a token that is not among the top ones', async () => {
  Object.assign(process.env, environment);
  const cpu = await tinyTarget();
  const truth = await plainlyPenalised(cpu, 20);
  const rows = (await logitsAfterEach(cpu, [3, 4, 5, ...truth])).slice(3, -1);
  const ranks = rows.map(
    ({ of }, at) => [...Array(TINY.vocabulary).keys()].filter((token) => of(token) > of(truth[at + 1])).length,
  );
  expect(Math.max(...ranks)).toBeGreaterThanOrEqual(TOP_TOKENS);

  const model = inlineGraph((graph) => gpuDecoderGraph(graph, weights, PENALISED, 'float32', weights));
  const gpu = await GpuDecoder.open(await loadRuntime(), model, { spec: PENALISED, float: 'float32', watched: [] });
  const { branches, drafters } = await decodePenalised(targetOn(gpu), 20, truth);
  expect(branches.map(({ tokens }) => tokens)).toEqual([truth, truth]);
  expect(drafters.tree.accepted).toBeGreaterThan(10);
});
