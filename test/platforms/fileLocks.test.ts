// Windows refuses to rename or delete a file that another program holds. Those faults are injected here.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openSource } from '../../server/input/openSource';
import { MAX_WHOLE_BYTES } from '../../server/input/source';
import { clearCaches } from '../../server/models/store/caches';
import { pullModel } from '../../server/models/store/store';
import { sha256 } from '../../server/util/files';
import { convertWith, read } from '../support/convert';
import { filesIn, folderWith, makePdf, pageSaying } from '../support/files';
import { sending, serve } from '../support/loopback';
import { watching } from '../support/watch';

const windows = vi.hoisted(() => ({ refuses: undefined, handles: [] }));
vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: async () => {} }));
vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  const refusing =
    (name) =>
    async (path, ...rest) => {
      const code = windows.refuses?.(name, path);
      if (code) throw Object.assign(new Error(code), { code });
      return real[name](path, ...rest);
    };
  const open = async (...args) => {
    const handle = await real.open(...args);
    windows.handles.push(handle);
    return handle;
  };
  return { ...real, rename: refusing('rename'), rm: refusing('rm'), open };
});
afterEach(() => {
  windows.refuses = undefined;
  vi.unstubAllEnvs();
});

/** A virus scanner that makes each rename and each deletion fail twice. */
function scanner() {
  const tries = new Map();
  return (name, path) => {
    tries.set(name + path, (tries.get(name + path) ?? 0) + 1);
    return [undefined, 'EPERM', 'EBUSY'][tries.get(name + path) % 3];
  };
}

test('a result is written, and replaced, under a scanner', async () => {
  const folder = folderWith();
  windows.refuses = scanner();
  expect((await convertWith(folder, ['One.', 'figure'])).state).toBe('written');
  expect((await convertWith(folder, ['Two.'])).state).toBe('written');
  expect([readdirSync(folder), read(folder, 'a.md')]).toEqual([['a.md', 'a.pagefork.json'], 'Two.\n']);
});

test('a download is put in place under a scanner', async () => {
  for (const name of ['PAGEFORK_HOME', 'HF_HUB_CACHE']) vi.stubEnv(name, folderWith());
  const bytes = Buffer.from('weights');
  const entry = { name: 'a/b', revision: 'c', files: [{ name: 'd', bytes: bytes.length, sha256: sha256(bytes) }] };
  const hub = { endpoint: (await serve(sending(bytes))).url, noProxy: '*' };
  windows.refuses = scanner();
  expect(readFileSync((await pullModel(entry, hub, watching())).d)).toEqual(bytes);
});

test("a loaded model's graphs stay whole, and the tiles go all the same", async () => {
  const graphs = ['graphs/model/key/manifest', 'graphs/model/key/mapped'];
  const home = folderWith(Object.fromEntries([...graphs, 'tiles/model/tile'].map((name) => [name, '1'])));
  vi.stubEnv('PAGEFORK_HOME', home);
  windows.refuses = (name, path) => name === 'rename' && path.includes('graphs') && 'EPERM';
  await expect(clearCaches()).rejects.toThrow(/cleared except for .*graphs \(EPERM\); close/);
  expect(filesIn(home)).toEqual(graphs);
  windows.refuses = scanner();
  expect([await clearCaches(), readdirSync(home)]).toEqual([2, []]);
});

test.each([
  ['whole', 0],
  ['in ranges', MAX_WHOLE_BYTES],
])('a PDF that is read %s is not held between its pages', async (_, padding) => {
  const pages = [pageSaying('One'), { content: ' '.repeat(padding) }, pageSaying('Three')];
  const source = await openSource(join(folderWith({ 'a.pdf': makePdf(pages) }), 'a.pdf'));
  const held = () => windows.handles.filter(({ fd }) => fd !== -1);
  expect([windows.handles.length > 0, held()]).toEqual([true, []]);
  const { drawing } = await source.render({ page: 3, longestSide: 200, withText: true });
  expect([drawing.glyphs.map(({ text }) => text).join(''), held()]).toEqual(['Three', []]);
  await source.close();
});
