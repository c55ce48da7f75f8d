import { Branch, type BranchRequest, type Ending } from './branch';
import type { DraftNode, DraftTree } from './draftTree';
import { KvCache, type Row, type Target } from './kvCache';
import { Scheduler } from './scheduler';

// Bounds the memory of a pass, and the wait for a cancel.
const MAX_PASS_ROWS = 192;

export interface Decoding {
  /** Those that were asked for, then their children in the order of forking. */
  branches: { tokens: number[]; ending: Ending }[];
  /** For each branch, the model's probability of each token. */
  confidences: number[][];
  passes: number;
  drafters: Record<string, { proposed: number; accepted: number }>;
}

/** One branch's share of a pass. */
interface Share {
  branch: Branch;
  tree: DraftTree;
  pendingRows: number[];
  draftRows: Map<DraftNode, number>;
}

/** Greedy decoding of branches on one prefix. Its loop: choose rows, run one pass, accept tokens. */
export class Engine {
  readonly #target: Target;
  readonly #cache: KvCache;
  #prefixLength = 0;

  constructor(target: Target) {
    this.#target = target;
    this.#cache = new KvCache(target);
  }

  /** Replaces the prefix. */
  async prefill(embeddings: readonly Float32Array[], signal?: AbortSignal): Promise<void> {
    this.#cache.truncate((this.#prefixLength = 0));
    while (this.#prefixLength < embeddings.length) {
      signal?.throwIfAborted();
      const history = { prefixLength: this.#prefixLength, slots: [] };
      const rows = embeddings
        .slice(this.#prefixLength, this.#prefixLength + MAX_PASS_ROWS)
        .map((embedding, index) => ({ embedding, history, parent: index - 1, wantsLogits: false }));
      await this.#cache.run(rows);
      this.#cache.keep(rows, [...rows.keys()]);
      this.#prefixLength = this.#cache.length;
    }
  }

  /** Runs the branches to their ends, in shared passes. The prefix stays open for the next call. */
  async decode(
    requests: readonly BranchRequest[],
    signal?: AbortSignal,
    onPass?: (branches: readonly Pick<Branch, 'tokens' | 'confidences' | 'ending'>[]) => void,
  ): Promise<Decoding> {
    this.#cache.truncate(this.#prefixLength);
    const scheduler = new Scheduler(this.#cache);
    const branches: Branch[] = [];
    const drafters: Decoding['drafters'] = {};
    const start = (request: BranchRequest): void => {
      branches.push(new Branch(request, this.#prefixLength, this.#target.maxPositions));
      for (const { name } of request.drafters) drafters[name] ??= { proposed: 0, accepted: 0 };
    };
    requests.forEach(start);

    let passes = 0;
    for (; branches.some((branch) => !branch.ending); passes++) {
      signal?.throwIfAborted();
      const rows: Row[] = [];
      const shares: Share[] = [];
      const live = branches.filter(({ ending }) => !ending).slice(0, MAX_PASS_ROWS);
      for (const [at, tree] of (await scheduler.draft(live)).entries()) {
        if (rows.length < MAX_PASS_ROWS) shares.push(this.#addRows(rows, live[at], tree));
      }
      const logits = await this.#cache.run(rows);
      this.#cache.keep(
        rows,
        shares.flatMap((share) => verify(share, logits, drafters)),
      );
      shares.flatMap(({ branch }) => branch.children.splice(0)).forEach(start);
      onPass?.(branches);
    }
    return {
      branches: branches.map(({ tokens, ending = 'complete' }) => ({ tokens, ending })),
      confidences: branches.map(({ confidences }) => confidences),
      passes,
      drafters,
    };
  }

  #addRows(rows: Row[], branch: Branch, tree: DraftTree): Share {
    const add = (token: number, parent: number, wantsLogits: boolean): number =>
      rows.push({ embedding: this.#target.embed(token), history: branch.history, parent, wantsLogits }) - 1;

    const { pending } = branch;
    const pendingRows = pending.map((token, index) =>
      add(token, index > 0 ? rows.length - 1 : -1, index === pending.length - 1),
    );
    const draftRows = new Map<DraftNode, number>();
    const addNodes = (nodes: DraftNode[], parent: number): void => {
      for (const node of nodes) {
        const row = add(node.token, parent, true);
        draftRows.set(node, row);
        addNodes(node.children, row);
      }
    };
    addNodes(tree.roots, rows.length - 1);
    return { branch, tree, pendingRows, draftRows };
  }
}

/** Follows the tree for as long as it holds the model's own choice. Returns the rows to keep. */
function verify(share: Share, logits: Map<number, Float32Array>, counts: Decoding['drafters']): number[] {
  const { branch, tree, pendingRows, draftRows } = share;
  for (const node of draftRows.keys()) counts[node.drafter].proposed++;
  const kept = [...pendingRows];
  const chosen: number[] = [];
  let candidates = tree.roots;
  const follow = (token: number): boolean => {
    const node = candidates.find((candidate) => candidate.token === token);
    if (!node) return false;
    counts[node.drafter].accepted++;
    kept.push(draftRows.get(node)!);
    candidates = node.children;
    return true;
  };
  while (!branch.ending) {
    const added = branch.advance(
      logits.get(kept[kept.length - 1])!,
      candidates.map((candidate) => candidate.token),
    );
    chosen.push(...added);
    if (!added.every(follow)) break;
  }
  tree.settle(chosen);
  return kept;
}
