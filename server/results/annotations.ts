// Annotations are the front matter and the comments on flags. A change of a result is made without them, and they are then
// written anew, so that no merge or correction has to know of them.
import type { ComposeOptions } from '../api/options';
import type { Page } from '../core/page';
import { SourceMap, type Segment, type Snapshot } from '../markdown/edits/sourceMap';
import { flagComments, HeldComments } from '../markdown/flagComments';
import { DocumentFacts, renewedLines, splitFrontMatter, withFrontMatter } from '../markdown/frontMatter';
import { drawnTogether, partsOfPage } from '../markdown/markdown';
import type { Annotations, OutputRecord } from './record';

export type AnnotationChoice = Pick<ComposeOptions, 'flags' | 'frontMatter'>;

export interface Annotated extends Snapshot {
  /** The source's page count, if the source has just been opened. */
  pageCount?: number;
  /** Without it, the result keeps the annotations that it has. */
  annotate?: AnnotationChoice;
}

export function choiceOf({ flags, frontMatter }: Annotations = {}): AnnotationChoice {
  return { flags: flags ? 'inline' : 'separate', frontMatter: frontMatter !== undefined };
}

/** Runs `change` on the result without its annotations. `record` is that of `map`, and `source` is a file's name. */
export function reviseAnnotated<T extends Annotated>(
  map: SourceMap,
  change: (map: SourceMap) => T,
  source: string,
  record: Pick<OutputRecord, 'annotations' | 'partial'> | undefined,
): T & Pick<OutputRecord, 'annotations'> {
  const revision = change(withoutAnnotations(map));
  const { annotate = choiceOf(record?.annotations), pages } = revision;
  const { pageCount = record?.partial?.pageCount ?? pages.at(-1)?.number ?? 0 } = revision;
  const isInline = annotate.flags === 'inline';
  const revised = isInline || annotate.frontMatter ? new SourceMap(revision) : undefined;
  const frontMatter = revised && annotate.frontMatter ? factsOf(revised).lines(source, pageCount) : undefined;
  const lines = renewedLines(
    splitFrontMatter(map.text).lines,
    record?.annotations?.frontMatter ?? [],
    frontMatter ?? [],
  );
  return {
    ...revision,
    text: withFrontMatter(lines, revised && isInline ? withComments(revised) : revision.text),
    annotations: revised && { flags: isInline || undefined, frontMatter },
  };
}

export function factsOf(map: SourceMap): DocumentFacts {
  const facts = new DocumentFacts();
  for (const page of map.pages)
    facts.add(
      page,
      page.regions.filter(({ kind }) => kind === 'title').map((region) => map.current(region)),
    );
  return facts;
}

/** Without any, it is the same object. */
export function withoutAnnotations(map: SourceMap): SourceMap {
  const { pages, text, segments } = map;
  if (!segments.some(({ isAnnotation }) => isAnnotation)) return map;
  const pieces: string[] = [];
  let end = 0;
  let gaps: string[] = [];
  for (const segment of segments) {
    gaps.push(text.slice(end, segment.start));
    end = segment.end;
    if (segment.isAnnotation) continue;
    // Of the gaps around a comment the widest stays, so that two blocks never become one.
    const widest = gaps.reduce((widest, gap) => (gap.length > widest.length ? gap : widest));
    pieces.push(pieces.length > 0 ? widest : '', map.slice(segment));
    gaps = [];
  }
  return new SourceMap({ pages, text: pieces.length > 0 ? pieces.join('') + text.slice(end) : '' });
}

function withComments(map: SourceMap): string {
  const { text, segments } = map;
  const places = commentPlaces(map, map.pages, segments);
  const pieces = segments.map((segment, at) => {
    const before = text.slice(segments[at - 1]?.end ?? 0, segment.start);
    return `${before}${places[at] && `${places[at]}\n\n`}${map.slice(segment)}`;
  });
  const closing = places[segments.length];
  if (segments.length === 0) return closing ? `${closing}\n` : text;
  return pieces.join('') + (closing && `\n\n${closing}`) + text.slice(segments.at(-1)!.end);
}

/**
 * Gives the comments that go before each of the segments, and then those after the last. They are the same places that
 * `DocumentWriter` chooses. The segments must be those of these pages.
 */
export function commentPlaces(map: SourceMap, pages: readonly Page[], segments: readonly Segment[]): string[] {
  const comments = commentsByPart(map, pages, new Set(segments.map((segment) => keyOf(map, segment))));
  const held = new HeldComments();
  held.add(comments.get(undefined) ?? []);
  const places = segments.map((segment) => {
    const { id, kind = 'text', continues } = segment.region ?? {};
    const opensBlock = segment === segments[0] || map.text.endsWith('\n\n', segment.start);
    const due = held.takeBefore({ id, kind, continues, markdown: map.slice(segment) }, opensBlock);
    held.add(comments.get(keyOf(map, segment)) ?? []);
    return due;
  });
  return [...places, held.takeBefore()];
}

/** A marker and a note have no id as parts, and their text tells them apart. */
function keyOf(map: SourceMap, segment: Segment): string {
  return segment.region?.id ?? (segment.isNote ? map.slice(segment) : '');
}

/** The comments on a region without text go to the last part before it that is `present`, or else to the key undefined. */
function commentsByPart(
  map: SourceMap,
  pages: readonly Page[],
  present: ReadonlySet<string>,
): Map<string | undefined, string[]> {
  const comments = new Map<string | undefined, string[]>();
  let host: string | undefined;
  for (const { id, markdown } of drawnTogether(pages.flatMap(partsOfPage))) {
    if (present.has(id ?? markdown)) host = id ?? markdown;
    const found = map.find(id ?? '');
    if (!found?.region.flags.length) continue;
    comments.set(host, [...(comments.get(host) ?? []), ...flagComments(found.page, map.current(found.region))]);
  }
  return comments;
}
