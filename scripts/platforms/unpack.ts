import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { unzipSync } from 'fflate';
import { name, version } from '../../package.json';

/** Unpacks a target's package as VS Code would, and returns the extension's folder. It packs unless that was done since the build. */
export function unpackPackage(target: string, folder: string): string {
  const vsix = `${name}-${target}-${version}.vsix`;
  if (!existsSync(vsix) || statSync(vsix).mtimeMs < statSync('dist/cli.js').mtimeMs)
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts', target], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(vsix)))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return join(folder, 'extension');
}

/** Bundles a script, so that an emulated Node.js can run it. */
export function bundleScript(entry: string, outfile: string): string {
  buildSync({ entryPoints: [entry], outfile, bundle: true, platform: 'node', logLevel: 'error' });
  return outfile;
}
