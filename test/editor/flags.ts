import { test } from 'vitest';
import { doubtCells, windowOnResult } from './result';
import { soon } from './window';

test('flags are reviewed from the preview: one is accepted, one takes the other reading, and one is retyped', async () => {
  const spoil = doubtCells(['112', '172'], ['87', '81'], ['55', '56']);
  const { page, preview, execute, press, path, text, right } = await windowOnResult({ spoil });
  const isAt = (value) => soon(() => preview.locator('.value:focus').inputValue()).toBe(value);
  await execute('pagefork.nextFlag', { path });
  await isAt('112');
  await soon(() => preview.locator('.crop').evaluate((crop) => crop.naturalWidth)).toBeGreaterThan(100);
  await press('Enter');
  await isAt('87');
  await press('F9');
  await isAt('55');
  await page.keyboard.type('59\n');
  await soon(text).toBe(right.replace('| 87', '| 81').replace('| 55', '| 59'));
  await preview.locator('.review').waitFor({ state: 'hidden' });
});

test("a quick fix takes the other reading, and the editor's Undo brings the flag back", async () => {
  const { page, preview, tab, press, quickFix, text } = await windowOnResult({ spoil: doubtCells(['87', '81']) });
  // A file that an earlier test has closed may still have a notice, which the label lists after the warnings.
  await page.locator('.statusbar-item [aria-label^="Warnings: 1"]').first().waitFor();
  await tab('a.md').click();
  await press('F8');
  await page.locator('.marker-widget').waitFor();
  await press('Escape');
  await quickFix('Take the other reading: "81"');
  await soon(text).toContain('| Orchard | 81 |');
  await preview.locator('.region.flagged').waitFor({ state: 'detached' });
  await press('Control+z');
  await preview.locator('.region.flagged').waitFor();
});

test('a double click on a flagged cell selects it alone, and its menu clears that one flag', async () => {
  const { page, preview, choose, showText } = await windowOnResult({
    spoil: doubtCells(['112', '0'], ['87', '0'], ['55', '0']),
  });
  const marks = () => preview.locator('td mark').allInnerTexts();
  await showText();
  await preview.locator('td', { hasText: '87' }).dblclick();
  await page.getByText('(2 selected)').waitFor();
  await page.locator('.editor-instance .monaco-editor.focused').waitFor();
  await page.keyboard.type('88');
  await soon(marks).toEqual(['112', '55']);
  await choose(preview.locator('td', { hasText: '55' }), 'Mark as Checked');
  await soon(marks).toEqual(['112']);
});
