import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pagefork } from '../support/cli';
import { filesIn, folderWith, makePdf, pageSaying } from '../support/files';
import { startServer } from '../support/languageServer';

const sheets = (count) => makePdf(Array.from({ length: count }, (_, at) => pageSaying(`Sheet ${at + 1} of a notice.`)));
const options = { effort: 'fast', lineReader: 'none' };

test('a rename during a parse stops it, and the rest is parsed under the new name', async () => {
  const folder = folderWith({ 'a.pdf': sheets(60) });
  const [path, from, to] = ['a.pdf', 'a.md', 'b.md'].map((name) => join(folder, name));
  const server = await startServer();
  const isUnderWay = new Promise((resolve) =>
    server.onProgress(undefined, 'job', ({ page }) => page?.index > 3 && resolve()),
  );
  const parsing = server.sendRequest('pagefork/parse', { path, options, progressToken: 'job' });
  await isUnderWay;
  await server.sendRequest('pagefork/willRename', { renames: [{ from, to }] });
  renameSync(from, to);
  expect(await server.sendRequest('pagefork/didRename', { renames: [{ from, to }] })).toEqual({ problems: [] });
  expect(await parsing).toMatchObject({ cancelled: true });

  await server.sendRequest('pagefork/parse', { path, options, resume: true });
  expect([filesIn(folder), readFileSync(to, 'utf8').match(/Sheet/g).length]).toEqual([
    ['a.pdf', 'b.md', 'b.pagefork.json'],
    60,
  ]);
});

test('the command line and agents find an edited result after its source was renamed', async () => {
  const folder = folderWith({ 'a.pdf': sheets(2) });
  const at = (name) => join(folder, name);
  const parse = (name, ...more) =>
    pagefork(['parse', name, '--out', '.', '--effort', 'fast', '--line-reader', 'none', ...more], { cwd: folder });
  await parse('a.pdf');
  writeFileSync(at('a.md'), readFileSync(at('a.md'), 'utf8').replace('Sheet 1', 'Leaf 1'));

  renameSync(at('a.pdf'), at('b.pdf'));
  expect(await parse('b.pdf', '--pages', '2')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('found again'),
  });
  renameSync(at('b.pdf'), at('c.pdf'));
  const server = await startServer();
  expect(await server.sendRequest('pagefork/agent', { call: { path: at('c.pdf') }, options })).toMatchObject({
    outputPath: at('a.md'),
    markdown: expect.stringContaining('Leaf 1'),
  });
  expect(filesIn(folder)).toEqual(['a.md', 'a.pagefork.json', 'c.pdf']);
});
