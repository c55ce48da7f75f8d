import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { followRenames } from '../../server/results/moved/followRenames';
import { NO_WORKSPACE } from '../../server/results/moved/workspace';
import { readWithChecksum, writeWithChecksum } from '../../server/util/files';
import { cancel, convertWith } from '../support/convert';
import { folderWith } from '../support/files';
import { cell } from '../support/markdown';
import { setUp } from '../support/session';

const PAGES = [['Secret.'], ['Two.'], ['Three.']];
const hidden = (folder) => readdirSync(folder, { recursive: true }).filter((name) => name.startsWith('.'));
const chosen = (page) => ({ options: { ...DEFAULT_OPTIONS, pages: [[page, page]] }, plan: () => [page] });

async function interrupted() {
  const folder = folderWith({ 'a.pdf': 'source' });
  await convertWith(folder, ['Secret.', cancel, 'Two.', 'Three.'], { hash: 'first' });
  expect(readFileSync(join(folder, hidden(folder).at(-1)), 'latin1')).toContain('Secret.');
  return folder;
}

test.skipIf(process.platform === 'win32')('all that is hidden is private while a run is at work', async () => {
  const folder = folderWith();
  let modes;
  const look = () => {
    const names = hidden(folder).filter((name) => !name.endsWith('.lock'));
    modes = names.map((name) => statSync(join(folder, name)).mode & 0o777);
  };
  await convertWith(folder, ['Secret.', look, 'Two.']);
  expect([modes, hidden(folder)]).toEqual([[0o700, 0o700, 0o600], []]);
});

test('the journal goes when the editor finishes the result', async () => {
  const folder = await interrupted();
  await setUp({}, folder).parse(PAGES, { resume: true });
  expect(hidden(folder)).toEqual([]);
});

test('the journal goes with the last of the chosen pages, and not before', async () => {
  const folder = await interrupted();
  await setUp({}, folder).parse(PAGES, chosen(2));
  expect(hidden(folder)).toHaveLength(3);
  await setUp({}, folder).parse(PAGES, chosen(3));
  expect(hidden(folder)).toEqual([]);
});

test('the journal goes when the result is renamed', async () => {
  const folder = await interrupted();
  const [from, to] = ['a.pdf', 'b.pdf'].map((name) => join(folder, name));
  renameSync(from, to);
  expect(await followRenames([{ from, to }], NO_WORKSPACE)).toEqual([]);
  expect(readdirSync(folder)).toEqual(['b.md', 'b.pagefork.json', 'b.pdf']);
});

test('the editor neither waits for a run that is at work, nor takes its journal', async () => {
  const folder = folderWith();
  const inEditor = () => setUp({}, folder).parse(PAGES);
  expect(await convertWith(folder, ['One.', inEditor, 'Two.'])).toMatchObject({ state: 'written', pagesRead: [1, 2] });
  expect(hidden(folder)).toEqual([]);
});

test('a page that a newer Node.js saved is read again', async () => {
  const folder = await interrupted();
  const path = join(folder, hidden(folder).at(-1));
  // The second byte is the version of V8's format.
  await writeWithChecksum(path, (await readWithChecksum(path)).fill(99, 1, 2));
  const outcome = await convertWith(folder, ['Secret.', 'Two.', 'Three.'], { hash: 'first' });
  expect([outcome.state, hidden(folder)]).toEqual(['written', []]);
  expect(readFileSync(join(folder, 'a.md'), 'utf8')).toBe('Secret.\n\nTwo.\n\nThree.\n');
});

test("a table's id in someone else's journal names no file outside the assets", async () => {
  const folder = folderWith({ 'a.pdf': 'source' });
  const job = { hash: 'first', options: { ...DEFAULT_OPTIONS, csv: true } };
  await convertWith(folder, ['One.', cancel, 'Two.', 'Three.'], job);
  const path = join(folder, hidden(folder).at(-1));
  const result = deserialize(await readWithChecksum(path));
  const content = { kind: 'table', rows: [[cell('Planted')]] };
  Object.assign(result.page.regions[0], { id: '../outside', kind: 'table', content });
  await writeWithChecksum(path, serialize(result));
  await convertWith(folder, ['One.', 'Two.', 'Three.'], job);
  expect(readFileSync(join(folder, 'a.md'), 'utf8')).toContain('Planted');
  expect(readdirSync(folder, { recursive: true }).filter((name) => name.includes('outside'))).toEqual([]);
});
