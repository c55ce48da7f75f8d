import { readFile } from 'node:fs/promises';
import type { PassRow } from '../../../kernels/pass';
import type { Target } from '../../decode/kvCache';
import { MAX_PASS_ROWS } from '../../decode/passLoop';
import { writePrivately } from '../store/privacy';

// Passes are timed after this many rows, which is about a page's prompt.
const CONTEXT = 1024;
const MANY_ROWS = 13;
const TRIES = 4;
/**
 * Every load pays for these tries, of which the first is cold. A time under `quicker` of the kept one is more than
 * noise.
 */
const GAUGE = { tries: 2, quicker: 0.7 };
/** These bound the harm of costs that were timed on a busy machine. */
const ROW_COSTS = { least: 0.01, most: 0.3 };

/** A pass takes `pass` seconds, and `row` seconds more for each of its rows. */
export interface PassCosts {
  pass: number;
  row: number;
}

/** `gauge` shows how busy the machine was. It is the seconds of a pass with no context, which is cheap to time. */
type GaugedCosts = PassCosts & { gauge: number };

/** Takes the best of a few tries. It overwrites the KV cache, so no page may be open. */
export async function measurePassCosts(target: Target): Promise<GaugedCosts> {
  const context = Math.min(CONTEXT, target.maxPositions - MANY_ROWS);
  await timePrefill(target, context);

  let [one, many, gauge] = [Infinity, Infinity, Infinity];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    one = Math.min(one, await timePass(target, context, 1));
    many = Math.min(many, await timePass(target, context, MANY_ROWS));
    gauge = Math.min(gauge, await timePass(target, 0, MANY_ROWS));
  }
  const row = Math.max(0, many - one) / (MANY_ROWS - 1);
  return { pass: one - row, row, gauge };
}

/**
 * The costs are kept in `path`, so that runs draft alike. Other work only ever adds time, so they are measured
 * again when the machine is clearly quicker than it was then.
 */
export async function keptPassCosts(path: string, target: Target): Promise<PassCosts> {
  const kept = await readCosts(path);
  if (kept && !(await isQuickerNow(target, kept))) return kept;
  const costs = await measurePassCosts(target);
  if (kept && costs.gauge >= kept.gauge) return kept;
  // If the costs can't be kept, they are measured again next time.
  await writePrivately(path, JSON.stringify(costs)).catch(() => {});
  return costs;
}

function readCosts(path: string): Promise<GaugedCosts | undefined> {
  return readFile(path, 'utf8')
    .then((text) => {
      const { pass, row, gauge } = JSON.parse(text) as GaugedCosts;
      return [pass, row, gauge].every(Number.isFinite) && gauge > 0 ? { pass, row, gauge } : undefined;
    })
    .catch(() => undefined);
}

async function isQuickerNow(target: Target, { gauge }: GaugedCosts): Promise<boolean> {
  for (let attempt = 0; attempt < GAUGE.tries; attempt++)
    if ((await timePass(target, 0, MANY_ROWS)) < GAUGE.quicker * gauge) return true;
  return false;
}

/** Gives the seconds that it takes to fill the first `rows` slots of the cache. */
export async function timePrefill(target: Target, rows: number): Promise<number> {
  let seconds = 0;
  for (let first = 0; first < rows; first += MAX_PASS_ROWS)
    seconds += await timePass(target, first, Math.min(MAX_PASS_ROWS, rows - first), false);
  return seconds;
}

/** Gives the seconds of one pass of `count` rows, which follow `first` rows in the cache. */
export async function timePass(
  { decoder, width }: Target,
  first: number,
  count: number,
  wantsLogits = true,
): Promise<number> {
  const embedding = Float32Array.from({ length: width }, (_, at) => Math.sin(at));
  const rows = Array.from({ length: count }, (_, row): PassRow => {
    const slot = first + row;
    return { embedding, position: slot, slot, attentionMask: [[0, slot + 1]], isAdapted: false, wantsLogits };
  });
  const start = performance.now();
  await decoder.run(rows);
  return (performance.now() - start) / 1000;
}

/** The engine takes a row's time as a share of a pass's. */
export function rowCostOf({ pass, row }: PassCosts): number {
  return pass > 0 ? Math.min(ROW_COSTS.most, Math.max(ROW_COSTS.least, row / pass)) : ROW_COSTS.most;
}
