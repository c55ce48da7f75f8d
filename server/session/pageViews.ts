import { omit, pick } from 'es-toolkit';
import { memoizeWeakly } from '../util/collections';
import type { Region } from '../core/page';
import type { PageView, ViewUpdate } from '../api/view';
import { hostPages, inOrderOf } from '../markdown/edits/readingOrder';
import { rivalsOf } from '../markdown/edits/repairs/conflicts';
import { isAdded, type SourceMap } from '../markdown/edits/sourceMap';

/** The stored pages, with the user's text. */
export const pageViewsOf = memoizeWeakly((map: SourceMap): PageView[] => {
  const added = new Map<Region | undefined, string>();
  let last: Region | undefined;
  for (const segment of map.segments) {
    last = segment.region ?? last;
    if (isAdded(segment)) added.set(last, [added.get(last), map.slice(segment)].filter(Boolean).join('\n\n'));
  }
  const hosts = hostPages(map);
  const hosting = new Set(hosts.values());
  const hostedOn = (number: number): string[] =>
    map.segments.flatMap(({ region, page }) => (region && (hosts.get(region) ?? page) === number ? region.id : []));
  return map.pages.map((page, at) => ({
    ...pick(page, ['number', 'width', 'height', 'sourceHash', 'failure']),
    added: at === 0 ? added.get(undefined) : undefined,
    hosted: hosting.has(page.number) ? hostedOn(page.number) : undefined,
    regions: inOrderOf(page, map.segments).map((region) => ({
      ...omit(map.current(region), ['original', 'parsed', 'content', 'features']),
      added: added.get(region),
      hostPage: hosts.get(region),
      rival: rivalTextOf(map, region),
    })),
  }));
});

function rivalTextOf(map: SourceMap, region: Region): string | undefined {
  const rivals = rivalsOf(map, region);
  if (!rivals || map.current(region).markdown === '') return undefined;
  const gapBefore = ({ continues, joint = ' ' }: Region): string => (continues ? joint : '\n\n');
  return rivals.map((rival, at) => (at > 0 ? gapBefore(rival) : '') + map.slice(map.extentOf(rival))).join('');
}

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
