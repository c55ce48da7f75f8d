import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { settingsHashes } from '../../server/pipeline/origin';
import { outputPathsAt } from '../../server/results/outputPaths';
import { formatRecord, makeRecord, readRecord } from '../../server/results/record';
import { cancel, convertWith, read } from '../support/convert';
import { disk } from '../support/faultyDisk';
import { filesIn, folderWith } from '../support/files';

vi.mock('node:fs/promises', async (original) => (await import('../support/faultyDisk')).faulty(await original()));
afterEach(() => {
  disk.fault = undefined;
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const TABLE = '| Item | Sum |\n| --- | --- |\n| Thé, vert | =1+1 |';
const PAGES = ['One.', 'figure', TABLE, 'Four.'];
const SAME = { hash: 'same' };
const contents = (folder) => Object.fromEntries(filesIn(folder).map((name) => [name, read(folder, name)]));
const hidden = (folder) => readdirSync(folder).filter((name) => name.startsWith('.'));
const crash = () => {
  throw new Error('gone');
};

describe('resuming', () => {
  test.each([cancel, crash])('reads only the rest, and writes what an unbroken run does', async (stop) => {
    const [folder, unbroken] = [folderWith(), folderWith()];
    await convertWith(unbroken, PAGES, SAME);
    await convertWith(folder, PAGES.toSpliced(2, 0, stop), SAME).catch(() => {});
    expect(await convertWith(folder, PAGES, SAME)).toMatchObject({ resumed: 2, pagesRead: [3, 4] });
    expect([contents(folder), hidden(folder)]).toEqual([contents(unbroken), []]);
  });

  test.each([{ hash: 'other' }, { settings: 'other' }, { options: { cache: false } }])(
    'takes nothing, and nothing is skipped, with %j',
    async (change) => {
      for (const first of [PAGES, PAGES.toSpliced(2, 0, cancel)]) {
        const folder = folderWith();
        await convertWith(folder, first, SAME);
        expect((await convertWith(folder, PAGES, { ...SAME, ...change })).pagesRead).toEqual([1, 2, 3, 4]);
      }
    },
  );

  test('reads a page again that failed, or whose saved copy is damaged', async () => {
    const folder = folderWith();
    await convertWith(folder, ['One.', '', 'Three.', cancel, 'Four.'], SAME);
    const saved = join(outputPathsAt(join(folder, 'a')).journal, 'pages/3');
    writeFileSync(saved, readFileSync(saved, 'latin1').replace('Three', 'Tree!'), 'latin1');
    expect((await convertWith(folder, PAGES, SAME)).pagesRead).toEqual([2, 3, 4]);
  });

  test('the outputs grow as slow pages finish, and say what they lack', async () => {
    const folder = folderWith();
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    const seen = [];
    const look = async () => {
      now += 10_000;
      if (existsSync(join(folder, 'a.md')))
        seen.push([read(folder, 'a.md'), (await readRecord(join(folder, 'a.pagefork.json'))).pages.length]);
    };
    await convertWith(folder, [look, 'One.', look, 'Two.', look, 'Three.']);
    expect(seen).toEqual([
      ['One.\n\n<!-- Not read yet: pages 2-3. -->\n', 1],
      ['One.\n\nTwo.\n\n<!-- Not read yet: page 3. -->\n', 2],
    ]);
    await convertWith(folder, [look, 'New.', look, 'Two.']);
    expect(seen.at(-1)).toEqual(['One.\n\nTwo.\n\nThree.\n', 3]);
  });
});

describe('skipping', () => {
  test('an unchanged file is not read, with or without --overwrite', async () => {
    const folder = folderWith();
    const { tally } = await convertWith(folder, PAGES);
    for (const overwrite of [false, true])
      expect(await convertWith(folder, PAGES, { overwrite })).toEqual({
        state: 'unchanged',
        tally,
        resumed: 0,
        pagesRead: [],
      });
    expect(hidden(folder)).toEqual([]);
  });

  test.each(['a.md', 'a.raw.txt', 'a.assets/p2r1.png'])('%s is written again once it is deleted', async (name) => {
    const folder = folderWith();
    await convertWith(folder, PAGES, { withRaw: true });
    const whole = contents(folder);
    rmSync(join(folder, name));
    await convertWith(folder, PAGES, { withRaw: true });
    expect(contents(folder)).toEqual(whole);
  });

  test('a file with a failed page, or with other pages, is read again', async () => {
    const folder = folderWith();
    for (const steps of [['One.', ''], ['One.', 'Two.'], ['One.']])
      expect((await convertWith(folder, steps, SAME)).state).toBe('written');
  });

  test('only the options that can change a page count, and a page read without the line reader only while there is none', async () => {
    for (const name of ['PAGEFORK_HOME', 'HF_HUB_CACHE']) vi.stubEnv(name, folderWith());
    const hashes = (options) => settingsHashes({ ...DEFAULT_OPTIONS, lineReader: 'folder', ...options });
    const usual = await hashes();
    expect(await hashes({ threads: 3, password: 'a', pages: [[1, 2]], hub: { offline: true } })).toEqual(usual);
    for (const change of [{ effort: 'fast' }, { csv: true }])
      expect(usual.accepted).not.toContain((await hashes(change)).current);
    expect(usual.accepted).not.toContain(usual.withoutOcr);
    expect((await hashes({ lineReader: 'PaddlePaddle/PP-OCRv6_small' })).accepted).toContain(usual.withoutOcr);
  });
});

describe('faults of the disk', () => {
  test('a disk that fills at any write leaves whole files, and the next run ends the job', async () => {
    const job = { ...SAME, withRaw: true, options: { csv: true } };
    const [before, after] = [folderWith(), folderWith()];
    const old = (folder) => convertWith(folder, ['figure', 'Old.'], { withRaw: true });
    await old(before);
    await convertWith(after, PAGES, job);

    for (let room = 0, hasFailed = true; hasFailed; room++) {
      const folder = folderWith();
      await old(folder);
      let writes = 0;
      disk.fault = () => ++writes > room && 'ENOSPC';
      const error = await convertWith(folder, PAGES, job).then(
        () => undefined,
        (error) => error,
      );
      disk.fault = undefined;
      if ((hasFailed = error !== undefined)) expect(error.message).toMatch(/^cannot write .*a\.md: the disk is full$/);
      for (const [name, text] of Object.entries(contents(folder)).filter(([name]) => !name.startsWith('.')))
        expect([contents(before)[name], contents(after)[name]]).toContain(text);
      const saved = filesIn(folder).filter((name) => /pages\/\d$/.test(name)).length;
      if (hasFailed) expect((await convertWith(folder, PAGES, job)).pagesRead).toHaveLength(PAGES.length - saved);
      expect([contents(folder), hidden(folder)]).toEqual([contents(after), []]);
    }
  });

  test('after a stop between the Markdown and the JSON, even twice, only a real edit is taken for one', async () => {
    const folder = folderWith();
    for (const [text, name] of [
      ['One.', '.json'],
      ['Two.', '.md'],
    ]) {
      disk.fault = (_, path) => path.endsWith(name) && 'EIO';
      await expect(convertWith(folder, [text])).rejects.toThrow('EIO');
    }
    disk.fault = undefined;
    writeFileSync(join(folder, 'a.md'), 'Mine.\n');
    await expect(convertWith(folder, ['Three.'])).rejects.toMatchObject({ code: 'edited' });
    writeFileSync(join(folder, 'a.md'), 'One.\n');
    expect((await convertWith(folder, ['Three.'])).state).toBe('written');
  });

  test('a locked output is waited for, and one that stays locked costs no page', async () => {
    const folder = folderWith();
    const codes = ['EBUSY', 'EPERM'];
    disk.fault = (_, path) => path.endsWith('a.md') && codes.pop();
    await convertWith(folder, ['One.']);
    disk.fault = (_, path) => path.endsWith('a.md') && 'EBUSY';
    await expect(convertWith(folder, ['Two.'])).rejects.toThrow('a.md: another program has it open');
    expect(read(folder, 'a.md')).toBe('One.\n');
    disk.fault = undefined;
    expect([(await convertWith(folder, ['Two.'])).pagesRead, read(folder, 'a.md')]).toEqual([[], 'Two.\n']);
  });
});

describe('two runs', () => {
  test('on one file read it once', async () => {
    const folder = folderWith();
    const runs = await Promise.all([convertWith(folder, PAGES), convertWith(folder, PAGES)]);
    expect([runs.map(({ state }) => state).sort(), hidden(folder)]).toEqual([['unchanged', 'written'], []]);
  });

  test('one takes over from another that sleeps, and neither fails', async () => {
    const folder = folderWith();
    let other;
    const sleep = async () => {
      if (other) return;
      utimesSync(outputPathsAt(join(folder, 'a')).journalLock, 0, 0);
      other = await convertWith(folder, PAGES, SAME);
    };
    expect((await convertWith(folder, PAGES.toSpliced(2, 0, sleep), SAME)).state).toBe('unchanged');
    expect([other.pagesRead, hidden(folder)]).toEqual([[3, 4], []]);
  });
});

test('the streamed JSON is the one that the editor would write', async () => {
  const folder = folderWith();
  await convertWith(folder, [...PAGES, 'Half of a pair: \ud83d, and a whole one: 😀.']);
  const { checksums, ...document } = await readRecord(join(folder, 'a.pagefork.json'));
  expect(read(folder, 'a.pagefork.json')).toBe(
    formatRecord(makeRecord(document, read(folder, 'a.md'), checksums.figures)),
  );
  expect(read(folder, 'a.pagefork.json')).toBe(`${JSON.stringify({ ...document, checksums }, null, 2)}\n`);
  expect((await convertWith(folder, ['New.'])).state).toBe('written');
});

test('a table is a CSV file on request, which is kept once it is edited', async () => {
  const folder = folderWith();
  await convertWith(folder, [TABLE], { options: { csv: true } });
  expect(read(folder, 'a.assets/p1r1.csv')).toBe('\uFEFFItem,Sum\r\n"Thé, vert",\'=1+1\r\n');
  await convertWith(folder, [TABLE], { settings: 'no csv' });
  expect(filesIn(folder)).toEqual(['a.md', 'a.pagefork.json']);
  await convertWith(folder, [TABLE], { options: { csv: true } });
  writeFileSync(join(folder, 'a.assets/p1r1.csv'), 'mine');
  await expect(convertWith(folder, ['New.'])).rejects.toMatchObject({ code: 'edited' });
});
