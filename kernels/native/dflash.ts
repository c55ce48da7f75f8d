// A DFlash drafter on the native kernels. It lays out each block's context anew for every pass, so it suits short windows.
import { MASKED } from '../onnx/decoderSession';
import { CANDIDATES } from '../onnx/dflashGraphs';
import type { DraftToken, DraftBlock, DraftNetwork, SlotHiddenStates } from '../onnx/dflashSession';
import type { DFlashSpec } from '../dflashSpec';
import { readLinear, splitRows, type Linear } from '../linear';
import { reusedFloats, type SlotRange } from '../pass';
import type { Weights } from '../safetensors';
import { SlotCache, writeSlots } from '../slotCaches';
import { HEAD_WIDTH, type Addon } from './addon';
import { afterNorm, llamaLinears } from './decoder';
import type { PackedLayers, FusedLinear } from './packedLayers';
import { normRuns, writeRope } from './rows';
import { PagedKvCache } from './pagedKvCache';

/** A less likely token would never get a row in a pass, so the search for candidates stops here. */
const MIN_PROBABILITY = 0.005;

/** `head` has a row for each token that it drafts. */
export function* dflashLinears(weights: Weights, spec: DFlashSpec, head: Linear): Generator<[string, FusedLinear]> {
  yield ['fc', onDifferences(readLinear(weights, ['fc']), spec.width)];
  for (let index = 0; index < spec.layers; index++) {
    const context = readLinear(
      weights,
      ['k', 'v'].map((part) => `layers.${index}.self_attn.${part}_proj`),
    );
    yield [`${index}.context`, afterNorm(context, weights, 'hidden_norm', spec.epsilon)];
    yield* llamaLinears(weights, `layers.${index}`, index, spec.epsilon);
  }
  yield ['head', afterNorm(head, weights, 'norm', spec.epsilon)];
}

/**
 * Rewrites the layer to take each hidden state less the one before it, with every channel scaled by its weights.
 * The hidden states are much alike and have a few large channels, and 8 bits would keep only those.
 */
function onDifferences(layer: Linear, width: number): FusedLinear {
  const { weight, inputs } = layer;
  const gain = new Float32Array(inputs);
  for (let start = 0; start < weight.length; start += inputs) {
    for (let at = inputs - width - 1; at >= 0; at--) weight[start + at] += weight[start + at + width];
    for (let at = 0; at < inputs; at++) gain[at] += weight[start + at] ** 2;
  }
  for (let at = 0; at < inputs; at++) gain[at] = Math.sqrt(gain[at]) || 1;
  for (let at = 0; at < weight.length; at++) weight[at] /= gain[at % inputs];
  return { ...layer, gain };
}

