// Runs the kernels in pixels.wat. Pixels pass through their memory a strip at a time, so it stays small.
import { once } from 'es-toolkit';
import { loadWasm, reserve, type WasmMemory } from '../util/wasm';

// A strip has about this many pixels, so that it stays in the CPU's cache.
export const STRIP_PIXELS = 2 ** 15;
// A kernel may overrun a buffer by this many bytes.
const OVERRUN = 64;

/** pixels.wat explains the parameters. */
interface PixelKernels {
  memory: WasmMemory;
  dropAlpha: (from: number, to: number, count: number) => void;
  grey: (from: number, to: number, count: number) => void;
  markDark(from: number, to: number, count: number, stride: number, grey: number, brightest: number): void;
  splitChroma(from: number, lightest: number, chroma: number, count: number): void;
  blendRows(from: number, stride: number, weights: number, taps: number, to: number, count: number): void;
  blendColumns(from: number, filters: number, taps: number, to: number, count: number): void;
  warpRow(from: number, stride: number, frame: number, to: number, count: number, y: number, samples: number): void;
  measureBand(from: number, width: number, rows: number, side: number, means: number, spreads: number): void;
  subtractBand(from: number, to: number, width: number, rows: number, side: number, levels: number, row: number): void;
  rowRuns(from: number, to: number, width: number, y: number, threshold: number, minLength: number): number;
}

export const pixelKernels = once(() => loadWasm<PixelKernels>('#image/pixels.wasm'));

/** Lays out buffers of these sizes in the kernels' memory. They last until the next call. */
export function buffers(...sizes: number[]): { bytes: Uint8Array; addresses: number[] } {
  let end = 0;
  const addresses = sizes.map((size) => {
    const address = end;
    end += OVERRUN * (Math.ceil(size / OVERRUN) + 1);
    return address;
  });
  return { bytes: new Uint8Array(reserve(pixelKernels().memory, end)), addresses };
}

/** Turns pixels of `fromBytes` each into pixels of `toBytes`. */
export function convert(
  kernel: 'dropAlpha' | 'grey',
  pixels: Uint8Array | Uint8ClampedArray,
  fromBytes: number,
  toBytes: number,
): Uint8Array {
  const total = pixels.length / fromBytes;
  const result = new Uint8Array(total * toBytes);
  const { bytes, addresses } = buffers(STRIP_PIXELS * fromBytes, STRIP_PIXELS * toBytes);
  const [from, to] = addresses;
  for (let first = 0; first < total; first += STRIP_PIXELS) {
    const count = Math.min(STRIP_PIXELS, total - first);
    bytes.set(pixels.subarray(first * fromBytes, (first + count) * fromBytes), from);
    pixelKernels()[kernel](from, to, count);
    result.set(bytes.subarray(to, to + count * toBytes), first * toBytes);
  }
  return result;
}
