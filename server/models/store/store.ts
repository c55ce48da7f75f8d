import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure } from '../../util/failure';
import { cardNamed, MODEL_CARDS } from '../../api/modelCards';
import type { HubOptions, ModelOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import { removeFolder } from '../../util/files';
import { withLock } from '../../util/lock';
import { acceptancePath, admit } from './admission';
import { CATALOGUE, GRANITE, totalBytes, type ModelEntry, type ModelPaths } from './catalogue';
import { filesInFolder } from './checkpointFiles';
import { folderName, inHome } from './home';
import { hubSnapshots } from './hubCache';
import { cardOf } from './identify';
import { fetchEntry, knownEntry, manifestPath } from './manifest';
import { isIntact } from './verify';

/** Returns the verified files of a hub name or a folder. A named model's missing files are downloaded, if it is admitted. */
export async function obtainModel(
  model: string,
  hub: HubOptions,
  monitor: Monitor,
  precision: ModelOptions['precision'] = 'auto',
): Promise<ModelPaths> {
  const card = cardOf(model);
  if (model !== card.name) return card.name === GRANITE.name ? checkFolder(GRANITE, model) : filesInFolder(model);
  const entry = await knownEntry(card);
  const found = await findWhole(entry);
  if (found) return found;
  await refuseOffline(entry, hub);
  admit(card, precision);
  return pullModel(entry.files.length > 0 ? entry : await fetchEntry(entry, hub, monitor.signal), hub, monitor);
}

export async function entryNamed(model: string): Promise<ModelEntry> {
  const card = cardNamed(model);
  const entry = card ? await knownEntry(card) : CATALOGUE.find(({ name }) => name === model);
  if (!entry) throw new Failure('usage', `the model "${model}" is not one of: ${knownNames().join(', ')}`);
  return entry;
}

/** Returns the paths of the entry's files, or undefined unless all of them are here and intact. */
export async function findWhole(entry: ModelEntry): Promise<ModelPaths | undefined> {
  const paths = await findFiles(entry);
  return entry.files.length > 0 && entry.files.every(({ name }) => name in paths) ? paths : undefined;
}

/** Returns the files that are here and intact, in Pagefork's own store or else in the Hugging Face cache. */
export async function findFiles(entry: ModelEntry): Promise<ModelPaths> {
  const folders = [storeFolder(entry), ...(await hubSnapshots(entry.name))];
  const paths: ModelPaths = {};
  for (const file of entry.files) {
    for (const path of folders.map((folder) => join(folder, file.name))) {
      // A shared cache may hold files that only their owner can read.
      if (!(file.name in paths) && (await isIntact(path, file).catch(() => false))) paths[file.name] = path;
    }
  }
  return paths;
}

/** `source` is the address of a folder of the files, where that is not the entry's on the hub. Only the hub gets its token. */
export async function pullModel(
  entry: ModelEntry,
  hub: HubOptions,
  monitor: Monitor,
  source?: string,
): Promise<ModelPaths> {
  const found = await findWhole(entry);
  if (found) return found;
  await refuseOffline(entry, hub);
  const { downloadDispatcher, hubEndpoint } = await import('./connection');
  const { download } = await import('./download');
  const base = source ?? `${hubEndpoint(hub)}/${entry.name}/resolve/${entry.revision}`;
  const isAnonymous = !base.startsWith(`${hubEndpoint(hub)}/`);
  const folder = storeFolder(entry);

  return withFolderLock(folder, monitor, async (signal) => {
    // The process that held the lock may have fetched them.
    const paths = await findFiles(entry);
    const missing = entry.files.filter(({ name }) => !(name in paths));
    const dispatcher = await downloadDispatcher(hub, base);
    try {
      for (const [index, file] of missing.entries()) {
        const before = totalBytes(missing.slice(0, index));
        const onBytes = (bytes: number): void =>
          monitor.report({ stage: 'download', done: before + bytes, total: totalBytes(missing) });
        paths[file.name] = join(folder, file.name);
        const url = `${base}/${file.name}`;
        await download({ url, isAnonymous, file, path: paths[file.name], dispatcher, signal, onBytes });
      }
    } finally {
      await dispatcher.destroy();
    }
    return paths;
  });
}

async function refuseOffline(entry: ModelEntry, hub: HubOptions): Promise<void> {
  // This is imported late, so that an ordinary start does not load an HTTP client.
  if (!(await import('./connection')).isOffline(hub)) return;
  const isDamaged =
    entry.files.length > 0 && entry.files.every(({ name }) => existsSync(join(storeFolder(entry), name)));
  throw new Failure(
    'setup',
    `${entry.name} is ${isDamaged ? 'damaged' : 'not downloaded'}, and Pagefork is offline; go online once, or choose a folder that holds the model`,
  );
}

/** Removes the download and all that was made from it. Returns whether there was anything. */
export async function removeModel(entry: ModelEntry, monitor: Monitor): Promise<boolean> {
  const folders = [
    storeFolder(entry),
    manifestPath(entry.name),
    acceptancePath(entry.name),
    inHome('graphs', folderName(entry.name)),
    inHome('tiles', folderName(entry.name)),
  ];
  if (!folders.some((folder) => existsSync(folder))) return false;
  await withFolderLock(storeFolder(entry), monitor, () => Promise.all(folders.map(removeFolder)));
  return true;
}

export async function checkFolder(entry: ModelEntry, folder: string): Promise<ModelPaths> {
  const paths: ModelPaths = {};
  for (const file of entry.files) {
    const path = (paths[file.name] = join(folder, file.name));
    if (!existsSync(path)) throw new Failure('setup', `the model folder ${dirname(path)} has no ${file.name}`);
    if (!(await isIntact(path, file))) {
      throw new Failure(
        'setup',
        `${path} is damaged or from another model; copy it from ${entry.name} at revision ${entry.revision}`,
      );
    }
  }
  return paths;
}

/** Runs `work` while no other process works on `folder`. */
async function withFolderLock<T>(
  folder: string,
  monitor: Monitor,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  await mkdir(folder, { recursive: true });
  return withLock(`${folder}.lock`, work, { signal: monitor.signal, onWait: () => monitor.report({ stage: 'lock' }) });
}

function storeFolder({ name, revision }: ModelEntry): string {
  return inHome('models', folderName(name), revision);
}

export function knownNames(): string[] {
  return [...new Set([...CATALOGUE, ...MODEL_CARDS].map(({ name }) => name))];
}
