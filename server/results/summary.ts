// A record is read a page at a time here, since that of a long document would not fit in memory.
import { createReadStream } from 'node:fs';
import { JSONParser } from '@streamparser/json';
import { isLeftover, isTouched, type Page } from '../core/page';
import { unlessMissing } from '../util/files';
import type { Provenance } from '../core/pageResult';
import { headSchema, PagesChecksum, pageSchema, type OutputRecord } from './record';
import { Tally } from './tally';

export interface Summary extends Pick<OutputRecord, 'source' | 'sourcePath' | 'checksums'> {
  pages: (Provenance & { number: number; hasText: boolean })[];
  tally: Tally;
  /** Its pages are as Pagefork wrote them. */
  isIntact: boolean;
  hasCorrections: boolean;
}

/** Undefined where there is no file, or it is not a record. */
export async function summarise(path: string): Promise<Summary | undefined> {
  const [head, checksum] = [{} as Record<string, unknown>, new PagesChecksum()];
  const summary = { pages: [] as Summary['pages'], tally: new Tally(), hasCorrections: false };
  const isJson = await scan(
    path,
    ['$.version', '$.source', '$.sourcePath', '$.checksums', '$.pages.*'],
    (key, value, depth) => {
      if (depth === 1) return void (head[key] = value);
      pageSchema.parse(value);
      const page = value as Page;
      const { number, sourceHash, settingsHash, failure, regions } = page;
      checksum.add(page);
      summary.tally.add(page);
      summary.pages.push({ number, sourceHash, settingsHash, failure, hasText: regions.some((one) => one.markdown) });
      summary.hasCorrections ||= regions.some((region) => isTouched(region) || isLeftover(region));
    },
  );
  if (!isJson || !headSchema.safeParse(head).success) return undefined;
  const { source, sourcePath, checksums } = head as Pick<Summary, 'source' | 'sourcePath' | 'checksums'>;
  return { ...summary, source, sourcePath, checksums, isIntact: checksum.end() === checksums.pages };
}

/** The name of the file whose result a record holds. It stands near the start, and no more is read. */
export async function sourceOf(path: string): Promise<string | undefined> {
  let source: string | undefined;
  const keep = (_: string, value: unknown): void => void (typeof value === 'string' && (source = value));
  await scan(path, ['$.source'], keep, () => source !== undefined);
  return source;
}

/** Returns whether the file is there, is JSON to its end, and gave `onValue` nothing that made it throw. */
async function scan(
  path: string,
  files: string[],
  onValue: (key: string, value: unknown, depth: number) => void,
  isEnough = (): boolean => false,
): Promise<boolean> {
  const parser = new JSONParser({ paths: files, keepStack: false });
  parser.onValue = ({ key, value, stack }) => onValue(String(key), value, stack.length);
  async function feed(): Promise<boolean> {
    for await (const chunk of createReadStream(path)) {
      try {
        parser.write(chunk as Buffer);
      } catch {
        return false;
      }
      if (isEnough()) break;
    }
    return parser.isEnded;
  }
  return (await unlessMissing(feed())) ?? false;
}
