import { basename, dirname, join } from 'node:path';
import type { StoredResult } from '../../protocol';
import { choosePlace, placeAt, RECORD_SUFFIX } from './place';
import { readRecord } from './record';

/** `path` is a source, its Markdown or its JSON. All three lie in one folder. */
export async function findResult(path: string): Promise<StoredResult | undefined> {
  const suffix = ['.md', RECORD_SUFFIX].find((ending) => path.endsWith(ending));
  const place = suffix ? placeAt(path.slice(0, -suffix.length)) : await choosePlace(path, dirname(path));
  const record = await readRecord(place.record);
  if (!suffix && record?.source !== basename(path)) return undefined;
  // The record may come from anyone, so its source can't lead out of the folder.
  return (
    record && {
      sourcePath: join(dirname(path), basename(record.source)),
      markdownPath: place.markdown,
      pages: record.pages,
    }
  );
}
