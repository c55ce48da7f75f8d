import { readLinear } from '../../../kernels/linear';
import { MERGE, type Connector } from '../../../kernels/onnx/vit/spec';
import type { Weights } from '../../../kernels/safetensors';
import { readNorm } from '../../../kernels/vitLayers';

/**
 * The connector of HPD-Parsing and MinerU-Diffusion: a layer norm, and two linear layers with a GELU between them.
 * The norm's size says whether it acts on each patch, or on a square's patches side by side. `width` is the tower's.
 */
export function mlpProjector(
  weights: Weights,
  { norm, first, second, epsilon }: { norm: string; first: string; second: string; epsilon: number },
  width: number,
): Connector {
  return (graph, squares, kernel) => {
    const { gain, shift } = readNorm(weights, norm);
    const inputs = [graph.reshape(squares, [0, -1, gain.length]), graph.constant(gain), graph.constant(shift)];
    const normed = graph.op('LayerNormalization', inputs, { epsilon: { float: epsilon } });
    const merged = graph.reshape(normed, [0, -1, MERGE ** 2 * width]);
    const hidden = graph.op('Gelu', [kernel(graph, merged, readLinear(weights, [first], { bias: true }))]);
    return kernel(graph, hidden, readLinear(weights, [second], { bias: true }));
  };
}
