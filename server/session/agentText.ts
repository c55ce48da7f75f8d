import { inPageOrder } from '../markdown/edits/anchors';
import type { Segment, SourceMap } from '../markdown/edits/sourceMap';
import { pageText } from '../markdown/edits/write';
import { markerOf } from '../markdown/markdown';
import { commentPlaces } from '../results/annotations';

/** Returns the function that gives a page's Markdown for an agent, after its marker. The file's own annotations are left out. */
export function pageTexts(map: SourceMap, withFlags: boolean): (page: number) => string {
  const all = inPageOrder(map).filter(({ isMarker, isAnnotation }) => !isMarker && !isAnnotation);
  return (number) => {
    const page = map.pages.find((one) => one.number === number)!;
    const isOfPage = (segment: Segment): boolean => segment.page === number;
    const segments = all.some(isOfPage) ? all.slice(all.findIndex(isOfPage), all.findLastIndex(isOfPage) + 1) : [];
    const places = withFlags ? commentPlaces(map, [page], segments) : [];
    const blocks: string[] = [];
    let start = 0;
    for (const [at, comments] of places.entries()) {
      if (comments === '') continue;
      blocks.push(pageText(map, segments.slice(start, at)), comments);
      start = at;
    }
    blocks.push(pageText(map, segments.slice(start)));
    return `${markerOf(page)}\n\n${blocks.filter(Boolean).join('\n\n')}\n\n`;
  };
}
