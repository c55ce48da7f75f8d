import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chatServer, saying } from '../support/chatServer';
import { makePdf, pageSaying, ROOT, sample } from '../support/files';
import { windowOnResult } from './result';
import { soon, windowOn } from './window';

const PARSE = 'Parse to Markdown';

test('the page model reads a scan after a draft, and its flag is marked on the word, with a picture in the hover', async () => {
  const files = { 'delivery.png': readFileSync(sample('delivery.png')) };
  const { page, preview, file, choose, pointAtFlag, source, atRest, screenshot } = await windowOn(files, {
    settings: { 'pagefork.effort': 'thorough' },
  });
  await choose(file('delivery.png'), PARSE);
  await preview.locator('.region:is([data-state=draft], [data-state=reading])').first().waitFor();
  await page.locator('.statusbar-item', { hasText: 'granite-docling-258M · CPU' }).waitFor();
  await soon(source).toMatch(/# Delivery Note.*within thirty days/);
  await atRest();
  const [spot, region] = [
    await preview.locator('.spot').first().boundingBox(),
    await preview.locator('.region.flagged').first().boundingBox(),
  ];
  expect(spot.width).toBeLessThan(region.width / 3);
  await pointAtFlag();
  await soon(() => page.locator('.monaco-hover img').evaluate((crop) => crop.naturalWidth)).toBeGreaterThan(100);
  await screenshot('hover');
});

test('a box selects its text, the cursor selects its box, and typing shows in the preview', async () => {
  const { page, tab, line, box, block, press, showText, idOf, regions } = await windowOnResult();
  const [title, paragraph] = [idOf('Rainfall in'), idOf('Three gauges')];
  await showText();
  await box(paragraph).click();
  await page.locator('.selected-text').first().waitFor();
  await tab('a.md').click();
  await page.getByText(`(${regions('a').find(({ id }) => id === paragraph).markdown.length} selected)`).waitFor();
  await line('Rainfall in').click();
  await soon(() => box(title).getAttribute('class')).toContain('selected');
  // The title is wrapped, and the first press goes only to the end of its first line.
  await press('End', 'End', 's');
  await soon(() => block(title).innerText()).toContain('Valleys');
});

test('a long file is parsed by a range, and then from the pages in view', async () => {
  const pages = Array.from({ length: 400 }, (_, at) => pageSaying(`Sheet ${at + 1} of a long notice.`));
  const { page, preview, palette, file, choose, press, read, atRest, hasPixels } = await windowOn({
    'long.pdf': makePdf(pages),
  });
  await choose(file('long.pdf'), 'Parse Pages to Markdown');
  await palette.getByText('Which pages').first().waitFor();
  await page.keyboard.type('1-2\n');
  await preview.locator('.banner').getByText('2 of 400 pages are parsed').waitFor();
  await preview.getByLabel('Go to page').fill('390');
  await press('Enter');
  await soon(() => hasPixels(390)).toBe(true);
  await preview.getByRole('button', { name: 'Parse the rest' }).click();
  await soon(() => read('long.md')).toContain('Sheet 391 of');
  await preview.getByRole('button', { name: 'Cancel' }).click();
  await atRest();
  expect(read('long.md')).not.toContain('Sheet 380 of');
  expect(await preview.locator('.sheet').count()).toBeLessThan(40);
});

test('a pasted image becomes plain text, which one Undo takes out', async () => {
  const { page, execute, copyImage, press, source } = await windowOn({});
  await execute('workbench.action.files.newUntitledFile');
  await page.locator('.editor-instance .monaco-editor').click();
  await copyImage(readFileSync(sample('note.png')));
  await press('Control+v');
  await soon(source).toMatch(/(?<!# )Harbour Ferry Notice The morning ferry/);
  await page.locator('.statusbar-item', { hasText: 'Reading the image' }).waitFor({ state: 'detached' });
  await press('Control+z');
  await soon(source).not.toMatch(/Harbour|Reading the image/);
});

test('a whole window that is pasted into a source file gives its code alone', async () => {
  const fixture = (name) => readFileSync(join(ROOT, 'test/fixtures/screens', name));
  const { page, file, copyImage, press, source, read } = await windowOn({ 'load.py': '' });
  await file('load.py').click();
  await page.locator('.editor-instance .monaco-editor').click();
  await copyImage(fixture('window.png'));
  await press('Control+v');
  await soon(source).toContain('class Load(PoolQueue):');
  await page.locator('.statusbar-item', { hasText: 'Reading the image' }).waitFor({ state: 'detached' });
  await press('Control+s');
  await soon(() => read('load.py').trimEnd()).toBe(fixture('window.txt').toString().replaceAll('\r', '').trimEnd());
});

test("a shared server is named in the status item, its key is a secret, and a workspace can't choose another", async () => {
  const reply = saying('<doctag><text><loc_48><loc_160><loc_190><loc_215>The gauge is read at noon</text></doctag>');
  const [own, other] = [await chatServer(reply), await chatServer(reply)];
  const files = {
    'gauge.pdf': makePdf([pageSaying('The gauge is read at noon')]),
    '.vscode/settings.json': JSON.stringify({ 'pagefork.server': other.url }),
  };
  const settings = { 'pagefork.server': own.url, 'pagefork.effort': 'thorough' };
  const { page, palette, file, tab, choose, command, execute, read } = await windowOn(files, { settings });
  await command("Set the Server's Key");
  await palette.getByText('The key for').first().waitFor();
  await page.keyboard.type('k9\n');
  await choose(file('gauge.pdf'), PARSE);
  await tab('gauge.md').waitFor();
  await soon(() => read('gauge.md')).toBe('The gauge is read at noon\n');
  await page.locator('.statusbar-item', { hasText: new URL(own.url).host }).waitFor();
  expect([own.requests.at(-1).authorization, own.chats.length, other.requests]).toEqual(['Bearer k9', 1, []]);
  await execute('configure', { 'pagefork.server': null });
  await page.locator('.statusbar-item [aria-label*="the model is not loaded"]').waitFor();
});
