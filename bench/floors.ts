// Guards accuracy on real documents in CI. It uses no model, so every machine gets the same scores.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeMeasures, filesOf, meansOf, scoreFile, type Measures } from './documents';
import { isHeldOut } from './report';
import { parseWith } from './runCli';

/** A set's sample is one in `every` of the files that are tuned on. A floor is raised with its score, and never lowered. */
const SAMPLES: Record<string, { every: number; floors: Measures }> = {
  'olmocr/headers': { every: 5, floors: { passed: 0.92 } },
  'olmocr/columns': { every: 6, floors: { passed: 0.56 } },
  icdar2013: { every: 4, floors: { cells: 0.96 } },
  readoc: { every: 4, floors: { text: 0.98, outline: 0.9, code: 0.93 } },
};

export async function holdFloors(data: string): Promise<void> {
  const out = mkdtempSync(join(tmpdir(), 'pagefork-bench-'));
  const broken: string[] = [];
  try {
    for (const [set, { every, floors }] of Object.entries(SAMPLES)) {
      const folder = join(data, set);
      const files = filesOf(folder)
        .filter(({ index }) => !isHeldOut(index))
        .filter((_, at) => at % every === 0);
      const paths = files.map(({ path }) => path);
      await parseWith(paths, out, ['--effort', 'fast', '--line-reader', 'none', '--figures', 'none']);
      const means = meansOf(files.flatMap((file) => scoreFile(folder, file, out)));
      console.log(`${set}, ${files.length} files: ${describeMeasures(means)}`);
      for (const [name, floor] of Object.entries(floors))
        if (!(means[name] >= floor)) broken.push(`${set} has ${name} under ${floor}`);
    }
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
  if (broken.length > 0) throw new Error(broken.join('; '));
}
