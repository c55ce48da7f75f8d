// Leaves pictures in screenshots/. The README's is the dark one at 1920.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { sample } from '../support/files';
import { SIZE, soon, windowOn } from './window';

test('the page is large enough to read, at two sizes and in two themes', async () => {
  const files = { 'report.png': readFileSync(sample('report.png')) };
  const window = await windowOn(files);
  const { page, preview, file, choose, execute, atRest, hasPixels, screenshot } = window;
  onTestFinished(() => page.setViewportSize(SIZE));
  await choose(file('report.png'), 'Parse to Markdown');
  await preview.locator('.region.flagged[data-state=done]').first().waitFor();
  await atRest();
  await soon(hasPixels).toBe(true);
  await preview.getByRole('button', { name: 'Next flag' }).first().click();
  await preview.locator('.crop[src]').waitFor();
  for (const theme of ['Light', 'Dark']) {
    await execute('configure', { 'workbench.colorTheme': `${theme} Modern` });
    await preview.locator(`body.vscode-${theme.toLowerCase()}`).waitFor();
    for (const [size, panes] of [
      [SIZE, 'pages'],
      [{ width: 1920, height: 1080 }, 'both'],
    ]) {
      await page.setViewportSize(size);
      await preview.locator(`body[data-panes=${panes}]`).waitFor();
      expect((await preview.locator('.sheet').boundingBox()).width).toBeGreaterThan(500);
      await screenshot(`${theme.toLowerCase()}-${size.width}`);
    }
  }
});
