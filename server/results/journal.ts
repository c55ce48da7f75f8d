import { readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { readWithChecksum, temporaryPath, unlessMissing, writeWithChecksum } from '../util/files';
import type { Provenance } from '../core/pageResult';
import type { PageResult } from '../core/pageResult';
import type { OutputPaths } from './outputPaths';
import { makeScratchFolder } from './scratch';

/** The pages of an unfinished conversion as they were read, with their figures. Each is one file, whole or absent. */
export class Journal {
  readonly #work: string;
  readonly #folder: string;

  constructor({ work }: OutputPaths) {
    this.#work = work;
    this.#folder = join(work, 'pages');
  }

  /** By their numbers. A damaged page counts as unread. */
  async list(): Promise<Map<number, Provenance>> {
    const pages = new Map<number, Provenance>();
    for (const name of (await unlessMissing(readdir(this.#folder))) ?? []) {
      const page = /^\d+$/.test(name) ? (await this.#read(Number(name)))?.page : undefined;
      if (!page) continue;
      const { number, sourceHash, settingsHash, failure } = page;
      pages.set(number, { sourceHash, settingsHash, failure });
    }
    return pages;
  }

  async add(result: PageResult): Promise<void> {
    await makeScratchFolder(this.#folder);
    await writeWithChecksum(join(this.#folder, String(result.page.number)), serialize(result));
  }

  async *replay(numbers: readonly number[]): AsyncGenerator<PageResult> {
    for (const number of numbers) {
      const result = await this.#read(number);
      if (!result) throw new Error(`the saved page ${number} is lost, and the next run reads it again`);
      yield result;
    }
  }

  /** All at once, so that a kill can't leave a finished conversion looking unfinished. */
  async discard(): Promise<void> {
    const bin = temporaryPath(this.#work);
    await unlessMissing(rename(this.#folder, bin));
    await rm(bin, { recursive: true, force: true });
  }

  async #read(number: number): Promise<PageResult | undefined> {
    const bytes = await readWithChecksum(join(this.#folder, String(number)));
    return bytes && (deserialize(bytes) as PageResult);
  }
}
