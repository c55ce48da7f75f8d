// A built-in sample for the families with tiles, on which two devices are compared and a machine is timed.
import type { Engine } from '../../decode/engine';
import { CHANNELS, WHITE, type Raster } from '../../image/raster';
import { stopwatch } from '../../util/stopwatch';
import type { Trial } from '../loading/device';
import type { Timing } from '../family';
import type { PassCosts } from '../loading/passCosts';
import type { TileEncoder } from '../vision/tileEncoder';
import type { Vocabulary } from '../reading/vocabulary';

const TEXT = 'The rain gauges in the upper valley are read every morning, and the sums are sent to the office.';

export interface TiledModel extends Pick<TileEncoder, 'encodeTile'> {
  engine: Engine;
  vocabulary: Vocabulary;
  costs: PassCosts;
  /** A tile's, in pixels. */
  side: number;
  /** For a page of one tile. */
  promptOf: (features: Float32Array) => Float32Array[];
  /** What a reading starts with. */
  opening: readonly number[];
  usualPage: Record<'tiles' | 'promptRows' | 'passes' | 'rows', number>;
}

/** Lines of strokes, like print. */
function sampleTile(side: number): Raster {
  const pixels = new Uint8Array(side * side * CHANNELS).map((_, at) => {
    const [x, y] = [Math.floor(at / CHANNELS) % side, Math.floor(at / CHANNELS / side)];
    const letter = Math.floor(x / 14) * 7 + Math.floor(y / 40) * 13;
    const isInk = y % 40 < 20 && letter % 6 > 0 && (x % 14 < 3 || (y + letter * 5) % 20 < 3);
    return isInk ? 0 : WHITE;
  });
  return { width: side, height: side, pixels };
}

export async function tiledTrial(model: TiledModel): Promise<Trial & Timing> {
  const { encodeTile, engine, opening } = model;
  const tile = sampleTile(model.side);
  const features = await encodeTile(tile);
  const prompt = model.promptOf(features);
  const tokens = model.vocabulary.encode(TEXT);
  const prefix = await engine.prefill(prompt);
  // The text is forced and drafted, so that it takes few passes.
  const { confidences } = await prefix.decode([
    {
      opening,
      maxTokens: opening.length + tokens.length,
      stop: () => undefined,
      steer: ({ length }) => tokens[length - opening.length],
      drafters: [
        {
          name: 'text',
          propose: ({ length }) => [
            { tokens: tokens.slice(length - opening.length), probabilities: tokens.map(() => 1), category: '' },
          ],
        },
      ],
    },
  ]);
  prefix.close();

  // The first runs compiled shaders and touched memory.
  const [tileTime] = [stopwatch(), await encodeTile(tile)];
  const timing = { tile: tileTime(), promptRow: 0 };
  const promptTime = stopwatch();
  (await engine.prefill(prompt)).close();
  timing.promptRow = promptTime() / prompt.length;
  const { pass, row } = model.costs;
  const { tiles, promptRows, passes, rows } = model.usualPage;
  const seconds = tiles * timing.tile + promptRows * timing.promptRow + passes * pass + rows * row;
  return { features, probabilities: confidences[0].slice(opening.length), seconds, ...timing };
}
