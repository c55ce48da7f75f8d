import { memoizeWeakly } from '../util/collections';
import type { Region } from '../core/page';
import type { PageView, ViewUpdate } from '../api/view';
import { isAdded, type SourceMap } from '../markdown/edits/sourceMap';

/** The stored pages, with the user's text. */
export const pageViewsOf = memoizeWeakly((map: SourceMap): PageView[] => {
  const added = new Map<Region | undefined, string>();
  let last: Region | undefined;
  for (const segment of map.segments) {
    last = segment.region ?? last;
    if (isAdded(segment)) added.set(last, [added.get(last), map.slice(segment)].filter(Boolean).join('\n\n'));
  }
  return map.pages.map(({ number, width, height, sourceHash, failure, regions }, at) => ({
    number,
    width,
    height,
    sourceHash,
    failure,
    added: at === 0 ? added.get(undefined) : undefined,
    regions: regions.map((region) => ({
      ...map.current(region),
      original: undefined,
      parsed: undefined,
      content: undefined,
      features: undefined,
      added: added.get(region),
    })),
  }));
});

/** Remembers what a client has, so that it is sent only the pages that changed. */
export class SentPages {
  #sent: Map<number, { page: PageView; json: string }> | undefined;

  changes(pages: readonly PageView[]): Omit<ViewUpdate, 'summary'> {
    const before = this.#sent;
    const sent = new Map(
      pages.map((page) => {
        const old = before?.get(page.number);
        return [page.number, old?.page === page ? old : { page, json: JSON.stringify(page) }];
      }),
    );
    this.#sent = sent;
    return {
      pages: pages.filter(({ number }) => before?.get(number)?.json !== sent.get(number)!.json),
      dropped: [...(before?.keys() ?? [])].filter((number) => !sent.has(number)),
      isWhole: before === undefined,
    };
  }
}
