// A record is read a page at a time here, since that of a long document would not fit in memory.
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { JSONParser } from '@streamparser/json';
import { isLeftover, isTouched, type Page } from '../core/page';
import { unlessMissing } from '../util/files';
import type { Provenance } from '../core/pageResult';
import { pageSchema } from './pageSchema';
import { headSchema, PagesChecksum, type OutputRecord } from './record';
import { Tally } from './tally';

// The source's name and path stand at the start of a record, within this many bytes.
const HEAD_BYTES = 8192;

export interface Summary extends Pick<OutputRecord, 'source' | 'sourcePath' | 'checksums'> {
  pages: (Provenance & { number: number; hasText: boolean })[];
  tally: Tally;
  /** Whether the pages are as Pagefork wrote them. */
  isIntact: boolean;
  hasCorrections: boolean;
}

/** Returns undefined if the file is missing, or is not a record. */
export async function summarise(path: string): Promise<Summary | undefined> {
  const head: Record<string, unknown> = {};
  const checksum = new PagesChecksum();
  const summary = { pages: [] as Summary['pages'], tally: new Tally(), hasCorrections: false };
  const paths = ['$.version', '$.source', '$.sourcePath', '$.checksums', '$.pages.*'];
  const parser = new JSONParser({ paths, keepStack: false });
  parser.onValue = ({ key, value, stack }) => {
    if (stack.length === 1) return void (head[String(key)] = value);
    pageSchema.parse(value);
    const page = value as unknown as Page;
    const { number, sourceHash, settingsHash, failure, regions } = page;
    checksum.add(page);
    summary.tally.add(page);
    summary.pages.push({ number, sourceHash, settingsHash, failure, hasText: regions.some((one) => one.markdown) });
    summary.hasCorrections ||= regions.some((region) => isTouched(region) || isLeftover(region));
  };
  if (!(await unlessMissing(feed(parser, path))) || !headSchema.safeParse(head).success) return undefined;
  const { source, sourcePath, checksums } = head as Pick<Summary, 'source' | 'sourcePath' | 'checksums'>;
  return { ...summary, source, sourcePath, checksums, isIntact: checksum.end() === checksums.pages };
}

/**
 * Reads which source a record belongs to, or returns undefined if that can't be told. Thousands of records may be asked,
 * so their start is searched as text.
 */
export async function readHead(path: string): Promise<Pick<OutputRecord, 'source' | 'sourcePath'> | undefined> {
  let start = '';
  // A quote inside a JSON string is escaped, so no document's text can pass for a field.
  const field = (name: string): string | undefined => {
    const json = new RegExp(String.raw`"${name}":\s*("(?:[^"\\]|\\.)*")`).exec(start)?.[1];
    return json && (JSON.parse(json) as string);
  };
  try {
    for await (const chunk of createReadStream(path, { encoding: 'utf8', end: HEAD_BYTES })) start += chunk as string;
    const source = field('source');
    return source ? { source: basename(source), sourcePath: field('sourcePath') } : undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether the file is JSON to its end, and gave the parser's `onValue` nothing that made it throw. */
async function feed(parser: JSONParser, path: string): Promise<boolean> {
  for await (const chunk of createReadStream(path)) {
    try {
      parser.write(chunk as Buffer);
    } catch {
      return false;
    }
  }
  return parser.isEnded;
}
