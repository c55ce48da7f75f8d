import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Example } from '../labels';
import { EXAMPLES_SUFFIX, readExamples, writeExamples } from '../pages/exampleFile';

/** `number` is the page's in its PDF, from 1. */
export interface NumberedExample {
  number: number;
  example: Example;
}

/** A document, or a page of one, whose examples go into one file. */
export interface Job {
  name: string;
  make: () => Promise<Example[]>;
}

/** Does the jobs that have no file yet, until `examples/SORT` holds `count` pages of them. Returns how many it holds. */
export async function storeExamples(
  workFolder: string,
  sort: 'tagged' | 'repeated' | 'scanned' | 'modelled',
  jobs: readonly Job[],
  count: number,
): Promise<number> {
  const folder = join(workFolder, 'examples', sort);
  mkdirSync(folder, { recursive: true });
  let pages = 0;
  for (const { name, make } of jobs) {
    if (pages >= count) break;
    const path = join(folder, name + EXAMPLES_SUFFIX);
    if (!existsSync(path)) await writeExamples(path, await make());
    pages += readExamples(path).length;
  }
  return pages;
}
