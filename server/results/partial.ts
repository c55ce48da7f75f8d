import type { Page } from '../core/page';
import { formatPages } from '../api/pageRanges';

/** What a result says of itself while it lacks pages of its source. */
export interface PartialMark {
  pageCount: number;
  /** The pages that it lacks, such as `2,5-7`. */
  unread: string;
}

export function unreadPages(pageCount: number, read: readonly Pick<Page, 'number'>[]): number[] {
  const numbers = new Set(read.map(({ number }) => number));
  return Array.from({ length: pageCount }, (_, at) => at + 1).filter((number) => !numbers.has(number));
}

/** Returns undefined for a result that is whole. */
export function partialMark(pageCount: number, read: readonly Pick<Page, 'number'>[]): PartialMark | undefined {
  const unread = unreadPages(pageCount, read);
  return unread.length > 0 ? { pageCount, unread: formatPages(unread) } : undefined;
}
