import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Safetensors } from '../../kernels/safetensors';
import { folderWith } from '../support/files';

const header = Buffer.from(JSON.stringify({ table: { dtype: 'BF16', shape: [2, 2], data_offsets: [0, 8] } }));
const whole = Buffer.concat([
  Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
  header,
  Buffer.from(Uint16Array.of(0x3f80, 0xc000, 0x3f00, 0x4040).buffer),
]);
const open = (bytes) => new Safetensors(join(folderWith({ weights: bytes }), 'weights'));

test('reads bfloat16, whole and by row', () => {
  const weights = open(whole);
  expect([...weights.floats('table')]).toEqual([1, -2, 0.5, 3]);
  expect([...weights.row('table', 1)]).toEqual([0.5, 3]);
  expect(() => weights.floats('other')).toThrow('has no tensor other');
  weights.close();
});

test('names a file that is cut short or of another kind', () => {
  expect(() => open(whole.subarray(0, -1)).floats('table')).toThrow('is cut short');
  expect(() => open('<html>Sign in</html>')).toThrow('is not a safetensors file');
});
