// While a new edition is read only in part, a match may not be the best one: a page that is still to come may hold a better.
import type { Block } from './blocks';
import type { Lineage } from './lineage';

// A sentence is found where the new edition has this share of its words.
const FOUND = 0.5;

/** Judges the matches by which pages of the new edition have been read. */
export class Coverage {
  readonly isComplete: boolean;
  /** For each page number, how many pages up to it are yet to be read. */
  readonly #lacking = [0];
  readonly #lineage: Lineage;
  readonly #isJobDone: boolean;

  constructor(lineage: Lineage, read: ReadonlySet<number>, pageCount: number, isJobDone: boolean) {
    for (let page = 1; page <= pageCount; page++)
      this.#lacking.push(this.#lacking[page - 1] + (read.has(page) ? 0 : 1));
    [this.#lineage, this.#isJobDone] = [lineage, isJobDone];
    this.isComplete = this.#lacking.at(-1) === 0;
  }

  /** No further page can add to the block's heirs. */
  isFinal(block: Block): boolean {
    if (this.isComplete) return true;
    const bounds = this.#lineage.heirsOf(block).length > 0 && this.#lineage.boundsOf(block);
    if (!bounds) return false;
    const [from, to] = [bounds[0]?.page ?? 1, bounds[1]?.page ?? this.#lacking.length - 1];
    return this.#lacking[to] === this.#lacking[from - 1];
  }

  /** Its heirs are the right ones, and no part of it seems to be on a page that is yet to be read. */
  isSure(block: Block): boolean {
    if (this.isFinal(block)) return true;
    if (this.#lineage.changedSentences(block).some(({ share }) => share < FOUND)) return false;
    const isOnItsPage = this.#lineage.heirsOf(block).some(({ page }) => page === block.page);
    // A quotation of the block is distinct too, but it has other neighbours.
    const isInContext = this.#lineage.isInContext(block);
    if (this.#lineage.isDistinct(block)) return isOnItsPage || isInContext;
    // To wait is of no use where the user has asked for these pages alone.
    return isOnItsPage && isInContext && this.#isJobDone;
  }
}
