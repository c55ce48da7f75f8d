// Installs the programs that the tests need.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { findProgram } from './chromium';

const CONDA_PROGRAMS = ['micromamba', 'mamba', 'conda'];

export function installFromConda(name: string, folder: string, env: Record<string, string> = {}): void {
  const conda = findProgram(...CONDA_PROGRAMS);
  if (!conda)
    throw new Error(
      `The tests need conda-forge's ${name}. Put one of ${CONDA_PROGRAMS.join(', ')} on PATH to install it.`,
    );
  run(
    conda,
    [...'create --yes --quiet --channel conda-forge --override-channels --prefix'.split(' '), folder, name],
    env,
  );
}

/** Installs the packages that are missing. It does nothing without apt-get, or the right to use it. */
export function installFromDebian(...names: string[]): void {
  if (!findProgram('apt-get') || process.getuid?.() !== 0) return;
  const installed = new Set(readdirSync('/var/lib/dpkg/info').map((file) => file.replace(/(:\w+)?\.list$/, '')));
  const missing = names.filter((name) => !installed.has(name));
  if (missing.length === 0) return;
  run('apt-get', ['update', '-qq']);
  run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', ...missing]);
}

function run(program: string, args: string[], env: Record<string, string> = {}): void {
  execFileSync(program, args, {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive', ...env },
  });
}
