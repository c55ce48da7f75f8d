import type { Page } from '../core/page';
import { isReadFrom } from '../core/pageResult';
import { mergePages } from '../markdown/edits/merge';
import { SourceMap } from '../markdown/edits/sourceMap';
import type { ResultWriter } from '../results/writer';

/** The pages of a source that are kept in memory alone. */
export class UnsavedResult {
  readonly #pages = new Map<number, Page>();
  #pageCount = 0;
  #merged: { stored: SourceMap; map: SourceMap } | undefined;

  /** Returns a writer for a job that reads the pages that are neither here nor `stored`. */
  writerOver(stored: SourceMap): ResultWriter {
    const saved = byNumber(stored);
    return {
      pace: { firstGapMs: 0, leastGapMs: 0, gapOverCost: 10 },
      begin: (wanted, { hash, pageCount }) => {
        this.#pageCount = pageCount;
        for (const { number, sourceHash } of this.#pages.values()) if (sourceHash !== hash) this.#pages.delete(number);
        return wanted.filter((number) => ![saved, this.#pages].some((pages) => isReadFrom(pages.get(number), hash)));
      },
      append: ({ page }) => void this.#pages.set(page.number, page),
      commit: () => {
        this.#merge(stored);
        return true;
      },
    };
  }

  /** Returns the result as it would be if these pages were saved into `stored`. It may lack those that are not committed. */
  over(stored: SourceMap): SourceMap {
    return this.#merged?.stored === stored ? this.#merged.map : this.#merge(stored);
  }

  #merge(stored: SourceMap): SourceMap {
    const saved = byNumber(stored);
    const fresh = [...this.#pages.values()].filter(
      ({ number, sourceHash }) => !isReadFrom(saved.get(number), sourceHash),
    );
    const map =
      fresh.length > 0 ? new SourceMap(mergePages(stored, fresh, { pageCount: this.#pageCount, unread: [] })) : stored;
    this.#merged = { stored, map };
    return map;
  }
}

function byNumber({ pages }: SourceMap): Map<number, Page> {
  return new Map(pages.map((page) => [page.number, page]));
}
