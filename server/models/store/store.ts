import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure } from '../../document/failure';
import type { HubOptions } from '../../document/options';
import type { Watch } from '../../document/progress';
import { CATALOGUE, GRANITE, totalBytes, type ModelEntry, type ModelPaths } from './catalogue';
import { folderName, inHome } from './home';
import { hubSnapshots } from './hubCache';
import { withLock } from './lock';
import { isIntact } from './verify';

/** The checked files of a hub name or a folder. What is missing of a named model is downloaded. */
export async function obtainModel(model: string, hub: HubOptions, watch: Watch): Promise<ModelPaths> {
  refuseUnknownModel(model);
  return model === GRANITE.name ? pullModel(GRANITE, hub, watch) : checkFolder(GRANITE, model);
}

export function refuseUnknownModel(model: string): void {
  if (model !== GRANITE.name && !existsSync(model))
    throw new Failure('usage', `the model "${model}" is neither a folder nor one of: ${GRANITE.name}`);
}

export function entryNamed(model: string): ModelEntry {
  const entry = CATALOGUE.find(({ name }) => name === model);
  if (!entry) throw new Failure('usage', `the model "${model}" is not one of: ${knownNames()}`);
  return entry;
}

/** The files that are here and intact, in Pagefork's own store or else in the Hugging Face cache. */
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

export async function pullModel(entry: ModelEntry, hub: HubOptions, watch: Watch): Promise<ModelPaths> {
  const found = await findFiles(entry);
  if (entry.files.every(({ name }) => name in found)) return found;
  // Loaded here, so that an ordinary start does not pay for an HTTP client.
  const [{ hubDispatcher, hubEndpoint, isOffline }, { download }] = await Promise.all([
    import('./connection'),
    import('./download'),
  ]);
  if (isOffline(hub)) {
    throw new Failure(
      'setup',
      `${entry.name} is not downloaded, and Pagefork is offline; go online once, or choose a folder that holds the model`,
    );
  }
  const base = `${hubEndpoint(hub)}/${entry.name}/resolve/${entry.revision}`;
  const folder = storeFolder(entry);

  return withLock(folder, watch, async (signal) => {
    // The process that held the lock may have fetched them.
    const paths = await findFiles(entry);
    const missing = entry.files.filter(({ name }) => !(name in paths));
    const dispatcher = hubDispatcher(hub);
    try {
      for (const [index, file] of missing.entries()) {
        const before = totalBytes(missing.slice(0, index));
        const onBytes = (bytes: number): void =>
          watch.report({ stage: 'download', done: before + bytes, total: totalBytes(missing) });
        paths[file.name] = join(folder, file.name);
        await download({ url: `${base}/${file.name}`, file, path: paths[file.name], dispatcher, signal, onBytes });
      }
    } finally {
      await dispatcher.destroy();
    }
    return paths;
  });
}

/** Removes the download and all that was made from it. Returns whether there was anything. */
export async function removeModel(entry: ModelEntry, watch: Watch): Promise<boolean> {
  const folders = [
    storeFolder(entry),
    inHome('graphs', folderName(entry.name)),
    inHome('tiles', folderName(entry.name)),
  ];
  if (!folders.some((folder) => existsSync(folder))) return false;
  await withLock(storeFolder(entry), watch, () =>
    Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true }))),
  );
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

function storeFolder({ name, revision }: ModelEntry): string {
  return inHome('models', folderName(name), revision);
}

function knownNames(): string {
  return CATALOGUE.map(({ name }) => name).join(', ');
}
