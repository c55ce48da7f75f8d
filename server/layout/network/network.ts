// The graph network, as training/layout/model/network.py defines it. Every matrix here has a row for each node or link.
import type { Weights } from '../../../kernels/safetensors';
import { groupBy } from '../../util/collections';
import { SLOTS } from '../graph/neighbours';
import { POOLS, type PageGraph } from '../graph/graph';
import { denseLayers } from './dense';
import { CELL_TRAITS, NODE_KINDS, NODE_OUTPUTS, RELATIONS, type Prediction } from './outputs';
import { addTo, gathered, hardSigmoid, meansOf, normalised } from './rows';

// The heads for links and for pairs have their outputs padded to the kernel's block.
const PADDED_OUTPUTS = 8;

export type Network = (graph: PageGraph) => Prediction;

export function networkOf(weights: Weights & { has(name: string): boolean }): Network {
  const dense = denseLayers(weights);
  const [embed, project] = [dense('embed', 'relu'), dense('project')];
  const [embedLink, gate] = [dense('embed_link', 'relu'), dense('gate')];
  const layers: Record<'send' | 'mix' | 'update', typeof embed>[] = [];
  for (let name; weights.has(`${(name = `layers.${layers.length}`)}.send.bias`);)
    layers.push({ send: dense(`${name}.send`), mix: dense(`${name}.mix`, 'relu'), update: dense(`${name}.update`) });
  const [ofNode, ofEnds, ofLink] = [dense('node_head'), dense('link_ends'), dense('link_head')];
  const [mixLink, ofRegion] = [dense('link_mix', 'relu'), dense('order_ends')];
  const [embedPair, mixPair, ofPair] = [dense('order_embed', 'relu'), dense('order_mix', 'relu'), dense('order_head')];

  return ({ nodes: { length: count }, neighbours, pools, nodeFeatures, linkFeatures }) => {
    const poolKey = (at: number): number => pools[at] * POOLS + (at % POOLS);
    const places = [...groupBy(pools.keys(), poolKey).values()];
    const members = places.map((own) => own.map((at) => Math.floor(at / POOLS)));
    const poolOf = new Int32Array(pools.length);
    places.forEach((own, pool) => own.forEach((at) => (poolOf[at] = pool)));

    const links = embedLink(linkFeatures);
    const gates = hardSigmoid(gate(links));
    const state = project(embed(nodeFeatures, linkFeatures));
    for (const { send, mix, update } of layers) {
      const own = normalised(state, count);
      const sent = send(own);
      const pooled = gathered(meansOf(sent, count, members), members.length, poolOf);
      addTo(state, update(mix(own, gathered(sent, count, neighbours, gates), pooled)));
    }

    const final = normalised(state, count);
    const outputs = withLogProbabilities(ofNode(final));
    const ends = ofEnds(final);
    const owners = neighbours.map((_, link) => Math.floor(link / SLOTS));
    const both = [owners, neighbours].map((indexes) => gathered(ends, count, indexes));
    const relations = ofLink(mixLink(links, ...both));
    return {
      kind: (node, kind) => outputs[node * NODE_OUTPUTS + NODE_KINDS.indexOf(kind)],
      trait: (node, trait) => outputs[node * NODE_OUTPUTS + NODE_KINDS.length + CELL_TRAITS.indexOf(trait)],
      shares: (link, relation) => relations[link * PADDED_OUTPUTS + RELATIONS.indexOf(relation)],
      precedence(regions, pairs, features) {
        const states = ofRegion(meansOf(final, count, regions));
        const both = gathered(states, regions.length, Int32Array.from(pairs.flat()));
        const scores = ofPair(mixPair(embedPair(features, both)));
        return pairs.map((_, at) => scores[at * PADDED_OUTPUTS]);
      },
    };
  };
}

function withLogProbabilities(outputs: Float32Array): Float32Array {
  for (let start = 0; start < outputs.length; start += NODE_OUTPUTS) {
    const logits = outputs.subarray(start, start + NODE_KINDS.length);
    const most = Math.max(...logits);
    const total = most + Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - most), 0));
    logits.forEach((logit, at) => (logits[at] = logit - total));
  }
  return outputs;
}
