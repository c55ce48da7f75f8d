import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nativeFailure } from '../../server/util/nativeFailure';
import { start } from '../support/cli';
import { folderWith, ROOT, sample } from '../support/files';

test.each([
  [{ platform: 'darwin', arch: 'x64' }, 'no build for Intel Macs'],
  [{ platform: 'darwin', arch: 'arm64', kernel: '22.6.0' }, 'needs macOS 14'],
  [{ platform: 'darwin', arch: 'arm64', kernel: '23.0.0' }, 'package for darwin-arm64 again'],
  [{ platform: 'win32', arch: 'arm64' }, 'vc_redist.arm64.exe'],
  [{ platform: 'linux', arch: 'x64', isMusl: true }, 'Alpine'],
  [{ platform: 'linux', arch: 'arm' }, 'no build for this machine'],
])('%o is told what to do', (machine, advice) => {
  expect(nativeFailure('ONNX Runtime', new Error('error 126'), machine).message).toMatch(
    new RegExp(`${advice}.*error 126`),
  );
});

test('with no ONNX Runtime, a scan gets advice and a digital page is still read', async () => {
  const folder = folderWith({ 'reader/det.onnx': '', 'reader/rec.onnx': '' });
  for (const name of [
    'package.json',
    'dist/cli.js',
    'dist/cli.bundle.js',
    'dist/inputProcess.js',
    'dist/inputProcess.bundle.js',
    'dist/pdfjs',
    ...readdirSync(join(ROOT, 'dist')).flatMap((file) => (file.endsWith('.wasm') ? `dist/${file}` : [])),
    'trained/layout',
    'trained/screens',
  ])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const parse = (name) =>
    start(process.execPath, ['dist/cli.js', 'parse', sample(name), '--line-reader', 'reader'], { cwd: folder }).done;
  expect(await parse('note.png')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/ONNX Runtime does not load on .*install Pagefork's package/),
  });
  expect((await parse('note.pdf')).stdout).toContain('Bicycles travel free');
});
