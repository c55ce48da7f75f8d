// Puts the written regions together as the Markdown file, with page markers and Pagefork's own notes.
import { isItem, type Page, type Region } from '../core/page';

/** A part of the Markdown file: a region's text, a page marker or a note of Pagefork's. */
export type Written = Pick<Region, 'kind' | 'markdown' | 'continues' | 'joint'> & { id?: string };

/** This matches a note of Pagefork's own. Its groups are the page that failed, and the pages that are unread. */
export const OWN_NOTE =
  /^<!-- (?:Page (\d+) could not be read|Parsing was cancelled after page \d+|Not read yet: pages? ([\d,-]+))\. -->$/;

const MAX_LABEL_CHARACTERS = 40;

/** Pagefork's own notes never hold text from the document. */
export const NOTES = {
  failed: (page: number): Written => note(`Page ${page} could not be read`),
  cancelled: (lastPage: number): Written => note(`Parsing was cancelled after page ${lastPage}`),
  unread: (pages: string): Written => note(`Not read yet: ${/[,-]/.test(pages) ? 'pages' : 'page'} ${pages}`),
};

function note(text: string): Written {
  return { kind: 'text', markdown: `<!-- ${text}. -->` };
}

/** The page's label is untrusted, so it keeps nothing that could end the comment or a table's cell, or open other markup. */
export function markerOf({ number, label = '' }: Page): string {
  const safe = [...label.replace(/\s+/g, ' ').trim()]
    .slice(0, MAX_LABEL_CHARACTERS)
    .join('')
    .replace(/[^\p{L}\p{N}\p{M} .,/()§–-]|-(?=-)/gu, '?');
  return `<!-- page ${number}${safe === '' || safe === String(number) ? '' : `, labelled ${safe}`} -->`;
}

/** List items need no blank line between them, unless an inner list starts at a number other than 1. */
export function isTight(last: Written, next: Written): boolean {
  const opensInnerList = next.markdown.search(/\S/) > last.markdown.search(/\S/);
  return isItem(last) && isItem(next) && !(opensInnerList && /^ +(?!1[.)])\d/.test(next.markdown));
}

export function carriesOn(last: Written | undefined, next: Written | undefined): boolean {
  return next?.continues !== undefined && next.continues === last?.id;
}

/** Gives the part of a region's Markdown that the file holds. */
export function writtenText({ markdown, trim: [start, end] = [0, 0], leftOut }: Region): string {
  return leftOut ? '' : markdown.slice(start, Math.max(0, markdown.length - end));
}

/**
 * Gives the region in whose joint the page's marker stands, since a line of its own would part what is joined.
 * In a listing a comment would be code, so there the marker follows the listing.
 */
export function markerHolder({ marker, regions }: Page): Region | undefined {
  const ids = new Set(regions.map(({ id }) => id));
  return marker
    ? regions.find(({ kind, continues }) => continues && !ids.has(continues) && kind !== 'footnote' && kind !== 'code')
    : undefined;
}

/** Gives a part for each of the page's regions, also for one without text. */
export function writtenRegions(page: Page): Written[] {
  const holder = markerHolder(page);
  return page.regions.map((region) => {
    const { id, kind, continues, joint = '' } = region;
    // At the start of a line, a comment would open a block.
    const marked = joint === '' ? page.marker : ` ${page.marker}${joint}`;
    return { id, kind, markdown: writtenText(region), continues, joint: region === holder ? marked : joint };
  });
}

/** Gives the page's marker, its note and its regions, also those without text. */
export function partsOfPage(page: Page): Written[] {
  const marker: Written[] = page.marker && !markerHolder(page) ? [{ kind: 'text', markdown: page.marker }] : [];
  return [...marker, ...(page.failure ? [NOTES.failed(page.number)] : []), ...writtenRegions(page)];
}

/** Each part that carries on another goes right after it, and so what lay between the two comes after both. */
export function drawnTogether<T extends Written>(parts: readonly T[], mayMove: (part: T) => boolean = () => true): T[] {
  const runs: T[][] = [];
  const byLastId = new Map<string | undefined, T[]>();
  for (const part of parts) {
    const open = part.continues !== undefined && mayMove(part) ? byLastId.get(part.continues) : undefined;
    const run = open ?? runs[runs.push([]) - 1];
    if (open) byLastId.delete(part.continues);
    run.push(part);
    byLastId.set(part.id, run);
  }
  return runs.flat();
}

/** The pieces that this returns make up the file, which ends in one newline. */
export class MarkdownJoiner {
  #last: Written | undefined;

  /** `next` is needed only if it carries this part on. */
  write(part: Written, next?: Written): string {
    const gap = !this.#last || carriesOn(this.#last, part) || isTight(this.#last, part) ? '' : '\n';
    this.#last = part;
    return gap + part.markdown + (carriesOn(part, next) ? next!.joint : '\n');
  }
}
