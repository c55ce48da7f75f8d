// The part of a result that fits in one reply to an agent.
import { clamp, takeWhile } from 'es-toolkit';
import { AGENT_LIMITS, type AgentCall, type AgentReply } from '../api/agentTool';
import { formatPages } from '../api/pageRanges';
import type { SourceMap } from '../markdown/edits/sourceMap';
import { pageTexts } from './agentText';

type Excerpt = Pick<AgentReply, 'pages' | 'markdown' | 'flags' | 'moreFlags' | 'next'> & { isFull: boolean };

/** Gives the wanted pages in order, up to the first that is not done or does not fit. Only a first page is ever cut. */
export function excerptOf(
  map: SourceMap,
  wanted: readonly number[],
  done: ReadonlySet<number>,
  call: AgentCall,
): Excerpt {
  const { least, usual, most } = AGENT_LIMITS.characters;
  const room = Math.floor(clamp(call.maxCharacters ?? usual, least, most));
  const offset = Math.max(0, Math.floor(call.offset ?? 0));
  const textOf = pageTexts(map, call.flags === 'inline');
  let markdown = '';
  let wholePages = 0;
  let overflow: string | undefined;
  for (const number of takeWhile(wanted, (page) => done.has(page))) {
    const text = textOf(number).slice(wholePages === 0 ? offset : 0);
    if (markdown.length + text.length > room) {
      overflow = text;
      break;
    }
    markdown += text;
    wholePages++;
  }
  const cut = wholePages === 0 ? overflow : undefined;
  if (cut) markdown = cut.slice(0, room).replace(/\p{Surrogate}$/u, '');
  const given = wanted.slice(0, cut ? 1 : wholePages);
  const rest = wanted.slice(wholePages);
  const restOffset = wholePages === 0 ? offset + markdown.length : 0;
  // A page's flags come with its start, and not again with the rest of it.
  const flags = flagsOf(map, offset > 0 ? given.slice(1) : given);
  return {
    pages: formatPages(given),
    flags: flags.slice(0, AGENT_LIMITS.flags),
    moreFlags: Math.max(0, flags.length - AGENT_LIMITS.flags),
    next: rest.length > 0 ? { pages: formatPages(rest), offset: restOffset || undefined } : undefined,
    markdown,
    isFull: overflow !== undefined,
  };
}

function flagsOf(map: SourceMap, numbers: readonly number[]): AgentReply['flags'] {
  return map.pages
    .filter(({ number }) => numbers.includes(number))
    .flatMap(({ number, regions }) =>
      regions.flatMap((region) =>
        map.current(region).flags.map(({ code, message }) => ({ page: number, regionId: region.id, code, message })),
      ),
    );
}
