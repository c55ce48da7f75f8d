import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BYTE_ORDER_MARK } from '../markdown/csv';
import { Failure } from '../api/failure';
import { sha256, unlessMissing } from '../util/files';
import { assetNames } from './folder';
import { readPending } from './pending';
import type { Place } from './place';
import type { Checksums, OutputRecord } from './record';
import { summarise, type Summary } from './summary';
import { textFileChecksum } from './textChecksum';

/** What lies in a place. */
export interface Earlier {
  summary?: Summary;
  /** Why a write would lose something that is not Pagefork's own result for this source. */
  hindrance?: Failure;
}

/**
 * `source` is a file's name. With `keepsEdits`, the writer keeps corrections and edits of its own Markdown and figures,
 * so those are no hindrance.
 */
export async function inspect(place: Place, source: string, keepsEdits = false): Promise<Earlier> {
  const summary = await summarise(place.record);
  const hindered = (cause: string): Earlier => ({ summary, hindrance: new Failure('edited', cause) });
  if (summary && summary.source !== source) return hindered(`${place.markdown} holds the result of ${summary.source}`);
  const edited = await findEdited(place, summary, keepsEdits);
  if (edited) return hindered(`${edited} has changes that Pagefork did not write`);
  if (!keepsEdits && existsSync(place.markdown) && summary?.hasCorrections)
    return hindered(`${place.markdown} has corrections that were made in the editor`);
  return { summary };
}

export async function refuseEdited(place: Place, source: string, keepsEdits = false): Promise<void> {
  const { hindrance } = await inspect(place, source, keepsEdits);
  if (hindrance) throw hindrance;
}

async function findEdited(
  place: Place,
  summary: Summary | undefined,
  keepsEdits: boolean,
): Promise<string | undefined> {
  if (summary ? !summary.isIntact : existsSync(place.record)) return place.record;
  const own = await ownChecksums(place, summary);
  for (const part of keepsEdits && summary ? [] : (['markdown', 'raw'] as const)) {
    const checksum = await unlessMissing(textFileChecksum(place[part]));
    if (checksum !== undefined && !own.some((sums) => sums[part] === checksum)) return place[part];
  }
  const name = (await editedFigures(place, summary)).find((one) => !(keepsEdits && summary?.checksums.figures[one]));
  return name && join(place.assets, name);
}

/** The names of the figures' and tables' files that are not as Pagefork wrote them. */
export async function editedFigures(
  place: Place,
  record: Pick<OutputRecord, 'checksums'> | undefined,
  among?: readonly string[],
): Promise<string[]> {
  const [edited, own] = [[] as string[], await ownChecksums(place, record)];
  for (const name of (await assetNames(place)).filter((one) => among?.includes(one) ?? true)) {
    const content = await readFile(join(place.assets, name));
    const checksums = (name.endsWith('.csv') ? [content, csvAsWritten(content)] : [content]).map((one) => sha256(one));
    if (!own.some(({ figures }) => checksums.includes(figures[name]))) edited.push(name);
  }
  return edited;
}

/** With the byte order mark and the line ends that Git or an editor may have changed. */
function csvAsWritten(content: Buffer): string {
  const text = content.toString().replace(/^\uFEFF/, '');
  // A line break inside quotes is part of a cell.
  return (
    BYTE_ORDER_MARK +
    text.replace(/("[^"]*")|\r?\n/g, (_, quoted?: string) => quoted?.replaceAll('\r\n', '\n') ?? '\r\n')
  );
}

async function ownChecksums(place: Place, record: Pick<OutputRecord, 'checksums'> | undefined): Promise<Checksums[]> {
  return [...(record ? [record.checksums] : []), ...(await readPending(place))];
}
