import { expect, test } from 'vitest';
import { pagefork } from '../support/cli';
import { read } from '../support/convert';
import { folderWith, makePdf, pageSaying } from '../support/files';

const sheets = (...names) => makePdf(names.map((name) => pageSaying(`This is ${name}.`)));

/** With no model, and no way to get one. */
function inFolder(files) {
  const cwd = folderWith(files);
  const env = { PAGEFORK_HOME: folderWith(), HF_HUB_CACHE: folderWith(), HF_HUB_OFFLINE: '1' };
  const parse = (args) => pagefork(['parse', ...args.split(' '), '--line-reader', 'none'], { cwd, env });
  return { cwd, parse, partial: (name) => JSON.parse(read(cwd, `out/${name}.pagefork.json`)).partial };
}

test('--pages with --out adds to a result, which says that it is partial until it is whole', async () => {
  const { cwd, parse, partial } = inFolder({ 'a.pdf': sheets('one', 'two', 'three') });
  expect(await parse('a.pdf --pages 2 --out out')).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/^Wrote .*\npagefork: out.a\.md is partial\. Pages that are not read yet: 1,3\.\n$/),
  });
  expect(read(cwd, 'out/a.md')).toBe('This is two.\n\n<!-- Not read yet: pages 1,3. -->\n');
  expect(partial('a')).toEqual({ pageCount: 3, unread: '1,3' });

  expect((await parse('a.pdf --pages 1,3 --out out')).stderr).toMatch(/^Wrote out.a\.md\n$/);
  expect([read(cwd, 'out/a.md'), partial('a')]).toEqual([
    'This is one.\n\nThis is two.\n\nThis is three.\n',
    undefined,
  ]);
  expect((await parse('a.pdf --out out')).stderr).toMatch(/^Skipped/);
});

test('on standard output, chosen pages are their text alone, and the JSON names the others', async () => {
  const { parse } = inFolder({ 'a.pdf': sheets('one', 'two', 'three') });
  expect(await parse('a.pdf --pages 2')).toEqual({ status: 0, stdout: 'This is two.\n', stderr: '' });
  expect(JSON.parse((await parse('a.pdf --pages 2 --format json')).stdout)).toMatchObject({
    pages: [{ number: 2 }],
    partial: { pageCount: 3, unread: '1,3' },
  });
});
