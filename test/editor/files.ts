// Renames and agents.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn, ROOT } from '../support/files';
import { doubtCells, sheets, windowOnResult } from './result';
import { soon, windowOn } from './window';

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
  const { folder, file, choose, execute, notification } = await windowOnResult({
    edit: (text) => text.replace('Valley', 'Dale'),
  });
  renameSync(join(folder, 'a.pdf'), join(folder, 'outside.pdf'));
  // The status bar would also count the notices on files that earlier tests have closed.
  await soon(() => execute('problems', join(folder, 'a.md'))).toEqual(['Information']);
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
