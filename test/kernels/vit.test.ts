import { expect, test } from 'vitest';
import { rowInt8Linear } from '../../kernels/onnx/int8Linear';
import { floatLinear } from '../../kernels/linear';
import { loadRuntime } from '../../kernels/onnx/runtime';
import { relativeError } from '../support/tinyModel';
import { flat, noisyPicture, plainVit, tinyVit, VITS } from '../support/tinyVit';

const device = { runtime: await loadRuntime(), threads: 1, isGpu: false };

test.each(Object.keys(VITS))('a tower with %s positions gives what plain loops do, at f32 and int8', async (name) => {
  const picture = noisyPicture(8, 8);
  const expected = plainVit(VITS[name], picture);
  const error = async (kernel) =>
    relativeError(flat(await (await tinyVit(device, VITS[name], kernel)).encode(picture)), expected);
  expect(await error(floatLinear)).toBeLessThan(1e-5);
  expect(await error(rowInt8Linear('unsigned'))).toBeLessThan(0.03);
});

test('a picture of several runs gives what plain loops do, and can be cancelled between them', async () => {
  const [spec, picture] = [{ ...VITS.rotary, layers: 1 }, noisyPicture(12, 8)];
  const [vit, shares] = [await tinyVit({ ...device, maxScores: 4 * 24 * 13 }, spec, floatLinear), []];
  const cancel = (share) => {
    if (share > 0.5) throw new Error('cancelled');
  };
  await expect(vit.encode(picture, cancel)).rejects.toThrow('cancelled');
  const rows = await vit.encode(picture, (share) => shares.push(share));
  expect(shares).toEqual([0, 0.25, 0.5, 0.75]);
  expect(relativeError(flat(rows), plainVit(spec, picture))).toBeLessThan(1e-5);
});
