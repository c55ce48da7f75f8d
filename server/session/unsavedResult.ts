import type { Page } from '../core/page';
import type { Job, Pipeline } from '../pipeline/pipeline';
import { mergePages } from '../markdown/edits/merge';
import { SourceMap } from '../markdown/edits/sourceMap';
import { isRead } from './parseInto';

// A merge costs time in step with the whole document, so quick pages are merged in groups.
const GAP_OVER_COST = 10;

/** The pages of a source that are kept in memory alone. They have no figures, since nothing could link to those. */
export class UnsavedResult {
  readonly #pages = new Map<number, Page>();
  #pageCount = 0;
  #merged: { stored: SourceMap; map: SourceMap; isBehind: boolean } | undefined;
  #nextMerge = 0;

  /** Reads the pages that are neither here nor `stored`. Returns what the user should know. */
  async parse(pipeline: Pick<Pipeline, 'parse'>, job: Job, stored: SourceMap): Promise<string[]> {
    const notices = new Set<string>();
    const saved = byNumber(stored);
    const plan: Job['plan'] = (pages, source) => {
      this.#pageCount = source.pageCount;
      for (const { number, sourceHash } of this.#pages.values())
        if (sourceHash !== source.hash) this.#pages.delete(number);
      const lacking = pages.filter(
        (number) => ![saved, this.#pages].some((held) => isRead(held.get(number), source.hash)),
      );
      return job.plan?.(lacking, source) ?? lacking;
    };
    try {
      for await (const { page, notice } of pipeline.parse({ ...job, plan })) {
        if (notice) notices.add(notice);
        this.#pages.set(page.number, page);
        if (this.#merged) this.#merged.isBehind = true;
      }
    } finally {
      this.#nextMerge = 0;
    }
    return [...notices];
  }

  /** The result as it would be if these pages were saved into `stored`. While a parse runs, it may lack the latest. */
  over(stored: SourceMap): SourceMap {
    const start = performance.now();
    if (this.#merged?.stored === stored && (!this.#merged.isBehind || start < this.#nextMerge)) return this.#merged.map;
    const saved = byNumber(stored);
    const fresh = [...this.#pages.values()].filter(({ number, sourceHash }) => !isRead(saved.get(number), sourceHash!));
    const map =
      fresh.length > 0 ? new SourceMap(mergePages(stored, fresh, { pageCount: this.#pageCount, unread: [] })) : stored;
    this.#merged = { stored, map, isBehind: false };
    this.#nextMerge = start + GAP_OVER_COST * (performance.now() - start);
    return map;
  }
}

function byNumber({ pages }: SourceMap): Map<number, Page> {
  return new Map(pages.map((page) => [page.number, page]));
}
