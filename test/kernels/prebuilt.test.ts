// Most modules can't be loaded here, so these tests read what their loaders will ask of them.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashOfSources, PREBUILT, stampOf, TARGETS } from '../../scripts/buildKernels';

const moduleOf = (target) => readFileSync(join(PREBUILT, `${target}.node`));

test.each(Object.keys(TARGETS))('%s was built from these sources; `npm run kernels` builds it', (target) => {
  expect(readFileSync(stampOf(target), 'utf8').trim()).toBe(hashOfSources());
  expect(moduleOf(target).includes('napi_register_module_v1')).toBe(true);
});

test.each([
  ['linux-x64', 62],
  ['linux-arm64', 183],
])('%s is for its CPU, and needs no C++ library and no glibc after 2.17', (target, machine) => {
  const bytes = moduleOf(target);
  expect(bytes.readUInt16LE(18)).toBe(machine);
  const text = bytes.toString('latin1');
  expect(text).not.toMatch(/lib(std)?c\+\+/);
  expect(Math.max(...[...text.matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor)))).toBeLessThanOrEqual(17);
});

test.each([
  ['win32-x64', 0x8664],
  ['win32-arm64', 0xaa64],
])('%s is for its CPU, names no host program, and needs only what Windows has', (target, machine) => {
  const bytes = moduleOf(target);
  expect(bytes.readUInt16LE(bytes.readUInt32LE(0x3c) + 4)).toBe(machine);
  const names = bytes.toString('latin1').match(/[\w-]+\.(dll|exe)/gi);
  expect(names).toContain('KERNEL32.dll');
  expect(names.filter((name) => !/^(KERNEL32\.dll|api-ms-win-crt-)/.test(name))).toEqual([]);
});

test('darwin-arm64 has an ad-hoc signature that holds for every page', () => {
  const [CPU_ARM64, LC_CODE_SIGNATURE, CODE_DIRECTORY, CS_ADHOC] = [0x100000c, 0x1d, 0xfade0c02, 2];
  const bytes = moduleOf('darwin-arm64');
  expect(bytes.readUInt32LE(4)).toBe(CPU_ARM64);
  let command = 32;
  for (let left = bytes.readUInt32LE(16); left > 1 && bytes.readUInt32LE(command) !== LC_CODE_SIGNATURE; left--)
    command += bytes.readUInt32LE(command + 4);
  expect(bytes.readUInt32LE(command)).toBe(LC_CODE_SIGNATURE);

  const start = bytes.readUInt32LE(command + 8);
  const directory = bytes.subarray(start + bytes.readUInt32BE(start + 16));
  const [magic, flags, hashesAt, pages, end] = [0, 12, 16, 28, 32].map((at) => directory.readUInt32BE(at));
  const pageSize = 2 ** directory[39];
  expect([magic, flags & CS_ADHOC, end, pages]).toEqual([CODE_DIRECTORY, CS_ADHOC, start, Math.ceil(end / pageSize)]);
  const hashes = Array.from({ length: pages }, (_, page) =>
    createHash('sha256')
      .update(bytes.subarray(page * pageSize, Math.min(end, (page + 1) * pageSize)))
      .digest('hex'),
  );
  expect(directory.toString('hex', hashesAt, hashesAt + 32 * pages)).toBe(hashes.join(''));
});
