// A manifest lists the files of a model that is not in the catalogue. The hub is asked once, and its list is kept.
import { readFile } from 'node:fs/promises';
import { HUNYUAN_MODEL, type ModelCard } from '../../api/modelCards';
import type { HubOptions } from '../../api/options';
import { writeAtomically } from '../../util/files';
import { CATALOGUE, type ModelEntry } from './catalogue';
import { folderName, inHome } from './home';

/** HunyuanOCR is pinned because its main branch went from version 1.0 to 1.5 with no tag. */
const PINNED_REVISIONS: Record<string, string | undefined> = {
  [HUNYUAN_MODEL]: '449e7d471a8a1ef5bd5d652e4881183d7252cbc7',
};

export function manifestPath(name: string): string {
  return inHome('models', folderName(name), 'manifest.json');
}

/** Returns what is known of a model with no connection. An unlisted one has no files until the hub has been asked. */
export async function knownEntry({ name, licence }: ModelCard): Promise<ModelEntry> {
  const listed = CATALOGUE.find((entry) => entry.name === name);
  if (listed) return listed;
  const pinned = PINNED_REVISIONS[name];
  const kept = await readFile(manifestPath(name), 'utf8')
    .then((text) => JSON.parse(text) as Partial<ModelEntry> | null)
    .catch(() => undefined);
  return kept?.revision && Array.isArray(kept.files) && kept.revision === (pinned ?? kept.revision)
    ? { name, licence, revision: kept.revision, files: kept.files }
    : { name, licence, revision: pinned ?? 'main', files: [] };
}

export async function fetchEntry(entry: ModelEntry, hub: HubOptions, signal: AbortSignal): Promise<ModelEntry> {
  const { listFiles } = await import('./hubListing');
  const listing = await listFiles(entry, hub, signal);
  await writeAtomically(manifestPath(entry.name), JSON.stringify(listing, undefined, 2));
  return { ...entry, ...listing };
}
