// Batches, renames, tasks and agents.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn, lockedPdf, makePdf, pageSaying, ROOT } from '../support/files';
import { invoice } from '../tasks/support';
import { doubtCells, windowOnResult } from './result';
import { soon, windowOn } from './window';

const sheets = (count) =>
  makePdf(Array.from({ length: count }, (_, at) => pageSaying(`Sheet ${at + 1} of a long notice.`)));

async function converting(files) {
  const window = await windowOn(files);
  const view = window.page.locator('.pane', { hasText: 'Pagefork Conversion' });
  await window.choose(window.file('in'), 'Convert Folder to Markdown');
  await window.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Convert', exact: true }).click();
  async function click(place, name) {
    await place.hover();
    await place.getByRole('button', { name }).click();
  }
  return { ...window, view, click, row: (hasText) => view.locator('.monaco-list-row', { hasText }) };
}

test('a batch is cancelled, and resumed where it stopped', async () => {
  const { view, row, click, read } = await converting({ 'in/a.pdf': sheets(80) });
  await row('a.pdf')
    .filter({ hasText: /left · Page/ })
    .waitFor();
  await click(view, 'Cancel Conversion');
  await row('a.pdf').filter({ hasText: 'cancelled after' }).waitFor();
  const finished = JSON.parse(read('in/a.pagefork.json')).pages;
  await click(view, 'Resume Conversion');
  await view.getByText('1 of 1 converted').waitFor();
  // With their timings, so they were not read again.
  expect(JSON.parse(read('in/a.pagefork.json')).pages.slice(0, finished.length)).toEqual(finished);
  expect(read('in/a.md').match(/Sheet/g)).toHaveLength(80);
});

test("a batch says why a file failed, and a retry asks for a PDF's password", async () => {
  const { page, palette, row, click, read } = await converting({ 'in/empty.png': '', 'in/locked.pdf': lockedPdf() });
  await soon(() => row('empty.png').innerText()).toContain('the file is empty');
  await soon(() => row('locked.pdf').innerText()).toContain('the PDF needs a password');
  await click(row('locked.pdf'), 'Retry');
  await palette.getByText('the PDF needs a password').first().waitFor();
  await page.keyboard.type('secret\n');
  await soon(() => read('in/locked.md')).toContain('Behind a lock');
});

test.each([
  ['source', 'a.pdf', 'b.pdf', 'b.pdf', 'b'],
  ['Markdown', 'a.md', 'more/rain.md', 'a.pdf', 'more/rain'],
])(
  'a rename of the %s, and its undo, take the edits, the flags and the figures along',
  async (_, from, to, pdf, stem) => {
    const { page, preview, folder, file, choose, press, read } = await windowOnResult({
      spoil: doubtCells(['87', '81']),
      edit: (text) => text.replace('Valley', 'Valley, edited'),
      files: { 'more/empty.txt': '' },
      settings: { 'explorer.confirmUndo': 'light' },
    });
    const figure = filesIn(join(folder, 'a.assets'))[0];
    async function isWhole(source, at) {
      const outputs = [`${at}.assets/${figure}`, `${at}.md`, `${at}.pagefork.json`];
      await soon(() => filesIn(folder)).toEqual([...outputs, source, 'more/empty.txt'].sort());
      await soon(() => read(`${at}.md`)).toMatch(
        new RegExp(`Valley, edited\\n[^]*\\(${at.split('/').at(-1)}\\.assets/`),
      );
      await preview.locator('.region.flagged').waitFor();
    }
    await choose(file(from), 'Rename');
    await page.locator('.explorer-folders-view input').fill(to);
    await press('Enter');
    await isWhole(pdf, stem);
    await file('more').click();
    await press('Control+z');
    await isWhole('a.pdf', 'a');
  },
);

test('a source that was renamed outside the editor finds its result again', async () => {
  const { page, folder, file, choose, notification } = await windowOnResult({
    edit: (text) => text.replace('Valley', 'Dale'),
  });
  renameSync(join(folder, 'a.pdf'), join(folder, 'outside.pdf'));
  await page.locator('.statusbar-item [aria-label*="Infos: 1"]').first().waitFor();
  await choose(file('outside.pdf'), 'Parse to Markdown');
  await notification('Your changes are kept').filter({ hasText: 'Dale' }).waitFor();
  expect(filesIn(folder).filter((name) => name.endsWith('.md'))).toEqual(['a.md']);
});

test('a table that is joined across pages is copied whole', async () => {
  const { preview, choose, text, clipboard } = await windowOnResult({
    pdf: join(ROOT, 'test/fixtures/editions/two-page-table.pdf'),
  });
  const rows = text()
    .match(/^\|.*\|$/gm)
    .toSpliced(1, 1);
  await choose(preview.locator('.region[data-kind=table]').first(), 'Copy as CSV');
  await soon(async () => (await clipboard()).trim().split(/\r?\n/)).toEqual(
    rows.map((row) => row.slice(2, -2).replaceAll(' | ', ',')),
  );
});

test('an agent calls the tool in the editor', async () => {
  const { page, folder, execute } = await windowOn({ 'asked.pdf': sheets(3) });
  const calling = execute('invokeTool', { path: join(folder, 'asked.pdf'), pages: '2' });
  await page.locator('.monaco-dialog-box').getByRole('button', { name: 'Yes' }).click();
  const [facts, markdown] = await calling;
  expect([JSON.parse(facts).outputPath, markdown]).toEqual([
    join(folder, 'asked.md'),
    expect.stringContaining('Sheet 2 of'),
  ]);
});

test('the copied MCP configuration starts a server', async () => {
  const { folder, command, clipboard } = await windowOn({ 'served.pdf': sheets(1) });
  await command('Copy MCP Configuration');
  await soon(clipboard).toContain('mcpServers');
  const { env, ...server } = JSON.parse(await clipboard()).mcpServers.pagefork;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ ...server, env: { ...env, PATH: '' } }));
  onTestFinished(() => client.close());
  const { content } = await client.callTool({
    name: 'parse_document',
    arguments: { path: join(folder, 'served.pdf') },
  });
  expect(content[1].text).toContain('Sheet 1 of');
});

test("a folder's fields go to a CSV file, and a value is shown on its page", async () => {
  const files = { 'in/a.pdf': invoice('A-17', '120.00'), 'in/b.pdf': invoice('B-2', '9.50') };
  const { page, preview, palette, file, choose, read } = await windowOn(files);
  const row = (name) => page.locator('.pane', { hasText: 'Pagefork Findings' }).getByRole('treeitem', { name });
  await choose(file('in'), 'Pagefork Tasks');
  await page.getByRole('menuitem', { name: 'Extract Fields' }).click({ delay: 150 });
  await palette.getByText('Which fields?').first().waitFor();
  await page.keyboard.type('Invoice number, Total\n');
  await soon(() => read('in/fields.csv')).toMatch(/^\uFEFFFile,.*\r\nin.a\.pdf,A-17,120\.00,.*\r\nin.b\.pdf,B-2,/);
  await row('a.pdf').click();
  await row('120.00').click();
  const mark = await preview.locator('[data-page="2"] .finding').boundingBox();
  const sheet = await preview.locator('[data-page="2"] .sheet').boundingBox();
  expect((mark.x - sheet.x) / sheet.width).toBeCloseTo(0.6, 1);
});
