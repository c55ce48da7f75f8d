// Runs suite.ts in desktop VS Code, on this machine's package. docs/platforms.md has the commands.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { unzipSync } from 'fflate';
import { name, version } from '../../package.json';

const folder = mkdtempSync(join(tmpdir(), 'pf-'));
const extension = join(folder, 'extension');
const workspace = join(folder, 'documents');
// Inside the extension's folder, the suite shares the extension's copy of the API.
const suite = join(extension, 'suite.js');

const vsix = readFileSync(`${name}-${process.platform}-${process.arch}-${version}.vsix`);
for (const [path, bytes] of Object.entries(unzipSync(vsix))) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), bytes);
}
mkdirSync(workspace);
cpSync('samples/note.pdf', join(workspace, 'my 文档.pdf'));
cpSync('samples/note.png', join(workspace, 'scan.png'));
buildSync({
  entryPoints: ['test/desktop/suite.ts'],
  outfile: suite,
  bundle: true,
  platform: 'node',
  external: ['vscode'],
});

runTests({
  extensionDevelopmentPath: extension,
  extensionTestsPath: suite,
  // On macOS, the path of the editor's socket in its data folder may have only 103 characters.
  launchArgs: [workspace, `--user-data-dir=${join(folder, 'data')}`],
}).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
