// Compiles kernels/native/src into the module that is committed and shipped. It needs g++ 12 or later, on Linux x64.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { sha256 } from '../server/util/files';

const SOURCES = 'kernels/native/src';
const MODULE = 'kernels/native/prebuilt/linux-x64.node';
/** Holds the hash of the sources that the module was built from. */
export const STAMP = 'kernels/native/prebuilt/sources.sha256';

const FLAGS = [
  ...'-std=c++17 -O2 -Wall -Werror -fPIC -fvisibility=hidden -fno-strict-aliasing -DNAPI_VERSION=8'.split(' '),
  // With these, the module needs no C++ library, and nothing of glibc that is newer than 2.14.
  ...'-fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-math-errno'.split(' '),
  // A row must round alike in every copy of a loop.
  '-ffp-contract=off',
  // GCC's own AVX-512 headers raise these.
  ...'-Wno-uninitialized -Wno-maybe-uninitialized'.split(' '),
  `-I${join(dirname(process.execPath), '../include/node')}`,
];
const UNITS = [
  ['addon.cc'],
  ['pool.cc'],
  ['kernels.cc', '-mavx2', '-mfma'],
  ['kernels.cc', '-mfma', ...['f', 'bw', 'dq', 'vl', 'vnni'].map((part) => `-mavx512${part}`)],
];

export function hashOfSources(): string {
  const names = readdirSync(SOURCES)
    .filter((name) => /\.(h|cc)$/.test(name))
    .sort();
  return sha256(...names.map((name) => readFileSync(join(SOURCES, name))));
}

async function main(): Promise<void> {
  const run = promisify(execFile);
  const folder = mkdtempSync(join(tmpdir(), 'pagefork-kernels-'));
  try {
    const objects = UNITS.map((_, at) => join(folder, `${at}.o`));
    await Promise.all(
      UNITS.map(([name, ...unitFlags], at) =>
        run('g++', [...FLAGS, ...unitFlags, '-c', join(SOURCES, name), '-o', objects[at]]),
      ),
    );
    // The module must never be unloaded, since its threads go on running.
    await run('gcc', ['-shared', '-Wl,-z,nodelete', ...objects, '-o', MODULE]);
    writeFileSync(STAMP, `${hashOfSources()}\n`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (require.main === module) {
  main().catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
