import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { MODULE_PATH } from '../../kernels/native/addon';
import { loadRuntime } from '../../kernels/onnx/runtime';
import { cpuBackend } from '../../server/models/loading/backend';
import { checkedLevel } from '../../server/models/loading/kernelVerdict';
import { filesIn, folderWith, ROOT } from '../support/files';
import { NATIVE_LEVELS } from '../support/tinyModel';

const script = join(ROOT, 'dist/kernelCheck.js');
const scriptOf = (source) => join(folderWith({ 'check.js': source }), 'check.js');
/** With this script, any verdict but a crash must be a kept one. */
const crashing = () => scriptOf('process.exit(7)');

let home;
beforeEach(() => void vi.stubEnv('PAGEFORK_HOME', (home = folderWith())));
afterEach(() => vi.unstubAllEnvs());

/** Returns the path of a copy of the real module, with `damage` done to its bytes. */
function damaged(damage) {
  const bytes = readFileSync(MODULE_PATH);
  damage(bytes);
  return join(folderWith({ 'damaged.node': bytes }), 'damaged.node');
}

test.runIf(NATIVE_LEVELS.length > 0)('a sound module passes once, and again after any change', async () => {
  const best = NATIVE_LEVELS.at(-1);
  expect(await checkedLevel({ script })).toBe(best);
  expect(await checkedLevel({ script: crashing() })).toBe(best);

  const [kept] = filesIn(home);
  await expect(checkedLevel({ script: crashing(), module: damaged((bytes) => bytes[100]++) })).rejects.toThrow(
    'code 7',
  );
  await expect(checkedLevel({ script: crashing(), wanted: best })).rejects.toThrow('code 7');
  for (const other of ['{"lev', JSON.stringify({ level: best === 'amx' ? 'avx2' : 'amx' })]) {
    writeFileSync(join(home, kept), other);
    await expect(checkedLevel({ script: crashing() })).rejects.toThrow('code 7');
  }
});

describe.runIf(`${process.platform}-${process.arch}` === 'linux-x64' && NATIVE_LEVELS.length > 0)(
  'a real module',
  () => {
    /** Fills the ELF file's executable segment with one instruction. */
    const withCode = (instruction) =>
      damaged((bytes) => {
        const [PT_LOAD, PF_X] = [1, 1];
        const header = Array.from({ length: bytes.readUInt16LE(56) }, (_, at) => bytes.readUInt32LE(32) + 56 * at).find(
          (at) => bytes.readUInt32LE(at) === PT_LOAD && bytes.readUInt32LE(at + 4) & PF_X,
        );
        const start = bytes.readUInt32LE(header + 8);
        bytes.fill(Buffer.from(instruction, 'hex'), start, start + bytes.readUInt32LE(header + 32));
      });

    test('that crashes is refused, and is tried again only after a day', async () => {
      const module = withCode('f4');
      await expect(checkedLevel({ script, module })).rejects.toThrow(/crashed in their check \(SIG/);
      await expect(checkedLevel({ script: crashing(), module })).rejects.toThrow('(SIG');
      utimesSync(join(home, filesIn(home)[0]), 0, Date.now() / 1000 - 25 * 3600);
      await expect(checkedLevel({ script: crashing(), module })).rejects.toThrow('code 7');
    });

    test('that hangs is refused', async () => {
      const check = checkedLevel({ script, module: withCode('ebfe9090'), limitMs: 500 });
      await expect(check).rejects.toThrow('did not end in 0.5 s');
    });

    test('that computes wrongly is refused', async () => {
      // This is a coefficient of the exponential.
      const coefficient = Buffer.from(Float32Array.of(0.6958335).buffer);
      const module = damaged((bytes) => {
        for (let at; (at = bytes.indexOf(coefficient)) >= 0;) bytes.writeFloatLE(0.1, at);
      });
      await expect(checkedLevel({ script, module })).rejects.toThrow(/computed the \w+ of a test wrongly/);
    });

    test('that does not load is refused', async () => {
      await expect(checkedLevel({ script, module: damaged((bytes) => bytes.fill(0)) })).rejects.toThrow('ELF');
      await expect(checkedLevel({ script, module: join(home, 'none.node') })).rejects.toThrow('is missing');
    });
  },
);

test.skipIf(process.platform === 'win32')('a check that is stopped from outside leaves no verdict', async () => {
  const stopped = scriptOf("process.kill(process.pid, 'SIGKILL')");
  await expect(checkedLevel({ script: stopped })).rejects.toThrow('was stopped');
  expect(filesIn(home)).toEqual([]);
});

test('after a failed check, the model runs on ONNX Runtime, with a note of the reason', async () => {
  const options = { precision: 'auto', threads: 1, kernelCheck: crashing() };
  const { kernels, notes, addon } = await cpuBackend(await loadRuntime(), options);
  expect([kernels.name, addon]).toEqual(['ONNX Runtime, int8', undefined]);
  expect(notes).toEqual(['The native kernels are not used: they crashed in their check (exit code 7)']);
});
