import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pagefork } from '../support/cli';
import { filesIn, folderWith, makePdf, pageSaying, sample } from '../support/files';

/** With no model, and no way to get one. */
function call(args, cwd = folderWith()) {
  return pagefork(args, {
    cwd,
    env: { PAGEFORK_HOME: folderWith(), HF_HUB_CACHE: folderWith(), HF_HUB_OFFLINE: '1', PAGEFORK_LINE_READER: '' },
  });
}

const oneLine = (pattern) => expect.stringMatching(new RegExp(`^[^\n]*${pattern}[^\n]*\n$`));
const half = (name) => readFileSync(sample(name)).subarray(0, 9000);

test.each([
  ['gone.pdf', undefined, 'no such file'],
  ['empty.png', '', 'the file is empty'],
  ['cut.pdf', half('report.pdf'), 'the PDF is damaged'],
  ['cut.png', half('report.png'), 'the PNG image is damaged'],
  ['header.png', half('report.png').subarray(0, 20), 'the PNG image is damaged'],
  ['letter.docx', 'PK\x03\x04', 'word processor files are not read; save it as PDF'],
  ['page.pdf', '<html>Sign in</html>', 'it is not a PDF, PNG'],
])('%s gets one line with its name and the cause', async (name, content, cause) => {
  const folder = folderWith(content === undefined ? {} : { [name]: content });
  for (const out of [[], ['--out', 'out']]) {
    expect(await call(['parse', name, ...out], folder)).toEqual({
      status: 1,
      stdout: '',
      stderr: oneLine(`${name}: ${cause}`),
    });
  }
  expect(filesIn(folder)).toEqual(content === undefined ? [] : [name]);
});

test.each([
  ['--tolerance 0', 'above 0, up to 1'],
  ['--drafters text,eagle', 'grammar, text, ngram, dflash, mtp'],
  ['--device tpu', 'auto, cpu, gpu'],
  ['--line-reader folder', '"folder" is not a folder'],
  ['--format docx', 'md, json, raw'],
  ['--pages 5-2', 'runs backwards'],
  ['--threads 0', 'whole number'],
  ['--model nobody/nothing', 'neither a folder nor one of'],
  ['--colour', 'unknown option'],
  ['second.pdf', 'need --out'],
  ['--csv', 'needs --out'],
])('%s is a wrong call', async (options, cause) => {
  expect(await call(['parse', sample('note.pdf'), ...options.split(' ')])).toEqual({
    status: 2,
    stdout: '',
    stderr: oneLine(cause),
  });
});

test('a missing model is named once for a whole batch', async () => {
  const args = ['parse', sample('note.pdf'), sample('report.pdf'), '--out', 'out', '--offline', '--effort', 'thorough'];
  expect(await call(args)).toMatchObject({ status: 1, stderr: oneLine('granite-docling-258M is not downloaded') });
});

test('a plain digital page needs no model', async () => {
  expect(await call(['parse', sample('note.pdf')])).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^# Harbour Ferry Notice\n.*Bicycles travel free/s),
    stderr: '',
  });
});

test('at fast, a large batch is shared between processes, and a bad file stops none', async () => {
  const names = Array.from({ length: 18 }, (_, at) => `sheet${at}`);
  const folder = folderWith({
    'in/bad.pdf': 'words',
    ...Object.fromEntries(names.map((name) => [`in/${name}.pdf`, makePdf([pageSaying(`This is ${name}.`)])])),
  });
  expect((await call('parse in --out out --effort fast --threads 3'.split(' '), folder)).status).toBe(1);
  for (const name of names) expect(readFileSync(join(folder, 'out', `${name}.md`), 'utf8')).toBe(`This is ${name}.\n`);
});

test('the model commands work with an empty store', async () => {
  expect(await call(['models', 'list'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/granite-docling-258M.*Apache-2.0.*not downloaded\t.*\n.*PP-OCRv6/),
  });
  expect(await call(['models', 'remove'])).toMatchObject({ status: 0, stderr: oneLine('holds no copy') });
  expect(await call(['models', 'pull', 'nobody/nothing'])).toMatchObject({
    status: 2,
    stderr: oneLine('is not one of'),
  });
});

test('the caches are listed and cleared, and downloads stay', async () => {
  const home = folderWith({ 'tiles/m/a': Buffer.alloc(2e6), 'graphs/m/k/a': Buffer.alloc(1e6), 'models/m/a': '' });
  const cache = (command) => pagefork(['cache', command], { env: { PAGEFORK_HOME: home } });
  expect((await cache('list')).stdout).toMatch(/^graphs\t1 MB\t.*\ntiles\t2 MB\t/);
  expect([await cache('clear'), filesIn(home)]).toEqual([
    { status: 0, stdout: '', stderr: 'Freed 3 MB\n' },
    ['models/m/a'],
  ]);
});
