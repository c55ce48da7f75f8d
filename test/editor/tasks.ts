import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chatServer, saying } from '../support/chatServer';
import { invoice } from '../tasks/support';
import { sheets } from './result';
import { soon, windowOn } from './window';

const INVOICES = { 'in/a.pdf': invoice('A-17', '120.00'), 'in/b.pdf': invoice('B-2', '9.50') };

async function windowForTasks(files, settings) {
  const window = await windowOn(files, { settings });
  const { page, palette, file, choose } = window;
  return {
    ...window,
    row: (name) => page.locator('.pane', { hasText: 'Pagefork Findings' }).getByRole('treeitem', { name }),
    async startTask(name, task) {
      await choose(file(name), 'Pagefork Tasks');
      await page.getByRole('menuitem', { name: task }).click({ delay: 150 });
    },
    async answer(question, text) {
      await palette.getByText(question).first().waitFor();
      await palette.locator('input[type=text]').fill(text);
      await page.keyboard.press('Enter');
    },
  };
}

test("a folder's fields go to a CSV file, and a value is shown on its page", async () => {
  const { preview, row, startTask, answer, read } = await windowForTasks(INVOICES);
  await startTask('in', 'Extract Fields');
  await answer('Which fields?', 'Invoice number, Total');
  await soon(() => read('in/fields.csv')).toMatch(/^\uFEFFFile,.*\r\nin.a\.pdf,A-17,120\.00,.*\r\nin.b\.pdf,B-2,/);
  await row('a.pdf').click();
  await row('120.00').click();
  await soon(async () => {
    const mark = await preview.locator('[data-page="2"] .finding').boundingBox();
    const sheet = await preview.locator('[data-page="2"] .sheet').boundingBox();
    return (mark.x - sheet.x) / sheet.width;
  }).toBeCloseTo(0.6, 1);
});

test('Extract Fields takes a folder from the palette', async () => {
  const { palette, folder, tab, command, pickFolder, answer, read } = await windowForTasks(INVOICES);
  await command('Extract Fields');
  await palette.getByText('A Folder').click();
  await pickFolder(join(folder, 'in'));
  await answer('Which fields?', 'Total');
  await tab('fields.csv').waitFor();
  expect(read('in/fields.csv')).toMatch(/a\.pdf,120\.00,.*\r\n.*b\.pdf,9\.50,/);
});

test('only the tasks that can run are offered', async () => {
  const { page, file, choose, press } = await windowOn({ 'a.pdf': sheets(1) });
  await choose(file('a.pdf'), 'Pagefork Tasks');
  await page.getByRole('menuitem', { name: 'Chart to Table' }).waitFor();
  expect(await page.getByRole('menuitem', { name: 'Ask a Question' }).count()).toBe(0);
  await press('Escape', 'Escape');
});

test('with a chat server, a file is translated and a question is answered', async () => {
  const server = await chatServer((response, { messages }) =>
    saying(messages[0].content.includes('German') ? 'Blatt 1 einer langen Notiz.' : 'It is a long notice.')(response),
  );
  const { row, startTask, answer, source } = await windowForTasks(
    { 'chat.pdf': sheets(1) },
    { 'pagefork.chatServer': server.url },
  );
  await startTask('chat.pdf', 'Translate');
  await answer(`The text will be sent to ${new URL(server.url).host}`, 'German');
  await soon(source).toContain('Blatt 1 einer langen Notiz.');
  await startTask('chat.pdf', 'Ask a Question');
  await answer('What is your question?', 'What does it say?');
  await soon(source).toContain('"a long notice" (chat.pdf, page 1)');
  await row('a long notice').waitFor();
});
