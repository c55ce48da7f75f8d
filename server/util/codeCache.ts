// Keeps V8's bytecode for the large bundles in a folder beside them, since Node.js 20 has no compile cache of its own.
import { channel } from 'node:diagnostics_channel';
import { mkdirSync, readFileSync, renameSync, rm, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

export const CODE_CACHE_FOLDER = '.bytecode';
const CHECKSUM_BYTES = 4;
const WRAPPER = {
  start: Buffer.from('(function (module, exports, require, __filename, __dirname) {'),
  end: Buffer.from('\n})'),
};

/** A bundle and its launcher each have a copy of this module, so they meet on a channel. */
const warm = channel('pagefork:warm');

/** Loads a CommonJS file, as `require` would. Its bytecode is saved at the next `saveCodeCaches`, unless it was there. */
export function requireCached(path: string): unknown {
  const source = readFileSync(path);
  // The tag stands for V8's version, its flags and the CPU's features.
  const cachePath = join(dirname(path), CODE_CACHE_FOLDER, `${basename(path)}.${cachedDataVersionTag().toString(16)}`);
  // V8 checks only the length of the source, and crashes on damaged bytecode.
  const sourceSum = crc32(source);
  const cachedData = readCache(cachePath, sourceSum);
  const wrapped = Buffer.concat([WRAPPER.start, source, WRAPPER.end]).toString();
  const script = new Script(wrapped, { filename: path, cachedData });
  if (!cachedData || script.cachedDataRejected)
    warm.subscribe(function save() {
      queueMicrotask(() => warm.unsubscribe(save));
      writeCache(cachePath, sourceSum, script.createCachedData());
    });
  const module = { exports: {} };
  const run = script.runInThisContext() as (...scope: unknown[]) => void;
  run(module, module.exports, createRequire(path), path, dirname(path));
  return module.exports;
}

/** V8 compiles a function at its first call, so this is best called after a typical piece of work. */
export function saveCodeCaches(): void {
  warm.publish(undefined);
}

function readCache(path: string, sourceSum: number): Buffer | undefined {
  try {
    const file = readFileSync(path);
    const bytecode = file.subarray(0, -CHECKSUM_BYTES);
    return file.readUInt32LE(bytecode.length) === crc32(bytecode, sourceSum) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

/** An installation that may not be written to works without the cache. */
function writeCache(path: string, sourceSum: number, bytecode: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytecode, sourceSum));
  const temporary = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporary, Buffer.concat([bytecode, checksum]));
    renameSync(temporary, path);
  } catch {
    rm(temporary, () => {});
  }
}
