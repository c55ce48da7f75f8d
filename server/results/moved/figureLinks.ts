// The links to a result's figures name its assets folder, so they change with that name.
import { unescape } from 'node:querystring';
import { escapeLink } from '../../markdown/escape';
import { FIGURE_LINK } from '../../markdown/figures';
import type { Page, Region } from '../../core/page';
import { ASSETS_SUFFIX } from '../outputPaths';

/** Returns the name of the folder that a record's figures are linked in. It never leads out of the result's own folder. */
export function linkedAssets(pages: readonly Page[]): string | undefined {
  const links = pages.flatMap(({ regions }) =>
    regions.flatMap(({ markdown, original }) => FIGURE_LINK.exec(original ?? markdown)?.[0] ?? []),
  );
  const escaped = links.map((link) => /\]\(([^/\\()]+)\/p\d+r\d+\.png\)$/.exec(link)?.[1]).find(Boolean);
  const name = unescape(escaped ?? '');
  return name.endsWith(ASSETS_SUFFIX) && !/[/\\]/.test(name) ? name : undefined;
}

/** Renames the assets folder in each link, also in those that the user has copied or respelt: with `./`, in angle brackets, as HTML or as a reference. */
export function relinkText(text: string, from: string, to: string): string {
  const spellings = [escapeLink(from), encodeURI(from), from].map((name) =>
    name.replace(/[^\p{L}\p{N}%_-]/gu, literal),
  );
  const link = new RegExp(
    String.raw`(?<=(?:\]\(<?|\]: +<?|(?:src|href)=["'])(?:\./)?)(?:${spellings.join('|')})/`,
    'gu',
  );
  return text.replace(link, () => `${escapeLink(to)}/`);
}

export function relinkPages(pages: readonly Page[], from: string, to: string): Page[] {
  const relink = (text: string): string => relinkText(text, from, to);
  function relinked(reading: Region): Region {
    const markdown = relink(reading.markdown);
    if (markdown === reading.markdown) return reading;
    const moved = (offset: number): number => relink(reading.markdown.slice(0, offset)).length;
    const flags = reading.flags.map((flag) =>
      flag.span ? { ...flag, span: { ...flag.span, start: moved(flag.span.start), end: moved(flag.span.end) } } : flag,
    );
    return { ...reading, markdown, flags };
  }
  return pages.map((page) => ({
    ...page,
    ...(page.former && {
      former: { ...page.former, regions: page.former.regions.map((one) => ({ ...one, text: relink(one.text) })) },
    }),
    regions: page.regions.map((region) => ({
      ...relinked(region),
      ...(region.original !== undefined && { original: relink(region.original) }),
      ...(region.parsed !== undefined && { parsed: relink(region.parsed) }),
      ...(region.content?.kind === 'figure' &&
        region.content.file?.startsWith(`${from}/`) && {
          content: { ...region.content, file: to + region.content.file.slice(from.length) },
        }),
    })),
  }));
}

function literal(character: string): string {
  return `\\u{${character.codePointAt(0)!.toString(16)}}`;
}
