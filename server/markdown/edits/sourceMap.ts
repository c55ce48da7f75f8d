import { OWN_NOTE } from '../markdown';
import type { Flag, Page, Region, Span } from '../../core/page';
import { LineOwners } from './lineOwners';
import { membersOf, passagesOf, splitPassage, type Passage } from './passages';
import { matchTokens, tokensOf } from './tokens';

/** A result as it stands: the regions as Pagefork wrote them, and the Markdown as the user has it, with LF line ends. */
export interface Edition {
  pages: Page[];
  text: string;
}

/** In UTF-16 units of the Markdown. */
export interface Extent {
  start: number;
  end: number;
}

/** A region's text, a note of Pagefork's, or with neither, text that the user added. */
export interface Piece extends Extent {
  region?: Region;
  isNote?: boolean;
  isMarker?: boolean;
  /** For a region, a marker, and the note on a page that failed. */
  page?: number;
  /** What Pagefork wrote before a region that carries on another. */
  joint?: string;
}

/** Links each region to its text. */
export class SourceMap implements Edition {
  readonly pages: Page[];
  readonly text: string;
  /** In the order of the text. They hold all of it but the blank lines and the joints between them. */
  readonly pieces: Piece[] = [];
  readonly #extents = new Map<Region, Extent>();
  readonly #byId = new Map<string, { page: Page; region: Region }>();

  constructor({ pages, text }: Edition) {
    this.pages = pages;
    this.text = text;
    const markers = new Map(pages.flatMap(({ marker, number }) => (marker ? [[marker, number] as const] : [])));
    const starts = [0];
    const lines = text.split('\n').map((line) => {
      starts.push(starts[starts.length - 1] + line.length + 1);
      // Between two rows or items, a page's marker ends the first one's line.
      const marker = line.lastIndexOf(' <!-- page ');
      return marker > 0 && markers.has(line.slice(marker + 1)) ? line.slice(0, marker) : line;
    });
    const extentOf = (first: number, last: number): Extent => ({
      start: starts[first],
      end: starts[last] + lines[last].length,
    });
    const members = membersOf(pages);
    const owners = new LineOwners(passagesOf(members), lines, (line) => OWN_NOTE.test(line) || markers.has(line));

    const opening = new Map([...owners.ranges].map(([passage, [first, last]]) => [first, { passage, last }]));
    for (let line = 0; line < lines.length; line++) {
      const [owned, note, before] = [opening.get(line), OWN_NOTE.exec(lines[line]), this.pieces.at(-1)];
      const extent = extentOf(line, owned?.last ?? line);
      if (owned) this.#addPassage(owned.passage, extent);
      else if (note) this.pieces.push({ ...extent, isNote: true, page: Number(note[1]) || undefined });
      else if (markers.has(lines[line]))
        this.pieces.push({ ...extent, isNote: true, isMarker: true, page: markers.get(lines[line]) });
      else if (!owners.isFree(line)) continue;
      else if (before && isAdded(before)) before.end = extent.end;
      else this.pieces.push(extent);
      line = owned?.last ?? line;
    }
    let end = 0;
    for (const { region } of members) {
      if (!this.#extents.has(region)) this.#extents.set(region, { start: end, end });
      end = this.extentOf(region).end;
    }
    for (const page of pages) for (const region of page.regions) this.#byId.set(region.id, { page, region });
  }

  #addPassage(passage: Passage, whole: Extent): void {
    for (const [at, [from, to]] of splitPassage(passage, this.slice(whole)).entries()) {
      if (from === to) continue;
      const { region, page, joint } = passage.members[at];
      const extent = { start: whole.start + from, end: whole.start + to };
      this.#extents.set(region, extent);
      this.pieces.push({ ...extent, region, page, joint });
    }
  }

  find(id: string): { page: Page; region: Region } | undefined {
    return this.#byId.get(id);
  }

  /** For a region with no text in the file, it is empty, and lies at the end of the region before. */
  extentOf(region: Region): Extent {
    return this.#extents.get(region)!;
  }

  /** Of a span in the region's current Markdown. One that a join leaves out is empty. */
  extentOfSpan(region: Region, span: Span): Extent {
    const { start, end } = this.extentOf(region);
    const place = (offset: number): number => Math.min(end, start + Math.max(0, offset - (region.trim?.[0] ?? 0)));
    return { start: place(span.start), end: place(span.end) };
  }

  slice({ start, end }: Extent): string {
    return this.text.slice(start, end);
  }

  /** Up to `lastPage`, since anyone may have typed the note. */
  notedAsUnread(lastPage: number): number[] {
    const lists = this.pieces.flatMap((piece) => (piece.isNote && OWN_NOTE.exec(this.slice(piece))?.[2]) || []);
    return (lists.join().match(/\d+(-\d+)?/g) ?? []).flatMap((range) => {
      const [first, last = first] = range.split('-').map(Number);
      return Array.from({ length: Math.min(last, lastPage) - first + 1 }, (_, at) => first + at);
    });
  }

  /** The region at a place in the text, or else the last one before it. */
  regionAt(offset: number): { region: Region; page: number; isInside: boolean } | undefined {
    const piece = this.pieces.findLast(({ start, region }) => region && start <= offset);
    return piece && { region: piece.region!, page: piece.page!, isInside: offset <= piece.end };
  }

  /** The region with the user's text, and the flags that the user's edits have left. It is itself if there are none. */
  current(region: Region): Region {
    if (region.leftOut) return region;
    const [own, [head, tail] = [0, 0]] = [this.slice(this.extentOf(region)), region.trim];
    const markdown = own && region.markdown.slice(0, head) + own + region.markdown.slice(region.markdown.length - tail);
    if (markdown === region.markdown) return region;
    const edited = withText(region, markdown);
    return region.kind === 'table' && unpadded(markdown) === unpadded(region.markdown)
      ? { ...region, markdown, flags: edited.flags }
      : edited;
  }
}

/** A formatter lines up a table's columns, which is no edit of it. */
function unpadded(markdown: string): string {
  return markdown.replace(/^\|.*\|$/gm, (row) =>
    row.replace(/ +/g, ' ').replace(/^[-| ]+$/, (rule) => rule.replace(/-+/g, '-')),
  );
}

export function isAdded({ region, isNote }: Piece): boolean {
  return !region && !isNote;
}

/** A flag goes when its span is changed. One about the whole region goes only when the region is emptied or filled. */
export function withText(region: Region, markdown: string): Region {
  const edited = { ...region, markdown, reader: 'user', original: region.original ?? region.markdown } as const;
  if (markdown === '' || region.markdown === '' || region.flags.length === 0) return { ...edited, flags: [] };
  const [before, after] = [tokensOf(region.markdown), tokensOf(markdown)];
  const moves = new Map(matchTokens(before, after).map(([from, to]) => [from, after[to].start - before[from].start]));
  const flags = region.flags.flatMap(({ span, ...flag }): Flag | Flag[] => {
    if (!span) return flag;
    const [move, ...others] = before.flatMap(({ start, text }, at) =>
      start < span.end && start + text.length > span.start ? [moves.get(at)] : [],
    );
    const isWhole = move !== undefined && others.every((other) => other === move);
    return isWhole && markdown.startsWith(span.text, span.start + move)
      ? { ...flag, span: { ...span, start: span.start + move, end: span.end + move } }
      : [];
  });
  return { ...edited, flags };
}
