import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { attempt, pick } from 'es-toolkit';
import type { PageResult, Provenance } from '../core/pageResult';
import {
  readWithChecksum,
  removeFile,
  removeFolder,
  replace,
  temporaryPath,
  unlessMissing,
  writeWithChecksum,
} from '../util/files';
import { withLock, type LockOptions } from '../util/lock';
import { PRIVATE_MODES } from '../util/permissions';
import { cannotWrite, removeIfLink } from './folder';
import type { OutputPaths } from './outputPaths';

const PAGES_FOLDER = 'pages';

/** Runs `work` with the result's journal, once no other run is using it. */
export async function withJournal<T>(
  paths: OutputPaths,
  work: (journal: Journal, signal: AbortSignal) => Promise<T>,
  options: LockOptions,
): Promise<T> {
  let hasStarted = false;
  const start = async (signal: AbortSignal, assertHeld: () => void): Promise<T> => {
    await removeIfLink(paths.journal);
    await removeIfLink(join(paths.journal, PAGES_FOLDER));
    hasStarted = true;
    return work(new Journal(paths, assertHeld), signal);
  };
  try {
    return await withLock(paths.journalLock, start, options);
  } catch (error) {
    if (hasStarted) throw error;
    return cannotWrite(paths.markdown)(error);
  }
}

/** Deletes the journal of a run that no longer needs to be resumed, unless a run is using it. It never throws. */
export async function discardUnusedJournal(paths: OutputPaths): Promise<void> {
  if (!existsSync(paths.journal)) return;
  const inUse = new AbortController();
  const options = { signal: inUse.signal, onWait: () => inUse.abort() };
  await withJournal(paths, (journal) => journal.discard(), options).catch(() => {});
}

/**
 * The pages of an unfinished run as they were read, with their figures, one file to a page. They may come from an
 * encrypted PDF, so only their owner can read them.
 */
export class Journal {
  /** Throws if another run has taken over the journal. */
  readonly assertHeld: () => void;
  readonly #paths: OutputPaths;
  readonly #pages: string;

  constructor(paths: OutputPaths, assertHeld: () => void) {
    this.assertHeld = assertHeld;
    this.#paths = paths;
    this.#pages = join(paths.journal, PAGES_FOLDER);
  }

  /** Lists the pages by their numbers. A damaged page counts as unread. */
  async list(): Promise<Map<number, Provenance>> {
    const pages = new Map<number, Provenance>();
    for (const name of (await unlessMissing(readdir(this.#pages))) ?? []) {
      const page = /^\d+$/.test(name) ? (await this.#read(Number(name)))?.page : undefined;
      if (page) pages.set(page.number, pick(page, ['sourceHash', 'settingsHash', 'failure']));
    }
    return pages;
  }

  async append(result: PageResult): Promise<void> {
    this.assertHeld();
    const path = join(this.#pages, String(result.page.number));
    await mkdir(this.#pages, { recursive: true, mode: PRIVATE_MODES.folder });
    // The folder may have come from someone else, and a write would follow a link that stands in the page's place.
    await removeFile(path);
    await writeWithChecksum(path, serialize(result));
  }

  async *replay(numbers: readonly number[]): AsyncGenerator<PageResult> {
    for (const number of numbers) {
      const result = await this.#read(number);
      if (!result) throw new Error(`the saved page ${number} is lost, and the next run reads it again`);
      yield result;
    }
  }

  async discard(): Promise<void> {
    this.assertHeld();
    // One rename drops all pages at once, so that a kill can't leave a finished run looking unfinished.
    await unlessMissing(replace(this.#pages, temporaryPath(this.#paths.journal)));
    await removeFolder(this.#paths.journal);
  }

  async #read(number: number): Promise<PageResult | undefined> {
    const bytes = await readWithChecksum(join(this.#pages, String(number)));
    // A newer Node.js may have written a format that this one can't read.
    return bytes && (attempt(() => deserialize(bytes) as PageResult)[1] ?? undefined);
  }
}
