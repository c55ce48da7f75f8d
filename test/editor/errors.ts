import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HPD_MODEL } from '../../server/api/modelCards';
import { DEFAULT_MODEL } from '../../server/api/options';
import { sheets } from './result';
import { soon, windowOn } from './window';

/** Parses with a model that is not downloaded, and can't be. */
async function failingOn(name) {
  const settings = { 'pagefork.effort': 'thorough', 'pagefork.offline': true, 'pagefork.model': HPD_MODEL };
  const window = await windowOn({ [name]: sheets(1) }, { settings });
  await window.choose(window.file(name), 'Parse to Markdown');
  const error = window.notification('Turn off the Offline setting');
  await error.waitFor();
  return { ...window, answer: (button) => error.getByRole('button', { name: button }).click() };
}

test('an error leads with advice, and its Choose a Model button works', async () => {
  const { page, palette, answer, press, screenshot } = await failingOn('lacking.pdf');
  await page.locator('.statusbar-item [aria-label*="the model is not loaded"]').waitFor();
  await screenshot('advice');
  await answer('Choose a Model');
  await palette.getByText('Granite-Docling').waitFor();
  await press('Escape');
});

test("an error's Open Settings button shows the setting that is at fault", async () => {
  const { page, answer, screenshot } = await failingOn('offline.pdf');
  await answer('Open Settings');
  await page
    .locator('.settings-editor [data-key="pagefork.offline"]')
    .getByRole('checkbox', { checked: true })
    .waitFor();
  await screenshot('settings');
});

test('a folder with no model is refused when it is picked', async () => {
  const { palette, folder, command, pickFolder, notification, execute } = await windowOn({ 'models/notes.txt': '' });
  await command('Choose a Model');
  await palette.getByText('A Folder').click();
  await pickFolder(join(folder, 'models'));
  await soon(() => notification('Choose another model').innerText()).toMatch(/models has no/);
  expect(await execute('setting', 'pagefork.model')).toBe(DEFAULT_MODEL);
});
