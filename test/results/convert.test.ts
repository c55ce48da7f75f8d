import { appendFileSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planBatch } from '../../server/pipeline/batch';
import { findResult } from '../../server/results/findResult';
import { outputPathsAt } from '../../server/results/outputPaths';
import { cancel, convertWith, read } from '../support/convert';
import { filesIn, folderWith } from '../support/files';

describe('outputs', () => {
  test('parsing again replaces what Pagefork wrote, and drops old figures', async () => {
    const folder = folderWith();
    await convertWith(folder, ['One', 'figure']);
    expect(filesIn(folder)).toEqual(['a.assets/p2r1.png', 'a.md', 'a.pagefork.json']);
    await convertWith(folder, ['Two', 'Three']);
    expect(filesIn(folder)).toEqual(['a.md', 'a.pagefork.json']);
    expect(read(folder, 'a.md')).toBe('Two\n\nThree\n');
  });

  test.each(['a.md', 'a.pagefork.json', 'a.assets/p1r1.png'])(
    'an edit of %s is replaced only on request',
    async (name) => {
      const folder = folderWith();
      await convertWith(folder, ['figure']);
      appendFileSync(join(folder, name), 'mine');
      await expect(convertWith(folder, ['New'])).rejects.toMatchObject({
        code: 'edited',
        message: expect.stringContaining(name.slice(-4)),
      });
      expect(read(folder, name)).toContain('mine');
      await convertWith(folder, ['New'], { overwrite: true });
      expect(read(folder, 'a.md')).toBe('New\n');
    },
  );

  test("someone's own file of that name, and an edit made during the parse, are kept", async () => {
    const beside = folderWith({ 'a.md': 'My notes' });
    await convertWith(beside, ['New']);
    expect([read(beside, 'a.md'), read(beside, 'a.pdf.md')]).toEqual(['My notes', 'New\n']);
    const folder = folderWith();
    await convertWith(folder, ['Old']);
    await expect(
      convertWith(folder, ['New', () => appendFileSync(join(folder, 'a.md'), 'mine')]),
    ).rejects.toMatchObject({ code: 'edited' });
    expect(read(folder, 'a.md')).toBe('Old\nmine');
  });

  test('a cancel keeps finished pages, but never in place of an earlier result', async () => {
    const folder = folderWith();
    expect(await convertWith(folder, ['One', cancel, 'Two'])).toMatchObject({ state: 'cancelled' });
    expect(read(folder, 'a.md')).toBe('One\n\n<!-- Parsing was cancelled after page 1. -->\n');
    await convertWith(folder, ['One', 'Two']);
    await expect(convertWith(folder, ['New', cancel, 'Two'])).rejects.toMatchObject({ code: 'cancelled' });
    expect(read(folder, 'a.md')).toBe('One\n\nTwo\n');
  });

  test('a page that fails leaves a mark, and never replaces an earlier reading of it', async () => {
    const folder = folderWith();
    await convertWith(folder, ['One', '', 'Three']);
    expect(read(folder, 'a.md')).toBe('One\n\n<!-- Page 2 could not be read. -->\n\nThree\n');
    await convertWith(folder, ['One', 'Two']);
    await expect(convertWith(folder, ['New', ''])).rejects.toThrow('the earlier result is kept');
    expect(read(folder, 'a.md')).toBe('One\n\nTwo\n');
  });

  test("one source never takes another's outputs", async () => {
    const folder = folderWith();
    await convertWith(folder, ['PDF'], { name: 'a.jpg.pdf' });
    await convertWith(folder, ['PNG'], { name: 'a.png' });
    await expect(convertWith(folder, ['JPEG'], { name: 'a.jpg' })).rejects.toThrow('holds the result of a.jpg.pdf');
    expect(await findResult(join(folder, 'a.jpg'))).toBeUndefined();
  });

  test('a later source with the same stem keeps its extension, and each finds its own result', async () => {
    const folder = folderWith();
    await convertWith(folder, ['PDF']);
    await convertWith(folder, ['PNG'], { name: 'a.png' });
    expect([read(folder, 'a.md'), read(folder, 'a.png.md')]).toEqual(['PDF\n', 'PNG\n']);
    for (const name of ['a.png', 'a.png.md', 'a.png.pagefork.json']) {
      expect(await findResult(join(folder, name))).toMatchObject({ sourcePath: join(folder, 'a.png') });
    }
  });

  test("a record's source can't lead out of its folder", async () => {
    const checksums = { pages: '', markdown: '', figures: {} };
    const folder = folderWith({
      'a.pagefork.json': JSON.stringify({ version: 1, source: '../../b.pdf', pages: [], checksums }),
    });
    expect((await findResult(outputPathsAt(join(folder, 'a')).markdown)).sourcePath).toBe(join(folder, 'b.pdf'));
  });
});

describe('batches', () => {
  test('a folder keeps its tree, and skips figures, other files and link loops', async () => {
    const names = ['a.pdf', 'a.PNG', 'notes.txt', 'deep/b.tif', 'deep/b.pagefork.json', 'deep/b.assets/p1r1.png'];
    const folder = folderWith(Object.fromEntries(names.map((name) => [name, ''])));
    symlinkSync(folder, join(folder, 'deep/loop'), 'junction');
    const plan = await planBatch([folder, join(folder, 'a.pdf')], 'out');
    expect(plan.map((item) => [relative(folder, item.path), item.folder, item.stemIsShared])).toEqual([
      ['a.PNG', 'out', true],
      ['a.pdf', 'out', true],
      [join('deep', 'b.tif'), join('out', 'deep'), false],
    ]);
  });

  test('links that all lead to one another list each file once, and one that leads away is followed', async () => {
    const names = [...'abcdefghijkl'];
    const top = folderWith({
      'beside.pdf': '',
      'far/z.pdf': '',
      ...Object.fromEntries(names.map((name) => [`in/${name}/x.pdf`, ''])),
    });
    const link = (from, to) => symlinkSync(join(top, to), join(top, from), 'junction');
    for (const from of names) for (const to of names) link(`in/${from}/to-${to}`, `in/${to}`);
    link('in/up', '.');
    link('in/zone', 'far');
    link('far/back', 'in');
    const plan = await planBatch([join(top, 'in')], 'out');
    expect(plan.map(({ folder }) => relative('out', folder))).toEqual([...names, 'zone']);
  });

  test('two files of one name never share an output', async () => {
    const folder = folderWith({ 'x/a.pdf': '', 'y/a.pdf': '' });
    const plan = await planBatch([join(folder, 'x'), join(folder, 'y')], 'out');
    expect(plan.map(({ problem }) => problem)).toEqual([undefined, expect.stringContaining('would replace')]);
  });
});

test('a folder gives sources with no extension or a wrong one, and no backup or other file', async () => {
  const folder = folderWith({
    scan: '%PDF-1.4',
    'b.dat': '%PDF-1.4',
    'c.pdf.bak': '%PDF-1.4',
    'd.txt': 'See %PDF-1.4',
  });
  expect((await planBatch([folder], 'out')).map(({ path }) => path)).toEqual([
    join(folder, 'b.dat'),
    join(folder, 'scan'),
  ]);
});
