import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chatServer, saying } from '../support/chatServer';
import { filesIn, lockedPdf } from '../support/files';
import { sheets } from './result';
import { soon, windowOn } from './window';

async function converting(files, settings) {
  const window = await windowOn(files, { settings });
  const view = window.page.locator('.pane', { hasText: 'Pagefork Conversion' });
  await window.choose(window.file('in'), 'Convert Folder to Markdown');
  await window.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Convert', exact: true }).click();
  async function click(place, name) {
    await place.hover();
    await place.getByRole('button', { name }).click();
  }
  return { ...window, view, click, row: (hasText) => view.locator('.monaco-list-row', { hasText }) };
}

/** The server never answers its second request, so the batch stands at that page however fast the machine is. */
async function standingAtPage2(name) {
  const reply = saying('<doctag><text><loc_48><loc_160><loc_190><loc_215>Sheet of a long notice.</text></doctag>');
  const server = await chatServer((response, _, number) => number !== 2 && reply(response));
  const settings = { 'pagefork.server': server.url, 'pagefork.serverConcurrency': 1, 'pagefork.effort': 'thorough' };
  const window = await converting({ [`in/${name}`]: sheets(3) }, settings);
  await soon(() => server.chats.length).toBe(2);
  await soon(() => window.row(name).innerText()).toContain('left · Page 2');
  return window;
}

test('Convert Folder counts first, leaves out what is ignored, and writes to an output folder', async () => {
  const files = {
    'in/deep/a.pdf': sheets(1),
    'in/node_modules/b.pdf': sheets(1),
    'in/c.pdf': sheets(1),
    'in/d.docx': 'PK',
    'in/.gitignore': 'c.pdf',
  };
  const window = await windowOn(files, { settings: { 'pagefork.frontMatter': true } });
  const { page, file, folder, choose, command, pickFolder, notification, read, hasPixels, screenshot } = window;
  mkdirSync(join(folder, 'out'));
  await choose(file('in'), 'Convert Folder to Markdown');
  const dialog = page.locator('.monaco-dialog-box');
  await soon(() => dialog.innerText()).toMatch(/Convert 1 file[^]*c\.pdf, node_modules[^]*d\.docx: .*save it as PDF/);
  await screenshot('convert-folder');
  await dialog.getByRole('button', { name: 'Choose an Output Folder' }).click();
  await pickFolder(join(folder, 'out'), 'Write Here');
  await notification('1 of 1 converted').waitFor();
  expect(filesIn(folder).filter((name) => !(name in files))).toEqual(['out/deep/a.md', 'out/deep/a.pagefork.json']);
  expect(read('out/deep/a.md')).toMatch(/^---\ntitle: "a"\nsource: "a.pdf"\n[^]*Sheet 1/);

  await page.locator('.monaco-list-row', { hasText: /a\.pdf.*in\/deep · 1 page/ }).click();
  await soon(() => hasPixels()).toBe(true);
  await soon(() =>
    page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'a.md' }).getAttribute('aria-expanded'),
  ).toBe('true');
  await screenshot('output-folder');
  await command('Clear Finished Files');
});

test("a batch says why a file failed, and a retry asks for a PDF's password", async () => {
  const files = { 'in/empty.png': '', 'in/locked.pdf': lockedPdf() };
  const { page, palette, view, row, click, notification, read } = await converting(files);
  await soon(() => row('empty.png').innerText()).toContain('the file is empty');
  await soon(() => row('locked.pdf').innerText()).toContain('the PDF needs a password');
  await click(row('locked.pdf'), 'Retry');
  await palette.getByText('the PDF needs a password').first().waitFor();
  await page.keyboard.type('secret\n');
  await soon(() => read('in/locked.md')).toContain('Behind a lock');
  // The closing message counts only the retry, and the view all its files.
  await notification('1 of 1 converted').waitFor();
  await view.getByText('1 of 2 converted').waitFor();
});

test('a batch is cancelled, and resumed where it stopped', async () => {
  const { view, row, click, read } = await standingAtPage2('stopped.pdf');
  await click(view, 'Cancel Conversion');
  await row('stopped.pdf').filter({ hasText: 'cancelled after 1 page' }).waitFor();
  const finished = JSON.parse(read('in/stopped.pagefork.json')).pages;
  await click(view, 'Resume Conversion');
  await view.getByText('1 of 1 converted').waitFor();
  // With their timings, so they were not read again.
  expect(JSON.parse(read('in/stopped.pagefork.json')).pages.slice(0, finished.length)).toEqual(finished);
  expect(read('in/stopped.md').match(/Sheet/g)).toHaveLength(3);
});

test('a batch offers to resume after a reload', async () => {
  const { reload, notification, read } = await standingAtPage2('reloaded.pdf');
  await reload();
  await notification('with 1 of 1 files still to convert').getByRole('button', { name: 'Resume' }).click();
  await notification('1 of 1 converted').waitFor();
  expect(read('in/reloaded.md').match(/Sheet \d/g)).toEqual(['Sheet 1', 'Sheet 2', 'Sheet 3']);
});
