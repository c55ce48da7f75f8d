import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { GRANITE } from '../../server/models/store/catalogue';
import { findFiles } from '../../server/models/store/store';
import { pagefork, startPagefork } from '../support/cli';
import { filesIn, folderWith, makePdf, pageSaying, sample } from '../support/files';

test('a folder gives Markdown, JSON and figures, and a bad file does not stop it', async () => {
  const cwd = folderWith({ 'in/bad.pdf': 'words', 'in/deep/the report.pdf': readFileSync(sample('report.pdf')) });
  const { status, stderr } = await pagefork(['parse', 'in', '--out', 'out', '--effort', 'thorough'], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining('bad.pdf: it is not a PDF')]);

  const read = (ending) => readFileSync(join(cwd, 'out/deep/the report') + ending, 'utf8');
  const markdown = read('.md');
  for (const part of [
    '# Rainfall in the Upper Valley\n',
    '$$d',
    '| Orchard | 87 | 71 | 58 |',
    '```python\ndef total',
  ]) {
    expect(markdown).toContain(part);
  }
  expect(markdown).toMatch(/^- .*Empty the bottle/m);
  expect(markdown).not.toContain('Weather station notes');
  const figure = join(cwd, 'out/deep', decodeURI(/!\[Figure\]\((.*)\)/.exec(markdown)[1]));
  expect((await sharp(figure).metadata()).width).toBeGreaterThan(400);

  const { pages, ...document } = JSON.parse(read('.pagefork.json'));
  expect(document).toMatchObject({ version: 1, source: 'the report.pdf' });
  expect(pages).toMatchObject([{ number: 1, width: expect.closeTo(595, -1), stats: { device: 'cpu', branches: 1 } }]);
  expect(pages[0].regions[0]).toMatchObject({
    id: 'p1r1',
    kind: 'header',
    markdown: 'Weather station notes',
    reader: 'text-layer',
    flags: [],
  });
  expect(pages[0].stats.drafters.text.accepted).toBeGreaterThan(100);

  appendFileSync(join(cwd, 'out/deep/the report.md'), 'My note');
  const again = await pagefork(['parse', 'in/deep', '--out', 'out/deep'], { cwd });
  expect([again.status, again.stderr, read('.md')]).toEqual([
    1,
    expect.stringContaining('--overwrite'),
    `${markdown}My note`,
  ]);
});

test('one file goes to standard output, from a model folder, offline', async () => {
  const cwd = folderWith();
  const model = dirname((await findFiles(GRANITE))['model.safetensors']);
  const { status, stdout } = await pagefork(
    ['parse', sample('note.png'), '--format', 'raw', '--model', model, '--offline'],
    { cwd },
  );
  expect([status, filesIn(cwd)]).toEqual([0, []]);
  expect(stdout).toMatch(/^<doctag>.*Harbour Ferry Notice.*Bicycles travel free.*<\/doctag>\n$/s);
});

test('--pages chooses pages, --ocr always drafts nothing from the file, and a white page stays empty', async () => {
  const cwd = folderWith({
    'a.pdf': makePdf([pageSaying('Not this page.'), {}, pageSaying('The ferry leaves at seven.')]),
  });
  const { status, stdout } = await pagefork(
    'parse a.pdf --pages 2-3 --ocr always --line-reader none --format json'.split(' '),
    { cwd },
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout).pages).toMatchObject([
    { number: 2, regions: [], stats: { tiles: 0 } },
    {
      number: 3,
      regions: expect.arrayContaining([
        expect.objectContaining({ markdown: expect.stringContaining('ferry leaves at seven') }),
      ]),
      stats: { drafters: { text: { proposed: 0 } } },
    },
  ]);
});

test('Ctrl-C ends the run', async () => {
  const { child, output, done } = startPagefork(['parse', 'a.pdf', '--no-cache', '--effort', 'thorough'], {
    cwd: folderWith({
      'a.pdf': makePdf(['one', 'two', 'three'].map((word) => pageSaying(`This is sheet ${word} of the notice.`))),
    }),
  });
  await vi.waitFor(() => expect(output.stdout).toContain('sheet one'), 300_000);
  child.kill('SIGINT');
  expect(await done).toMatchObject({
    status: 130,
    stdout: expect.not.stringContaining('sheet three'),
    stderr: expect.stringContaining('cancelled'),
  });
});
