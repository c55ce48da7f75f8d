import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { selectPages } from '../../server/api/pageRanges';
import { Agents } from '../../server/session/agents';
import { NO_WORKSPACE } from '../../server/results/moved/workspace';
import { Sessions } from '../../server/session/sessions';
import { read } from '../support/convert';
import { disk } from '../support/faultyDisk';
import { filesIn, folderWith } from '../support/files';
import { pageOf } from '../support/pages';

vi.mock('node:fs/promises', async (original) => (await import('../support/faultyDisk')).faulty(await original()));
afterEach(() => (disk.fault = undefined));

const PAGES = [1, 2, 3, 4];
// Two of these pages don't fit in the shortest reply.
const textOf = (page, hash = 'first') => `Sheet ${page} of the ${hash} edition tells of the rain in the valley.`;
const ALL_TEXT = PAGES.map((page) => textOf(page));

/** Agents on a scripted source with a figure on each page. */
function setUp({ files, isEncrypted = false, beforePage = () => sleep(5) } = {}) {
  const folder = folderWith({ 'a.pdf': 'source', ...files });
  const [source, pagesRead] = [{ pageCount: PAGES.length, hash: 'first', settings: [], isEncrypted }, []];
  async function* parse({ plan, options, figurePath }) {
    for (const number of plan(selectPages(options.pages, PAGES.length), { ...source })) {
      await beforePage(number);
      pagesRead.push(number);
      const figures = figurePath ? [{ path: figurePath(`p${number}r2`), png: Buffer.from('pixels') }] : [];
      const links = figures.map(({ path }) => ({ kind: 'figure', markdown: `![](${path})` }));
      yield { page: pageOf(number, [textOf(number, source.hash), ...links], source.hash), figures };
    }
  }
  const agents = new Agents(new Sessions({ pipeline: { parse }, workspace: NO_WORKSPACE }));
  onTestFinished(() => agents.stop());
  const call = (input) =>
    agents.call({ path: join(folder, 'a.pdf'), ...input }, DEFAULT_OPTIONS, new AbortController().signal);

  /** Follows `next` to the end, and passes nothing else again. */
  async function readAll(input) {
    const replies = [await call({ ...input, maxCharacters: 120 })];
    while (replies.at(-1).next) replies.push(await call({ ...replies.at(-1).next, maxCharacters: 120 }));
    await agents.stop();
    const sentences = replies.flatMap(({ markdown }) => markdown.match(/^Sheet.*/gm) ?? []);
    return { ...replies[0], sentences, calls: replies.length };
  }
  return { folder, source, pagesRead, call, readAll };
}

test.each([
  ['an encrypted PDF', true, undefined, [expect.stringMatching(/encrypted.*"save": true/)]],
  ['any file with save off', false, false, []],
])('%s is paged through with each page read once, and nothing is written', async (_, isEncrypted, save, notices) => {
  const { folder, pagesRead, readAll } = setUp({ isEncrypted });
  const writes = [];
  disk.fault = (_, path) => void writes.push(path);
  expect(await readAll({ save })).toMatchObject({ sentences: ALL_TEXT, calls: 4, outputPath: undefined, notices });
  expect([pagesRead, writes, readdirSync(folder)]).toEqual([PAGES, [], ['a.pdf']]);
});

test('a call asks for front matter in its reply alone, and for comments in the next replies too', async () => {
  const { folder, call } = setUp();
  const { markdown, next } = await call({ pages: '2-3', frontMatter: true, flags: 'inline', maxCharacters: 120 });
  expect(markdown).toMatch(/^---\ntitle: "a"\nsource: "a.pdf"\npages: "2"\npage_count: 4\n---\n\n<!-- page 2 -->/);
  expect([next.flags, read(folder, 'a.md')]).toEqual(['inline', expect.stringMatching(/^Sheet 2/)]);
});

