// Builds a large family at its published size from seeded random weights, and measures its memory and its passes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gigabytes } from '../server/api/modelCards';
import { inChild } from './families/child';
import { FULL_SIZES, tinyTokenizer } from './families/fullSizes';
import type { Job, Measures } from './families/measure';
import { writeSeededModel } from './families/seededWeights';

export async function reportFamily(
  name: string,
  picture: NonNullable<Job['picture']>,
  options: Pick<Job, 'precision' | 'threads' | 'device'>,
): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'pagefork-bench-'));
  const measure = (job: Job): Promise<Measures> => inChild(join(__dirname, 'families/measure.ts'), job, root);
  try {
    const folder = join(root, 'model');
    const bytes = writeSeededModel(folder, FULL_SIZES[name], tinyTokenizer(name));
    console.log(`${name}: ${gigabytes(bytes)} of seeded weights`);

    const built = await measure({ ...options, folder });
    console.log(`First use: ${built.loadSeconds.toFixed(0)} s, ${gigabytes(built.peakBytes)} at the peak`);
    const { loadSeconds, peakBytes, page } = await measure({ ...options, folder, picture });
    const { kernels, tiles, seconds, costs } = page!;
    console.log(`Later uses: loaded in ${loadSeconds.toFixed(1)} s; ${kernels}`);
    console.log(
      `A picture of ${picture.join(' by ')} (tiles: ${tiles}): vision ${seconds.vision.toFixed(1)} s, prefill ${seconds.prefill.toFixed(1)} s`,
    );
    console.log(`A pass: ${(1000 * costs.pass).toFixed(1)} ms, and ${(1000 * costs.row).toFixed(1)} ms for each row`);
    console.log(`Memory at the peak: ${gigabytes(peakBytes)}`);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
