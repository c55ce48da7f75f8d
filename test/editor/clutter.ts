import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, folderWith, makePdf, pageSaying } from '../support/files';
import { soon, windowOn } from './window';

const pdf = makePdf([pageSaying('Tickets are sold here.')]);

test('Convert Folder counts first, leaves out what is ignored, and writes to an output folder', async () => {
  const files = {
    'in/deep/a.pdf': pdf,
    'in/node_modules/b.pdf': pdf,
    'in/c.pdf': pdf,
    'in/d.docx': 'PK',
    'in/.gitignore': 'c.pdf',
  };
  const { page, palette, file, folder, choose, command, notification, read, hasPixels, screenshot } = await windowOn(
    files,
    {
      settings: { 'pagefork.effort': 'fast', 'pagefork.frontMatter': true },
    },
  );
  mkdirSync(join(folder, 'out'));
  await choose(file('in'), 'Convert Folder to Markdown');
  const dialog = page.locator('.monaco-dialog-box');
  await soon(() => dialog.innerText()).toMatch(/Convert 1 file[^]*c\.pdf, node_modules[^]*d\.docx: .*save it as PDF/);
  await screenshot('convert-folder');
  await dialog.getByRole('button', { name: 'Choose an Output Folder' }).click();
  await palette.locator('.monaco-list-row').first().waitFor();
  await palette.locator('input[type=text]').fill(join(folder, 'out/'));
  await soon(() => palette.locator('.monaco-list-row').allInnerTexts()).toEqual([expect.stringContaining('..')]);
  await palette.getByRole('button', { name: 'Write Here' }).click();
  await notification('1 of 1 converted').waitFor();
  expect(filesIn(folder).filter((name) => !(name in files))).toEqual(['out/deep/a.md', 'out/deep/a.pagefork.json']);
  expect(read('out/deep/a.md')).toMatch(/^---\ntitle: "a"\nsource: "a.pdf"\n[^]*Tickets/);

  await page.locator('.monaco-list-row', { hasText: /a\.pdf.*in\/deep · 1 page/ }).click();
  await soon(() => hasPixels()).toBe(true);
  await soon(() =>
    page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'a.md' }).getAttribute('aria-expanded'),
  ).toBe('true');
  await screenshot('output-folder');
  await command('Clear Finished Files');
});

test('an error leads with advice and its button works, and only tasks that can run are offered', async () => {
  const settings = { 'pagefork.effort': 'thorough', 'pagefork.offline': true };
  const { page, palette, file, choose, notification, screenshot } = await windowOn(
    { 'a.pdf': pdf },
    { settings, home: folderWith() },
  );
  await choose(file('a.pdf'), 'Parse to Markdown');
  const error = notification('Turn off the Offline setting');
  await error.waitFor();
  await page.locator('.statusbar-item [aria-label*="the model is not loaded"]').waitFor();
  await screenshot('advice');
  await error.getByRole('button', { name: 'Choose a Model' }).click();
  await palette.getByText('Granite-Docling').waitFor();
  await page.keyboard.press('Escape');

  await choose(file('a.pdf'), 'Pagefork Tasks');
  await page.getByRole('menuitem', { name: 'Chart to Table' }).waitFor();
  expect(await page.getByRole('menuitem', { name: 'Ask a Question' }).count()).toBe(0);
});
