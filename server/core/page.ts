import type { Content } from './block';
import type { PageFeatures, RegionFeatures } from './features';
import type { PageBox } from './geometry';

export const FORMAT_VERSION = 1;

export type RegionKind = Content['kind'];

export type FlagCode =
  | 'invented'
  | 'omitted'
  | 'disagreement'
  | 'uncertain'
  | 'repetition'
  | 'truncated'
  | 'malformed'
  | 'structure'
  | 'untrusted-text-layer'
  | 'unsupported-script';

export interface Flag {
  code: FlagCode;
  message: string;
  /** The doubtful text, and its place in the region's Markdown in UTF-16 units. Without it, the whole region is meant. */
  span?: Span;
  /** The span's place in the text of the region's content, from which the writer finds `span` each time. */
  contentSpan?: [start: number, end: number];
  /** What another reader has in place of the span, as plain text. */
  other?: { text: string; reader: Reader };
  /** Set if the flag comes from merging the user's changes into a changed source. */
  mergeReason?: 'conflict' | 'dropped' | 'waiting' | 'restored';
  /** In a conflict, the ids of the regions that hold the changed source's version. */
  rivals?: string[];
  /** Where the span is printed, if its words were found on the page. */
  box?: PageBox;
}

export interface Span {
  text: string;
  start: number;
  end: number;
}

export type Reader = 'text-layer' | 'line-reader' | 'model' | 'user';

/**
 * A region as it is stored. `content` and `features` are what its page gave. Each assembly of the document derives
 * `kind`, `markdown`, `leftOut`, the flags' spans and the fields of a join from them.
 */
export interface Region {
  id: string;
  kind: RegionKind;
  box: PageBox;
  markdown: string;
  reader: Reader;
  flags: Flag[];
  /** The Markdown as it was read. Only a region whose reader is `user` has it. */
  original?: string;
  /** The user drew it, moved it, had it read again or checked it. */
  corrected?: true;
  /** The Markdown that the parse gave in the place of a corrected region. It is empty if the parse gave none. */
  parsed?: string;
  /** The id that a leftover had. A leftover is the user's work on an earlier edition, for which this one has no place. */
  formerId?: string;
  /** A running header or footer that is in the JSON alone. */
  leftOut?: true;
  /** The id of the region whose paragraph, list or table this one carries on, across a column or a page. */
  continues?: string;
  /** What stands between that region's text and this one's in the Markdown file. */
  joint?: string;
  /** The UTF-16 units at its start and its end that a join leaves out of the file, such as a repeated header or a hyphen. */
  trim?: [start: number, end: number];
  /** Without it, or where the reader is `user`, the region is opaque: its Markdown is kept as it is. */
  content?: Content;
  /** Only a region of the page's own layout has them. One without them is never joined, furniture or in the outline. */
  features?: RegionFeatures;
  /** The user gave it its place in the page's order. */
  moved?: true;
  /** The user said that it continues nothing. */
  detached?: true;
  /** The lines that the user has set for this table. */
  grid?: TableGrid;
}

/** A table's lines, outer ones included. They ascend, on 0..1 of the page as it lies when its text is upright. */
export interface TableGrid {
  columns: number[];
  rows: number[];
  headerRows: number;
  /** The cells that cover more than one position. Rows and columns count from 0. */
  spans: [row: number, column: number, rowSpan: number, columnSpan: number][];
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
  /** The size is as displayed, after rotation, in points for a PDF and in pixels for an image. */
  width: number;
  height: number;
  /** The printed page number, such as `iv`. */
  label?: string;
  /** The comment that stands at its start in the Markdown file. */
  marker?: string;
  features?: PageFeatures;
  /** They are in reading order. */
  regions: Region[];
  stats: PageStats;
  /** The hash of the file that the page was read from. */
  sourceHash?: string;
  /** The hash of the options and the version that the page was read with. */
  settingsHash?: string;
  /** Why it could not be read. It is then one flagged region. */
  failure?: string;
  /** Nothing is joined to the page before it, which was read from another edition of the source and ends elsewhere. */
  startsAnew?: true;
  /** The first page holds this while only a part of a changed source has been read. */
  former?: FormerEdition;
}

/** The whole result as it was read before the source changed, without the user's work. */
export interface FormerEdition {
  /** The `sourceHash` of the edition that takes its place. */
  replacedBy: string;
  /** They are in the order of the Markdown file. */
  regions: FormerRegion[];
}

export interface FormerRegion extends Pick<Region, 'id' | 'kind'> {
  page: number;
  /** Its Markdown, less what a join left out. */
  text: string;
  /** What stands between this region and the one before, if it continues that paragraph or table. */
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

/** Another reading replaces its flag's span. Only the model's second reading of a formula can replace a whole region. */
export function canTakeOther({ kind }: Region, { span, other }: Flag): boolean {
  return (
    other !== undefined && (span !== undefined || (kind === 'formula' && other.reader === 'model' && other.text !== ''))
  );
}

/** Whether the user has edited or corrected the region, so that a new parse keeps it. */
export function isTouched({ reader, corrected }: Region): boolean {
  return reader === 'user' || corrected === true;
}

export function isLeftover({ formerId }: Region): boolean {
  return formerId !== undefined;
}

/** The region's Markdown before any edit or correction. */
export function asParsed({ parsed, original, markdown }: Region): string {
  return parsed ?? original ?? markdown;
}

/** Furniture is the running headers, footers and page numbers. */
export function isFurniture({ kind }: Pick<Region, 'kind'>): boolean {
  return kind === 'header' || kind === 'footer';
}

export function isHeading({ kind }: Pick<Region, 'kind'>): boolean {
  return kind === 'title' || kind === 'heading';
}

export function isItem({ kind }: Pick<Region, 'kind'>): boolean {
  return kind === 'list' || kind === 'checkbox';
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
