import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The interpreter of a virtual environment in .tools/ that has these requirements. */
export function ensurePython(name: string, requirements: string): string {
  const folder = resolve('.tools', name);
  const isWindows = process.platform === 'win32';
  const python = join(folder, isWindows ? 'Scripts/python.exe' : 'bin/python');
  if (!existsSync(python)) execFileSync(isWindows ? 'python' : 'python3', ['-m', 'venv', folder], { stdio: 'inherit' });
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '-r', requirements], {
    stdio: 'inherit',
  });
  return python;
}
