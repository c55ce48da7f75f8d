import type { Acceptance } from './acceptance';
import type { Drafter } from './drafter';

/** A row pays where its chance exceeds the cost of a row over the mean cost of a token. */
const MIN_CHANCE = 0.35;

export interface DraftNode {
  token: number;
  /** That the model agrees with the whole path to here. */
  chance: number;
  drafter: string;
  children: DraftNode[];
}

interface Proposal {
  /** The drafted tokens that lead up to this one. */
  path: readonly number[];
  tokens: readonly number[];
  sort: string;
}

/** All drafts for one branch's next pass, merged into a prefix tree and cut to the rows that are likely to pay. */
export class DraftTree {
  readonly roots: DraftNode[] = [];
  readonly #proposals: Proposal[] = [];
  readonly #acceptance: Acceptance;

  constructor(tokens: readonly number[], drafters: readonly Drafter[], acceptance: Acceptance, maxRows: number) {
    this.#acceptance = acceptance;
    // Where a draft ends, any drafter may go on: a paragraph's text, then its closing tag, then the next header.
    const tips = [{ path: [] as number[], chance: 1, children: this.roots }];
    let rows = 0;
    for (const tip of tips) {
      const history = [...tokens, ...tip.path];
      for (const drafter of drafters) {
        for (const draft of drafter.propose(history)) {
          const sort = `${drafter.name}.${draft.sort}`;
          this.#proposals.push({ path: tip.path, tokens: draft.tokens, sort });
          let { chance, children } = tip;
          let depth = 0;
          for (const token of draft.tokens) {
            chance *= acceptance.chance(sort, depth);
            let node = children.find((child) => child.token === token);
            if (!node) {
              if (chance < MIN_CHANCE || rows >= maxRows) break;
              node = { token, chance, drafter: drafter.name, children: [] };
              children.push(node);
              rows++;
            }
            chance = node.chance = Math.max(node.chance, chance);
            children = node.children;
            depth++;
          }
          if (depth === draft.tokens.length && !tips.some((other) => other.children === children)) {
            tips.push({ path: [...tip.path, ...draft.tokens], chance, children });
          }
        }
      }
    }
  }

  /** Learns from the tokens that the pass gave. */
  settle(actual: readonly number[]): void {
    for (const { path, tokens, sort } of this.#proposals) {
      if (path.every((token, index) => token === actual[index]))
        this.#acceptance.record(sort, tokens, actual.slice(path.length));
    }
  }
}
