import type { Cues, PageCues } from './cues';
import type { Box } from './geometry';

export const FORMAT_VERSION = 1;

export type RegionKind =
  | 'title'
  | 'heading'
  | 'text'
  | 'list'
  | 'table'
  | 'formula'
  | 'code'
  | 'figure'
  | 'caption'
  | 'footnote'
  | 'header'
  | 'footer'
  | 'checkbox';

export type FlagCode =
  | 'invented'
  | 'omitted'
  | 'disagreement'
  | 'uncertain'
  | 'repetition'
  | 'truncated'
  | 'malformed'
  | 'untrusted-text-layer'
  | 'unsupported-script';

export interface Flag {
  code: FlagCode;
  message: string;
  /** The doubtful text, and its place in the region's Markdown in UTF-16 units. Without it, the whole region is meant. */
  span?: Span;
  /** What another reader has in place of the span, as plain text. */
  other?: { text: string; reader: Reader };
  /** Set if the flag comes from merging the user's changes into a changed source. */
  mergeReason?: 'conflict' | 'dropped' | 'waiting' | 'restored';
}

export interface Span {
  text: string;
  start: number;
  end: number;
}

export type Reader = 'text-layer' | 'line-reader' | 'model' | 'user';

export interface Region {
  id: string;
  kind: RegionKind;
  box: Box;
  markdown: string;
  reader: Reader;
  flags: Flag[];
  /** Where the reader is `user`: the Markdown as it was read. */
  original?: string;
  /** The user drew it, moved it, had it read again or checked it. */
  corrected?: true;
  /** Where it is corrected: the Markdown that the parse of its page gave in its place, which is empty if that gave none. */
  parsed?: string;
  /** It is a leftover: the user's work on an earlier edition of the source, which this one has no place for. It had this id there. */
  formerId?: string;
  /** A running header or footer that is in the JSON alone. */
  leftOut?: true;
  /** The id of the region whose paragraph, list or table this one carries on, across a column or a page. */
  continues?: string;
  /** What stands between that region's text and this one's in the Markdown file. */
  joint?: string;
  /** The UTF-16 units at its start and its end that a join leaves out of the file, such as a repeated header or a hyphen. */
  trim?: [start: number, end: number];
  cues?: Cues;
  /** As its page alone gave it, where the rest of the document has changed that. */
  alone?: Pick<Region, 'kind' | 'markdown' | 'flags' | 'leftOut'>;
}

/** What a region of a page that is still being read is waiting for. */
export type ReadingState = 'draft' | 'reading' | 'read';

/** Draft tokens that took a row in a pass, and those of them that the model agreed with. */
export interface DraftCounts {
  proposed: number;
  accepted: number;
}

export interface PageStats {
  seconds: { total: number; survey: number; vision: number; prefill: number; decode: number };
  device: 'cpu' | 'gpu' | 'server';
  tiles: number;
  tokens: number;
  passes: number;
  branches: number;
  drafters: Record<string, DraftCounts>;
}

export interface Page {
  number: number;
  /** As displayed, after rotation: points for a PDF, pixels for an image. */
  width: number;
  height: number;
  /** The printed page number, such as `iv`. */
  label?: string;
  /** The comment that stands at its start in the Markdown file. */
  marker?: string;
  cues?: PageCues;
  /** In reading order. */
  regions: Region[];
  stats: PageStats;
  /** Of the file that it was read from. */
  sourceHash?: string;
  /** Of the options and the version that it was read with. */
  settingsHash?: string;
  /** Why it could not be read. It is then one flagged region. */
  failure?: string;
  /** Nothing is joined to the page before it, which was read from another edition of the source and ends elsewhere. */
  startsAnew?: true;
  /** On the first page, while only a part of a changed source has been read. */
  former?: FormerEdition;
}

/** The whole result as it was read before the source changed, without the user's work. */
export interface FormerEdition {
  /** The `sourceHash` of the edition that takes its place. */
  replacedBy: string;
  /** In the order of the Markdown file. */
  regions: FormerRegion[];
}

export interface FormerRegion extends Pick<Region, 'id' | 'kind'> {
  page: number;
  /** Its Markdown, less what a join left out. */
  text: string;
  /** Where it carries on the paragraph or the table before it: what stands between the two. */
  joint?: string;
  isLeftover?: true;
}

/** A page before it is finished. */
export interface PageDraft extends Pick<Page, 'number' | 'width' | 'height'> {
  regions: (Region & { state: ReadingState })[];
}

export interface ParsedDocument {
  version: typeof FORMAT_VERSION;
  /** The source's file name, without its folder. */
  source: string;
  pages: Page[];
}

/** With no span, only the model's second reading of a formula is known to stand for all of it. */
export function canTakeOther({ kind }: Region, { span, other }: Flag): boolean {
  return (
    other !== undefined && (span !== undefined || (kind === 'formula' && other.reader === 'model' && other.text !== ''))
  );
}

/** A person has worked on it, so parsing again keeps it. */
export function isTouched({ reader, corrected }: Region): boolean {
  return reader === 'user' || corrected === true;
}

export function isLeftover({ formerId }: Region): boolean {
  return formerId !== undefined;
}

/** Its Markdown before any edit or correction. */
export function asParsed({ parsed, original, markdown }: Region): string {
  return parsed ?? original ?? markdown;
}

/** Running headers, footers and page numbers. */
export function isFurniture({ kind }: Pick<Region, 'kind'>): boolean {
  return kind === 'header' || kind === 'footer';
}

export type DecodeCounts = Pick<PageStats, 'tokens' | 'passes' | 'branches' | 'drafters'>;

export function addCounts(a: DecodeCounts, b: DecodeCounts): DecodeCounts {
  const drafters = { ...a.drafters };
  for (const [name, { proposed, accepted }] of Object.entries(b.drafters)) {
    const earlier: DraftCounts | undefined = a.drafters[name];
    drafters[name] = { proposed: proposed + (earlier?.proposed ?? 0), accepted: accepted + (earlier?.accepted ?? 0) };
  }
  return { tokens: a.tokens + b.tokens, passes: a.passes + b.passes, branches: a.branches + b.branches, drafters };
}

export function emptyStats(): PageStats {
  const seconds = { total: 0, survey: 0, vision: 0, prefill: 0, decode: 0 };
  return { seconds, device: 'cpu', tiles: 0, tokens: 0, passes: 0, branches: 0, drafters: {} };
}
