import { annotationTest } from '../annotationLines';
import { OWN_NOTE } from '../markdown';
import { unpadded } from '../table';
import type { Flag, Page, Region, Span } from '../../core/page';
import { matchTokens, tokensOf } from './diff/words';
import { lineGroupsOf, regionsInFileOrder, splitLineGroup, type LineGroup } from './lineGroups';
import { LineMatcher } from './lineMatcher';

/** A result at one moment: the regions as Pagefork wrote them, and the Markdown as the user has it, with LF line ends. */
export interface Snapshot {
  pages: Page[];
  text: string;
}

/** A range of a text, in UTF-16 units. */
export interface Extent {
  start: number;
  end: number;
}

/** A stretch of the Markdown: a region's text, a comment that Pagefork wrote, or else text that the user added. */
export interface Segment extends Extent {
  /** A region, a page marker and the note on a page that failed each have an id and a page. */
  id?: string;
  page?: number;
  region?: Region;
  /** This is set for all of Pagefork's comments, page markers included. */
  isNote?: boolean;
  isMarker?: boolean;
  /** A line of the front matter, or the comment on a flag. A revision is made without these. */
  isAnnotation?: boolean;
  /** What Pagefork wrote before a region that continues another. */
  joint?: string;
}

export const markerId = (page: number): string => `marker ${page}`;
export const failureNoteId = (page: number): string => `failure ${page}`;

export function isAdded({ region, isNote }: Segment): boolean {
  return !region && !isNote;
}

/** Links each region to its text. It is derived from the snapshot alone, so undo and outside edits need no special care. */
export class SourceMap implements Snapshot {
  readonly pages: Page[];
  readonly text: string;
  /** The segments hold all of the text, in order, except the blank lines and the joints between them. */
  readonly segments: Segment[] = [];
  readonly #extents = new Map<Region, Extent>();
  readonly #byId = new Map<string, { page: Page; region: Region }>();

  constructor({ pages, text }: Snapshot) {
    this.pages = pages;
    this.text = text;
    const written = regionsInFileOrder(pages);
    this.#findSegments(lineGroupsOf(written));
    let end = 0;
    for (const { region } of written) {
      if (!this.#extents.has(region)) this.#extents.set(region, { start: end, end });
      end = this.extentOf(region).end;
    }
    for (const page of pages) for (const region of page.regions) this.#byId.set(region.id, { page, region });
  }

  #findSegments(groups: readonly LineGroup[]): void {
    const markers = new Map(this.pages.flatMap(({ marker, number }) => (marker ? [[marker, number] as const] : [])));
    const starts = [0];
    const lines = this.text.split('\n').map((line) => {
      starts.push(starts[starts.length - 1] + line.length + 1);
      // Between two rows or items, a page's marker stands at the end of the first one's line.
      const marker = line.lastIndexOf(' <!-- page ');
      return marker > 0 && markers.has(line.slice(marker + 1)) ? line.slice(0, marker) : line;
    });
    const isAnnotation = annotationTest(this.pages, this.text);
    const notes = lines.map((line, at) =>
      isAnnotation(line, at) ? { isNote: true, isAnnotation: true } : noteIn(line, markers.get(line)),
    );
    const matcher = new LineMatcher(groups, lines, (line) => notes[line] !== undefined);
    const byFirstLine = new Map([...matcher.ranges].map(([group, [first, last]]) => [first, { group, last }]));
    for (let line = 0; line < lines.length; line++) {
      const { group, last = line } = byFirstLine.get(line) ?? {};
      const extent = { start: starts[line], end: starts[last] + lines[last].length };
      if (group) this.#addGroup(group, extent);
      else if (notes[line]) this.segments.push({ ...extent, ...notes[line] });
      else if (matcher.isFree(line)) this.#addUserText(extent);
      line = last;
    }
  }

