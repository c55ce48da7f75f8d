// Opens a window on a stored result. No reader goes wrong on these pages, so a test puts in the faults that it needs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { memoize } from 'es-toolkit';
import { expect } from 'vitest';
import { writeDocument } from '../../server/markdown/documentWriter';
import { formatRecord, makeRecord } from '../../server/results/record';
import { pagefork } from '../support/cli';
import { filesIn, folderWith, makePdf, pageSaying, sample } from '../support/files';
import { doubting } from '../support/pages';
import { windowOn } from './window';

const outputsOf = memoize(async (pdf) => {
  const made = folderWith({ 'a.pdf': readFileSync(pdf) });
  expect(await pagefork(['parse', 'a.pdf', '--effort', 'fast', '--out', '.'], { cwd: made })).toMatchObject({
    status: 0,
  });
  return Object.fromEntries(filesIn(made).map((name) => [name, readFileSync(join(made, name))]));
});

export const sheets = (count) =>
  makePdf(Array.from({ length: count }, (_, at) => pageSaying(`Sheet ${at + 1} of a long notice.`)));

export const saying = (regions, text) => regions.find(({ markdown }) => markdown.includes(text));

/** Doubts some cells of the report's table. Each is its text, and what another reader has. */
export const doubtCells =
  (...cells) =>
  (regions) => {
    const table = saying(regions, 'Orchard |');
    table.flags = cells.flatMap(([text, other]) => doubting(table.markdown, text, other).flags);
  };

/** `spoil` changes the first page's regions in place, and `edit` stands for typing. `right` is the Markdown without either. */
export async function filesOfResult({ pdf = sample('report.pdf'), spoil = () => {}, edit = (text) => text }) {
  const outputs = await outputsOf(pdf);
  const record = JSON.parse(outputs['a.pagefork.json']);
  spoil(record.pages[0].regions);
  const { pages, markdown } = writeDocument(record.pages, { pageMarkers: false });
  const json = formatRecord(makeRecord({ ...record, pages }, markdown, record.checksums.figures));
  return { files: { ...outputs, 'a.md': edit(markdown), 'a.pagefork.json': json }, right: outputs['a.md'].toString() };
}

export async function windowOnResult({ files: others, settings, ...faults } = {}) {
  const { files, right } = await filesOfResult(faults);
  const window = await windowOn({ ...files, ...others }, { settings });
  await window.execute('open', join(window.folder, 'a.md'));
  await window.page.getByRole('button', { name: 'Show Page Preview' }).click();
  await window.preview.locator('.region').first().waitFor();
  return {
    ...window,
    path: join(window.folder, 'a.pdf'),
    right,
    text: () => window.read('a.md'),
    idOf: (text) => saying(window.regions('a'), text).id,
  };
}
