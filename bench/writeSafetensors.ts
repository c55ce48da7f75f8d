export interface NamedTensor {
  name: string;
  shape: readonly number[];
  data: Float32Array | Int32Array;
}

const LENGTH_BYTES = 8;

/** Floats are rounded to bfloat16, which halves the file. */
export function encodeSafetensors(tensors: readonly NamedTensor[]): Uint8Array {
  const parts = tensors.map(({ name, shape, data }) => {
    const stored = data instanceof Int32Array ? data : toBfloat16(data);
    return { name, shape, stored, dtype: data instanceof Int32Array ? 'I32' : 'BF16', bytes: stored.byteLength };
  });
  const bodies = parts.map(({ stored }) => new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength));
  return Buffer.concat([safetensorsHeader(parts), ...bodies]);
}

/** What goes before the tensors' bytes, which follow in this order. */
export function safetensorsHeader(
  tensors: readonly (Omit<NamedTensor, 'data'> & { dtype: string; bytes: number })[],
): Uint8Array {
  const header: Record<string, object> = {};
  let offset = 0;
  for (const { name, dtype, shape, bytes } of tensors)
    header[name] = { dtype, shape, data_offsets: [offset, (offset += bytes)] };
  const text = JSON.stringify(header);
  const padded = Buffer.from(text.padEnd(LENGTH_BYTES * Math.ceil(text.length / LENGTH_BYTES)));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeBigUInt64LE(BigInt(padded.length));
  return Buffer.concat([length, padded]);
}

export function toBfloat16(floats: Float32Array): Uint16Array {
  const words = new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
  const halves = new Uint16Array(words.length);
  for (let index = 0; index < words.length; index++) halves[index] = (words[index] + 0x8000) >>> 16;
  return halves;
}
