// Renames that were made outside the editor.
import { cpSync, rmSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files';
import { outputsOf, parsed, whole, workspaceWith } from '../support/moved';

const COMMAND_LINE = { onlyEdited: true };
const pairsOf = (renames) => renames.split(', ').map((rename) => rename.split(' > '));
const IN_ONE_FOLDER = [
  ['a.pdf > b.pdf', 'b.pdf', 'a.md'],
  ['a.md > notes.md', 'a.pdf', 'notes.md'],
  ['a.pdf > b.pdf, a.md > b.md', 'b.pdf', 'b.md'],
  ['a.md > notes.md, a.pagefork.json > notes.pagefork.json', 'a.pdf', 'notes.md'],
  ['a.pdf > b.pdf, a.md > b.md, a.pagefork.json > b.pagefork.json, a.assets > b.assets', 'b.pdf', 'b.md'],
];

test.each([...IN_ONE_FOLDER, ['a.pdf > far/b.pdf', 'far/b.pdf', 'a.md']])(
  'after %s, the editor finds the result from its source and from its Markdown',
  async (renames, source, markdown) => {
    for (const name of [source, markdown]) {
      const { move, open } = workspaceWith(parsed('a.pdf'));
      move(...pairsOf(renames));
      expect(await open(name)).toEqual(whole(source, markdown));
    }
  },
);

test('a Markdown file that was moved to another folder is found from its source', async () => {
  const { move, open, files } = workspaceWith(parsed('a.pdf'));
  move(['a.md', 'far/a.md']);
  expect([await open('a.pdf'), files()]).toEqual([whole('a.pdf', 'far/a.md'), ['a.pdf', ...outputsOf('far/a')]]);
});

test.each(IN_ONE_FOLDER)('after %s, the command line finds it and says so', async (renames, source, markdown) => {
  const { move, find } = workspaceWith(parsed('a.pdf'));
  move(...pairsOf(renames));
  expect(await find(source, COMMAND_LINE)).toEqual({ markdown, notice: expect.stringContaining('found again') });
  expect(await find(source, COMMAND_LINE)).toEqual({ markdown });
});

test.each([
  ['a.pdf > b.pdf', 'b.pdf', 'b.md'],
  ['a.md > final.md', 'a.pdf', 'a.md'],
])('after %s, a script gets the usual name where nothing was edited', async (renames, source, markdown) => {
  const { move, find } = workspaceWith(parsed('a.pdf', 'one', { isEdited: false }));
  move(...pairsOf(renames));
  expect(await find(source, COMMAND_LINE)).toEqual({ markdown });
});

test('a copy of a source takes nothing from its original, and nor does the old edition that a new one has replaced', async () => {
  const { find, read, write } = workspaceWith({ ...parsed('a.pdf', 'one'), 'b.pdf': 'one', 'far/a.pdf': 'one' });
  const record = read('a.pagefork.json');
  expect([await find('b.pdf'), await find('far/a.pdf')]).toEqual([{ markdown: 'b.md' }, { markdown: 'far/a.md' }]);
  write('a.pdf', 'two');
  expect([await find('b.pdf'), read('a.pagefork.json')]).toEqual([{ markdown: 'b.md' }, record]);
});

test('a copy with a result of its own is not taken for a source that was deleted', async () => {
  const { open, at } = workspaceWith({ ...parsed('a.pdf', 'one'), ...parsed('b.pdf', 'one') });
  rmSync(at('a.pdf'));
  expect(await open('a.md')).toEqual(whole('a.pdf', 'a.md'));
});

test('in a folder of outputs, where a copy and a rename look alike, the edited result is named and left', async () => {
  const { move, find } = workspaceWith(parsed('out/a.pdf'));
  move(['out/a.pdf', 'in/b.pdf']);
  expect(await find('in/b.pdf', { ...COMMAND_LINE, out: 'out' })).toEqual({
    markdown: 'out/b.md',
    notice: expect.stringMatching(/a\.md is left as it is.*the result of a\.pdf/),
  });
});

test("a Markdown file that was put aside does not take in the next document of its source's name", async () => {
  const { move, write, find, open } = workspaceWith(parsed('scan.pdf'));
  move(['scan.md', 'march.md']);
  write('scan.pdf', 'april');
  expect(await open('march.md')).toBeUndefined();
  expect(await find('scan.pdf')).toEqual({ markdown: 'scan.md', notice: expect.stringContaining('another version') });
});

test("a Markdown file that is gone is said to be, and no other's text or larger work is taken for it", async () => {
  const { at, read, write, find } = workspaceWith({
    ...parsed('a.pdf'),
    'b.pdf': 'two',
    'README.md': 'About the mill.',
  });
  cpSync(at('a.md'), at('b.md'));
  write('book.md', read('a.md') + Array.from({ length: 80 }, (_, n) => `word${n}`).join(' '));
  rmSync(at('a.md'));
  expect(await find('a.pdf')).toEqual({ markdown: 'a.md', notice: expect.stringMatching(/a\.md can't be found/) });
});

test("a record can't lead to a file outside the workspace that it was not read from", async () => {
  const { at, read, write, open } = workspaceWith(parsed('a.pdf'));
  const outside = folderWith({ 'a.pdf': 'private' });
  const sourcePath = `${relative(at(''), outside)}/a.pdf`;
  write('a.pagefork.json', JSON.stringify({ sourcePath, ...JSON.parse(read('a.pagefork.json')) }));
  rmSync(at('a.pdf'));
  expect((await open('a.md')).source).toBe('a.pdf');
});
