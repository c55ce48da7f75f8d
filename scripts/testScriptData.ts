// Tesseract's data for tests. Debian's packages hold the publisher's own files, and are unpacked and not installed.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findProgram } from './chromium';

const PACKAGES = ['cyrl', 'grek', 'hang', 'arab', 'hebr', 'deva', 'thai', 'viet'].map(
  (code) => `tesseract-ocr-script-${code}`,
);

/** Returns a folder with a file for each script. Without apt-get it returns nothing, and the data is downloaded as a user's is. */
export function ensureScriptData(): string | undefined {
  const folder = resolve('.tools/script-data');
  if (existsSync(folder)) return folder;
  if (!findProgram('apt-get')) return undefined;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  const run = (program: string, ...args: string[]): void =>
    void execFileSync(program, args, { cwd: partial, stdio: 'pipe' });
  // A fresh machine has no lists of packages.
  if (process.getuid?.() === 0) run('apt-get', 'update', '-qq');
  run('apt-get', 'download', '-qq', ...PACKAGES);
  for (const archive of readdirSync(partial)) run('dpkg-deb', '--extract', archive, '.');
  const tessdata = readdirSync(partial, { recursive: true, encoding: 'utf8' }).find((path) =>
    path.endsWith('tessdata'),
  )!;
  renameSync(join(partial, tessdata), folder);
  rmSync(partial, { recursive: true });
  return folder;
}
