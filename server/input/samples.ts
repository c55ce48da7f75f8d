import type { Size } from './limits';

/** Rows of packed samples, each row starting on a byte, as in a PDF's pictures. */
export interface Samples extends Size {
  channels: number;
  bits: number;
}

export const rowBytesOf = ({ width, channels, bits }: Samples): number => Math.ceil((width * channels * bits) / 8);

export function shrunkSize({ width, height }: Size, factor: number): Size {
  return { width: Math.ceil(width / factor), height: Math.ceil(height / factor) };
}

/**
 * Shrinks each square of `factor` pixels to its mean, as a byte on 0..255 for each channel. Samples that `areCodes`, such as
 * palette indexes, can't be averaged, so the square's first is kept as it is. Only one row of the source is held at a time,
 * and the result is shorter where the rows end early.
 */
export function shrinkSamples(
  source: Samples,
  factor: number,
  nextRow: () => Uint8Array,
  areCodes = false,
): Uint8Array {
  const { width, height, channels, bits } = source;
  const shrunk = shrunkSize(source, factor);
  const result = new Uint8Array(shrunk.width * channels * shrunk.height);
  // A row's last byte may hold up to 7 samples of padding.
  const columnSums = new Uint32Array(width * channels + 7);
  const span = areCodes ? 1 : factor;
  // Only the high byte of a 16-bit sample is read.
  const maxSample = areCodes ? 255 : 2 ** Math.min(8, bits) - 1;
  for (let top = 0, to = 0; top < height; top += factor, to += shrunk.width * channels) {
    const rows = Math.min(factor, height - top);
    columnSums.fill(0);
    for (let y = 0; y < rows; y++) {
      const row = nextRow();
      if (row.length < rowBytesOf(source)) return result.subarray(0, to);
      if (y < span) (bits < 8 ? addPacked : addBytes)(columnSums, row, rowBytesOf(source), bits);
    }
    writeMeans(result.subarray(to), columnSums, source, { factor, span, full: maxSample * Math.min(span, rows) });
  }
  return result;
}

function addBytes(sums: Uint32Array, row: Uint8Array, rowBytes: number, bits: number): void {
  const step = bits >> 3;
  for (let from = 0, to = 0; from < rowBytes; from += step) sums[to++] += row[from];
}

function addPacked(sums: Uint32Array, row: Uint8Array, rowBytes: number, bits: number): void {
  const mask = (1 << bits) - 1;
  for (let from = 0, to = 0; from < rowBytes; from++) {
    const byte = row[from];
    for (let shift = 8 - bits; shift >= 0; shift -= bits) sums[to++] += (byte >> shift) & mask;
  }
}

/** Of every `factor` columns, the first `span` count. A column whose sum is `full` gives 255. */
function writeMeans(
  means: Uint8Array,
  columnSums: Uint32Array,
  { width, channels }: Samples,
  { factor, span, full }: { factor: number; span: number; full: number },
): void {
  for (let left = 0, to = 0; left < width; left += factor) {
    const columns = Math.min(span, width - left);
    const end = (left + columns) * channels;
    for (let channel = 0; channel < channels; channel++) {
      let total = 0;
      for (let at = left * channels + channel; at < end; at += channels) total += columnSums[at];
      // The store drops the fraction, so this rounds.
      means[to++] = (255 * total) / (full * columns) + 0.5;
    }
  }
}
