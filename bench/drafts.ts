import { sum } from '../server/util/collections';
import { layoutHintsOf, type LayoutHints } from '../server/core/layoutHints';
import { DEFAULT_OPTIONS, type ReadOptions } from '../server/api/options';
import { UNMONITORED } from '../server/api/progress';
import { asPageModel } from '../server/models/granite/granite';
import type { Reading } from '../server/models/pageModel';
import { shippedGranite, analyseFile } from './inProcess';
import type { LabelledPage } from './labelledPages';
import { corrupted } from './pages/corrupt';

const WAYS: Record<string, { options?: Partial<ReadOptions>; spoil?: (hints: LayoutHints) => LayoutHints }> = {
  speculative: {},
  'a tenth of the draft corrupted': { spoil: (hints) => corrupted(hints, 0.1) },
  hierarchical: { options: { decode: 'hierarchical' } },
  'hierarchical, tolerance 0.75': { options: { decode: 'hierarchical', tolerance: 0.75 } },
};

/** Reads each digital page in each way, with its own text as the draft. */
export async function reportDrafts(pages: readonly LabelledPage[], precision: 'auto' | 'f32'): Promise<void> {
  const model = asPageModel(await shippedGranite({ precision, threads: 0 }));
  const readings = Object.values(WAYS).map((): Reading[] => []);
  for (const { path } of pages) {
    const { analysis, raster } = await analyseFile(path, true);
    for (const [at, { options, spoil }] of Object.values(WAYS).entries()) {
      const hints = spoil?.(layoutHintsOf(analysis)) ?? layoutHintsOf(analysis);
      const page = await model.open(
        { raster, hints },
        { ...DEFAULT_OPTIONS, decode: 'speculative', ...options },
        UNMONITORED,
      );
      readings[at].push(await page.read(UNMONITORED));
      page.close();
    }
  }
  Object.keys(WAYS).forEach((way, at) => {
    const same = readings[at].filter(({ raw }, page) => raw === readings[0][page].raw).length;
    const [tokens, passes, seconds] = (['tokens', 'passes', 'seconds'] as const).map((count) =>
      sum(readings[at], (reading) => reading[count]),
    );
    const ratio = seconds / sum(readings[0], (reading) => reading.seconds);
    console.log(
      `${way}: the same output on ${same} of ${pages.length} pages, ${tokens} tokens in ${passes} passes, ${ratio.toFixed(2)} times the time`,
    );
  });
}
