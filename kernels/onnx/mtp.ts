// A multi-token prediction head with no attention, as in P-MTP. A state and its token give the next state and token.
import type { TensorShapes } from '../checkpoint';
import type { DecoderSpec } from './decoderGraph';
import type { DraftToken } from './dflashSession';
import type { Graph } from './graph';
import { layerKit } from './layerKit';
import { concatenate, type LinearKernel } from '../linear';
import type { Runtime, Session, Tensor } from './runtime';
import type { Weights } from '../safetensors';

/** The head's own tensors are under `prefix`. Its embeddings and its output layer are the decoder's. */
export interface MtpSpec {
  prefix: string;
  hiddenWidth: number;
  decoder: DecoderSpec;
}

/** A chain's first `state` is the decoder's final hidden state, from which it chose `token`. */
export interface MtpLink {
  state: Float32Array;
  token: number;
}

/** Extends any number of chains by one token each. */
export type MtpStep = (links: readonly MtpLink[]) => Promise<(MtpLink & DraftToken)[]>;

export function mtpShapes({ prefix, hiddenWidth, decoder: { width } }: MtpSpec): TensorShapes {
  const shapes = {
    pre_fc_norm_hidden: [width],
    pre_fc_norm_embedding: [width],
    fc: [width, 2 * width],
    'layers.0.mlp.gate_proj': [hiddenWidth, width],
    'layers.0.mlp.up_proj': [hiddenWidth, width],
    'layers.0.mlp.down_proj': [width, hiddenWidth],
    norm: [width],
  };
  return Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [`${prefix}.${name}.weight`, shape]));
}

export function mtpGraph(graph: Graph, weights: Weights, { prefix, decoder }: MtpSpec, kernel: LinearKernel): void {
  const { linear, norm, mlp } = layerKit(graph, weights, decoder, kernel);
  const shape = [1, 'rows', decoder.width];
  const parts = ['hidden', 'embedding'].map((name) =>
    norm(graph.input(name, 'float32', shape), `${prefix}.pre_fc_norm_${name}`),
  );
  const x = linear(graph.op('Concat', parts, { axis: -1 }), `${prefix}.fc`);
  const next = norm(graph.op('Add', [x, mlp(x, `${prefix}.layers.0.mlp`)]), `${prefix}.norm`);
  graph.output(graph.op('Identity', [next], {}, 'next'), shape);
  const probability = graph.op('Softmax', [linear(next, decoder.head)], { axis: -1 });
  graph.node('TopK', [probability, graph.integers([1])], ['probability', 'best']);
  graph.output('probability', [1, 'rows', 1]);
  graph.output(graph.op('Identity', [graph.cast('best', 'float32')], {}, 'tokens'), [1, 'rows', 1]);
}

/** `session` runs `mtpGraph`. */
export function mtpStep(runtime: Runtime, session: Session, embed: (token: number) => Float32Array): MtpStep {
  return async (links) => {
    const width = links[0].state.length;
    const stacked = (rowOf: (link: MtpLink) => Float32Array): Tensor =>
      new runtime.Tensor(concatenate(links.map(rowOf)), [1, links.length, width]);
    const outputs = await session.run({
      hidden: stacked(({ state }) => state),
      embedding: stacked(({ token }) => embed(token)),
    });
    const [next, tokens, probability] = ['next', 'tokens', 'probability'].map(
      (name) => outputs[name].data as Float32Array,
    );
    return links.map((_, at) => ({
      state: next.subarray(at * width, (at + 1) * width),
      token: tokens[at],
      probability: probability[at],
    }));
  };
}
