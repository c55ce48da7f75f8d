// While a new edition is read only in part, a match may not be the best one, since an unread page may hold a better.
import type { Alignment } from './alignment';
import type { DiffBlock } from './blocks';

/** A sentence counts as found if the new edition has this share of its words. */
const MIN_FOUND_SHARE = 0.5;

/** Judges the matches by which pages of the new edition have been read. */
export class Coverage {
  readonly isComplete: boolean;
  /** For each page number, this counts the unread pages up to it. */
  readonly #unreadUpTo = [0];
  readonly #alignment: Alignment;
  readonly #isJobDone: boolean;

  constructor(alignment: Alignment, read: ReadonlySet<number>, pageCount: number, isJobDone: boolean) {
    for (let page = 1; page <= pageCount; page++)
      this.#unreadUpTo.push(this.#unreadUpTo[page - 1] + (read.has(page) ? 0 : 1));
    this.#alignment = alignment;
    this.#isJobDone = isJobDone;
    this.isComplete = this.#unreadUpTo.at(-1) === 0;
  }

  /** Tells whether no further page can add to the block's counterparts. */
  isFinal(block: DiffBlock): boolean {
    if (this.isComplete) return true;
    const bounds = this.#alignment.counterpartsOf(block).length > 0 && this.#alignment.boundsOf(block);
    if (!bounds) return false;
    const [first, last] = bounds;
    return this.#unreadUpTo.at(last?.page ?? -1) === this.#unreadUpTo[(first?.page ?? 1) - 1];
  }

  /** Tells whether the counterparts are the right ones, and no part of the block seems to be on an unread page. */
  isSure(block: DiffBlock): boolean {
    if (this.isFinal(block)) return true;
    if (this.#alignment.changedSentences(block).some(({ share }) => share < MIN_FOUND_SHARE)) return false;
    const isOnItsPage = this.#alignment.counterpartsOf(block).some(({ page }) => page === block.page);
    // A quotation of the block is distinct too, but it has other neighbours.
    const isInContext = this.#alignment.isInContext(block);
    if (this.#alignment.isDistinct(block)) return isOnItsPage || isInContext;
    // Waiting is of no use once the job has read all the pages that the user asked for.
    return isOnItsPage && isInContext && this.#isJobDone;
  }
}
