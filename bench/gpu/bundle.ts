// Packs the GPU benchmark with all that it needs, since a machine with a GPU often has no Node.js and no network.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { ownRuntime, RUNTIME_BINARIES } from '../../scripts/ownRuntime';
import { DEFAULT_MODEL } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { MODEL_SOURCES_HASH } from '../../server/models/store/sourcesHash';
import { obtainModel } from '../../server/models/store/store';
import { FULL_SIZES, tinyTokenizer } from '../families/fullSizes';

const PROJECT = join(__dirname, '..', '..');
const NAME = 'pagefork-gpu-bench';
const MAX_ARCHIVE_BYTES = 40e6;
const VULKAN_LOADER = 'libvulkan.so.1';

/** The machine's own Vulkan loader is preferred, since it knows where that machine keeps its drivers. */
const LAUNCHER = `#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
/sbin/ldconfig -p | grep -q ${VULKAN_LOADER} || export LD_LIBRARY_PATH="\${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/lib"
exec "$here/node" "$here/dist/run.js" "$@"
`;

/** Runs the program that the archive holds, on this machine's Node.js. */
export function runGpuBench(models: readonly string[]): Promise<void> {
  return withProgram((folder) => {
    const { status } = spawnSync(process.execPath, [join(folder, 'dist', 'run.js'), ...models], { stdio: 'inherit' });
    if (status !== 0) throw new Error('not every model passed');
  });
}

export function writeGpuBundle(archive: string): Promise<void> {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new Error("the archive takes this machine's Node.js, so it must be written on Linux x64");
  return withProgram((folder) => {
    execFileSync('strip', ['-o', join(folder, 'node'), process.execPath]);
    cpSync(vulkanLoader(), join(folder, 'lib', VULKAN_LOADER), { dereference: true });
    writeFileSync(join(folder, 'run'), LAUNCHER, { mode: 0o755 });
    const compressor = 'xz --x86 --lzma2=preset=9';
    execFileSync('tar', ['-I', compressor, '-cf', resolve(archive), '-C', dirname(folder), basename(folder)]);
    const { size } = statSync(archive);
    console.log(`Wrote ${archive}, ${(size / 1e6).toFixed(1)} MB. Unpack it, and start ${NAME}/run.`);
    if (size >= MAX_ARCHIVE_BYTES) throw new Error(`the archive is over ${MAX_ARCHIVE_BYTES / 1e6} MB`);
  });
}

function vulkanLoader(): string {
  const libraries = execFileSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).split('\n');
  const line = libraries.find((own) => own.includes(VULKAN_LOADER) && own.includes('x86-64'));
  if (!line) throw new Error(`this machine has no ${VULKAN_LOADER} to pack; install the Vulkan loader`);
  return line.split(' => ')[1];
}

/** Lends a folder that is laid out as the package is, since the models find their files from dist/. */
async function withProgram(use: (folder: string) => void): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'pagefork-bench-'));
  const folder = join(scratch, NAME);
  const copy = (from: string, ...to: string[]): void =>
    cpSync(resolve(PROJECT, from), join(folder, ...to), { recursive: true, dereference: true });
  try {
    await build({
      entryPoints: [join(__dirname, 'run.ts'), join(__dirname, 'measure.ts')],
      outdir: join(folder, 'dist'),
      bundle: true,
      platform: 'node',
      define: { 'process.env.PAGEFORK_MODEL_SOURCES_HASH': JSON.stringify(MODEL_SOURCES_HASH) },
      plugins: [ownRuntime],
      logLevel: 'warning',
    });
    const platform = join(process.platform, process.arch);
    copy(join(RUNTIME_BINARIES, platform), 'dist', 'onnxruntime', platform);
    const kernels = `prebuilt/${process.platform}-${process.arch}.node`;
    copy(join('kernels/native', kernels), 'dist', kernels);
    for (const path of ['trained/forks', 'trained/dflash/config.json', 'trained/dflash/run.json']) copy(path, path);
    copy((await obtainModel(DEFAULT_MODEL, {}, UNMONITORED))['tokenizer.json'], 'tokenizers', 'granite.json');
    for (const name of Object.keys(FULL_SIZES)) copy(tinyTokenizer(name), 'tokenizers', `${name}.json`);
    use(folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
