import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { filesIn, folderWith, makePdf, pageSaying, sample } from '../support/files';
import { proxyTo, serve } from '../support/loopback';
import { startEditor } from './editor';

const PARSE = 'Parse to Markdown';
const SOON = { timeout: 60_000 };

let editor;
beforeAll(async () => {
  editor = await startEditor();
});
afterAll(() => editor?.stop());

async function windowOn(files, options) {
  const folder = folderWith(files);
  const window = await editor.open(folder, options);
  onTestFinished(async ({ task }) => {
    if (task.result.state === 'fail') await window.screenshot(`failed-${task.id}`);
    await window.page.close();
  });
  return { folder, ...window };
}

const textOf = async (locator) => (await locator.allInnerTexts()).join(' ').replace(/\s+/g, ' ');
const hasPixels = (preview) => preview.locator('.sheet img').evaluate((image) => image.naturalWidth > 0);

test('a right-click on an image gives its Markdown, beside the page with its boxes', async () => {
  const { folder, page, file, tab, choose, notification, preview, screenshot } = await windowOn({
    'note.png': readFileSync(sample('note.png')),
  });
  await choose(file('note.png'), PARSE);
  await notification('note.png').getByRole('button', { name: 'Cancel' }).waitFor();
  await screenshot('progress');

  const boxes = preview.locator('.region');
  await boxes.first().waitFor();
  await expect.poll(() => hasPixels(preview), SOON).toBe(true);
  await expect
    .poll(() => textOf(page.locator('.view-line')), SOON)
    .toMatch(/# Harbour Ferry Notice.*Bicycles travel free of charge/);
  expect(filesIn(folder)).toEqual(['note.md', 'note.pagefork.json', 'note.png']);

  const { regions } = JSON.parse(readFileSync(join(folder, 'note.pagefork.json'), 'utf8')).pages[0];
  expect([regions.length, await boxes.count()]).toEqual([3, 3]);
  const [image, drawn] = [await preview.locator('.sheet img').boundingBox(), await boxes.last().boundingBox()];
  const corners = [
    drawn.x - image.x,
    drawn.y - image.y,
    drawn.x + drawn.width - image.x,
    drawn.y + drawn.height - image.y,
  ];
  expect(corners.map((side, at) => side / (at % 2 ? image.height : image.width))).toEqual(
    regions[2].box.map((side) => expect.closeTo(side, 1)),
  );

  await boxes.last().click();
  // The status bar counts the selection only while the editor has the focus, and the click may leave that in the preview.
  await page.locator('.selected-text').first().waitFor();
  await tab('note.md').click();
  await page.getByText(`(${regions[2].markdown.length} selected)`).waitFor();
  await screenshot('image');
});

test("a right-click on a PDF's tab parses it, and a closed preview comes back", async () => {
  const { page, file, tab, choose, preview, screenshot } = await windowOn({
    'report.pdf': readFileSync(sample('report.pdf')),
  });
  await file('report.pdf').dblclick();
  await choose(tab('report.pdf'), PARSE);
  await preview.locator('.region[data-kind=table]').waitFor();
  await expect.poll(() => hasPixels(preview), SOON).toBe(true);
  expect(await textOf(page.locator('.view-line'))).toContain('| Orchard | 87 | 71 | 58 |');
  await screenshot('pdf');

  await page.getByRole('tab', { name: 'Preview report.pdf' }).click({ button: 'middle' });
  await page.locator('iframe.webview').waitFor({ state: 'detached' });
  await choose(file('report.pdf'), 'Show Page Preview');
  await preview.locator('.region[data-kind=figure]').waitFor();
});

test('with no line reader the editor says so, and boxes what was not read', async () => {
  const settings = { 'pagefork.effort': 'fast', 'pagefork.lineReader': 'none' };
  const { file, choose, notification, preview, screenshot } = await windowOn(
    { 'note.png': readFileSync(sample('note.png')) },
    { settings },
  );
  await choose(file('note.png'), PARSE);
  await notification('There is no line reader').waitFor();
  await expect.poll(() => preview.locator('.region[title*="was not read"]').count(), SOON).toBe(3);
  await expect.poll(() => hasPixels(preview), SOON).toBe(true);
  await screenshot('flags');
});

test('Cancel stops a parse, and a bad file gets a message', async () => {
  const pages = Array.from({ length: 40 }, (_, index) =>
    pageSaying(`Sheet ${index + 1} of a notice that is never finished.`),
  );
  const files = { 'long.pdf': makePdf(pages), 'empty.png': '' };
  const { folder, file, choose, notification, screenshot } = await windowOn(files, {
    settings: { 'pagefork.effort': 'thorough' },
  });
  await choose(file('long.pdf'), PARSE);
  await notification('looking at tile').getByRole('button', { name: 'Cancel' }).click();
  // Files are parsed in turn, so this answer shows that the first one has stopped.
  await choose(file('empty.png'), PARSE);
  await notification('empty.png: the file is empty').waitFor();
  expect(filesIn(folder).filter((name) => name.startsWith('empty'))).toEqual(['empty.png']);
  // A page may have been finished before the click.
  if (filesIn(folder).includes('long.md'))
    expect(readFileSync(join(folder, 'long.md'), 'utf8')).toContain('was cancelled');
  await screenshot('error');
});

test("first use asks the mirror of the settings, through the editor's proxy", async () => {
  const hub = await serve((_, response) => response.writeHead(404).end());
  const proxy = await proxyTo(hub);
  const settings = { 'pagefork.download.mirror': hub.url, 'http.proxy': proxy.url, 'pagefork.effort': 'thorough' };
  const { file, choose, notification } = await windowOn(
    { 'a.pdf': makePdf([pageSaying('Read me')]) },
    { settings, home: folderWith() },
  );
  await choose(file('a.pdf'), PARSE);
  await notification('answered HTTP 404').waitFor();
  const asked = `${hub.url}/ibm-granite/granite-docling-258M/resolve/`;
  expect(proxy.requests.filter(({ url }) => url.startsWith(asked))).toHaveLength(1);
});
