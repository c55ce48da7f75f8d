// Prepares the inputs of a vision tower's rows: their pixels and their positions.
import type { Weights } from '../../safetensors';
import { COLOURS, type LearnedPositions, type VitSpec } from './spec';

/** A picture in 8-bit RGB. Its sides are multiples of two patches. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** The place of a row's patch in the grid, or undefined for the class token. */
export type PatchPosition = readonly [row: number, column: number] | undefined;

/** Lists a grid's patches, row by row. */
export function gridPositions(rows: number, columns: number): PatchPosition[] {
  return Array.from({ length: rows * columns }, (_, at) => [Math.floor(at / columns), at % columns]);
}

/** Returns the normalised pixels of these patches, by default of all, as [places, colour · y · x]. */
export function patchesAt(
  { pixels, width, height }: Picture,
  spec: VitSpec,
  places = gridPositions(height / spec.patch.side, width / spec.patch.side),
): Float32Array {
  const { side } = spec.patch;
  const patches = new Float32Array(places.length * COLOURS * side ** 2);
  const levels = spec.mean.map((mean, colour) =>
    Float32Array.from({ length: 256 }, (_, level) => (level / 255 - mean) / spec.deviation[colour]),
  );
  places.forEach((place, index) => {
    if (!place) return;
    let written = index * COLOURS * side ** 2;
    for (let colour = 0; colour < COLOURS; colour++) {
      for (let y = 0; y < side; y++) {
        const start = ((place[0] * side + y) * width + place[1] * side) * COLOURS + colour;
        for (let x = 0; x < side; x++) patches[written++] = levels[colour][pixels[start + x * COLOURS]];
      }
    }
  });
  return patches;
}

/**
 * Fills `squares` with the features of whole squares of patches, from the square `first` on.
 * `features` is [patches, width] for a grid of `columns`, and a square is `merge` patches a side.
 */
export function gatherSquares(
  features: Float32Array,
  squares: Float32Array,
  { width, columns, merge, first = 0 }: { width: number; columns: number; merge: number; first?: number },
): Float32Array {
  const across = columns / merge;
  const lineSize = merge * width;
  for (let line = 0; line < squares.length / lineSize; line++) {
    const square = first + Math.floor(line / merge);
    const from = (Math.floor(square / across) * merge + (line % merge)) * across + (square % across);
    squares.set(features.subarray(from * lineSize, (from + 1) * lineSize), line * lineSize);
  }
  return squares;
}

/** Gives what is added to each place's embedded patch: the bias or the class token, and a learned position. */
export function addedRows(
  weights: Weights,
  { width, patch, classToken, positions }: VitSpec,
): (places: readonly PatchPosition[], grid: readonly [rows: number, columns: number]) => Float32Array {
  const bias = patch.hasBias ? weights.floats(`${patch.layer}.bias`) : [];
  const classRow = classToken ? weights.floats(classToken) : [];
  const learned = 'table' in positions ? { ...positions, values: weights.floats(positions.table) } : undefined;
  return (places, grid) => {
    const added = new Float32Array(places.length * width);
    places.forEach((place, index) => {
      const row = added.subarray(index * width, (index + 1) * width);
      row.set(place ? bias : classRow);
      if (!learned) return;
      const { values, side } = learned;
      const add = (start: number, weight: number): void => {
        for (let at = 0; at < width; at++) row[at] += weight * values[start + at];
      };
      if (!place) return add(0, 1);
      for (const [y, down] of neighbours(place[0], grid[0], learned)) {
        for (const [x, across] of neighbours(place[1], grid[1], learned))
          add(values.length - (side ** 2 - y * side - x) * width, down * across);
      }
    });
    return added;
  };
}

/** Returns the two lines of the position table around a line of the grid, each with its bilinear weight. */
function neighbours(line: number, lines: number, { side, slack = 0 }: LearnedPositions): [number, number][] {
  const source = Math.max(0, ((line + 0.5) * side) / (lines + slack) - 0.5);
  const low = Math.floor(source);
  return [
    [low, 1 - (source - low)],
    [Math.min(low + 1, side - 1), source - low],
  ];
}

/** Returns the RoPE angles in radians, as [places, pairs]. */
export function anglesAt(places: readonly PatchPosition[], pairs: number, theta: number): Float64Array {
  const half = pairs / 2;
  return new Float64Array(places.length * pairs).map((_, at) => {
    const place = places[Math.floor(at / pairs)];
    const pair = at % pairs;
    return (place?.[pair < half ? 0 : 1] ?? 0) * theta ** (-(pair % half) / half);
  });
}
