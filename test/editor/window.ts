import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { startEditor } from '../../scripts/editor/start';
import { run } from '../support/cli';
import { filesIn, folderWith, ROOT } from '../support/files';
import { packageCaller } from './caller';

export const soon = (value) => expect.poll(value, { timeout: Number(process.env.EDITOR_WAIT_MS ?? 90_000) });

let editor;
beforeAll(async () => {
  // `npm run package` would also build, and so rewrite dist/ under the other tests.
  await run('npx', ['tsx', 'scripts/package.ts'], { cwd: ROOT });
  const caller = await packageCaller();
  editor = await startEditor([caller]);
  rmSync(dirname(caller), { recursive: true });
});
afterAll(() => editor?.stop());

export async function windowOn(files, options) {
  const folder = folderWith(files);
  const window = await editor.open(folder, options);
  onTestFinished(async ({ task }) => {
    if (task.result.state === 'fail') await window.screenshot(`failed-${task.name.replace(/\W+/g, '-').slice(0, 20)}`);
    await window.page.close();
  });
  const read = (name) => (filesIn(folder).includes(name) ? readFileSync(join(folder, name), 'utf8') : '');
  const regions = (stem) => JSON.parse(read(`${stem}.pagefork.json`)).pages.flatMap((page) => page.regions);
  const atRest = () => window.preview.getByRole('button', { name: 'Cancel' }).waitFor({ state: 'hidden' });
  return { folder, read, regions, atRest, ...window };
}

/** Corners are on 0..1 of the first page. */
export async function dragOnPage({ page, preview }, from, to) {
  const { x, y, width, height } = await preview.locator('.sheet').first().boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 5 });
  await page.mouse.up();
}
