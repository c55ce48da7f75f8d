// Writes a VSIX for each target that is named, for `all`, or else for this machine.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX, listFiles } from '@vscode/vsce';
import { name, version } from '../package.json';
import { manualOf, withoutLocalLinks } from './manual';

/** The VSIX targets, each with its build of the canvas library. */
const TARGETS: Record<string, string | undefined> = {
  'linux-x64': 'canvas-linux-x64-gnu',
  'linux-arm64': 'canvas-linux-arm64-gnu',
  'win32-x64': 'canvas-win32-x64-msvc',
  'win32-arm64': 'canvas-win32-arm64-msvc',
  'darwin-arm64': 'canvas-darwin-arm64',
};
const MAX_MIB = 70;
// The addon loads the dylib that is named without the minor version. DirectML is loaded only for its provider, and the GPU's is WebGPU.
const NEVER_LOADED = /(libonnxruntime\.\d+\.\d+\.\d+\.dylib|DirectML\.dll)$/;

/** npm installs only this machine's build. Another's is fetched, and checked against the lock file. */
function copyCanvas(build: string, to: string): void {
  const installed = `node_modules/@napi-rs/${build}`;
  if (existsSync(installed)) return cpSync(installed, to, { recursive: true });
  const lock = JSON.parse(readFileSync('package-lock.json', 'utf8')) as {
    packages: Record<string, { version: string; integrity: string }>;
  };
  const locked = lock.packages[installed];
  mkdirSync(to, { recursive: true });
  const tarball = execSync(`npm pack --silent @napi-rs/${build}@${locked.version}`, {
    cwd: to,
    encoding: 'utf8',
  }).trim();
  const hash = createHash('sha512').update(readFileSync(join(to, tarball)));
  if (`sha512-${hash.digest('base64')}` !== locked.integrity)
    throw new Error(`${tarball} does not match package-lock.json`);
  execSync(`tar -xzf ${tarball} --strip-components=1`, { cwd: to });
  rmSync(join(to, tarball));
}

async function pack(target: string, files: readonly string[]): Promise<void> {
  const canvas = TARGETS[target];
  if (!canvas)
    throw new Error(`ONNX Runtime has no build for ${target}; choose from: ${Object.keys(TARGETS).join(', ')}`);
  const folder = mkdtempSync(join(tmpdir(), 'pagefork-package-'));
  try {
    // Inside dist/, Node still finds the packages, and vsce takes them without asking npm.
    for (const file of files) cpSync(file, join(folder, file.startsWith('node_modules') ? 'dist' : '', file));
    copyCanvas(canvas, join(folder, 'dist/node_modules/@napi-rs', canvas));
    const runtime = join('dist/onnxruntime', ...target.split('-'));
    cpSync(runtime, join(folder, runtime), { recursive: true, filter: (path) => !NEVER_LOADED.test(path) });
    const kernels = `dist/prebuilt/${target}.node`;
    cpSync(kernels, join(folder, kernels));
    const read = (path: string): string => readFileSync(path, 'utf8');
    writeFileSync(join(folder, 'README.md'), manualOf(read));
    writeFileSync(join(folder, 'CHANGELOG.md'), withoutLocalLinks(read('CHANGELOG.md')));
    writeFileSync(join(folder, '.vscodeignore'), '.vscodeignore\n');

    const packagePath = resolve(`${name}-${target}-${version}.vsix`);
    await createVSIX({
      cwd: folder,
      target,
      packagePath,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
    const mebibytes = statSync(packagePath).size / 2 ** 20;
    if (mebibytes >= MAX_MIB)
      throw new Error(`${packagePath} takes ${mebibytes.toFixed(1)} MiB, and the limit is ${MAX_MIB}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function targetsOf(asked: string[]): string[] {
  if (asked.includes('all')) return Object.keys(TARGETS);
  return asked.length > 0 ? asked : [`${process.platform}-${process.arch}`];
}

async function main(asked: string[]): Promise<void> {
  const files = await listFiles();
  for (const target of targetsOf(asked)) await pack(target, files);
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(`package: ${error.message}`);
  process.exitCode = 1;
});
