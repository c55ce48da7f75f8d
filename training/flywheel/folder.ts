import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelMarkdown } from '../../bench/inProcess';
import type { GeneratedPage } from '../generator/generate';
import type { Kind } from '../generator/kinds';
import type { PageResult } from './weights';

/** Drafters are also trained on these shares of the pages, to show what more data buys. */
export const CURVE_SHARES = ['0.0625', '0.25'];

/** The real documents are unpacked here, where the layout network's training finds them too. */
export const DOWNLOADS = join(__dirname, '..', '..', '.tools', 'layout');

/** `probe` pages score the product and the trainers, and are never trained on. */
export type PageSet = 'probe' | 'train';

/** The product before training reads serially, and afterwards forks. */
export type Round = 'before' | 'after';

export interface PageEntry extends Pick<GeneratedPage, 'labels'> {
  id: string;
  kind: Kind;
  seed: number;
  isDuplicate: boolean;
}

/** The flywheel's files. Each is written whole, and a step skips those that are there, so a run can stop anywhere. */
export class WorkFolder {
  constructor(readonly root: string) {}

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  get realPagesPath(): string {
    return this.path('pages', 'real.json');
  }

  entryPath(set: PageSet, id: string): string {
    return this.path('pages', set, `${id}.json`);
  }

  imagePath(set: PageSet, id: string): string {
    return this.path('pages', set, `${id}.image`);
  }

  recordPath(set: PageSet, id: string): string {
    return this.path('records', set, `${id}.safetensors`);
  }

  resultPath(stage: Round | 'train', id: string): string {
    return this.path('results', stage, `${id}.json`);
  }

  curvePath(share: string): string {
    return this.path('curve', share);
  }

  /** Gives a result for each probe page. */
  results(round: Round): (PageResult & { id: string })[] {
    return this.pages('probe').map(({ id }) => ({ ...readJson<PageResult>(this.resultPath(round, id)), id }));
  }

  /** Lists the pages in the order in which they were made, duplicates included. */
  entries(set: PageSet): PageEntry[] {
    const folder = this.path('pages', set);
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
    return names.sort().map((name) => readJson<PageEntry>(join(folder, name)));
  }

  pages(set: PageSet): PageEntry[] {
    return this.entries(set).filter(({ isDuplicate }) => !isDuplicate);
  }
}

export function truthOf({ labels }: PageEntry): string {
  return labelMarkdown(labels.map((label) => ({ ...label, flags: [], reader: 'model' })));
}

export function readJson<T>(path: string): T {
  return JSON.parse(readFileSync(path, 'utf8')) as T;
}
