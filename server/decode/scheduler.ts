// Decides which drafts are worth their rows.
import { Acceptance } from './acceptance';
import type { Branch } from './branch';
import type { Drafter } from './drafter';
import { DraftTree } from './draftTree';
import type { KvCache } from './kvCache';

const MAX_DRAFT_ROWS = 32;
/** A branch that drafts gains about this many tokens a pass. */
const TOKENS_A_PASS = 2;
/** A branch that will end before the others saves no pass by a draft, so it takes only rows that it would run anyway. */
const MIN_IDLE_CHANCE = 0.9;
/** A branch is leading, and so holds up the end, if it has at least this share of the most tokens that any has left. */
const LEADING_SHARE = 0.55;
/** A drafter's network costs time, and adds little to a tree that expects this many hits already. */
const ENOUGH_HITS = 1.5;
/** A network that has lately added fewer hits to a pass costs more than it saves, and is tried only every RETRY_PASSES. */
const MIN_GAIN = 0.04;
const GAIN_MEMORY = 0.95;
const RETRY_PASSES = 8;

export class Scheduler {
  readonly #cache: KvCache;
  readonly #acceptance = new Acceptance();
  readonly #gains = new Map<Drafter, number>();
  readonly #minChance: number;
  #passes = 0;

  /** `rowCost` is as in `DecodeContext`. */
  constructor(cache: KvCache, rowCost: number) {
    this.#cache = cache;
    // A row pays where its chance exceeds its cost over the mean cost of a token.
    this.#minChance = rowCost / (1 / TOKENS_A_PASS + 2 * rowCost);
  }

  /** Returns a tree of drafts for each branch. */
  async draft(branches: readonly Branch[]): Promise<DraftTree[]> {
    const remaining = branches.map((branch) => branch.remaining);
    const most = Math.max(0, ...remaining.filter((tokens) => tokens !== undefined));
    const plans = branches.map((branch, at) => {
      const isLeading = (remaining[at] ?? most) >= LEADING_SHARE * most;
      const limits = {
        maxRows: Math.min(MAX_DRAFT_ROWS, branch.room - 1),
        minChance: isLeading ? this.#minChance : MIN_IDLE_CHANCE,
      };
      return { branch, isLeading, tree: new DraftTree(branch.tokens, branch.drafters, this.#acceptance, limits) };
    });
    // A network drafts from the hidden states of all tokens but the last.
    const wanting = plans.filter(
      ({ branch, isLeading, tree }) => isLeading && branch.pending.length === 1 && tree.expectedHits < ENOUGH_HITS,
    );
    this.#passes++;
    for (const drafter of new Set(wanting.flatMap(({ branch }) => branch.drafters)))
      await this.#addNetworkDrafts(
        drafter,
        wanting.filter(({ branch }) => branch.drafters.includes(drafter)),
      );
    return plans.map(({ tree }) => tree);
  }

  async #addNetworkDrafts(drafter: Drafter, plans: readonly { branch: Branch; tree: DraftTree }[]): Promise<void> {
    const { minGain = MIN_GAIN } = drafter;
    const gain = this.#gains.get(drafter) ?? Math.max(1, 2 * minGain);
    if (!drafter.proposeAll || (gain < minGain && this.#passes % RETRY_PASSES > 0)) return;
    const hits = (): number => plans.reduce((total, { tree }) => total + tree.expectedHits, 0);
    const before = hits();
    const anchors = plans.map(({ branch }) => ({ token: branch.pending[0], history: branch.history }));
    (await drafter.proposeAll(anchors, this.#cache)).forEach((drafts, at) => plans[at].tree.add(drafter.name, drafts));
    this.#gains.set(drafter, gain * GAIN_MEMORY + (hits() - before) * (1 - GAIN_MEMORY));
  }
}
