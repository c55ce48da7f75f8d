import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import { FORMAT_VERSION, type Page, type ParsedDocument } from '../core/page';
import { unlessMissing } from '../util/files';
import { migratePage } from './migrate';
import { pageNumber, pageSchema } from './pageSchema';
import type { PartialMark } from './partial';
import { textChecksum } from './textChecksum';

/** What `NAME.pagefork.json` holds. The checksums tell Pagefork's own output from one that a person has changed. */
export interface OutputRecord extends ParsedDocument {
  /** The source's path relative to the record. It is present once a rename or a move has parted the two. */
  sourcePath?: string;
  partial?: PartialMark;
  rawLines?: RawLines;
  annotations?: Annotations;
  checksums: Checksums;
}

/** What the Markdown holds beside the document's text. Each change of the result renews it. */
export interface Annotations {
  /** The flags are comments. */
  flags?: true;
  /** The lines of the front matter as Pagefork last wrote them. */
  frontMatter?: string[];
}

/** How many lines of the raw text each page has, by the page's number. */
export type RawLines = Record<string, number>;

export interface Checksums {
  pages: string;
  markdown: string;
  raw?: string;
  /** The checksum of each file in the assets folder, tables too, by its name. */
  figures: Record<string, string>;
}

// The schemas are loose, so that the fields of a later release pass through.
export const headSchema = z.looseObject({
  version: z.literal(FORMAT_VERSION),
  source: z.string(),
  sourcePath: z.optional(z.string()),
  checksums: z.looseObject({ pages: z.string(), markdown: z.string(), figures: z.record(z.string(), z.string()) }),
});
const schema = z.extend(headSchema, {
  pages: z.array(pageSchema),
  partial: z.optional(z.looseObject({ pageCount: pageNumber, unread: z.string() })),
  rawLines: z.optional(z.record(z.string(), z.int().check(z.positive()))),
  annotations: z.optional(z.looseObject({ frontMatter: z.optional(z.array(z.string())) })),
});

/** Returns undefined if the file is missing, or is not a record. */
export async function readRecord(path: string): Promise<OutputRecord | undefined> {
  const text = await unlessMissing(readFile(path, 'utf8'));
  try {
    const value: unknown = JSON.parse(text?.replace(/^\uFEFF/, '') ?? 'null');
    return schema.safeParse(value).success ? migrated(value as OutputRecord) : undefined;
  } catch {
    return undefined;
  }
}

function migrated(record: OutputRecord): OutputRecord {
  const pages = record.pages.map(migratePage);
  return pages.every((page, at) => page === record.pages[at]) ? record : withPages(record, pages);
}

/** Replaces the pages. The checksum vouches for the new ones only if it did so for the old. */
export function withPages(record: OutputRecord, pages: Page[]): OutputRecord {
  const isIntact = checksumOf(record.pages) === record.checksums.pages;
  return { ...record, pages, checksums: { ...record.checksums, ...(isIntact && { pages: checksumOf(pages) }) } };
}

function checksumOf(pages: readonly Page[]): string {
  const checksum = new PagesChecksum();
  for (const page of pages) checksum.add(page);
  return checksum.end();
}

export function makeRecord(document: ParsedDocument, markdown: string, figures: Record<string, string>): OutputRecord {
  const checksums = { pages: checksumOf(document.pages), markdown: textChecksum(markdown), figures };
  return { ...document, checksums };
}

export function formatRecord({ pages, partial, rawLines, annotations, checksums, ...opening }: OutputRecord): string {
  const writer = new RecordWriter(opening);
  return pages.map((page) => writer.add(page)).join('') + writer.end({ partial, rawLines, annotations, checksums });
}

/** The fields that stand after the pages, since they are known only once all pages are written. */
type Closing = Pick<OutputRecord, 'partial' | 'rawLines' | 'annotations' | 'checksums'>;

/** Writes a record as indented JSON, a page at a time. Each method returns the next piece of the text. */
export class RecordWriter {
  /** The text before the first page, until that has been given. */
  #opening: string | undefined;

  constructor(opening: Omit<OutputRecord, 'pages' | keyof Closing>) {
    this.#opening = indentedJson({ ...opening, pages: [] }).slice(0, -']\n}'.length);
  }

  add(page: Page): string {
    const before = this.#opening ?? ',';
    this.#opening = undefined;
    // Two arrays around the page give it the indentation that it has in the record.
    return before + indentedJson([[page]]).slice('[\n  ['.length, -'\n  ]\n]'.length);
  }

  end(closing: Closing): string {
    return `${this.#opening ?? '\n  '}],${indentedJson(closing).slice('{'.length)}\n`;
  }
}

function indentedJson(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

/** The checksum of the pages as one compact JSON array. */
export class PagesChecksum {
  readonly #hash = createHash('sha256').update('[');
  #separator = '';

  add(page: Page): void {
    this.#hash.update(this.#separator + JSON.stringify(page));
    this.#separator = ',';
  }

  end(): string {
    return this.#hash.update(']').digest('hex');
  }
}
