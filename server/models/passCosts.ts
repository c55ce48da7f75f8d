import { readFile } from 'node:fs/promises';
import type { PassRow } from '../../kernels/pass';
import type { Target } from '../decode/kvCache';
import { MAX_PASS_ROWS } from '../decode/passLoop';
import { writeAtomically } from '../files';

// About a page's prompt.
const CONTEXT = 1024;
const MANY_ROWS = 13;
const TRIES = 4;
/** A machine that was busy while it was timed must not spoil drafts for good. */
const ROW_COSTS = { least: 0.01, most: 0.3 };

/** Seconds. A pass takes `pass`, and `row` for each of its rows. */
export interface PassCosts {
  pass: number;
  row: number;
}

/** The best of a few tries. It overwrites the cache, so no page may be open. */
export async function measurePassCosts({ decoder, width, maxPositions }: Target): Promise<PassCosts> {
  const embedding = Float32Array.from({ length: width }, (_, at) => Math.sin(at));
  const context = Math.min(CONTEXT, maxPositions - MANY_ROWS);
  const rowsFrom = (first: number, count: number, wantsLogits: boolean): PassRow[] =>
    Array.from({ length: count }, (_, row) => {
      const slot = first + row;
      return { embedding, position: slot, slot, sees: [[0, slot + 1]], isAdapted: false, wantsLogits };
    });
  for (let first = 0; first < context; first += MAX_PASS_ROWS)
    await decoder.run(rowsFrom(first, Math.min(MAX_PASS_ROWS, context - first), false));

  const seconds = [Infinity, Infinity];
  for (let attempt = 0; attempt < 2 * TRIES; attempt++) {
    const start = performance.now();
    await decoder.run(rowsFrom(context, attempt % 2 === 0 ? 1 : MANY_ROWS, true));
    seconds[attempt % 2] = Math.min(seconds[attempt % 2], (performance.now() - start) / 1000);
  }
  const row = Math.max(0, seconds[1] - seconds[0]) / (MANY_ROWS - 1);
  return { pass: seconds[0] - row, row };
}

/** Measured once for a machine and kept in `path`, so that runs draft alike and can be repeated. */
export async function keptPassCosts(path: string, target: Target): Promise<PassCosts> {
  const kept = await readFile(path, 'utf8')
    .then((text) => JSON.parse(text) as PassCosts)
    .catch(() => undefined);
  if (kept && Number.isFinite(kept.row / kept.pass)) return kept;
  const costs = await measurePassCosts(target);
  // It is measured again next time.
  await writeAtomically(path, JSON.stringify(costs)).catch(() => {});
  return costs;
}

/** As the engine takes it. */
export function rowCostOf({ pass, row }: PassCosts): number {
  return pass > 0 ? Math.min(ROW_COSTS.most, Math.max(ROW_COSTS.least, row / pass)) : ROW_COSTS.most;
}