test('an encrypted PDF is saved on request, also after it was read without', async () => {
  const { folder, readAll } = setUp({ isEncrypted: true });
  await readAll();
  expect(await readAll({ save: true })).toMatchObject({
    sentences: ALL_TEXT,
    outputPath: join(folder, 'a.md'),
    notices: [],
  });
  expect(read(folder, 'a.md').match(/^Sheet.*/gm)).toEqual(ALL_TEXT);
});

test('with save off, stored pages come with their edits, and stay as they are', async () => {
  const { folder, pagesRead, call, readAll } = setUp();
  await call({ pages: '2' });
  const edited = read(folder, 'a.md').replace('rain', 'snow');
  writeFileSync(join(folder, 'a.md'), edited);
  expect((await readAll({ save: false })).sentences).toEqual(ALL_TEXT.with(1, textOf(2).replace('rain', 'snow')));
  expect([pagesRead, read(folder, 'a.md')]).toEqual([[2, 1, 3, 4], edited]);
});

test('pages in memory are read again once the source has changed', async () => {
  const { source, readAll } = setUp();
  await readAll({ save: false });
  source.hash = 'second';
  expect((await readAll({ save: false })).sentences).toEqual(PAGES.map((page) => textOf(page, 'second')));
});

test("beside the user's own Markdown, the reply names the other file", async () => {
  const { folder, call } = setUp({ files: { 'a.md': 'Mine' } });
  expect(await call()).toMatchObject({
    outputPath: join(folder, 'a.pdf.md'),
    notices: [expect.stringContaining("a.md is not Pagefork's")],
  });
  expect(read(folder, 'a.md')).toBe('Mine');
});

describe('where nothing can be written, the text still comes, with a notice', () => {
  const unsaved = (cause) => ({
    sentences: ALL_TEXT,
    outputPath: undefined,
    notices: [expect.stringMatching(new RegExp(`^The text is not saved: .*${cause}`))],
  });

  test.each([
    ['EROFS', 'the disk is read-only'],
    ['ENOSPC', 'the disk is full'],
  ])('%s', async (code, cause) => {
    const { folder, pagesRead, readAll } = setUp();
    disk.fault = () => code;
    expect(await readAll()).toMatchObject(unsaved(cause));
    // The page that showed the fault was read for the disk first.
    expect([pagesRead, filesIn(folder)]).toEqual([[1, ...PAGES], ['a.pdf']]);
    disk.fault = undefined;
    expect((await readAll()).outputPath).toBe(join(folder, 'a.md'));
  });

  test('a disk that fills midway', async () => {
    const { folder, call, readAll } = setUp();
    await call({ pages: '1' });
    const before = read(folder, 'a.md');
    disk.fault = () => 'ENOSPC';
    expect((await readAll()).sentences).toEqual(ALL_TEXT);
    expect(read(folder, 'a.md')).toBe(before);
  });

  test.each([
    [{ 'a.md': 'Mine', 'a.pdf.md': 'Mine too' }, 'a.md has changes'],
    [{ 'a.pagefork.json': '{' }, 'a.pagefork.json has changes'],
    [{ 'a.assets': 'Mine' }, 'a file is in the place of a folder'],
  ])('files in the way: %j', async (files, cause) => {
    const { folder, readAll } = setUp({ files });
    expect(await readAll()).toMatchObject(unsaved(cause));
    expect(filesIn(folder).map((name) => [name, read(folder, name)])).toEqual(
      Object.entries({ 'a.pdf': 'source', ...files }).sort(),
    );
  });

  test('a folder in the way', async () => {
    const { folder, readAll } = setUp();
    mkdirSync(join(folder, 'a.pagefork.json'));
    expect(await readAll()).toMatchObject(unsaved('a folder is in the place of a file'));
  });
});

test('quick pages are saved and given while the next one takes long', async () => {
  let goOn;
  const slow = new Promise((resolve) => (goOn = resolve));
  const { folder, call } = setUp({ beforePage: (number) => number === 4 && slow });
  const { progress } = await call({ maxCharacters: 120, waitSeconds: 20 });
  const saved = read(folder, 'a.md');
  goOn();
  expect([progress, saved]).toEqual([undefined, expect.stringContaining(textOf(3))]);
});
