// Pagefork's own int8 kernels. Networks that they don't take go to `fallback`.
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Backend, Compilable, EncodePatches, Kernels } from '../backend';
import { readLinear } from '../linear';
import { reusedFloats } from '../pass';
import type { Weights } from '../safetensors';
import type { TileTowerSpec } from '../towerStages';
import type { Addon, Level } from './addon';
import { decoderStages, fitsNativeKernels, NativeDecoder } from './decoder';
import { dflashStages, NativeDFlash } from './dflash';
import { readPacked, writePacked, type Stage } from './packedLayers';
import { NativeTower, towerStages } from './tower';

const FILE = 'layers';
const CONNECTOR_STAGE = 'connector';
const LEVEL_NAMES: Record<Level, string> = { avx2: 'AVX2', avx512: 'AVX-512 VNNI' };

type Layers = ReturnType<typeof readPacked>;

export function nativeBackend(addon: Addon, level: Level, fallback: Backend): Backend {
  const kernels: Kernels = { device: 'cpu', name: `native int8, ${LEVEL_NAMES[level]}`, format: 'native' };
  const packed = <Network>(
    stages: () => Iterable<[string, Stage]>,
    open: (layers: Layers) => Network,
  ): Compilable<Network> => ({
    kernels,
    compile: (folder) => writePacked(addon, join(folder, FILE), stages()),
    open: (folder) => Promise.resolve(open(readPacked(addon, join(folder, FILE)))),
  });
  return {
    ...fallback,
    kernels,
    addon,
    decoder(source) {
      const { weights, spec, adapter } = source;
      if (!fitsNativeKernels(spec)) return fallback.decoder(source);
      return packed(
        () => decoderStages(weights, spec, adapter),
        (layers) => new NativeDecoder(addon, layers, weights, spec),
      );
    },
    tileTower: (weights, spec, peaks) =>
      packed(
        function* () {
          yield* towerStages(weights, spec, peaks);
          yield [CONNECTOR_STAGE, readLinear(weights, [spec.connector])];
        },
        (layers) => patchEncoder(addon, layers, weights, spec),
      ),
    drafter(source) {
      const { weights, spec, embed, head } = source;
      // The native drafter lays its context out anew for each pass, which is only cheap for a sliding window.
      if (!spec.attentionWindows.every(({ window }) => Number.isFinite(window))) return fallback.drafter(source);
      return packed(
        () => dflashStages(weights, spec, head()),
        (layers) => new NativeDFlash(addon, layers, weights, spec, embed),
      );
    },
  };
}

function patchEncoder(addon: Addon, layers: Layers, weights: Weights, spec: TileTowerSpec): EncodePatches {
  const tower = new NativeTower(addon, layers, weights, spec);
  const scratch = reusedFloats();
  const rowCount = (spec.patchesASide / spec.merge) ** 2;
  return async (patches) => {
    // The kernels block, so messages such as a cancel get their turn here.
    await setImmediate();
    const features = tower.encode(patches);
    const merged = scratch(features.length);
    mergePatches(features, merged, spec);
    const rows = new Float32Array(rowCount * spec.outputs);
    addon.linear(layers.get(CONNECTOR_STAGE)!.bytes, merged, rows, rowCount, 0);
    return rows;
  };
}

/** Puts the tower's features, [patches, width], in the order in which `tileTowerGraph` merges them. */
function mergePatches(features: Float32Array, merged: Float32Array, { patchesASide, merge }: TileTowerSpec): void {
  const rowsASide = patchesASide / merge;
  const size = (merge * features.length) / patchesASide ** 2;
  for (let strip = 0; strip < rowsASide ** 2 * merge; strip++) {
    const row = Math.floor(strip / merge);
    const from = (Math.floor(row / rowsASide) * merge + (strip % merge)) * rowsASide + (row % rowsASide);
    merged.set(features.subarray(from * size, (from + 1) * size), strip * size);
  }
}
