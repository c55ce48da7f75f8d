// The backend for Pagefork's own int8 kernels. Networks that they can't run go to `fallback`.
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Backend, Compilable, EncodeTile, Kernels } from '../backend';
import { readLinear } from '../linear';
import { reusedFloats } from '../pass';
import type { Weights } from '../safetensors';
import { gatherSquares, patchesAt } from '../onnx/vit/rows';
import type { TileVitSpec } from '../onnx/vit/spec';
import type { Addon, Level } from './addon';
import { decoderLinears, fitsNativeKernels, nativeDecoder } from './decoder';
import { dflashLinears, nativeDFlash } from './dflash';
import { readPacked, writePacked, type PackedLayers, type FusedLinear } from './packedLayers';
import { nativeTower, towerLinears } from './tower';

const FILE = 'layers';
const CONNECTOR = 'connector';
const LEVEL_NAMES: Record<Level, string> = {
  avx2: 'AVX2',
  avxvnni: 'AVX-VNNI',
  avx512: 'AVX-512 VNNI',
  amx: 'AMX',
  dotprod: 'NEON dot product',
  i8mm: 'NEON i8mm',
};

export function nativeBackend(addon: Addon, level: Level, fallback: Backend): Backend {
  // Only i8mm packs its weights in another order.
  const format = level === 'i8mm' ? 'native-i8mm' : 'native';
  const kernels: Kernels = { device: 'cpu', name: `native int8, ${LEVEL_NAMES[level]}`, format };
  const packed = <Network>(
    linears: () => Iterable<[string, FusedLinear]>,
    open: (layers: PackedLayers) => Network,
  ): Compilable<Network> => ({
    kernels,
    compile: (folder) => writePacked(addon, join(folder, FILE), linears()),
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
        () => decoderLinears(weights, spec, adapter),
        (layers) => nativeDecoder(addon, layers, weights, spec),
      );
    },
    tileTower: (weights, spec, peaks) =>
      packed(
        function* () {
          yield* towerLinears(weights, spec, peaks);
          yield [CONNECTOR, readLinear(weights, [spec.connector])];
        },
        (layers) => tileEncoder(addon, layers, weights, spec),
      ),
    drafter(source) {
      const { weights, spec, embed, head } = source;
      // The native drafter lays its context out anew for each pass, which is only cheap for a sliding window.
      if (!spec.attentionWindows.every(({ window }) => Number.isFinite(window))) return fallback.drafter(source);
      return packed(
        () => dflashLinears(weights, spec, head()),
        (layers) => nativeDFlash(addon, layers, weights, spec, embed),
      );
    },
  };
}

function tileEncoder(addon: Addon, layers: PackedLayers, weights: Weights, spec: TileVitSpec): EncodeTile {
  const { width, merge, positions } = spec;
  const featuresOf = nativeTower(addon, layers, weights, spec);
  const connector = layers.get(CONNECTOR)!;
  const scratch = reusedFloats();
  const rowCount = (positions.side / merge) ** 2;
  return async (tile) => {
    // The kernels block the thread, so this lets messages such as a cancel through.
    await setImmediate();
    const features = featuresOf(patchesAt(tile, spec));
    const squares = gatherSquares(features, scratch(features.length), { width, columns: positions.side, merge });
    const rows = new Float32Array(rowCount * connector.outputs);
    addon.linear(connector.bytes, squares, rows, rowCount, 0);
    return rows;
  };
}
