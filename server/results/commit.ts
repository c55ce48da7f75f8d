// The one way in which a result's files are replaced.
//
// Several files can't be renamed at once, and a file that the record does not vouch for passes for the user's work. So a change
// is first written to a staging folder, with a plan. The assets are then replaced, then the Markdown, and then the rest.
// Replacing the Markdown is the commit point: whoever takes the lock next undoes a change that was cut short before it, and
// completes one that was cut short after it.
import { constants, existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  readWithChecksum,
  removeFile,
  removeFolder,
  replace,
  sha256,
  temporaryPath,
  unlessMissing,
  writeWithChecksum,
} from '../util/files';
import { withLock } from '../util/lock';
import { permissionsOf, PRIVATE_MODES, setPermissions, type Permissions } from '../util/permissions';
import { assetNames, removeAssets, removeIfEmpty, removeIfLink } from './folder';
import { isAssetName, type OutputPaths } from './outputPaths';
import { textFileChecksum } from './textChecksum';

// No commit takes this long. A lock with a wrong time, as from another machine's clock, might never go stale.
const MAX_WAIT_MS = 60_000;
const TEXT_FILES = ['markdown', 'record', 'raw'] as const;
// Appending must not create a staged file anew after another process has taken the lock and removed it.
const APPEND_ONLY = constants.O_WRONLY | constants.O_APPEND;

/** A whole file for the assets folder. */
export interface Asset {
  name: string;
  content: string | Uint8Array;
}

/** The next piece of each of a result's files. One chunk may hold them whole. */
export interface Chunk {
  markdown: string;
  record: string;
  raw?: string;
  assets: readonly Asset[];
}

export interface CommitOptions {
  /** Deletes the assets and the raw text that the chunks do not hold. */
  replacesAll?: boolean;
  /** Is called after the staging, at the last moment before any file is replaced, and throws to refuse the change. */
  approve?: () => Promise<void>;
  /** Puts the Markdown in place, by calling `rename` or through an editor. It returns false to withdraw the change. */
  putMarkdown?: (rename: () => Promise<void>) => Promise<boolean>;
}

interface Plan {
  /** The checksum of the new Markdown, if it differs from the old. */
  markdown?: string;
  /** The checksums of the assets that change, by their names. */
  assets: Record<string, string>;
  obsoleteAssets: string[];
  isRawObsolete: boolean;
}

/** Runs `work` while no other writer changes the result, after any interrupted commit was completed or undone. */
export function withResultLock<T>(paths: OutputPaths, work: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + MAX_WAIT_MS;
  const onWait = (): void => {
    if (performance.now() > deadline) throw new Error('another program has locked it');
  };
  return withLock(paths.lock, () => recover(paths).then(work), { onWait });
}

async function recover(paths: OutputPaths): Promise<void> {
  await removeIfLink(paths.staging);
  for (const entry of (await unlessMissing(readdir(paths.staging, { withFileTypes: true }))) ?? []) {
    if (!entry.isDirectory()) continue;
    const folder = join(paths.staging, entry.name);
    // Pagefork stages only plain files. A link would be put in an output's place, and its target given that output's mode.
    const files = await readdir(folder, { withFileTypes: true });
    if (files.every((file) => file.isFile())) await new StagedChange(paths, folder).close();
  }
  await removeFolder(paths.staging);
}

/** The caller holds the result's lock. Returns false if `putMarkdown` withdrew the change. */
export async function commit(
  paths: OutputPaths,
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
  { replacesAll = false, approve, putMarkdown }: CommitOptions = {},
): Promise<boolean> {
  // Each change has a folder of its own, so that a writer that has lost the lock in its sleep can't write into another's.
  const change = new StagedChange(paths, temporaryPath(paths.staging));
  let isCommitted: boolean;
  try {
    const plan = await change.stage(chunks, replacesAll);
    await approve?.();
    isCommitted = await change.apply(plan, putMarkdown);
  } catch (error) {
    // If this fails too, the next writer tries again.
    await change.close().catch(() => {});
    throw error;
  }
  await change.close();
  return isCommitted;
}

class StagedChange {
  readonly #paths: OutputPaths;
  readonly #folder: string;

  constructor(paths: OutputPaths, folder: string) {
    this.#paths = paths;
    this.#folder = folder;
  }

