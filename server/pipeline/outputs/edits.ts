import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../document/failure';
import { sha256, unlessMissing } from '../../files';
import { isFigureName, type Place } from './place';
import { pagesChecksum, readRecord, textChecksum, type OutputRecord } from './record';

/** Throws if writing to `place` would lose anything but Pagefork's own result for the file named `source`. */
export async function refuseEdited(place: Place, source: string): Promise<void> {
  const record = await readRecord(place.record);
  if (record && record.source !== source)
    throw new Failure('edited', `${place.markdown} holds the result of ${record.source}`);
  const edited = await findEdited(place, record);
  if (edited) throw new Failure('edited', `${edited} has changes that Pagefork did not write`);
}

export async function figureNames({ assets }: Place): Promise<string[]> {
  return ((await unlessMissing(readdir(assets))) ?? []).filter(isFigureName);
}

async function findEdited(place: Place, record: OutputRecord | undefined): Promise<string | undefined> {
  if (record ? pagesChecksum(record) !== record.checksums.pages : existsSync(place.record)) return place.record;
  for (const part of ['markdown', 'raw'] as const) {
    const text = await unlessMissing(readFile(place[part], 'utf8'));
    if (text !== undefined && textChecksum(text) !== record?.checksums[part]) return place[part];
  }
  for (const name of await figureNames(place)) {
    const path = join(place.assets, name);
    if (sha256(await readFile(path)) !== record?.checksums.figures[name]) return path;
  }
  return undefined;
}
