import type { Logits } from '../../kernels/pass';
import { Branch, type BranchRequest, type Ending } from './branch';
import type { DraftNode, DraftTree } from './draftTree';
import type { KvCache, Row, Target } from './kvCache';
import { MAX_PASS_ROWS, type Work } from './passLoop';
import { Scheduler } from './scheduler';

export interface Decoding {
  /** The requested branches come first, and then their children in the order of forking. */
  branches: { tokens: number[]; ending: Ending }[];
  /** For each branch, the model's probability of each token. */
  confidences: number[][];
  passes: number;
  drafters: Record<string, { proposed: number; accepted: number }>;
}

/** The rows that one branch has in a pass. */
interface BranchRows {
  branch: Branch;
  tree: DraftTree;
  pendingRows: number[];
  draftRows: Map<DraftNode, number>;
  /** Its forced tokens did not all fit, so it chooses nothing in this pass. */
  isCut: boolean;
}

export type OnPass = (branches: readonly Pick<Branch, 'tokens' | 'confidences' | 'ending'>[]) => void;

/** The model, the cache and the prompt on which the branches of one page are decoded. */
export interface DecodeContext {
  target: Target;
  cache: KvCache;
  prefix: readonly number[];
  /** The time that one more row adds to a pass, as a share of the time of an empty pass. */
  rowCost: number;
}

/** The branches of one call, with their children, as work for the passes. */
export class Branches implements Work {
  readonly #context: DecodeContext;
  readonly #onPass: OnPass | undefined;
  readonly #scheduler: Scheduler;
  readonly #branches: Branch[] = [];
  readonly #drafters: Decoding['drafters'] = {};
  #branchRows: BranchRows[] = [];
  #passes = 0;

  constructor(context: DecodeContext, requests: readonly BranchRequest[], onPass?: OnPass) {
    this.#context = context;
    this.#onPass = onPass;
    this.#scheduler = new Scheduler(context.cache, context.rowCost);
    for (const request of requests) this.#start(request, context.prefix);
  }

  get isDone(): boolean {
    return this.#branches.every(({ ending }) => ending);
  }

  async addRows(rows: Row[]): Promise<void> {
    const live = this.#branches.filter(({ ending }) => !ending).slice(0, MAX_PASS_ROWS);
    this.#branchRows = [];
    for (const [at, tree] of (await this.#scheduler.draft(live)).entries()) {
      if (rows.length < MAX_PASS_ROWS) this.#branchRows.push(this.#addBranch(rows, live[at], tree));
    }
  }

  verify(logits: ReadonlyMap<number, Logits>): number[] {
    return this.#branchRows.flatMap((rows) => verify(rows, logits, this.#drafters));
  }

  afterPass(): void {
    this.#passes++;
    for (const { branch } of this.#branchRows) {
      const { prefix, slots } = branch.history;
      for (const { request, inherited } of branch.children.splice(0))
        this.#start(request, prefix.concat(slots.slice(0, inherited)));
      if (branch.ending && !branch.hasHeirs) this.#context.cache.release(slots);
    }
    this.#onPass?.(this.#branches);
  }

  /** Frees the slots of the branches that were cut off or had heirs. */
  release(): void {
    for (const { history } of this.#branches) this.#context.cache.release(history.slots);
  }

  get result(): Decoding {
    return {
      branches: this.#branches.map(({ tokens, ending = 'complete' }) => ({ tokens, ending })),
      confidences: this.#branches.map(({ confidences }) => confidences),
      passes: this.#passes,
      drafters: this.#drafters,
    };
  }

  #start(request: BranchRequest, prefix: readonly number[]): void {
    this.#branches.push(new Branch(request, prefix, this.#context.target.maxPositions));
    for (const { name } of request.drafters) this.#drafters[name] ??= { proposed: 0, accepted: 0 };
  }

  #addBranch(rows: Row[], branch: Branch, tree: DraftTree): BranchRows {
    const add = (token: number, parent: number, wantsLogits: boolean): number =>
      rows.push({ embedding: this.#context.target.embed(token), history: branch.history, parent, wantsLogits }) - 1;

    const pending = branch.pending.slice(0, MAX_PASS_ROWS - rows.length);
    const isCut = pending.length < branch.pending.length;
    const pendingRows = pending.map((token, index) =>
      add(token, index > 0 ? rows.length - 1 : -1, !isCut && index === pending.length - 1),
    );
    const draftRows = new Map<DraftNode, number>();
    const addNodes = (nodes: DraftNode[], parent: number): void => {
      for (const node of nodes) {
        const row = add(node.token, parent, true);
        draftRows.set(node, row);
        addNodes(node.children, row);
      }
    };
    if (!isCut) addNodes(tree.roots, rows.length - 1);
    if (branch.seen && !isCut)
      rows[rows.length - 1].penalised = [...branch.seen, ...[...draftRows.keys()].map(({ token }) => token)];
    return { branch, tree, pendingRows, draftRows, isCut };
  }
}

/** Follows the tree for as long as it holds the model's own choice. Returns the rows to keep. */
function verify(branchRows: BranchRows, logits: ReadonlyMap<number, Logits>, counts: Decoding['drafters']): number[] {
  const { branch, tree, pendingRows, draftRows, isCut } = branchRows;
  if (isCut) return pendingRows;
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
  tree.recordOutcome(chosen);
  return kept;
}
