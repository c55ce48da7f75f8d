// No slip of the hand, and no rename, costs the user's work. These need no model.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatRecord, makeRecord } from '../../server/results/record';
import { pagefork } from '../support/cli';
import { filesIn, folderWith, ROOT, sample } from '../support/files';
import { doubting } from '../support/pages';
import { dragOnPage, soon, windowOn } from './window';

const TWO_PAGE_TABLE = join(ROOT, 'test/fixtures/editions/two-page-table.pdf');

/** A window on `a.pdf` and its result, with both open. No reader doubts these pages, so `doubts` are put on the first table. */
async function windowOnResult(pdf, { edit = (text) => text, doubts = [] } = {}) {
  const made = folderWith({ 'a.pdf': readFileSync(pdf) });
  expect(await pagefork(['parse', 'a.pdf', '--effort', 'fast', '--out', '.'], { cwd: made })).toMatchObject({
    status: 0,
  });
  const files = Object.fromEntries(filesIn(made).map((name) => [name, readFileSync(join(made, name))]));
  const [record, text] = [JSON.parse(files['a.pagefork.json']), files['a.md'].toString()];
  const table = record.pages[0].regions.find(({ kind }) => kind === 'table');
  table.flags = doubts.flatMap((cell) => doubting(table.markdown, cell, '0').flags);
  const json = formatRecord(makeRecord(record, text, record.checksums.figures));
  const window = await windowOn(
    { ...files, 'a.md': edit(text), 'a.pagefork.json': json, 'notes/empty.txt': '' },
    { settings: { 'pagefork.effort': 'fast', 'pagefork.offline': true, 'explorer.confirmUndo': 'light' } },
  );
  await window.file('a.md').dblclick();
  await window.page.getByRole('button', { name: 'Show Page Preview' }).click();
  await window.preview.locator('.region[data-kind=table]').first().waitFor();
  return window;
}

test('a rename of the source or the Markdown, and its undo, take the edits, the flags and the figures along', async () => {
  const window = await windowOnResult(sample('report.pdf'), { doubts: ['87'] });
  const { page, preview, folder, file, tab, line, choose, notification, source, read, screenshot } = window;
  async function rename(from, to) {
    await choose(file(from), 'Rename');
    await page.locator('.explorer-folders-view input').fill(to);
    await page.keyboard.press('Enter');
  }
  async function undo() {
    await file('notes').click();
    await page.keyboard.press('Control+z');
  }
  async function isWhole(pdf, stem) {
    const outputs = [`${stem}.assets/p1r14.png`, `${stem}.md`, `${stem}.pagefork.json`];
    await soon(() => filesIn(folder)).toEqual([...outputs, pdf, 'notes/empty.txt'].sort());
    const name = stem.split('/').at(-1);
    await soon(() => read(`${stem}.md`)).toMatch(new RegExp(`Valley, edited\\n[^]*\\(${name}\\.assets/p1r14\\.png\\)`));
    await tab(`${name}.md`).waitFor();
    await preview.locator('.block', { hasText: 'Valley, edited' }).waitFor();
    const figure = preview.locator(`.block img[src*="/${stem}.assets/"]`);
    await soon(() => figure.evaluate(({ naturalWidth }) => naturalWidth)).toBeGreaterThan(0);
    await page.locator('.statusbar-item [aria-label="Warnings: 1"]').first().waitFor();
  }
  await line('Rainfall in the').click();
  await page.keyboard.press('End');
  await page.keyboard.type(', edited');
  await soon(source).toContain('Valley, edited');

  await rename('a.pdf', 'b.pdf');
  await isWhole('b.pdf', 'b');
  await undo();
  await isWhole('a.pdf', 'a');

  await rename('a.md', 'notes/rain.md');
  await isWhole('a.pdf', 'notes/rain');
  await screenshot('renamed');
  await undo();
  await isWhole('a.pdf', 'a');

  renameSync(join(folder, 'a.pdf'), join(folder, 'outside.pdf'));
  await page.locator('.statusbar-item [aria-label*="Infos: 1"]').first().waitFor();
  await choose(file('outside.pdf'), 'Parse to Markdown');
  await notification('Your changes are kept').filter({ hasText: 'Valley, edited' }).waitFor();
  expect(filesIn(folder).filter((name) => name.endsWith('.md'))).toEqual(['a.md']);
});

