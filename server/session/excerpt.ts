// The part of a result that fits in one reply to an agent.
import { clamp } from 'es-toolkit';
import { markerOf } from '../markdown/markdown';
import { AGENT_LIMITS, type AgentCall, type AgentReply } from '../api/agentTool';
import { groupBy } from '../util/collections';
import { formatPages } from '../api/pageRanges';
import type { SourceMap } from '../markdown/edits/sourceMap';
import { inPageOrder } from '../markdown/edits/anchors';
import { pageText } from '../markdown/edits/write';

type Excerpt = Pick<AgentReply, 'pages' | 'markdown' | 'flags' | 'moreFlags' | 'next'> & { isFull: boolean };

/** The wanted pages in order, up to the first that is not done or does not fit. Only a first page is ever cut. */
export function excerptOf(
  map: SourceMap,
  wanted: readonly number[],
  done: ReadonlySet<number>,
  call: AgentCall,
): Excerpt {
  const room = Math.floor(
    clamp(call.maxCharacters ?? AGENT_LIMITS.characters.usual, 100, AGENT_LIMITS.characters.most),
  );
  const segments = inPageOrder(map).filter(({ isMarker }) => !isMarker);
  const places = groupBy(segments.keys(), (at) => segments[at].page);
  const pages = new Map(map.pages.map((page) => [page.number, page]));
  const given: number[] = [];
  let [markdown, isFull, offset] = ['', false, Math.max(0, Math.floor(call.offset ?? 0))];
  const opensPage = offset === 0;
  let rest = 0;
  for (; rest < wanted.length && done.has(wanted[rest]); rest++, offset = 0) {
    const own = places.get(wanted[rest]) ?? [];
    const body = own.length > 0 ? pageText(map, segments.slice(own[0], own[own.length - 1] + 1)) : '';
    const text = `${markerOf(pages.get(wanted[rest])!)}\n\n${body}\n\n`.slice(offset);
    isFull = markdown.length + text.length > room;
    if (isFull && rest > 0) break;
    given.push(wanted[rest]);
    markdown += isFull ? text.slice(0, room).replace(/\p{Surrogate}$/u, '') : text;
    if (!isFull) continue;
    offset += markdown.length;
    break;
  }
  const flags = map.pages
    .filter(({ number }) => given.includes(number) && (opensPage || number !== wanted[0]))
    .flatMap(({ number, regions }) =>
      regions.flatMap((region) =>
        map.current(region).flags.map(({ code, message }) => ({ page: number, regionId: region.id, code, message })),
      ),
    );
  return {
    pages: formatPages(given),
    flags: flags.slice(0, AGENT_LIMITS.flags),
    moreFlags: Math.max(0, flags.length - AGENT_LIMITS.flags),
    next: rest < wanted.length ? { pages: formatPages(wanted.slice(rest)), offset: offset || undefined } : undefined,
    markdown,
    isFull,
  };
}
