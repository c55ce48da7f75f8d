import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../document/failure';
import { isTouched } from '../../document/page';
import { sha256, unlessMissing } from '../../files';
import { figureNames } from './folder';
import type { Place } from './place';
import { pagesChecksum, readRecord, textChecksum, type OutputRecord } from './record';

/**
 * Throws if writing to `place` would lose anything but Pagefork's own result for the file named `source`.
 * With `keepsEdits`, the writer keeps corrections and edits of its own Markdown and figures, so those are no hindrance.
 */
export async function refuseEdited(place: Place, source: string, keepsEdits = false): Promise<void> {
  const record = await readRecord(place.record);
  if (record && record.source !== source)
    throw new Failure('edited', `${place.markdown} holds the result of ${record.source}`);
  const edited = await findEdited(place, record, keepsEdits);
  if (edited) throw new Failure('edited', `${edited} has changes that Pagefork did not write`);
  if (!keepsEdits && existsSync(place.markdown) && record?.pages.some(({ regions }) => regions.some(isTouched)))
    throw new Failure('edited', `${place.markdown} has corrections that were made in the editor`);
}

async function findEdited(
  place: Place,
  record: OutputRecord | undefined,
  keepsEdits: boolean,
): Promise<string | undefined> {
  if (record ? pagesChecksum(record) !== record.checksums.pages : existsSync(place.record)) return place.record;
  for (const part of keepsEdits && record ? [] : (['markdown', 'raw'] as const)) {
    const text = await unlessMissing(readFile(place[part], 'utf8'));
    if (text !== undefined && textChecksum(text) !== record?.checksums[part]) return place[part];
  }
  const name = (await editedFigures(place, record)).find((one) => !(keepsEdits && record?.checksums.figures[one]));
  return name && join(place.assets, name);
}

/** The names of the figures' files that are not as Pagefork wrote them. */
export async function editedFigures(
  place: Place,
  record: OutputRecord | undefined,
  among?: readonly string[],
): Promise<string[]> {
  const edited: string[] = [];
  for (const name of (await figureNames(place)).filter((one) => among?.includes(one) ?? true))
    if (sha256(await readFile(join(place.assets, name))) !== record?.checksums.figures[name]) edited.push(name);
  return edited;
}
