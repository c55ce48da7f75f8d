// Leaves pictures in screenshots/. The README's is the dark one at 1920.
import { expect, onTestFinished, test } from 'vitest';
import { doubtCells, saying, windowOnResult } from './result';
import { SIZE, soon } from './window';

/** Doubts the second cell of the table's third row, and says where that is printed. */
function doubtOneCell(regions) {
  doubtCells(['87', '81'])(regions);
  const { flags, box } = saying(regions, 'Orchard |');
  flags[0].message = 'For "87", the model has "81".';
  flags[0].box = [0.34, 0.56, 0.4, 0.7].map((share, at) => box[at % 2] + share * (box[2 + (at % 2)] - box[at % 2]));
}

test('the page is large enough to read, at two sizes and in two themes', async () => {
  const { page, preview, execute, hasPixels, screenshot } = await windowOnResult({ spoil: doubtOneCell });
  onTestFinished(() => page.setViewportSize(SIZE));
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
