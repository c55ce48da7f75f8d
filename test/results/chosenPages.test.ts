import { appendFileSync, cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { parsePageRanges, selectPages } from '../../server/api/pageRanges';
import { convert } from '../../server/cli/convert';
import { chooseOutputPaths } from '../../server/results/outputPaths';
import { cancel, read } from '../support/convert';
import { disk } from '../support/faultyDisk';
import { filesIn, folderWith } from '../support/files';
import { pageOf } from '../support/pages';
import { setUp } from '../support/session';

vi.mock('node:fs/promises', async (original) => (await import('../support/faultyDisk')).faulty(await original()));
afterEach(() => (disk.fault = undefined));

const ALL_FILES = { withRaw: true, options: { csv: true, pageMarkers: true } };
const NAMES = ['heron', 'otter', 'stoat'];

/**
 * Parses as the command line does. Each of three pages has a paragraph, a figure and a table, all marked with its word in
 * `words`, which also stands for the settings that it is read with.
 */
async function parse(folder, words, list, { hash = 'first', options, stopAt, ...rest } = {}) {
  const pagesRead = [];
  const settingsHash = String(words);
  async function* run({ plan, figurePath, options }) {
    const source = { pageCount: NAMES.length, hash, settings: [settingsHash] };
    for (const number of plan(selectPages(options.pages, NAMES.length), source)) {
      if (number === stopAt) cancel();
      pagesRead.push(number);
      const [word, path] = [Array.isArray(words) ? words[number - 1] : words, figurePath(`p${number}r2`)];
      const name = NAMES[number - 1];
      const regions = [
        `The ${name} is ${word}.`,
        { kind: 'figure', markdown: `![](${path})` },
        { kind: 'table', markdown: `| ${name} |\n| --- |\n| ${word} |` },
      ];
      const page = { ...pageOf(number, regions, hash), settingsHash };
      yield { page, raw: `<${name}>\n`.repeat(number) + word, figures: [{ path, png: Buffer.from(word) }] };
    }
  }
  const path = join(folder, 'a.pdf');
  const job = {
    path,
    paths: await chooseOutputPaths(path, folder),
    options: { ...DEFAULT_OPTIONS, ...options, pages: list && parsePageRanges(list) },
    signal: new AbortController().signal,
    onProgress() {},
    ...rest,
  };
  return { ...(await convert({ parse: run }, job)), pagesRead };
}

async function resultOf(words, job = ALL_FILES) {
  const folder = folderWith();
  await parse(folder, words, undefined, job);
  return folder;
}

/** All but the JSON, which also holds each page's settings. */
const outputs = (folder) =>
  Object.fromEntries(filesIn(folder).flatMap((name) => (/^\.|\.json$/.test(name) ? [] : [[name, read(folder, name)]])));
const edit = (folder, from, to) => writeFileSync(join(folder, 'a.md'), read(folder, 'a.md').replace(from, to));
const partialIn = (folder) => JSON.parse(read(folder, 'a.pagefork.json')).partial;
const RENEWED = ['old', 'new', 'old'];

describe('chosen pages', () => {
  test.each([{}, { overwrite: true }, { hash: 'second' }])(
    'are renewed in every output, and the others stay, with %j',
    async (job) => {
      const folder = await resultOf('old');
      const { pagesRead, tally } = await parse(folder, 'new', '2', { ...ALL_FILES, ...job });
      expect([pagesRead, outputs(folder)]).toEqual([[2], outputs(await resultOf(RENEWED))]);
      expect(tally.notices).toEqual(job.hash ? [expect.stringMatching(/earlier version of its source: 1,3\.$/)] : []);
      // Nothing of this passes for an edit.
      expect((await parse(folder, 'last')).state).toBe('written');
    },
  );

  test('leave the markers, the CSV files and the raw text there, when those are not asked for again', async () => {
    const folder = await resultOf('old');
    const raw = read(folder, 'a.raw.txt');
    await parse(folder, 'new', '2');
    expect(outputs(folder)).toEqual({ ...outputs(await resultOf(RENEWED)), 'a.raw.txt': raw });
  });

  test('give the whole result in any order, also side by side', async () => {
    const [oneByOne, atOnce] = [folderWith(), folderWith()];
    for (const list of ['3', '1', '2']) await parse(oneByOne, 'new', list, ALL_FILES);
    await Promise.all(['1', '2', '3'].map((list) => parse(atOnce, 'new', list, ALL_FILES)));
    const whole = outputs(await resultOf('new'));
    for (const folder of [oneByOne, atOnce]) expect([outputs(folder), partialIn(folder)]).toEqual([whole, undefined]);
  });

  test('are skipped while they are current, unless their text, figure or raw text is lacking', async () => {
    const folder = await resultOf('old', {});
    const again = async (job) => (await parse(folder, 'old', '2', job)).pagesRead;
    expect([await again(), await again({ overwrite: true })]).toEqual([[], []]);
    expect([await again({ withRaw: true }), await again({ withRaw: true })]).toEqual([[2], []]);
    const whole = outputs(folder);
    rmSync(join(folder, 'a.assets/p2r2.png'));
    expect(await again()).toEqual([2]);
    edit(folder, /The otter[^]*(?=The stoat)/, '');
    expect([await again(), outputs(folder)]).toEqual([[2], whole]);
  });
});

describe('edits', () => {
  async function edited() {
    const folder = await resultOf('old');
    edit(folder, 'heron is old.', 'heron is old and grey.\n\nMy note on page one');
    edit(folder, 'otter is old.', 'otter is old and wet.\n\nMy note on page two');
    for (const page of [1, 2]) writeFileSync(join(folder, `a.assets/p${page}r3.csv`), 'mine');
    for (const page of [2, 3]) writeFileSync(join(folder, `a.assets/p${page}r2.png`), 'retouched');
    return folder;
  }

  test('stay on every page, and those on a chosen one are named', async () => {
    const folder = await edited();
    const before = outputs(folder);
    const { tally } = await parse(folder, 'new', '2');
    expect(outputs(folder)).toEqual({ ...before, 'a.md': before['a.md'].replace(/(?<=otter \|\n.*\n\| )old/, 'new') });
    expect(tally.notices).toEqual([expect.stringContaining('keeps your edits in p2r1, p2r2; --overwrite')]);
    await expect(parse(folder, 'last')).rejects.toMatchObject({ code: 'edited' });
  });

  test('are given up by --overwrite on the chosen pages alone', async () => {
    const folder = await edited();
    await parse(folder, 'new', '2', { ...ALL_FILES, overwrite: true });
    const plain = outputs(await resultOf(RENEWED));
    expect(outputs(folder)).toEqual({
      ...plain,
      'a.md': plain['a.md'].replace('heron is old.', 'heron is old and grey.\n\nMy note on page one'),
      'a.assets/p1r3.csv': 'mine',
      'a.assets/p3r2.png': 'retouched',
    });
    await expect(parse(folder, 'last')).rejects.toMatchObject({ code: 'edited' });
  });

  test.each([
    ['a deletion', (folder) => edit(folder, 'The otter is old.\n\n', '')],
    ['another order', (folder) => edit(folder, /(The otter.*)\n\n(.*)/, '$2\n\n$1')],
    ['a correction', (folder) => setUp({}, folder).fix({ action: 'check', regionId: 'p2r1' })],
    ['another encoding', (folder) => appendFileSync(join(folder, 'a.md'), 'Café', 'latin1')],
  ])('once --overwrite has given up %s, the result counts as unedited', async (_, change) => {
    const folder = await resultOf('old', {});
    await change(folder);
    await parse(folder, 'new', '2', { overwrite: true });
    expect(outputs(folder)).toEqual(outputs(await resultOf(RENEWED, {})));
    expect((await parse(folder, 'last')).state).toBe('written');
  });

  test('of the raw text are never lost, though its pages can no longer be told apart', async () => {
    const folder = await resultOf('old');
    appendFileSync(join(folder, 'a.raw.txt'), 'mine\n');
    const raw = read(folder, 'a.raw.txt');
    await expect(parse(folder, 'new', '2', ALL_FILES)).rejects.toThrow('a.raw.txt has changes');
    await parse(folder, 'new', '2', { ...ALL_FILES, overwrite: true });
    expect(read(folder, 'a.raw.txt')).toBe(`${raw}<otter>\n<otter>\nnew\n`);
  });
});

describe('a kill', () => {
  /** What it would leave before each change of a file, once its locks are stale. */
  async function killsOf(folder, work) {
    const copies = [];
    disk.fault = () => {
      copies.push(folderWith());
      cpSync(folder, copies.at(-1), { recursive: true, filter: (path) => !path.endsWith('lock') });
    };
    await work();
    disk.fault = undefined;
    return copies;
  }

  test('at any write of a chosen page loses no other, and the next run ends the job', async () => {
    const folder = await resultOf('old');
    const copies = await killsOf(folder, () => parse(folder, 'new', '2', ALL_FILES));
    expect(copies.length).toBeGreaterThan(10);
    for (const copy of copies) {
      expect(read(copy, 'a.md')).toMatch(/heron is old[^]*otter is[^]*stoat is old/);
      await parse(copy, 'new', '2', ALL_FILES);
      expect([outputs(copy), readdirSync(copy).sort()]).toEqual([outputs(folder), readdirSync(folder).sort()]);
    }
  });

  test("between a conversion's Markdown and its JSON leaves nothing that passes for an edit", async () => {
    const folder = await resultOf('older');
    const copies = await killsOf(folder, () => parse(folder, 'old', undefined, ALL_FILES));
    const copy = copies.find((one) => !read(one, 'a.md').includes('older'));
    expect(read(copy, 'a.pagefork.json')).toContain('older');
    await parse(copy, 'new', '2', ALL_FILES);
    expect(outputs(copy)).toEqual(outputs(await resultOf(RENEWED)));
  });
});

test('a cancelled conversion is partial in its JSON too, through a correction, until the editor has read the rest', async () => {
  const folder = folderWith();
  await parse(folder, 'old', undefined, { stopAt: 2 });
  const { fix, parse: inEditor, text } = setUp({}, folder);
  await fix({ action: 'check', regionId: 'p1r1' });
  expect(partialIn(folder)).toEqual({ pageCount: 3, unread: '2-3' });
  const pages = [['One'], ['Two'], ['Three']];
  await inEditor(pages, { plan: () => [3] });
  expect([text(), partialIn(folder).unread]).toEqual([
    expect.stringMatching(/\n<!-- Not read yet: page 2\. -->\n$/),
    '2',
  ]);
  await inEditor(pages, { plan: () => [2] });
  expect([text(), partialIn(folder)]).toEqual([expect.stringMatching(/Two\n\nThree\n$/), undefined]);
});
