// Writes the VSIX for this machine's platform.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { name, version } from '../package.json';

async function main(): Promise<void> {
  const target = `${process.platform}-${process.arch}`;
  const folder = mkdtempSync(join(tmpdir(), 'pagefork-package-'));
  const ignoreFile = join(folder, 'ignore');
  writeFileSync(
    ignoreFile,
    `${readFileSync('.vscodeignore', 'utf8')}\n!dist/onnxruntime/${process.platform}/${process.arch}/**\n`,
  );
  try {
    const packagePath = `${name}-${target}-${version}.vsix`;
    await createVSIX({ target, packagePath, ignoreFile, allowMissingRepository: true, rewriteRelativeLinks: false });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

void main();
