// Cross-compiles kernels/native/src into the modules that are committed and shipped: all five, or the targets named.
// It needs Zig 0.15, whose clang has every target's headers and linker, on the PATH or in ZIG.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { coreCount } from '../server/util/cores';
import { errorCode } from '../server/util/failure';
import { sha256 } from '../server/util/files';

const SOURCES = 'kernels/native/src';
export const PREBUILT = 'kernels/native/prebuilt';

interface Target {
  triple: string;
  /** The source that provides system.h. */
  system: string;
  linkFlags: string[];
}

// On Linux, the module must be told never to unload, since its threads go on running. glibc 2.17 is of 2012.
const LINUX = { system: 'posix.cc', linkFlags: ['-Wl,-z,nodelete'] };
// The Windows module takes its few C functions from the system's own libraries.
const WINDOWS_LIBRARIES = ['kernel32', 'api-ms-win-crt-heap-l1-1-0', 'api-ms-win-crt-runtime-l1-1-0'];
const WINDOWS = {
  system: 'windows.cc',
  linkFlags: ['-nostdlib', '-Wl,--entry=DllMain', ...WINDOWS_LIBRARIES.map((name) => `-l${name}`)],
};
export const TARGETS: Record<string, Target> = {
  'linux-x64': { ...LINUX, triple: 'x86_64-linux-gnu.2.17' },
  'linux-arm64': { ...LINUX, triple: 'aarch64-linux-gnu.2.17' },
  'win32-x64': { ...WINDOWS, triple: 'x86_64-windows-gnu' },
  'win32-arm64': { ...WINDOWS, triple: 'aarch64-windows-gnu' },
  // Zig's linker adds the ad-hoc signature without which macOS loads no arm64 code.
  'darwin-arm64': { system: 'posix.cc', triple: 'aarch64-macos.13.0', linkFlags: ['-Wl,-undefined,dynamic_lookup'] },
};

const AVX2 = 'avx2+fma';
const AVX512 = `${AVX2}+evex512+avx512f+avx512bw+avx512dq+avx512vl+avx512vnni`;
/** For each architecture, the features of each build of kernels.cc. src/levels.cc tests for them. */
const FEATURES: Record<string, Record<string, string>> = {
  x64: { AVX2, AVXVNNI: `${AVX2}+avxvnni`, AVX512, AMX: `${AVX512}+avx512vbmi+amx_tile+amx_int8` },
  arm64: { DOTPROD: 'dotprod', I8MM: 'dotprod+i8mm' },
};

const FLAGS = [
  ...'-std=c++17 -O2 -g0 -Wall -Werror -fPIC -fvisibility=hidden -fno-strict-aliasing -DNAPI_VERSION=8'.split(' '),
  // With these, the module needs no C++ library.
  ...'-fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-math-errno'.split(' '),
  // A row must round alike in every copy of a loop, and on every CPU.
  '-ffp-contract=off',
  // Sums stay in registers only if every helper of a kernel is inlined.
  ...['-mllvm', '-inline-threshold=2000'],
  `-I${join(dirname(process.execPath), '../include/node')}`,
];

/** Names the file that holds the hash of the sources from which a target's module was built. */
export function stampOf(target: string): string {
  return join(PREBUILT, `${target}.sha256`);
}

export function hashOfSources(): string {
  const names = readdirSync(SOURCES)
    .filter((name) => /\.(h|cc)$/.test(name))
    .sort();
  return sha256(...names.map((name) => readFileSync(join(SOURCES, name))));
}

async function clang(...words: string[]): Promise<void> {
  await promisify(execFile)(process.env.ZIG ?? 'zig', ['cc', ...words]).catch((error: unknown) => {
    throw errorCode(error) === 'ENOENT' ? new Error('Zig 0.15 is needed: put it on the PATH, or set ZIG') : error;
  });
}

async function build(target: string, folder: string): Promise<void> {
  const { triple, system, linkFlags } = TARGETS[target];
  const units = [
    ...['addon.cc', 'levels.cc', 'pool.cc', system].map((name) => [name, '-mcpu=baseline']),
    ...Object.entries(FEATURES[target.split('-')[1]]).map(([level, features]) => [
      'kernels.cc',
      `-mcpu=baseline+${features}`,
      `-DKERNELS=${level}_KERNELS`,
    ]),
  ];
  // Node's headers would export Node-API from a Windows module, which defines it only for its own use.
  const flags = ['-target', triple, ...FLAGS, ...(system === WINDOWS.system ? ['-DNAPI_EXTERN='] : [])];
  const objects = await pLimit(coreCount()).map(units, async ([name, ...unitFlags], at) => {
    const object = join(folder, `${target}-${at}.o`);
    await clang(...flags, ...unitFlags, '-c', join(SOURCES, name), '-o', object);
    return object;
  });
  // The linker writes an import library beside a Windows module, so it works in the temporary folder.
  const module = join(folder, `${target}.node`);
  await clang('-target', triple, '-O2', '-s', '-shared', ...objects, ...linkFlags, '-o', module);
  copyFileSync(module, join(PREBUILT, `${target}.node`));
  writeFileSync(stampOf(target), `${hashOfSources()}\n`);
}

async function main(asked: string[]): Promise<void> {
  const unknown = asked.find((target) => !Object.hasOwn(TARGETS, target));
  if (unknown) throw new Error(`${unknown} is no target; choose from: ${Object.keys(TARGETS).join(', ')}`);
  const folder = mkdtempSync(join(tmpdir(), 'pagefork-kernels-'));
  try {
    for (const target of asked.length > 0 ? asked : Object.keys(TARGETS)) await build(target, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (require.main === module) {
  main(process.argv.slice(2)).catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
