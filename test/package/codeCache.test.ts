import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { folderWith, ROOT } from '../support/files';

const saying = (word) =>
  `console.log('${word}'); require('node:diagnostics_channel').channel('pagefork:warm').publish();`;

function launcherIn(files) {
  const folder = folderWith(files);
  const outfile = join(folder, 'app.js');
  buildSync({ entryPoints: [join(ROOT, 'server/util/launch.ts')], bundle: true, platform: 'node', outfile });
  return { folder, launch: () => run(process.execPath, [outfile]) };
}

test('bytecode is saved once, and is not used for another source or when it is damaged', async () => {
  const { folder, launch } = launcherIn({ 'app.bundle.js': saying('one') });
  expect(await launch()).toBe('one\n');
  const cache = join(folder, '.bytecode', readdirSync(join(folder, '.bytecode'))[0]);
  const { ino } = statSync(cache);
  expect([await launch(), statSync(cache).ino]).toEqual(['one\n', ino]);

  // V8 itself would take the old bytecode for a source of the same length.
  writeFileSync(join(folder, 'app.bundle.js'), saying('two'));
  expect(await launch()).toBe('two\n');
  writeFileSync(cache, readFileSync(cache).fill(0, 64, 256));
  expect(await launch()).toBe('two\n');
});

test('a program runs where its bytecode cannot be saved', async () => {
  const { launch } = launcherIn({ 'app.bundle.js': saying('one'), '.bytecode': 'not a folder' });
  expect(await launch()).toBe('one\n');
});
