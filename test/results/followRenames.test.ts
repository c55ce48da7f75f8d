import { chmodSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspect } from '../../server/results/conflicts';
import { relinkText } from '../../server/results/moved/figureLinks';
import { followRenames, prepareRenames } from '../../server/results/moved/followRenames';
import { outputPathsAt } from '../../server/results/outputPaths';
import { outputsOf, parsed, whole, workspaceWith } from '../support/moved';

const pairsOf = (renames) => renames.split(', ').map((rename) => rename.split(' > '));

test.each([
  ['in/a.pdf > in/b.pdf', 'in/b.pdf', 'in/b'],
  ['in/a.pdf > in/雨 (2) $&.pdf', 'in/雨 (2) $&.pdf', 'in/雨 (2) $&'],
  ['in/a.pdf > far/a.pdf', 'far/a.pdf', 'far/a'],
  ['in/a.md > in/notes.md', 'in/a.pdf', 'in/notes'],
  ['in/a.md > far/deep/notes.md', 'in/a.pdf', 'far/deep/notes'],
  ['in > out', 'out/a.pdf', 'out/a'],
  ['in/a.pdf > far/a.pdf, in/a.md > far/a.md', 'far/a.pdf', 'far/a'],
  ['in/a.md > far/a.md, in/a.pagefork.json > far/a.pagefork.json', 'in/a.pdf', 'far/a'],
  ['in/a.md > far/a.md, in/a.assets > far/a.assets', 'in/a.pdf', 'far/a'],
  ['in/a.md > far/a.md, in/a.assets > far/a.assets, in/a.pagefork.json > far/a.pagefork.json', 'in/a.pdf', 'far/a'],
])('a result follows %s, and its undo', async (renames, source, stem) => {
  const { rename, open, files, read } = workspaceWith(parsed('in/a.pdf'));
  const text = read('in/a.md');
  expect(await rename(...pairsOf(renames))).toEqual([]);
  expect(files()).toEqual([source, ...outputsOf(stem)].sort());
  for (const name of [source, `${stem}.md`]) expect(await open(name)).toEqual(whole(source, `${stem}.md`));

  expect(await rename(...pairsOf(renames).map((pair) => pair.reverse()))).toEqual([]);
  expect([files(), read('in/a.md')]).toEqual([[...outputsOf('in/a'), 'in/a.pdf'], text]);
  expect(await open('in/a.pdf')).toEqual(whole('in/a.pdf', 'in/a.md'));
});

test('after any renames of sources, Markdown files and folders, each result is whole and with its own source', async () => {
  const step = fc.record({ which: fc.nat(1), what: fc.nat(2), folder: fc.nat(2), name: fc.constantFrom(...'abc') });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 5 }), async (steps) => {
      const { rename, open, files, read } = workspaceWith({ ...parsed('0/a.pdf', 'one'), ...parsed('0/b.pdf', 'two') });
      const sourceWith = (content) => files().find((name) => read(name) === content);
      for (const [at, { which, what, folder, name }] of steps.entries()) {
        const source = sourceWith(['one', 'two'][which]);
        const [from, to] = [
          [source, `${folder}/${name}.pdf`],
          [(await open(source)).markdown, `${folder}/${name}.md`],
          [source.split('/')[0], `new${at}`],
        ][what];
        if (!files().includes(to)) expect(await rename([from, to])).toEqual([]);
      }
      expect(files()).toHaveLength(8);
      for (const source of ['one', 'two'].map(sourceWith)) {
        const result = await open(source);
        expect([result, await open(result.markdown)]).toEqual(Array(2).fill(whole(source, result.markdown)));
      }
    }),
    { numRuns: 25 },
  );
});

test('a result that nobody edited still counts as unedited, and keeps its modes', async () => {
  const { rename, at } = workspaceWith(parsed('a.pdf', 'one', { isEdited: false }));
  const modes = (stem) => ['md', 'pagefork.json'].map((ending) => statSync(at(`${stem}.${ending}`)).mode);
  for (const name of ['a.md', 'a.pagefork.json']) chmodSync(at(name), 0o600);
  const before = modes('a');
  await rename(['a.pdf', 'b.pdf']);
  expect([(await inspect(outputPathsAt(at('b')), 'b.pdf')).conflict, modes('b')]).toEqual([undefined, before]);
});

