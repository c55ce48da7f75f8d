import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { folderWith, ROOT, sample } from '../support/files';

// npm hands its own settings to the scripts that it runs, and a user's shell has none of them.
const unset = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(npm_(package|lifecycle|config_(local_prefix|allow_scripts))|ONNXRUNTIME|NODE_ENV)/.test(name))
    .map((name) => [name, undefined]),
);
const env = { ...unset, npm_config_prefer_offline: 'true', npm_config_audit: 'false' };

async function expectToRead(program, ...names) {
  for (const name of names)
    expect(await run(program, ['parse', sample(name)], { cwd: folderWith() })).toContain('Bicycles travel free');
}

/** Copies the working tree, so that changes are tested before they are committed. */
async function copyOfTree() {
  const copy = folderWith();
  const files = (
    await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
  ).split('\0');
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  return copy;
}

test('installed from npm pack, the command reads a PDF and an image', async () => {
  const [folder, checkout] = [folderWith(), await copyOfTree()];
  // The other platforms' ONNX Runtime can't run here, and takes most of the time to pack.
  const foreign = new RegExp(`dist/onnxruntime/(?!${process.platform}/${process.arch})\\w+/`);
  cpSync(join(ROOT, 'dist'), join(checkout, 'dist'), { recursive: true, filter: (path) => !foreign.test(path) });
  await run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd: checkout, env });
  await run('npm', ['install', '--global', '--prefix', folder, join(folder, readdirSync(folder)[0])], {
    cwd: folder,
    env,
  });
  await expectToRead(join(folder, 'bin/pagefork'), 'note.pdf', 'note.png');
});

test('installed from a git URL, the command reads a page', async () => {
  const repository = await copyOfTree();
  for (const command of [
    'init',
    'add .',
    '-c user.name=test -c user.email=test@localhost commit --no-gpg-sign -m test',
  ]) {
    await run('git', command.split(' '), { cwd: repository });
  }
  const prefix = folderWith();
  const url = `git+${pathToFileURL(repository)}`;
  await run('npm', ['install', '--global', '--install-links', '--prefix', prefix, url], { cwd: prefix, env });
  await expectToRead(join(prefix, 'bin/pagefork'), 'note.png');
});
