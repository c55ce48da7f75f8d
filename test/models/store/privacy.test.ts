import { chmodSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { openGraphs } from '../../../server/models/store/graphCache';
import { makeCachesPrivate } from '../../../server/models/store/privacy';
import { TileCache } from '../../../server/models/store/tileCache';
import { folderWith } from '../../support/files';

afterEach(() => vi.unstubAllEnvs());

const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);
const kindAndMode = (path) => `${statSync(path).isFile() ? 'file' : 'folder'} ${modeOf(path)}`;
const modesIn = (folder) =>
  [...new Set(readdirSync(folder, { recursive: true }).map((name) => kindAndMode(join(folder, name))))].sort();

describe.skipIf(process.platform === 'win32')('only their owner can read', () => {
  test('new tiles, graphs and receipts', async () => {
    const home = folderWith();
    vi.stubEnv('PAGEFORK_HOME', home);
    await new TileCache('maker/tiny', 'int8', 1).put(Uint8Array.of(1), Float32Array.of(2));
    const build = (folder) => writeFileSync(join(folder, 'graph'), '1', { mode: 0o644 });
    // The second opening checks the graph, which leaves a receipt.
    for (let use = 0; use < 2; use++) await openGraphs('maker/tiny', 'key', build, async () => {});
    expect(readdirSync(home).sort()).toEqual(['checked', 'graphs', 'tiles']);
    expect(modesIn(home)).toEqual(['file 600', 'folder 700']);
  });

  test('the caches that are there already, and nothing else is touched', async () => {
    const home = folderWith({ 'tiles/maker--tiny/a': '', 'graphs/maker--tiny/key/b': '', 'devices/c': '' });
    const outside = join(folderWith({ mine: '' }), 'mine');
    for (const name of readdirSync(home, { recursive: true })) chmodSync(join(home, name), 0o755);
    chmodSync(outside, 0o644);
    vi.stubEnv('PAGEFORK_HOME', home);
    symlinkSync(outside, join(home, 'devices/link'));
    await makeCachesPrivate();
    expect(modeOf(outside)).toBe('644');
    expect([modesIn(join(home, 'tiles')), modesIn(join(home, 'graphs'))].flat()).toEqual([
      'file 600',
      'folder 700',
      'file 600',
      'folder 700',
    ]);
    expect(['tiles', 'graphs', 'devices', 'devices/c'].map((name) => modeOf(join(home, name))).join()).toBe(
      '700,700,700,600',
    );
  });
});
