// Finds where each flagged span is printed, while the page's words are at hand.
import { once } from 'es-toolkit';
import { textOf } from '../core/block';
import { displayedBox } from '../core/frame';
import { boxAround } from '../core/geometry';
import type { Flag, Region } from '../core/page';
import { inRows, uprightBoxOf } from '../markdown/edits/repairs/findGrid';
import { matchPrinted, tokensIn, tokensInside, type PrintedPage } from '../markdown/edits/repairs/tokens';
import type { AnalysedPage } from '../workers/inputProcess';
import { printedPageOf } from './printedPage';

export function withFlagBoxes(regions: readonly Region[], slices: readonly AnalysedPage[]): Region[] {
  const printed = once(() => printedPageOf(slices));
  // The tokens of LaTeX are not those that are printed.
  const hasSpans = ({ kind, flags }: Region): boolean => kind !== 'formula' && flags.some((flag) => flag.contentSpan);
  return regions.map((region) => (hasSpans(region) ? { ...region, flags: placedFlags(region, printed()) } : region));
}

function placedFlags(region: Region, page: PrintedPage): Flag[] {
  const inside = tokensInside(page.tokens, uprightBoxOf(region, page));
  const printed = region.kind === 'table' ? inRows(inside) : inside;
  const tokens = tokensIn(textOf(region.content!));
  const matches = matchPrinted(tokens, printed);
  return region.flags.map((flag) => {
    if (!flag.contentSpan) return flag;
    const [from, to] = flag.contentSpan;
    const own = tokens.flatMap(({ start, end }, at) => (start < to && end > from ? (matches[at] ?? []) : []));
    // Writing that was not read has no token, and lies between those of its neighbours.
    const before = matches[tokens.findLastIndex(({ end }) => end <= from)] ?? -1;
    const unread = matches.includes(before + 1) ? [] : printed.slice(before + 1, before + 2);
    const found = own.length > 0 ? own.map((at) => printed[at]) : unread;
    return found.length > 0 ? { ...flag, box: displayedBox(page, boxAround(found)) } : flag;
  });
}
