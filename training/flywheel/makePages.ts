import { writeAtomically } from '../../server/util/files';
import { Dice } from '../generator/dice';
import { generatePage, type Materials } from '../generator/generate';
import { KIND_NAMES, type Kind } from '../generator/kinds';
import { DuplicateFilter } from './duplicates';
import type { PageEntry, PageSet, WorkFolder } from './folder';

// These are far apart, so that the two sets never share a seed.
const FIRST_SEEDS: Record<PageSet, number> = { probe: 1_000_000, train: 2_000_000 };
// This many tries are allowed for each page wanted. After that, the corpus has little left that is new.
const MAX_TRIES = 4;

/** Adds pages until the set has `count` that are no duplicates. Without `weights`, the kinds take turns. */
export async function makePages(
  folder: WorkFolder,
  set: PageSet,
  count: number,
  materials: Materials,
  weights?: Record<Kind, number>,
): Promise<void> {
  const filter = new DuplicateFilter();
  for (const { labels } of [...folder.pages('probe'), ...folder.pages('train')]) filter.admit(labels);
  let kept = folder.pages(set).length;
  for (let tries = folder.entries(set).length; kept < count; tries++) {
    if (tries > MAX_TRIES * count) throw new Error(`the corpus gives only ${kept} different pages`);
    const seed = FIRST_SEEDS[set] + tries;
    const kind = weights ? new Dice(-seed).weighted(weights) : KIND_NAMES[kept % KIND_NAMES.length];
    const { image, labels } = await generatePage(kind, seed, materials);
    const entry: PageEntry = { id: `${seed}-${kind}`, kind, seed, labels, isDuplicate: !filter.admit(labels) };
    if (!entry.isDuplicate) await writeAtomically(folder.imagePath(set, entry.id), image);
    await writeAtomically(folder.entryPath(set, entry.id), JSON.stringify(entry));
    kept += Number(!entry.isDuplicate);
  }
}
