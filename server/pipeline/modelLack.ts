// Digital pages need no model, so a model that can't be had must not keep them from being read.
import { Failure, hasCode } from '../util/failure';
import type { Effort } from '../api/options';
import { formatPages } from '../api/pageRanges';
import type { Permit } from './jobQueue';

/** Jobs that share this object do not try a model again once it has failed, since each try may wait long for a network. */
export interface ModelFault {
  cause?: Failure;
}

/** This failure ends a job after all pages that need no model were read. Other files may well be read. */
export class ModelLack extends Failure {
  constructor(pages: readonly number[], cause: Failure) {
    const subject = pages.length > 1 ? `pages ${formatPages(pages)} need` : `page ${pages[0]} needs`;
    super(cause.code, `${subject} the model: ${cause.message}`);
  }
}

/** The pages of one job that stay unread for want of the model. */
export class SkippedPages {
  readonly #effort: Effort;
  readonly #fault: ModelFault;
  readonly #numbers: number[] = [];

  constructor(effort: Effort, fault: ModelFault = {}) {
    this.#effort = effort;
    this.#fault = fault;
  }

  /** Returns undefined if the page is skipped. */
  async attempt<T>(number: number, permit: Permit, parse: (permit: Permit) => Promise<T>): Promise<T | undefined> {
    // At this effort the next page would need the model too.
    if (this.#effort === 'thorough') return parse(permit);
    let needsModel = false;
    const enterModel = async (model: string): Promise<void> => {
      needsModel = true;
      if (!this.#fault.cause) await permit.enterModel(model);
      // The page before may have failed while this one waited.
      if (this.#fault.cause) throw this.#fault.cause;
    };
    try {
      return await parse({ ...permit, enterModel });
    } catch (error) {
      if (!needsModel || !hasCode(error, 'setup', 'licence')) throw error;
      this.#fault.cause ??= error;
      this.#numbers.push(number);
      return undefined;
    }
  }

  throwIfAny(): void {
    const numbers = this.#numbers.toSorted((a, b) => a - b);
    if (numbers.length > 0) throw new ModelLack(numbers, this.#fault.cause!);
  }
}
