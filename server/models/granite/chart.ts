import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Reply } from '../../api/task';
import type { BranchRequest } from '../../decode/branch';
import { ngramDrafter } from '../../decode/drafters/ngram';
import type { Raster } from '../../image/raster';
import { isTableTag, parseOtsl } from '../markup/otsl';
import { decodeBranches, type PartialReading } from '../reading/branches';
import { splitAtTags, type TaggedText } from '../reading/vocabulary';
import { resample } from '../vision/resample';
import type { Granite } from './granite';
import { ONE_TILE, promptRows } from './prompt';
import { TILE } from './tiles';

export const CHART = { prompt: 'Convert chart to table.', maxTokens: 1500 };
const TOKENS_ONLY: PartialReading = { milestones: () => 0, blocksOf: () => undefined };
const ENDS = new Set(['</chart>', '<|end_of_text|>']);

/** The chart is squeezed into one tile, which reads as well as a page's grid in a tenth of the time. */
export async function readChart(
  { encode, target, vocabulary, engine, backend }: Granite,
  picture: Raster,
  { cache, decode }: ReadOptions,
  monitor: Monitor,
): Promise<Reply> {
  const [tile] = (await encode([resample(picture, TILE, TILE, backend.addon)], cache, monitor)).features;
  monitor.report({ stage: 'prefill' });
  const rows = promptRows(vocabulary, ONE_TILE, [tile, tile], target, CHART.prompt);
  const prefix = await engine.prefill(rows, monitor.signal);
  const request: BranchRequest = {
    // After `<doctag>` it would take the chart for a table, and make up rows.
    opening: [vocabulary.tag('<chart>')],
    stop: (tokens) =>
      ENDS.has(vocabulary.spelling(tokens.at(-1)!) ?? '') ? { ending: 'complete', drop: 1 } : undefined,
    drafters: decode === 'serial' ? [] : [ngramDrafter],
    maxTokens: CHART.maxTokens,
  };
  const { written } = await decodeBranches(prefix, [request], monitor, TOKENS_ONLY).finally(() => prefix.close());
  const [{ tokens, ending }] = written;
  return { text: tableOf(splitAtTags(vocabulary, tokens)), isTruncated: ending !== 'complete' };
}

/** The model gives every number a decimal point, also a year, and calls any first column "Characteristic". */
export function tableOf(pieces: readonly TaggedText[]): string {
  const cells = pieces
    .filter(({ tag }) => isTableTag(tag))
    .map(({ tag, text }) => ({ tag, text: text.trim().replace(/^Characteristic$|(?<=^-?\d+)\.0+(?=%?$)/, '') }));
  const escaped = (text: string): string => text.replace(/[^\p{L}\p{N} ]/gu, (mark) => `&#${mark.codePointAt(0)};`);
  const rows = parseOtsl(cells).rows.map(
    (row) => `<tr>${row.map(({ text, columnSpan }) => `<td>${escaped(text)}</td>`.repeat(columnSpan)).join('')}</tr>`,
  );
  return rows.length > 0 ? `<table>${rows.join('')}</table>` : '';
}
