import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeLauncher } from '../../src/mcpLauncher';
import { run } from '../support/cli';
import { folderWith } from '../support/files';

test.skipIf(process.platform === 'win32')(
  'a copied command outlasts a move of Node.js and of the extension',
  async () => {
    const folder = folderWith({ "new's $dir/cli.js": 'console.log(process.argv.slice(2).join())' });
    const installed = (name) => ({
      storage: join(folder, 'my storage'),
      node: join(folder, name, 'node'),
      cli: join(folder, name, 'cli.js'),
      platform: process.platform,
    });
    const [program, ...args] = await writeLauncher(installed('gone'));
    symlinkSync(process.execPath, installed("new's $dir").node);
    await writeLauncher(installed("new's $dir"));
    expect(await run(program, [...args, 'mcp', 'a b'])).toBe('mcp,a b\n');
  },
);
