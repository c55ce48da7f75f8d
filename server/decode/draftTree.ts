import type { Acceptance } from './acceptance';
import type { Draft, Drafter } from './drafter';

export interface DraftNode {
  token: number;
  /** The estimated probability that the model agrees with the whole path to this node. */
  chance: number;
  drafter: string;
  children: DraftNode[];
}

/** The end of a whole draft, or the root. */
interface Tip {
  /** The drafted tokens that lead up to it. */
  path: readonly number[];
  chance: number;
  children: DraftNode[];
}

export interface TreeLimits {
  maxRows: number;
  /** A token that is less likely than this gets no row. */
  minChance: number;
}

/** All drafts for one branch's next pass, merged into a prefix tree and cut to the rows that are likely to pay. */
export class DraftTree {
  readonly roots: DraftNode[] = [];
  readonly #nodes: DraftNode[] = [];
  readonly #tips: Tip[] = [{ path: [], chance: 1, children: this.roots }];
  #tipsAsked = 0;
  readonly #proposals: { path: readonly number[]; draft: Draft }[] = [];
  readonly #tokens: readonly number[];
  readonly #drafters: readonly Drafter[];
  readonly #acceptance: Acceptance;
  readonly #limits: TreeLimits;

  constructor(tokens: readonly number[], drafters: readonly Drafter[], acceptance: Acceptance, limits: TreeLimits) {
    this.#tokens = tokens;
    this.#drafters = drafters;
    this.#acceptance = acceptance;
    this.#limits = limits;
    this.#extendTips();
  }

  /** The number of its tokens that the model is expected to accept. */
  get expectedHits(): number {
    return this.#nodes.reduce((total, { chance }) => total + chance, 0);
  }

  /** Adds drafts that start at the root. */
  add(drafter: string, drafts: readonly Draft[]): void {
    for (const draft of drafts) this.#graft(this.#tips[0], drafter, draft);
    this.#extendTips();
  }

  /** Updates the acceptance rates from the tokens that the pass gave. */
  recordOutcome(actual: readonly number[]): void {
    for (const { path, draft } of this.#proposals) {
      if (path.every((token, index) => token === actual[index]))
        this.#acceptance.record(draft, actual.slice(path.length));
    }
  }

  /** Where a draft ends, any drafter may go on: a paragraph's text, then its closing tag, then the next header. */
  #extendTips(): void {
    while (this.#tipsAsked < this.#tips.length) {
      const tip = this.#tips[this.#tipsAsked++];
      const history = [...this.#tokens, ...tip.path];
      for (const drafter of this.#drafters) {
        for (const draft of drafter.propose?.(history) ?? []) this.#graft(tip, drafter.name, draft);
      }
    }
  }

  #graft(tip: Tip, drafter: string, proposed: Draft): void {
    const draft = { ...proposed, category: `${drafter}.${proposed.category}` };
    this.#proposals.push({ path: tip.path, draft });
    let { chance, children } = tip;
    for (const [depth, token] of draft.tokens.entries()) {
      chance *= this.#acceptance.chance(draft, depth);
      let node = children.find((child) => child.token === token);
      if (!node) {
        if (chance < this.#limits.minChance || this.#nodes.length >= this.#limits.maxRows) return;
        node = { token, chance, drafter, children: [] };
        children.push(node);
        this.#nodes.push(node);
      }
      chance = node.chance = Math.max(node.chance, chance);
      children = node.children;
    }
    if (!this.#tips.some((other) => other.children === children))
      this.#tips.push({ path: [...tip.path, ...draft.tokens], chance, children });
  }
}
