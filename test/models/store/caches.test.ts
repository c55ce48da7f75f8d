import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openGraphs } from '../../../server/models/store/graphCache';
import { TileCache } from '../../../server/models/store/tileCache';
import { filesIn, folderWith } from '../../support/files';

let home;
beforeEach(() => void vi.stubEnv('PAGEFORK_HOME', (home = folderWith())));
afterEach(() => vi.unstubAllEnvs());

const open = async (folder) => JSON.parse(readFileSync(join(folder, 'graph'), 'utf8'));
const damage = () => writeFileSync(join(home, filesIn(home)[0]), '{');

test('graphs are built once, and again if they are damaged', async () => {
  let builds = 0;
  const build = async (folder) => writeFileSync(join(folder, 'graph'), String(++builds));
  const graphs = () => openGraphs('maker/tiny', 'key', build, open);
  expect([await graphs(), await graphs()]).toEqual([1, 1]);
  damage();
  expect(await graphs()).toBe(2);
});

test('a build that fails leaves nothing', async () => {
  const build = async (folder) => {
    writeFileSync(join(folder, 'graph'), '1');
    throw new Error('full');
  };
  await expect(openGraphs('maker/tiny', 'key', build, open)).rejects.toThrow('full');
  expect(filesIn(home)).toEqual([]);
});

test('a tile is found by its pixels and its encoder, and a damaged one is a miss', async () => {
  const [pixels, features] = [Uint8Array.of(1), Float32Array.of(0.5, 2)];
  const cache = new TileCache('maker/tiny', 'int8', 2);
  await cache.put(pixels, features);
  expect(await cache.get(pixels)).toEqual(features);
  expect(await cache.get(Uint8Array.of(2))).toBeUndefined();
  expect(await new TileCache('maker/tiny', 'f32', 2).get(pixels)).toBeUndefined();
  damage();
  expect(await cache.get(pixels)).toBeUndefined();
});