  #addGroup(group: LineGroup, whole: Extent): void {
    for (const [at, [from, to]] of splitLineGroup(group, this.slice(whole)).entries()) {
      if (from === to) continue;
      const { id, region, page, joint } = group.regions[at];
      const extent = { start: whole.start + from, end: whole.start + to };
      this.#extents.set(region, extent);
      this.segments.push({ ...extent, id, region, page, joint });
    }
  }

  #addUserText(extent: Extent): void {
    const previous = this.segments.at(-1);
    if (previous && isAdded(previous)) previous.end = extent.end;
    else this.segments.push(extent);
  }

  find(id: string): { page: Page; region: Region } | undefined {
    return this.#byId.get(id);
  }

  /** A region with no text in the file has an empty extent, at the end of the region before it. */
  extentOf(region: Region): Extent {
    return this.#extents.get(region)!;
  }

  /** Locates a span of the region's current Markdown in the file. A span that a join trims away gets an empty extent. */
  extentOfSpan(region: Region, span: Span): Extent {
    const { start, end } = this.extentOf(region);
    const inFile = (offset: number): number => Math.min(end, start + Math.max(0, offset - (region.trim?.[0] ?? 0)));
    return { start: inFile(span.start), end: inFile(span.end) };
  }

  slice({ start, end }: Extent): string {
    return this.text.slice(start, end);
  }

  /** Lists the pages that the closing note names. It stops at `lastPage`, since anyone may have typed the note. */
  notedAsUnread(lastPage: number): number[] {
    const lists = this.segments.flatMap((segment) => (segment.isNote && OWN_NOTE.exec(this.slice(segment))?.[2]) || []);
    return (lists.join().match(/\d+(-\d+)?/g) ?? []).flatMap((range) => {
      const [first, last = first] = range.split('-').map(Number);
      return Array.from({ length: Math.min(last, lastPage) - first + 1 }, (_, at) => first + at);
    });
  }

  /** Returns the region at an offset in the text, or else the last one before it. */
  regionAt(offset: number): { region: Region; page: number; isInside: boolean } | undefined {
    const segment = this.segments.findLast(({ start, region }) => region && start <= offset);
    return segment && { region: segment.region!, page: segment.page!, isInside: offset <= segment.end };
  }

  /** Returns the region with the user's text, and with the flags that the edits have left. Without edits, it is the same object. */
  current(region: Region): Region {
    if (region.leftOut) return region;
    const { markdown: stored, trim: [head, tail] = [0, 0] } = region;
    const inFile = this.slice(this.extentOf(region));
    const markdown = inFile && stored.slice(0, head) + inFile + stored.slice(stored.length - tail);
    if (markdown === stored) return region;
    const edited = withText(region, markdown);
    const isOnlyFormatted = region.kind === 'table' && unpadded(markdown) === unpadded(stored);
    return isOnlyFormatted ? { ...region, markdown, flags: edited.flags } : edited;
  }
}

/** Describes a line that is one of Pagefork's comments. `markedPage` is the page whose marker it is, if any. */
function noteIn(line: string, markedPage: number | undefined): Omit<Segment, keyof Extent> | undefined {
  if (markedPage) return { isNote: true, isMarker: true, page: markedPage, id: markerId(markedPage) };
  const note = OWN_NOTE.exec(line);
  const page = Number(note?.[1]);
  if (page) return { isNote: true, page, id: failureNoteId(page) };
  return note ? { isNote: true } : undefined;
}

/** Edits a region. A flag goes when its span is changed, and one about the whole region when that is emptied or filled. */
export function withText(region: Region, markdown: string): Region {
  const edited = { ...region, markdown, reader: 'user', original: region.original ?? region.markdown } as const;
  if (markdown === '' || region.markdown === '' || region.flags.length === 0) return { ...edited, flags: [] };
  const [before, after] = [region.markdown, markdown].map(tokensOf);
  const shifts = new Map(matchTokens(before, after).map(([from, to]) => [from, after[to].start - before[from].start]));
  const flags = region.flags.flatMap(({ span, ...flag }): Flag | Flag[] => {
    if (!span) return flag;
    const [shift, ...others] = before.flatMap(({ start, text }, at) =>
      start < span.end && start + text.length > span.start ? [shifts.get(at)] : [],
    );
    const isIntact = shift !== undefined && others.every((other) => other === shift);
    return isIntact && markdown.startsWith(span.text, span.start + shift)
      ? { ...flag, span: { ...span, start: span.start + shift, end: span.end + shift } }
      : [];
  });
  return { ...edited, flags };
}
