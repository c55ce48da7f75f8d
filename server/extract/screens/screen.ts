import type { Plane } from '../../image/components';
import type { Raster } from '../../image/raster';
import { cutCells, type CellNetwork, type Strip, type Type } from './cells';
import type { Run } from './glyphs';
import { readRow, type Cell } from './readCells';

/** A screenshot, what was found in it, and the network that reads its cells. */
export interface Screen {
  raster: Raster;
  greys: Plane;
  runs: Run[];
  network: CellNetwork;
}

export function readStrips({ raster, network }: Screen, type: Type, strips: readonly Strip[]): Cell[][] {
  return cutCells(raster, type, strips).map((patches, row) => readRow(patches, strips[row], type.pitch, network));
}
