import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Failure } from '../../server/util/failure';
import { ModelLack, SkippedPages } from '../../server/pipeline/modelLack';
import { pagefork } from '../support/cli';
import { convertWith, read } from '../support/convert';
import { filesIn, folderWith, makePdf, pageSaying, sample } from '../support/files';

// Its own text is not what it shows, so it is read from its pixels, as a scan is.
const NEEDS_MODEL = { content: 'BT /Shifted 12 Tf 40 60 Td (The ferry leaves the harbour at seven each day.) Tj ET' };
const MIXED = makePdf([pageSaying('This is one.'), NEEDS_MODEL, pageSaying('This is three.')]);
const PARTIAL = 'This is one.\n\nThis is three.\n\n<!-- Not read yet: page 2. -->\n';
const lack = (name, page) =>
  expect.stringMatching(`^pagefork: .*${name}: page ${page} needs the model: .* is not downloaded`);

function withNoModel(cwd, args) {
  const env = { PAGEFORK_HOME: folderWith(), HF_HUB_CACHE: folderWith(), HF_HUB_OFFLINE: '1' };
  return pagefork(['parse', ...args.split(' '), '--line-reader', 'none'], { cwd, env });
}

test('a scan fails alone, and the digital files and pages after it are written', async () => {
  const cwd = folderWith({
    'in/a.png': readFileSync(sample('note.png')),
    'in/b.pdf': MIXED,
    ...Object.fromEntries([...'cde'].map((name) => [`in/${name}.pdf`, makePdf([pageSaying(`This is ${name}.`)])])),
  });
  const { status, stderr } = await withNoModel(cwd, 'in --out out');
  const faults = stderr.split('\n').filter((line) => line.includes('needs the model'));
  expect([status, faults.sort()]).toEqual([1, [lack('a.png', 1), lack('b.pdf', 2)]]);
  expect(
    filesIn(cwd)
      .filter((name) => name.endsWith('.md'))
      .map((name) => read(cwd, name)),
  ).toEqual([PARTIAL, 'This is c.\n', 'This is d.\n', 'This is e.\n']);
});

test('so are chosen pages, and printed ones', async () => {
  const cwd = folderWith({ 'b.pdf': MIXED });
  expect(await withNoModel(cwd, 'b.pdf')).toEqual({ status: 1, stdout: PARTIAL, stderr: lack('b.pdf', 2) });
  const { status, stderr } = await withNoModel(cwd, 'b.pdf --pages 2-3 --out .');
  expect([status, stderr.trim().split('\n').at(-1)]).toEqual([1, lack('b.pdf', 2)]);
  expect(read(cwd, 'b.md')).toBe('This is three.\n\n<!-- Not read yet: pages 1-2. -->\n');
});

const cause = new Failure('setup', 'there is no network');

test('the run that has the model reads only the pages that were left', async () => {
  const folder = folderWith();
  const fail = () => Promise.reject(new ModelLack([2], cause));
  const { tally } = await convertWith(folder, ['One.', fail, 'Two.'], { hash: 'same' });
  expect(tally.failures).toEqual(['page 2 needs the model: there is no network']);
  expect((await convertWith(folder, ['One.', 'Two.'], { hash: 'same' })).pagesRead).toEqual([2]);
  expect(read(folder, 'a.md')).toBe('One.\n\nTwo.\n');
});

test('a model that has failed is tried for no later page or file', async () => {
  const [fault, turn] = [{}, { enterModel: async () => {} }];
  let tries = 0;
  const scan = async (own) => {
    await own.enterModel('model');
    tries++;
    throw cause;
  };
  for (const skipped of [new SkippedPages('balanced', fault), new SkippedPages('balanced', fault)]) {
    for (const page of [1, 2]) await skipped.attempt(page, turn, scan);
    expect(() => skipped.throwIfAny()).toThrow('pages 1-2 need the model: there is no network');
  }
  expect(tries).toBe(1);
});
