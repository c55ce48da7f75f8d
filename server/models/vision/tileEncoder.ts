// Encodes the tiles of the families whose tiles have one size, so that no tile is encoded twice.
import { join } from 'node:path';
import { limitFunction } from 'p-limit';
import type { Monitor } from '../../api/progress';
import { intersects, type Box } from '../../core/geometry';
import { CHANNELS, WHITE, type Raster } from '../../image/raster';
import { stopwatch } from '../../util/stopwatch';
import { readFloats, writeFloats, type TileCache } from '../store/tileCache';
import { cutOut } from './pictures';

const WHITE_FILE = 'white-tile.f32';

export interface TileEncoder {
  /**
   * Gives one tile's rows of the prompt. A slow tower tells `onStep` the share that is done, which cancels by throwing.
   */
  encodeTile: (tile: Raster, onStep?: (share: number) => void) => Promise<Float32Array>;
  /** Also counts the tiles that were in no cache. Pages go one at a time, so that the oldest is ready soonest. */
  encode: (
    tiles: readonly Raster[],
    cache: boolean,
    monitor: Monitor,
  ) => Promise<{ features: Float32Array[]; encoded: number; seconds: number }>;
}

function whiteTile(side: number): Raster {
  return { width: side, height: side, pixels: new Uint8Array(side * side * CHANNELS).fill(WHITE) };
}

/** Cuts a grid into tiles, row by row. A tile that touches none of `wanted`, in the grid's pixels, is left white. */
export function tilesOf(grid: Raster, side: number, wanted?: readonly Box[]): Raster[] {
  const [columns, rows] = [grid.width / side, grid.height / side];
  let white: Raster | undefined;
  return Array.from({ length: rows * columns }, (_, index) => {
    const [left, top] = [(index % columns) * side, Math.floor(index / columns) * side];
    const place: Box = [left, top, left + side, top + side];
    return (wanted?.some((box) => intersects(box, place)) ?? true) ? cutOut(grid, place) : (white ??= whiteTile(side));
  });
}

/** `folder` is the compiled tower's, and `side` is a tile's side in pixels. */
export function tileEncoder(
  encodeTile: TileEncoder['encodeTile'],
  { side, folder, tileCache }: { side: number; folder: string; tileCache: TileCache },
): TileEncoder {
  const white = whiteTile(side);
  let whiteRows: Float32Array | undefined;
  const encode: TileEncoder['encode'] = async (tiles, cache, monitor) => {
    const time = stopwatch();
    const features: Float32Array[] = [];
    const onStep = (share: number): void => {
      monitor.signal.throwIfAborted();
      monitor.report({ stage: 'vision', done: features.length + share, total: tiles.length });
    };
    let encoded = 0;
    for (const tile of tiles) {
      onStep(0);
      let rows =
        Buffer.compare(tile.pixels, white.pixels) === 0
          ? (whiteRows ??= await keptRows(join(folder, WHITE_FILE), () => encodeTile(white, onStep)))
          : undefined;
      if (cache) rows ??= await tileCache.get(tile.pixels);
      if (!rows) {
        rows = await encodeTile(tile, onStep);
        encoded++;
        if (cache) await tileCache.put(tile.pixels, rows);
      }
      features.push(rows);
    }
    return { features, encoded, seconds: time() };
  };
  return { encodeTile, encode: limitFunction(encode, { concurrency: 1 }) };
}

async function keptRows(path: string, encode: () => Promise<Float32Array>): Promise<Float32Array> {
  const kept = await readFloats(path);
  if (kept) return kept;
  const rows = await encode();
  // Where they can't be kept, they are encoded again next time.
  await writeFloats(path, rows).catch(() => {});
  return rows;
}