test("an open Markdown file gets its links before it is renamed, and no change after, so that the editor's Undo works", async () => {
  const { at, move, workspace, read, write } = workspaceWith(parsed('a.pdf', 'one', { isEdited: false }));
  const edited = [];
  const editor = {
    ...workspace,
    read: (path) => read(basename(path)),
    write: async (path, _, text) => (edited.push(basename(path)), write(basename(path), text), true),
  };
  await prepareRenames([{ from: at('a.md'), to: at('b.md') }], editor);
  await followRenames(move(['a.md', 'b.md']), editor);
  expect([edited, read('b.md')]).toEqual([['a.md'], expect.stringContaining('(b.assets/p1r3.png)')]);
  expect((await inspect(outputPathsAt(at('b')), 'a.pdf')).conflict).toBeUndefined();
});

test.each([
  [['b.md'], 'b.pdf.md'],
  [['b.assets/mine.png'], 'b.pdf.md'],
  [['b.md', 'b.pdf.md'], 'a.md'],
])("the user's own %s is not replaced", async (names, markdown) => {
  const own = Object.fromEntries(names.map((name) => [name, 'Mine']));
  const { rename, open, read } = workspaceWith({ ...parsed('a.pdf'), ...own });
  expect(await rename(['a.pdf', 'b.pdf'])).toEqual([]);
  expect([await open('b.pdf'), ...names.map(read)]).toEqual([whole('b.pdf', markdown), ...Object.values(own)]);
});

test.each([
  ['a.md > c.md', 'c.pagefork.json is in the way'],
  ['a.md > a.txt', 'a.txt does not end in .md'],
  ['a.pdf > a.pdf.bak', 'a.pdf.bak is not named as a PDF or an image'],
])('where a result cannot follow %s, the user is told, and an undo mends it', async (renames, cause) => {
  const { rename, open, read } = workspaceWith({ ...parsed('a.pdf'), 'c.pagefork.json': 'Mine' });
  const [[from, to]] = pairsOf(renames);
  expect(await rename([from, to])).toEqual([expect.stringContaining(cause)]);
  expect(await rename([to, from])).toEqual([]);
  expect([await open('a.pdf'), read('c.pagefork.json')]).toEqual([whole('a.pdf', 'a.md'), 'Mine']);
});

test("a new edition that is renamed over its source gets that source's edits", async () => {
  const { rename, open } = workspaceWith({ ...parsed('a.pdf'), ...parsed('new.pdf', 'two', { isEdited: false }) });
  expect(await rename(['new.pdf', 'a.pdf'])).toEqual([expect.stringContaining('a.pdf has a result already')]);
  expect(await open('a.pdf')).toEqual(whole('a.pdf', 'a.md'));
});

test('a renamed Markdown file stays with its source through a new edition, and another file of that name gets its own', async () => {
  const { rename, write, open, find } = workspaceWith(parsed('in/a.pdf'));
  await rename(['in/a.md', 'notes/a.md']);
  write('in/a.pdf', 'a new edition');
  write('notes/a.pdf', 'another document');
  expect(await open('in/a.pdf')).toEqual(whole('in/a.pdf', 'notes/a.md'));
  expect(await find('notes/a.pdf')).toEqual({ markdown: 'notes/a.pdf.md' });
});

test('a preview that found the result before the rename was followed changes nothing', async () => {
  const { move, open, workspace } = workspaceWith(parsed('a.pdf'));
  const renames = move(['a.pdf', 'b.pdf']);
  await open('b.pdf');
  await followRenames(renames, workspace);
  expect(await open('b.pdf')).toEqual(whole('b.pdf', 'b.md'));
});

test('every spelling of a link to a figure is renamed, and no prose or other folder', () => {
  const spelt = (name, bare = name) =>
    `![](${name}/x.png) ![](./${name}/x.png) ![](<${bare}/x.png>) <img src="${name}/x.png">\n[x]: ${name}/x.png\n`;
  const others = 'See a b.assets/x.png, ![](data%20b.assets/x.png) ![](../a%20b.assets/x.png) ![](a%20bxassets/x.png)';
  expect(relinkText(spelt('a%20b.assets', 'a b.assets') + others, 'a b.assets', 'c.assets')).toBe(
    spelt('c.assets') + others,
  );
});
