// The editor and the browser that the tests drive.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findChromium, findProgram } from '../chromium';

const CODE_SERVER = 'code-server=4.114.0';
const CONDA_PROGRAMS = ['micromamba', 'mamba', 'conda'];
// The tests draw pages in Latin, Greek, Cyrillic, Chinese, Japanese and Hindi.
const FONTS = ['fonts-dejavu-core', 'fonts-wqy-microhei', 'fonts-lohit-deva'];

/** Returns the program and the first argument that start code-server, which is VS Code served to a browser. */
export function ensureEditor(): [node: string, entry: string] {
  const folder = resolve(process.env.CODE_SERVER_PREFIX ?? '.tools/code-server');
  const entry = join(folder, 'share/code-server/out/node/entry.js');
  if (!existsSync(entry)) {
    const conda = findProgram(...CONDA_PROGRAMS);
    if (!conda) {
      throw new Error(
        `The editor tests need conda-forge's ${CODE_SERVER}. Put one of ${CONDA_PROGRAMS.join(', ')} on PATH to install it.`,
      );
    }
    run(
      conda,
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--channel',
      'conda-forge',
      '--override-channels',
      CODE_SERVER,
    );
  }
  return [join(folder, 'bin/node'), entry];
}

export function ensureChromium(): void {
  const canInstall = findProgram('apt-get') !== undefined && process.getuid?.() === 0;
  const hasFonts = FONTS.every((name) => existsSync(`/var/lib/dpkg/info/${name}.list`));
  if (findChromium() && (hasFonts || !canInstall)) return;
  if (!canInstall) {
    throw new Error('The editor tests need Chromium or Chrome. Install one, or set CHROMIUM to its program.');
  }
  run('apt-get', 'update', '-qq');
  run(
    'apt-get',
    'install',
    '-qq',
    '--yes',
    '--no-install-recommends',
    ...(findChromium() ? [] : ['chromium']),
    ...FONTS,
  );
}

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}
