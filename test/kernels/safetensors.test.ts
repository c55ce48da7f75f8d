import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Checkpoint } from '../../kernels/checkpoint';
import { Safetensors } from '../../kernels/safetensors';
import { encodeSafetensors } from '../../bench/writeSafetensors';
import { folderWith } from '../support/files';
import { damagedBytes, damagedJson } from '../support/fuzz';

const HEADER = { table: { dtype: 'BF16', shape: [2, 2], data_offsets: [0, 8] } };
function fileWith(json) {
  const header = Buffer.from(JSON.stringify(json));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(Uint16Array.of(0x3f80, 0xc000, 0x3f00, 0x4040).buffer),
  ]);
}
const whole = fileWith(HEADER);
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

test('a checkpoint finds a tensor in any shard, and names the first that is wrong', () => {
  const folder = folderWith({
    a: whole,
    b: encodeSafetensors([{ name: 'gain', shape: [1], data: Float32Array.of(2) }]),
  });
  const weights = new Checkpoint([join(folder, 'a'), join(folder, 'b')]);
  expect([...weights.floats('gain'), ...weights.row('table', 0)]).toEqual([2, 1, -2]);
  weights.check({ table: [2, 2], gain: [1] });
  expect(() => weights.check({ gain: [3], bias: [1] })).toThrow(/tensor gain .* is \[1\], and must be \[3\]/);
  expect(() => weights.check({ bias: [1] })).toThrow('no tensor bias');
});

test('any damage gives numbers that the file holds, or an error that names it', () => {
  const path = join(folderWith(), 'weights');
  const damaged = fc.oneof(damagedBytes(whole), damagedJson(HEADER).map(fileWith));
  fc.assert(
    fc.property(damaged, fc.integer({ min: -1, max: 3 }), (bytes, row) => {
      writeFileSync(path, bytes);
      for (const read of [(weights) => weights.floats('table'), (weights) => weights.row('table', row)]) {
        let weights, floats;
        try {
          floats = read((weights = new Safetensors(path)));
        } catch (error) {
          expect(error.message).toContain(path);
        }
        weights?.close();
        expect(floats?.length ?? 0).toBeLessThanOrEqual(4);
      }
    }),
    { numRuns: 3 * fc.readConfigureGlobal().numRuns },
  );
});
