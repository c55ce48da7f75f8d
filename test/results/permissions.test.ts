import { chmodSync, chownSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { outputPathsAt } from '../../server/results/outputPaths';
import { writeAtomically, writeWithChecksum } from '../../server/util/files';
import { cancel, convertWith, read } from '../support/convert';
import { disk } from '../support/faultyDisk';
import { filesIn, folderWith } from '../support/files';
import { setUp } from '../support/session';

vi.mock('node:fs/promises', async (original) => (await import('../support/faultyDisk')).faulty(await original()));
afterEach(() => (disk.fault = undefined));

const modeOf = (...path) => statSync(join(...path)).mode & 0o777;
const modesIn = (folder) => Object.fromEntries(filesIn(folder).map((name) => [name, modeOf(folder, name)]));
const table = (cell) => `| Site |\n| --- |\n| ${cell} |`;
const figure = (page, png) => ({ kind: 'figure', markdown: `![](a.assets/p${page}r1.png)`, png });

/** Each writes a result that differs with `word`, and with `more` has one more figure. */
const WRITERS = {
  'the command line': (folder, word, more) =>
    convertWith(folder, ['figure', table(word), ...(more ? ['figure'] : [])], {
      withRaw: true,
      options: { csv: true },
    }),
  'the editor': (folder, word, more) =>
    setUp({}, folder).parse(
      [[figure(1, word)], [{ kind: 'table', markdown: table(word) }], ...(more ? [[figure(3, word)]] : [])],
      { options: { ...DEFAULT_OPTIONS, csv: true } },
    ),
};

describe.skipIf(process.platform === 'win32')('permissions', () => {
  describe.each(Object.entries(WRITERS))('%s', (_, write) => {
    test('gives a new result the usual mode, and each output then keeps its own', async () => {
      const [folder, usual] = [folderWith(), modeOf(folderWith({ file: '' }), 'file')];
      await write(folder, 'Mill');
      expect(new Set(Object.values(modesIn(folder)))).toEqual(new Set([usual]));
      for (const [at, name] of filesIn(folder).entries())
        chmodSync(join(folder, name), [0o600, 0o640, 0o666, 0o604, 0o660][at]);
      const before = modesIn(folder);
      await write(folder, 'Ridge');
      expect(modesIn(folder)).toEqual(before);
    });

    test('leaves no file of a private result open at any moment, nor a new figure', async () => {
      const folder = folderWith();
      await write(folder, 'Mill');
      for (const name of filesIn(folder)) chmodSync(join(folder, name), 0o600);
      const seen = new Set();
      disk.fault = () => Object.values(modesIn(folder)).forEach((mode) => seen.add(mode));
      await write(folder, 'Ridge', true);
      expect([[...seen], modeOf(folder, 'a.assets/p3r1.png')]).toEqual([[0o600], 0o600]);
    });

    test.runIf(process.getuid?.() === 0)('leaves the outputs to their owner when root runs it', async () => {
      const folder = folderWith();
      await write(folder, 'Mill');
      chownSync(join(folder, 'a.md'), 1234, 5678);
      await write(folder, 'Ridge');
      expect(statSync(join(folder, 'a.md'))).toMatchObject({ uid: 1234, gid: 5678 });
    });
  });

  test('the pages that wait for the next run are private', async () => {
    const folder = folderWith();
    await convertWith(folder, ['One.', cancel, 'Two.']);
    const hidden = readdirSync(folder, { recursive: true }).filter((name) => name.startsWith('.'));
    expect(hidden.map((name) => modeOf(folder, name))).toEqual([0o700, 0o700, 0o600]);
  });

  test("a task's file keeps its mode", async () => {
    const path = join(folderWith(), 'fields.csv');
    writeFileSync(path, 'old', { mode: 0o600 });
    await writeAtomically(path, 'new');
    expect(modeOf(path)).toBe(0o600);
  });
});

describe.skipIf(process.platform === 'win32')('a link among the hidden files is not followed', () => {
  test('to give a private file the mode of an output', async () => {
    const folder = folderWith({ 'private.txt': 'mine' });
    await convertWith(folder, ['One.']);
    chmodSync(join(folder, 'private.txt'), 0o600);
    chmodSync(join(folder, 'a.pagefork.json'), 0o644);
    const change = join(outputPathsAt(join(folder, 'a')).staging, 'change');
    await writeWithChecksum(join(change, 'plan'), Buffer.from('{"assets":{},"obsoleteAssets":[]}'));
    symlinkSync(join(folder, 'private.txt'), join(change, 'record'));
    expect((await convertWith(folder, ['Two.'])).state).toBe('written');
    expect(modeOf(folder, 'private.txt')).toBe(0o600);
  });

  test.each(['', 'pages'])("in the journal's place, to change another folder", async (inner) => {
    const [folder, other] = [folderWith(), folderWith({ 'pages/1': 'mine' })];
    const { journal } = outputPathsAt(join(folder, 'a'));
    if (inner) mkdirSync(journal);
    symlinkSync(join(other, inner), join(journal, inner));
    await convertWith(folder, ['One.']);
    expect([filesIn(other), read(other, 'pages/1')]).toEqual([['pages/1'], 'mine']);
  });
});