  /** Writes the new files, and a backup of each asset that they will replace. */
  async stage(chunks: AsyncIterable<Chunk> | Iterable<Chunk>, replacesAll: boolean): Promise<Plan> {
    await mkdir(this.#folder, { recursive: true, mode: PRIVATE_MODES.folder });
    const started = new Set<string>();
    const unused = new Set(replacesAll ? await assetNames(this.#paths) : []);
    const assets: Plan['assets'] = {};
    for await (const chunk of chunks) {
      for (const file of TEXT_FILES) {
        if (chunk[file] === undefined) continue;
        if (started.has(file)) await appendFile(this.#staged(file), chunk[file], { flag: APPEND_ONLY });
        else await this.#create(file, this.#paths[file], chunk[file]);
        started.add(file);
      }
      // An asset is named after a stored region, which may come from anyone.
      for (const asset of chunk.assets.filter(({ name }) => isAssetName(name))) {
        unused.delete(asset.name);
        if (await this.#stageAsset(asset)) assets[asset.name] = sha256(asset.content);
      }
    }
    for (const file of started) await appendFile(this.#staged(file), '', { flag: APPEND_ONLY, flush: true });
    const markdown = await textFileChecksum(this.#staged('markdown'));
    return {
      markdown: markdown === (await this.#markdownChecksum()) ? undefined : markdown,
      assets,
      obsoleteAssets: [...unused],
      isRawObsolete: replacesAll && !started.has('raw'),
    };
  }

  /** Goes up to the commit point, and returns whether that was passed. */
  async apply(plan: Plan, putMarkdown: CommitOptions['putMarkdown']): Promise<boolean> {
    await writeWithChecksum(this.#staged('plan'), Buffer.from(JSON.stringify(plan)));
    const names = Object.keys(plan.assets);
    if (names.length > 0) await mkdir(this.#paths.assets, { recursive: true });
    for (const name of names) await this.#putInPlace(name, this.#asset(name));
    const rename = (): Promise<void> => this.#putInPlace('markdown', this.#paths.markdown);
    const isCommitted = putMarkdown ? await putMarkdown(rename) : await rename().then(() => true);
    if (isCommitted) await removeFile(this.#staged('markdown'));
    return isCommitted;
  }

  /** Completes or undoes the change, going by the disk alone, and removes its folder. It may be cut short and run again. */
  async close(): Promise<void> {
    const bytes = await readWithChecksum(this.#staged('plan'));
    // Without a plan nothing was replaced yet, and without a staged record everything was.
    if (bytes && existsSync(this.#staged('record'))) {
      const plan = JSON.parse(bytes.toString()) as Plan;
      await ((await this.#isCommitted(plan)) ? this.#complete(plan) : this.#undo(plan));
    }
    // The plan goes first, since it would mislead once some of the other files are gone.
    await unlessMissing(removeFile(this.#staged('plan')));
    await removeFolder(this.#folder);
    await removeIfEmpty(this.#paths.staging);
  }

  /** An editor may have saved the new Markdown just before the process ended, so that the staged copy is still there. */
  async #isCommitted({ markdown }: Plan): Promise<boolean> {
    if (!existsSync(this.#staged('markdown'))) return true;
    return markdown !== undefined && markdown === (await this.#markdownChecksum());
  }

  async #complete({ obsoleteAssets, isRawObsolete }: Plan): Promise<void> {
    const { raw, record } = this.#paths;
    if (isRawObsolete) await removeFile(raw);
    if (existsSync(this.#staged('raw'))) await this.#putInPlace('raw', raw);
    await removeAssets(this.#paths, obsoleteAssets);
    await this.#putInPlace('record', record);
  }

  async #undo({ assets }: Plan): Promise<void> {
    for (const name of Object.keys(assets).filter(isAssetName)) {
      const content = await unlessMissing(readFile(this.#asset(name)));
      // The file was not replaced yet, or the user has changed it since.
      if (!content || sha256(content) !== assets[name]) continue;
      if (existsSync(this.#staged(backupOf(name)))) await this.#putInPlace(backupOf(name), this.#asset(name));
      else await removeFile(this.#asset(name));
    }
  }

  /** Returns false if the asset is in place already. */
  async #stageAsset({ name, content }: Asset): Promise<boolean> {
    const old = await unlessMissing(readFile(this.#asset(name)));
    if (old?.equals(Buffer.from(content))) return false;
    if (old) await this.#create(backupOf(name), this.#asset(name), old);
    await this.#create(name, this.#asset(name), content);
    return true;
  }

  /** A file that will inherit permissions is private until it does. */
  async #create(name: string, output: string, content: string | Uint8Array): Promise<void> {
    const mode = (await this.#permissionsFor(output)) && PRIVATE_MODES.file;
    await writeFile(this.#staged(name), content, { mode, flush: true });
  }

  async #putInPlace(name: string, output: string): Promise<void> {
    await setPermissions(this.#staged(name), await this.#permissionsFor(output));
    await replace(this.#staged(name), output);
  }

  /** An output keeps its permissions, and one that is new to a result is as open as the rest of that result. */
  #permissionsFor(output: string): Promise<Permissions | undefined> {
    return permissionsOf(output, this.#paths.markdown, this.#paths.record);
  }

  #markdownChecksum(): Promise<string | undefined> {
    return unlessMissing(textFileChecksum(this.#paths.markdown));
  }

  #staged(name: string): string {
    return join(this.#folder, name);
  }

  #asset(name: string): string {
    return join(this.#paths.assets, name);
  }
}

function backupOf(name: string): string {
  return `old-${name}`;
}
