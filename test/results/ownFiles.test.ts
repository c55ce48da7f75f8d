import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findResult } from '../../server/results/findResult';
import { chooseOutputPaths } from '../../server/results/outputPaths';
import { pagefork } from '../support/cli';
import { convertWith, read } from '../support/convert';
import { disk } from '../support/faultyDisk';
import { filesIn, folderWith, makePdf, pageSaying } from '../support/files';
import { setUp } from '../support/session';

vi.mock('node:fs/promises', async (original) => (await import('../support/faultyDisk')).faulty(await original()));
afterEach(() => (disk.fault = undefined));

const nameFor = async (folder, ...rest) =>
  (await chooseOutputPaths(join(folder, 'a.pdf'), folder, ...rest)).markdown.slice(folder.length + 1);

describe("beside the user's own Markdown", () => {
  test('the command line writes a.pdf.md, says so, and finds it again, also with --overwrite', async () => {
    const cwd = folderWith({ 'a.pdf': makePdf([pageSaying('Printed words.')]), 'a.md': 'My notes' });
    const parse = (...more) => pagefork([...'parse a.pdf --out . --line-reader none'.split(' '), ...more], { cwd });
    expect(await parse()).toMatchObject({
      status: 0,
      stderr: "Wrote a.pdf.md\npagefork: a.md is not Pagefork's and is left as it is, so the result is in a.pdf.md.\n",
    });
    expect((await parse('--overwrite')).stderr).toMatch(/^Skipped a.pdf: .* a.pdf.md/);
    expect([read(cwd, 'a.md'), read(cwd, 'a.pdf.md')]).toEqual(['My notes', 'Printed words.\n']);
    expect(filesIn(cwd)).toEqual(['a.md', 'a.pdf', 'a.pdf.md', 'a.pdf.pagefork.json']);
    expect(await findResult(join(cwd, 'a.pdf'))).toMatchObject({ markdownPath: join(cwd, 'a.pdf.md') });
  });

  test('so does the editor', async () => {
    const folder = folderWith({ 'a.md': 'My notes' });
    const { notices } = await setUp({}, folder, await chooseOutputPaths(join(folder, 'a.pdf'), folder)).parse([
      ['One'],
    ]);
    expect(notices).toEqual([expect.stringMatching(/a\.md is not Pagefork's.*a\.pdf\.md/)]);
    expect([read(folder, 'a.md'), read(folder, 'a.pdf.md')]).toEqual(['My notes', 'One\n']);
  });

  test('an empty file, raw text and a folder of that name are stepped around too', async () => {
    const withFolder = folderWith();
    mkdirSync(join(withFolder, 'a.md'));
    for (const folder of [folderWith({ 'a.md': '' }), folderWith({ 'a.raw.txt': 'Mine' }), withFolder])
      expect(await nameFor(folder)).toBe('a.pdf.md');
  });

  test('--overwrite replaces the file that the refusal names, where both names are taken', async () => {
    const folder = folderWith({ 'a.md': 'Mine', 'a.pdf.md': 'Mine too' });
    await expect(convertWith(folder, ['New'])).rejects.toThrow(/a\.md has changes/);
    expect(await nameFor(folder, false, true)).toBe('a.md');
  });

  test("Pagefork's own Markdown is not taken for it when a kill has left no JSON yet", async () => {
    for (const write of [(folder) => convertWith(folder, ['One']), (folder) => setUp({}, folder).parse([['One']])]) {
      const [folder, killed] = [folderWith(), folderWith()];
      disk.fault = (_, path) => void (path.endsWith('.json') && cpSync(folder, killed, { recursive: true }));
      await write(folder);
      expect([filesIn(killed).filter((name) => name.startsWith('a')), await nameFor(killed)]).toEqual([
        ['a.md'],
        'a.md',
      ]);
    }
  });
});

test('a result keeps its place when a source with the same stem joins the batch', async () => {
  const folder = folderWith();
  await convertWith(folder, ['One']);
  expect(await nameFor(folder, true)).toBe('a.md');
});

describe('a byte order mark and other line ends', () => {
  const TABLE = '| Site |\n| --- |\n| Mill |';
  const resave = (folder, name, change) => writeFileSync(join(folder, name), change(read(folder, name)));
  const asOnWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

  test('are no edit of any output', async () => {
    const [folder, job] = [folderWith(), { withRaw: true, options: { csv: true } }];
    await convertWith(folder, [TABLE], job);
    for (const name of ['a.md', 'a.pagefork.json', 'a.raw.txt']) resave(folder, name, asOnWindows);
    resave(folder, 'a.assets/p1r1.csv', (text) => text.slice(1).replaceAll('\r\n', '\n'));
    expect((await convertWith(folder, [TABLE], job)).state).toBe('unchanged');
    await convertWith(folder, ['New.']);
    expect([filesIn(folder), read(folder, 'a.md')]).toEqual([['a.md', 'a.pagefork.json'], 'New.\n']);
  });

  test('stay through a parse in the editor, which finds no edit', async () => {
    const { folder, paths, parse } = setUp();
    await parse([['One']]);
    for (const name of ['a.md', 'a.pagefork.json']) resave(folder, name, asOnWindows);
    expect((await parse([['Uno'], ['Dos']])).kept).toEqual([]);
    expect(readFileSync(paths.markdown, 'utf8')).toBe('\uFEFFUno\r\n\r\nDos\r\n');
    expect((await convertWith(folder, ['New.'])).state).toBe('written');
  });
});
