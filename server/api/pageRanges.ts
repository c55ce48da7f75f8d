import { runsOf } from '../util/collections';
import { Failure } from '../util/failure';
import type { ParseOptions } from './options';

type Ranges = NonNullable<ParseOptions['pages']>;

/** Reads `2,5-7`. */
export function parsePageRanges(text: string): Ranges {
  return text.split(',').map((part) => {
    const match = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(part);
    if (!match) throw new Failure('usage', `"${text}" is not a list of pages such as 2,5-7`);
    const [first, last] = [Number(match[1]), Number(match.at(2) ?? match[1])];
    if (first === 0) throw new Failure('usage', 'pages are counted from 1');
    if (first > last) throw new Failure('usage', `the range ${first}-${last} runs backwards`);
    return [first, last];
  });
}

/** Lists the chosen pages in order, each once. A range may run past the end, but must start on a real page. */
export function selectPages(ranges: Ranges | undefined, pageCount: number): number[] {
  const beyond = ranges?.find(([first]) => first > pageCount);
  if (beyond) throw new Failure('input', `there is no page ${beyond[0]}; the last is ${pageCount}`);
  const all = Array.from({ length: pageCount }, (_, index) => index + 1);
  return all.filter((page) => isInRanges(ranges, page));
}

/** No ranges means every page. */
export function isInRanges(ranges: Ranges | undefined, page: number): boolean {
  return ranges?.some(([first, last]) => page >= first && page <= last) ?? true;
}

/** Writes rising page numbers as `2,5-7`. */
export function formatPages(pages: readonly number[]): string {
  return runsOf(pages, (run, next) => next === run[run.length - 1] + 1)
    .map((run) => (run.length > 1 ? `${run[0]}-${run.at(-1)}` : run[0]))
    .join();
}
