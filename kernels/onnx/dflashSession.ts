import { cacheNames } from './decoderGraph';
import { MASKED } from './decoderSession';
import { CANDIDATES } from './dflashGraphs';
import type { DFlashSpec, AttentionWindow } from '../dflashSpec';
import { concatenate } from '../linear';
import { int64Tensor, type Runtime, type Session, type Tensor } from './runtime';
import { SlotCache, writeSlots } from '../slotCaches';

/** The target's hidden states for some of its slots. */
export interface SlotHiddenStates {
  slots: readonly number[];
  positions: readonly number[];
  /** Its shape is [slots, hidden state layers · width]. */
  hiddenStates: Float32Array;
}

export interface DraftBlock {
  anchor: number;
  position: number;
  /** The slots of the positions just before the anchor, in order, as far back as the drafter's `reach`. */
  context: readonly number[];
}

export interface DraftToken {
  token: number;
  probability: number;
}

/** A DFlash drafter. Its cache uses the target's slot numbers, so forked branches share their prefix here too. */
export interface DraftNetwork {
  /** It attends to this many positions before an anchor. */
  readonly reach: number;
  extend(hiddenStates: SlotHiddenStates): Promise<void> | void;
  /** Drafts all blocks in one pass. Each block gets the candidates of each masked row, likeliest first. */
  draft(blocks: readonly DraftBlock[]): Promise<DraftToken[][][]> | DraftToken[][][];
}

/** Runs a drafter's two graphs. */
export function dflashSession(
  runtime: Runtime,
  sessions: { context: Session; block: Session },
  spec: DFlashSpec,
  embed: (token: number) => Float32Array,
): DraftNetwork {
  const { block, width, kvHeads, headWidth, maskToken, attentionWindows, tokens } = spec;
  const caches = cacheNames(spec).map(() => new SlotCache(kvHeads * headWidth));

  async function extend({ slots, positions, hiddenStates }: SlotHiddenStates): Promise<void> {
    const rows = positions.length;
    if (rows === 0) return;
    const { fresh } = await sessions.context.run({
      hiddenStates: new runtime.Tensor(hiddenStates, [1, rows, hiddenStates.length / rows]),
      positions: int64Tensor(runtime, positions, [1, rows]),
    });
    writeSlots(caches, fresh.data as Float32Array, slots);
  }

  async function draft(blocks: readonly DraftBlock[]): Promise<DraftToken[][][]> {
    const { Tensor } = runtime;
    const rows = blocks.length * block;
    const { columns, read } = contextOf(blocks);
    const indexes = Array.from({ length: rows }, (_, row) => row);
    const wanted = indexes.filter((row) => row % block > 0);
    const masked = embed(maskToken);
    const embeddings = indexes.map((row) => (row % block > 0 ? masked : embed(blocks[row / block].anchor)));
    const positions = indexes.map((row) => blocks[Math.floor(row / block)].position + (row % block));

    const feeds: Record<string, Tensor> = {
      rows: new Tensor(concatenate(embeddings), [1, rows, width]),
      positions: int64Tensor(runtime, positions, [1, rows]),
      wanted: int64Tensor(runtime, wanted),
    };
    for (const [layer, attention] of attentionWindows.entries())
      feeds[`mask.${layer}`] = new Tensor(blockMask(blocks, block, attention, columns), [rows, columns.size + rows]);
    for (const [at, name] of cacheNames(spec).entries())
      feeds[name] = new Tensor(read(caches[at]), [columns.size, kvHeads, headWidth]);
    const outputs = await sessions.block.run(feeds);

    const probability = outputs.probability.data as Float32Array;
    const all = Array.from(outputs.candidates.data as Float32Array, (index, at) => ({
      token: tokens?.[index] ?? index,
      probability: probability[at],
    }));
    return blocks.map(() => Array.from({ length: block - 1 }, () => all.splice(0, CANDIDATES)));
  }

  return { reach: Math.max(...attentionWindows.map(({ window }) => window)) - 1, extend, draft };
}

/** Gives each context slot a column. Slots that lie close together are read in place, and others are copied. */
function contextOf(blocks: readonly DraftBlock[]): {
  columns: Map<number, number>;
  read: (cache: SlotCache) => Float32Array;
} {
  const seen = [...new Set(blocks.flatMap(({ context }) => context))].sort((a, b) => a - b);
  const [from, to] = [seen[0], seen[seen.length - 1] + 1];
  const isDense = to - from <= 2 * seen.length;
  const slots = isDense ? Array.from({ length: to - from }, (_, at) => from + at) : seen;
  return {
    columns: new Map(slots.map((slot, at) => [slot, at])),
    read: (cache) => (isDense ? cache.read(from, to) : concatenate(slots.map((slot) => cache.read(slot)))),
  };
}

/** Returns the mask over the slots' columns and then the rows. A row attends to its block and that block's context. */
function blockMask(
  blocks: readonly DraftBlock[],
  size: number,
  { window, isCausal }: AttentionWindow,
  slotColumns: ReadonlyMap<number, number>,
): Float32Array {
  const seen = slotColumns.size + blocks.length * size;
  const mask = new Float32Array(blocks.length * size * seen).fill(MASKED);
  blocks.forEach(({ context }, index) => {
    const blockColumns = Array.from({ length: size }, (_, row) => slotColumns.size + index * size + row);
    const columns = [...context.map((slot) => slotColumns.get(slot)!), ...blockColumns];
    for (let row = 0; row < size; row++) {
      const place = context.length + row;
      for (const column of columns.slice(Math.max(0, place - window + 1), place + (isCausal ? 1 : window)))
        mask[(index * size + row) * seen + column] = 0;
    }
  });
  return mask;
}
