// A built-in sample, on which two devices are compared and a machine is timed.
import { CHANNELS, WHITE, type Raster } from '../../document/raster';
import { stopwatch } from '../../stopwatch';
import type { Trial } from '../device';
import type { Granite } from './granite';
import { promptRows } from './prompt';
import { TILE } from './tiles';

const TEXT = 'The rain gauges in the upper valley are read every morning, and the sums are sent to the office.';
const USUAL_PAGE = { tiles: 14, promptRows: 1000, passes: 150, rows: 1200 };

/** Lines of strokes, like print. */
function sampleTile(): Raster {
  const pixels = new Uint8Array(TILE * TILE * CHANNELS).map((_, at) => {
    const [x, y] = [Math.floor(at / CHANNELS) % TILE, Math.floor(at / CHANNELS / TILE)];
    const letter = Math.floor(x / 14) * 7 + Math.floor(y / 40) * 13;
    const isInk = y % 40 < 20 && letter % 6 > 0 && (x % 14 < 3 || (y + letter * 5) % 20 < 3);
    return isInk ? 0 : WHITE;
  });
  return { width: TILE, height: TILE, pixels };
}

export interface Timing {
  /** Seconds for one tile, and for one row of a prompt. */
  tile: number;
  promptRow: number;
}

export async function trialOf({ network, vocabulary, engine }: Granite): Promise<Trial & Timing> {
  const tile = sampleTile();
  const features = await network.encodeTile(tile);
  const prompt = promptRows(vocabulary, { rows: 1, columns: 1 }, [features, features], network.target);
  const tokens = vocabulary.encode(TEXT);
  const prefix = await engine.prefill(prompt);
  // The text is forced and drafted, so that it takes few passes.
  const { confidences } = await prefix.decode([
    {
      opening: [vocabulary.tag('<doctag>')],
      maxTokens: 1 + tokens.length,
      stop: () => undefined,
      steer: ({ length }) => tokens[length - 1],
      drafters: [
        {
          name: 'text',
          propose: ({ length }) => [{ tokens: tokens.slice(length - 1), odds: tokens.map(() => 1), sort: '' }],
        },
      ],
    },
  ]);
  prefix.close();

  // The first runs compiled shaders and touched memory.
  const [tileTime] = [stopwatch(), await network.encodeTile(tile)];
  const timing = { tile: tileTime(), promptRow: 0 };
  const promptTime = stopwatch();
  (await engine.prefill(prompt)).close();
  timing.promptRow = promptTime() / prompt.length;
  const { pass, row } = network.costs;
  const { tiles, promptRows: promptLength, passes, rows } = USUAL_PAGE;
  const seconds = tiles * timing.tile + promptLength * timing.promptRow + passes * pass + rows * row;
  return { features, odds: confidences[0].slice(1), seconds, ...timing };
}