test('a slip on a selected box is no drag, and a reading asks before it replaces an edit', async () => {
  const window = await windowOnResult(sample('report.pdf'), { edit: (text) => text.replace('Three', 'Thirty') });
  const { page, preview, box, choose, read, regions, screenshot } = window;
  const [edited, { id, box: corners }] = [read('a.md'), regions('a').find(({ markdown }) => /^Three/.test(markdown))];
  const dialog = page.locator('.monaco-dialog-box', { hasText: 'Replace your edits' }).filter({ hasText: 'Thirty' });
  async function answer(name) {
    await dialog.getByRole('button', { name }).click();
    await dialog.waitFor({ state: 'detached' });
  }
  await box(id).click();
  const { x, y, width, height } = await box(id).boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 7, y + height / 2, { steps: 7 });
  expect(await preview.locator('.pending').count()).toBe(0);
  await page.mouse.up();

  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 30, y + height / 2, { steps: 5 });
  await preview.locator('.pending').waitFor();
  await page.mouse.up();
  await dialog.waitFor();
  await screenshot('replace-edits');
  await answer('Cancel');
  await choose(box(id), 'Read Region Again');
  await answer('Cancel');
  expect(read('a.md')).toBe(edited);

  await preview.getByRole('button', { name: 'Draw a box' }).click();
  await dragOnPage(window, [corners[0] - 0.01, (corners[1] + corners[3]) / 2], [0.5, corners[3]]);
  await answer('Replace');
  await soon(() => read('a.md')).toBe(edited.replace('Thirty', 'Three'));
});

test('a double click on a flagged cell selects it alone, and Mark as Checked clears one flag', async () => {
  const window = await windowOnResult(sample('report.pdf'), { doubts: ['112', '87', '55', '41'] });
  const { page, preview, palette, choose, command, read, screenshot } = window;
  const [before, marks] = [read('a.md'), () => preview.locator('td mark').allInnerTexts()];
  const cell = (hasText) => preview.locator('td', { hasText });
  await cell('87').dblclick();
  await page.getByText('(2 selected)').waitFor();
  await page.locator('.editor-instance .monaco-editor.focused').waitFor();
  await page.keyboard.type('88');
  await soon(marks).toEqual(['112', '55', '41']);

  await choose(cell('55'), 'Mark as Checked');
  await soon(marks).toEqual(['112', '41']);
  await soon(() => read('a.md')).toBe(before.replace('| 87 |', '| 88 |'));

  await choose(preview.locator('.region[data-kind=table]'), 'Mark as Checked');
  await palette.locator('.monaco-list-row', { hasText: '41' }).waitFor();
  await screenshot('which-flags');
  await page.keyboard.press('Escape');
  await cell('41').dblclick();
  await page.locator('.editor-instance .monaco-editor.focused').waitFor();
  await command('Mark as Checked');
  await soon(marks).toEqual(['112']);
});

test('a table that is joined across pages is copied whole', async () => {
  const { preview, choose, read, clipboard } = await windowOnResult(TWO_PAGE_TABLE);
  const table = read('a.md').match(/^\|.*\|$/gm);
  expect(await preview.locator('.text [data-page="1"] tr').count()).toBeLessThan(table.length - 1);
  const csv = table.toSpliced(1, 1).map((row) => row.slice(2, -2).replaceAll(' | ', ','));
  await choose(preview.locator('.region[data-kind=table]').first(), 'Copy as CSV');
  await soon(async () => (await clipboard()).trim().split(/\r?\n/)).toEqual(csv);
  await choose(preview.locator('.region[data-kind=table]').last(), 'Copy as Markdown');
  await soon(clipboard).toBe(table.join('\n'));
});