export function nativeDFlash(
  addon: Addon,
  layers: PackedLayers,
  weights: Weights,
  spec: DFlashSpec,
  embed: (token: number) => Float32Array,
): DraftNetwork {
  const { block: size, width, heads, kvHeads, epsilon, maskToken, attentionWindows } = spec;
  // Each layer has the gains of its heads' norms, and a cache of each slot's values and its keys before RoPE.
  const states = attentionWindows.map((attention, index) => ({
    ...attention,
    queryGain: weights.floats(`layers.${index}.self_attn.q_norm.weight`),
    keyGain: weights.floats(`layers.${index}.self_attn.k_norm.weight`),
    cache: new SlotCache(2 * kvHeads * HEAD_WIDTH),
  }));
  const kvCache = new PagedKvCache(addon, { ...spec, layers: 1 });
  const arrays = {
    x: reusedFloats(),
    wide: reusedFloats(),
    inputs: reusedFloats(),
    attended: reusedFloats(),
    rope: reusedFloats(),
  };

  function linear(name: string, x: Float32Array, rows: number, into = arrays.wide): Float32Array {
    const { bytes, outputs } = layers.get(name)!;
    const y = into(rows * outputs);
    addon.linear(bytes, x, y, rows, 0);
    return y;
  }

  function extend({ slots, hiddenStates }: SlotHiddenStates): void {
    const rowSize = spec.hiddenStateLayers.length * width;
    const differences = arrays.inputs(hiddenStates.length);
    for (let start = 0; start < hiddenStates.length; start += rowSize) {
      differences.set(hiddenStates.subarray(start, start + width), start);
      for (let at = start + width; at < start + rowSize; at++)
        differences[at] = hiddenStates[at] - hiddenStates[at - width];
    }
    const context = linear('fc', differences, slots.length, arrays.x);
    states.forEach(({ keyGain, cache }, index) => {
      writeSlots([cache], linear(`${index}.context`, context, slots.length), slots);
      for (const slot of slots) normRuns(cache.read(slot).subarray(0, cache.size / 2), keyGain, epsilon);
    });
  }

  function draft(blocks: readonly DraftBlock[]): DraftToken[][][] {
    const rows = blocks.length * size;
    const x = arrays.x(rows * width);
    for (let row = 0; row < rows; row++)
      x.set(embed(row % size > 0 ? maskToken : blocks[row / size].anchor), row * width);
    for (let index = 0; index < spec.layers; index++) {
      const attended = attend(index, blocks, linear(`${index}.qkv`, x, rows));
      addon.linear(layers.get(`${index}.out`)!.bytes, attended, x, rows, 1);
      addon.linear(layers.get(`${index}.down`)!.bytes, linear(`${index}.up`, x, rows), x, rows, 1);
    }
    const masks = size - 1;
    blocks.forEach((_, at) => x.copyWithin(at * masks * width, (at * size + 1) * width, (at + 1) * size * width));
    const logits = splitRows(linear('head', x, blocks.length * masks), layers.get('head')!.outputs);
    return blocks.map(() => logits.splice(0, masks).map(candidates));
  }

  /** Runs one layer's attention. Each block's context is put before it as extra rows, whose outputs are dropped. */
  function attend(index: number, blocks: readonly DraftBlock[], projected: Float32Array): Float32Array {
    const { queryGain, keyGain, cache, window, isCausal } = states[index];
    const queries = heads * HEAD_WIDTH;
    const rowSize = queries + cache.size;
    const inputs = arrays.inputs(blocks.reduce((count, { context }) => count + context.length + size, 0) * rowSize);
    const rows: { slot: number; position: number; attentionMask: SlotRange[] }[] = [];
    const firsts = blocks.map(({ context, position }, at) => {
      const start = rows.length;
      const first = rows.length + context.length;
      for (let slot = start; slot < first + size; slot++) {
        const row = inputs.subarray(slot * rowSize, (slot + 1) * rowSize);
        const from = Math.max(start, slot - window + 1);
        const to = Math.min(first + size, slot + (isCausal ? 1 : window));
        rows.push({ slot, position: position + slot - first, attentionMask: [[from, to]] });
        if (slot < first) {
          row.fill(0, 0, queries).set(cache.read(context[slot - start]), queries);
          continue;
        }
        row.set(projected.subarray((at * size + slot - first) * rowSize).subarray(0, rowSize));
        normRuns(row.subarray(0, queries), queryGain, epsilon);
        normRuns(row.subarray(queries, queries + cache.size / 2), keyGain, epsilon);
      }
      return first;
    });
    const { slots, masks } = kvCache.layOut(rows);
    const rope = writeRope(arrays.rope(rows.length * HEAD_WIDTH), rows, spec);
    const attended = arrays.attended(rows.length * queries);
    addon.attend(inputs, attended, heads, kvHeads, kvCache.layers[0], slots, masks, rope);
    firsts.forEach((first, at) => attended.copyWithin(at * size * queries, first * queries, (first + size) * queries));
    return attended;
  }

  /** Returns the likeliest tokens in order. It overwrites their logits. */
  function candidates(logits: Float32Array): DraftToken[] {
    const found: DraftToken[] = [];
    const softmax = new Float32Array(1);
    for (let left = 1; found.length < CANDIDATES;) {
      const index = addon.best(logits, softmax);
      const probability = left * softmax[0];
      if (found.length > 0 && probability < MIN_PROBABILITY) break;
      found.push({ token: spec.tokens?.[index] ?? index, probability });
      logits[index] = MASKED;
      left -= probability;
    }
    return found;
  }

  return { reach: Math.max(...attentionWindows.map(({ window }) => window)) - 1, extend, draft };
}
