// Real parses of one agreement in four editions.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { outputPathsAt } from '../../server/results/outputPaths';
import { Pipeline } from '../../server/pipeline/pipeline';
import { updateResult } from '../../server/session/updateResult';
import { ResultFile } from '../../server/results/resultFile';
import { NO_OPEN_FILES } from '../../server/results/markdownFile';
import { folderWith, ROOT } from '../support/files';
import { pageOf } from '../support/pages';

const pipeline = new Pipeline(join(ROOT, 'dist'));
afterAll(() => pipeline.close());

/** One source file, which each edition replaces. */
function agreement() {
  const folder = folderWith();
  const [path, paths] = [join(folder, 'a.pdf'), outputPathsAt(join(folder, 'a'))];
  const text = () => readFileSync(paths.markdown, 'utf8');
  return {
    edit: (change) => writeFileSync(paths.markdown, change(text())),
    async parse(edition, pages) {
      copyFileSync(join(ROOT, 'test/fixtures', edition), path);
      const options = { ...DEFAULT_OPTIONS, effort: 'fast', lineReader: 'none', pages };
      const job = { path, options, signal: new AbortController().signal, onProgress() {} };
      return { ...(await updateResult(new ResultFile(path, paths, NO_OPEN_FILES), pipeline, job)), text: text() };
    },
  };
}

const revised = (text) =>
  text
    .replace(/twelve(.*)/, 'EDITONE$1\n\nMY NOTE about payment')
    .replace('19.90', '21.50')
    .replace(/Charlie.*\n\n/, '')
    .replace('six more', 'EDITTWO');

async function worked(change) {
  const source = agreement();
  await source.parse('editions/first.pdf');
  source.edit(change);
  return source;
}

test.each(['editions/paragraph-added.pdf', 'editions/cell-changed.pdf', 'storedV1/cover.pdf'])(
  'the edits of the first edition are in %s, as if they had been made there',
  async (edition) => {
    const expected = revised((await agreement().parse(edition)).text);
    const source = await worked(revised);
    for (const result of [await source.parse(edition), await source.parse(edition)]) {
      expect(result).toMatchObject({ text: expected, flags: 0 });
      expect(result.kept.map(({ text }) => text.slice(0, 6))).toEqual(['Alpha ', '| Item', '', 'Delta ']);
    }
  },
);

test('so they are when its pages are read one job at a time', async () => {
  const expected = revised((await agreement().parse('storedV1/cover.pdf')).text);
  const source = await worked(revised);
  for (const page of [3, 1]) await source.parse('storedV1/cover.pdf', [[page, page]]);
  expect((await source.parse('storedV1/cover.pdf', [[2, 2]])).text).toBe(expected);
});

test('a cell that both have changed is flagged, and both values are there', async () => {
  const source = await worked((text) => text.replace('48.00', '49.99'));
  const { text, flags, kept } = await source.parse('editions/cell-changed.pdf');
  expect([text.match(/48\.00|49\.99|52\.00/g), flags, kept.length]).toEqual([['49.99', '52.00'], 1, 1]);
});

test('a retouched figure keeps its picture when a new edition moves it, and a new figure gets its own', async () => {
  const folder = folderWith();
  const [path, paths] = [join(folder, 'a.pdf'), outputPathsAt(join(folder, 'a'))];
  const parse = (hash, ...contents) => {
    async function* run({ plan, figurePath }) {
      for (const number of plan(
        [...contents.keys()].map((at) => at + 1),
        { pageCount: contents.length, hash },
      )) {
        const markdown = `![Figure](a.assets/p${number}r2.png)`;
        const page = pageOf(number, [contents[number - 1], { kind: 'figure', markdown }], hash);
        yield { page, figures: [{ path: figurePath(`p${number}r2`), png: contents[number - 1] }] };
      }
    }
    return updateResult(new ResultFile(path, paths, NO_OPEN_FILES), { parse: run }, { path, options: DEFAULT_OPTIONS });
  };
  await parse('first', 'A heron');
  writeFileSync(join(paths.assets, 'p1r2.png'), 'A retouched heron');
  for (const hash of ['second', 'second', 'third']) {
    const { kept } = await parse(hash, 'An otter', 'A heron');
    const linked = readFileSync(paths.markdown, 'utf8').match(/p\d+r\d+\.png/g);
    expect(
      linked.map((name) => readFileSync(join(paths.assets, name), 'utf8')),
      hash,
    ).toEqual(['An otter', 'A retouched heron']);
    expect(kept).toMatchObject([{ page: 2 }]);
  }
});
