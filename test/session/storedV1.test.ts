// test/fixtures/storedV1/ holds results as release 0.1.0 stored them, some with edits and corrections. Never write them anew.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { isTouched } from '../../server/core/page';
import { inspect } from '../../server/results/conflicts';
import { findResult } from '../../server/results/findResult';
import { chooseOutputPaths } from '../../server/results/outputPaths';
import { Pipeline } from '../../server/pipeline/pipeline';
import { asWritten } from '../../server/markdown/edits/asWritten';
import { isAdded } from '../../server/markdown/edits/sourceMap';
import { updateResult } from '../../server/session/updateResult';
import { formatRecord, makeRecord } from '../../server/results/record';
import { ResultFile } from '../../server/results/resultFile';
import { NO_OPEN_FILES } from '../../server/results/markdownFile';
import { filesIn, folderWith, ROOT } from '../support/files';

const STORED = join(ROOT, 'test/fixtures/storedV1');
const OWN_FIELDS = ['cues', 'alone', 'content', 'features', 'contentSpan', 'mergeReason'];
const NOTE = 'MY NOTE about payment';

/** `touched` has a piece of each region that the user worked on. */
const RESULTS = [
  { source: 'b.pdf', touched: { p1r2: 'November', p1r4: '49.99', p2r2: 'EDITTWO' }, added: [NOTE] },
  { source: 'cover.pdf', touched: { p1r2: 'EDITONE', p1r4: '49.99', p2r2: 'EDITTWO' }, added: [NOTE] },
  { source: 'long.pdf', touched: {}, added: [] },
  { source: 'report.pdf', touched: {}, added: [] },
  { source: 'scan2.png', touched: { p1r2: 'delivered the crates', p1r4: '1,336.50' }, added: [] },
];

const bytesIn = (folder) => filesIn(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]);

/** The pages without the fields that are Pagefork's own, which the migration replaces. */
const documented = (pages) =>
  JSON.parse(JSON.stringify(pages, (key, value) => (OWN_FIELDS.includes(key) ? undefined : value)));

async function open(source) {
  const folder = folderWith();
  cpSync(STORED, folder, { recursive: true });
  const path = join(folder, source);
  const paths = await chooseOutputPaths(path, folder);
  return { folder, path, paths, file: new ResultFile(path, paths, NO_OPEN_FILES) };
}

test.each(RESULTS)('the result of $source opens whole, and stays as it is', async ({ source, touched, added }) => {
  const { folder, path, paths, file } = await open(source);
  const pages = documented(JSON.parse(readFileSync(paths.record, 'utf8')).pages);
  for (const from of [path, paths.markdown, paths.record])
    expect(await findResult(from)).toMatchObject({ sourcePath: path, markdownPath: paths.markdown, pages });

  const map = await file.current();
  expect([documented(map.pages), map.text]).toEqual([pages, readFileSync(paths.markdown, 'utf8')]);
  const regions = map.pages.flatMap((page) => page.regions).map((region) => map.current(region));
  expect(regions.filter(({ markdown }) => markdown === '')).toEqual([]);
  expect(regions.filter(isTouched).map(({ id, markdown }) => [id, markdown])).toEqual(
    Object.entries(touched).map(([id, segment]) => [id, expect.stringContaining(segment)]),
  );
  expect(map.segments.filter(isAdded).map((segment) => map.slice(segment))).toEqual(added);
  expect(bytesIn(folder)).toEqual(bytesIn(STORED));
});

test.each(RESULTS)('the command line knows whether $source was worked on', async ({ source, touched }) => {
  const { summary, conflict } = await inspect((await open(source)).paths, source);
  expect([summary.isIntact, conflict?.code]).toEqual([true, Object.keys(touched).length > 0 ? 'edited' : undefined]);
});

test('a stored conflict is known as one, so that a later merge replaces its flag', async () => {
  const map = await (await open('b.pdf')).file.current();
  expect(map.find('p1r4').region.flags).toMatchObject([{ code: 'disagreement', mergeReason: 'conflict' }]);
});

test('a new parse keeps each of their edits, once', async () => {
  const pipeline = new Pipeline(join(ROOT, 'dist'));
  onTestFinished(() => pipeline.close());
  const options = { ...DEFAULT_OPTIONS, effort: 'fast', lineReader: 'none' };
  for (const [source, edits] of [
    ['b.pdf', [NOTE, '49.99', 'EDITTWO']],
    ['cover.pdf', [NOTE, '49.99', 'EDITONE', 'EDITTWO']],
  ]) {
    const { path, paths, file } = await open(source);
    await updateResult(file, pipeline, { path, options, signal: new AbortController().signal, onProgress() {} });
    const text = readFileSync(paths.markdown, 'utf8');
    expect(edits.map((edit) => text.split(edit).length - 1)).toEqual(edits.map(() => 1));
  }
});

test.each(['long.pdf', 'report.pdf', 'scan2.png'])('the pages of %s are written again as they were', async (source) => {
  const { pages } = await (await open(source)).file.current();
  expect(asWritten(pages).pages).toEqual(pages);
});

test('a heading that later pages demoted is still known to be the title of its page', async () => {
  const { pages } = await (await open('cover.pdf')).file.current();
  expect(asWritten(pages.slice(0, 1)).text).toMatch(/^# Cover letter\n/);
});

test.each([
  { source: 'long.pdf', secondPage: '| Article 31', joins: ['p1r2'], headings: ['# Price list'] },
  {
    source: 'cover.pdf',
    secondPage: '\n## Supply',
    joins: [],
    headings: ['## Cover letter', '## Supply agreement', '## Second season'],
  },
])('pages that are added to the first of $source join its outline and its tables', async (stored) => {
  const { path, paths, file } = await open(stored.source);
  const { version, source, pages } = JSON.parse(readFileSync(paths.record, 'utf8'));
  const [firstPage] = readFileSync(paths.markdown, 'utf8').split(stored.secondPage);
  writeFileSync(paths.markdown, firstPage);
  writeFileSync(paths.record, formatRecord(makeRecord({ version, source, pages: pages.slice(0, 1) }, firstPage, {})));

  const pipeline = new Pipeline(join(ROOT, 'dist'));
  onTestFinished(() => pipeline.close());
  const options = { ...DEFAULT_OPTIONS, effort: 'fast', lineReader: 'none', pages: [[2, pages.length]] };
  await updateResult(file, pipeline, { path, options, signal: new AbortController().signal, onProgress() {} });

  const [text, json] = [paths.markdown, paths.record].map((output) => readFileSync(output, 'utf8'));
  expect(text.startsWith(firstPage + stored.secondPage)).toBe(true);
  expect(text.match(/^#.*/gm)).toEqual(stored.headings);
  expect(Array.from(json.matchAll(/"continues": "(\w+)"/g), ([, id]) => id)).toEqual(stored.joins);
  expect(json).not.toMatch(/"(cues|alone)"/);
});
