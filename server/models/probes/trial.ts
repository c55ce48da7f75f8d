// Runs a model on a built-in sample, so that two devices can be compared and a machine can be timed.
import { concatenate } from '../../../kernels/linear';
import type { BranchRequest } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import type { Prefix } from '../../decode/engine';
import type { PromptLayout } from '../../decode/prefill';
import { CHANNELS, WHITE, type Raster } from '../../image/raster';
import { stopwatch } from '../../util/stopwatch';
import type { LanguageModel } from '../loading/languageModel';
import type { Vocabulary } from '../reading/vocabulary';

const TEXT = 'The rain gauges in the upper valley are read every morning, and the sums are sent to the office.';

/** What a model made of its sample. `tile` and `promptRow` are the seconds for one picture and one row of a prompt. */
export interface Trial {
  features: Float32Array;
  /** The model's probability for each token of the answer. */
  probabilities: number[];
  /** The time that a usual page would take, going by the sample. */
  seconds: number;
  tile: number;
  promptRow: number;
}

interface Sample {
  /** Encodes the picture, and gives its features and the prompt that holds them. */
  encode(): Promise<{ features: Float32Array[]; rows: Float32Array[]; layout?: PromptLayout }>;
  /** Gives the probabilities of an answer that no device's choice can change. */
  answer(prefix: Prefix): Promise<number[]>;
}

/** The work of a usual page. Without `tiles`, the tower's time is taken to grow with the prompt. */
type Workload = Record<'promptRows' | 'passes' | 'rows', number> & { tiles?: number };

export async function runTrial(
  { engine, costs }: Pick<LanguageModel, 'engine' | 'costs'>,
  page: Workload,
  sample: Sample,
): Promise<Trial> {
  // The first run compiles shaders and touches memory, so it is not timed.
  const first = await sample.encode();
  const prefix = await engine.prefill(first.rows, undefined, first.layout);
  const probabilities = await sample.answer(prefix).finally(() => prefix.close());

  const time = stopwatch();
  const { features, rows, layout } = await sample.encode();
  const tile = time();
  (await engine.prefill(rows, undefined, layout)).close();
  const promptRow = (time() - tile) / rows.length;
  const { tiles = page.promptRows / rows.length } = page;
  const seconds = tiles * tile + page.promptRows * promptRow + page.passes * costs.pass + page.rows * costs.row;
  return { features: concatenate(features), probabilities, seconds, tile, promptRow };
}

/** The text is forced after `opening`, and drafted too, so that it takes few passes. */
export function forcedAnswer(vocabulary: Vocabulary, opening: readonly number[], text = TEXT): Sample['answer'] {
  const all = [...opening, ...vocabulary.encode(text)];
  const propose: Drafter['propose'] = ({ length }) => [
    { tokens: all.slice(length), probabilities: all.slice(length).map(() => 1), category: '' },
  ];
  const request: BranchRequest = {
    opening,
    maxTokens: all.length,
    stop: () => undefined,
    steer: ({ length }) => all[length],
    drafters: [{ name: 'text', propose }],
  };
  return async (prefix) => (await prefix.decode([request])).confidences[0].slice(opening.length);
}

/** Draws lines of strokes that look like print. The numbers only have to give an irregular pattern. */
export function sampleTile(side: number): Raster {
  const pixels = new Uint8Array(side * side * CHANNELS).map((_, at) => {
    const [x, y] = [Math.floor(at / CHANNELS) % side, Math.floor(at / CHANNELS / side)];
    const letter = Math.floor(x / 14) * 7 + Math.floor(y / 40) * 13;
    const isInk = y % 40 < 20 && letter % 6 > 0 && (x % 14 < 3 || (y + letter * 5) % 20 < 3);
    return isInk ? 0 : WHITE;
  });
  return { width: side, height: side, pixels };
}
