import { join } from 'node:path';
import { expect, test } from 'vitest';
import { soon, windowOn } from './window';
import { doubtCells, filesOfResult } from './result';

test("the walkthrough's last step ticks when the text is corrected", async () => {
  const { files } = await filesOfResult({ spoil: doubtCells(['87', '81']) });
  const { page, folder, line, execute, press } = await windowOn(files);
  const isTicked = () =>
    page
      .locator('.getting-started-step', { hasText: 'Resolve a flag' })
      .locator('[data-done-step-id]')
      .evaluate(({ classList }) => classList.contains('complete'));
  // The editor shows a walkthrough of its own the first time, and until it has registered the extension's.
  await soon(async () => {
    await execute('workbench.action.openWalkthrough', 'pagefork.pagefork#start');
    await page.getByText('Resolve a flag').first().waitFor({ timeout: 3000 });
    return true;
  }).toBe(true);
  await execute('workbench.action.newGroupRight');
  await execute('open', join(folder, 'a.md'));
  await soon(() => execute('problems', join(folder, 'a.md'))).toEqual(['Warning']);
  expect(await isTicked()).toBe(false);
  await line('Upper Valley').click();
  await press('s');
  await soon(isTicked).toBe(true);
});
